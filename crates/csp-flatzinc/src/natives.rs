//! The global constraints that the MiniZinc library keeps whole.

use csp_core::{
    Automaton, Constraint, Task, all, all_different, all_different_except, all_different_with,
    circuit, count, cumulative, disjunctive, global_cardinality, inverse, lex_at_most,
    lex_less_than, regular, table, table_forbidding,
};

use super::Translator;
use crate::int_set::IntSet;
use crate::predicate::Predicate;
use crate::program::Call;
use crate::value::Value;

impl Translator {
    pub(super) fn global(&self, call: &Call) -> Constraint {
        use Predicate::*;
        let from_zero = |xs, first: &Value| {
            let first = first.number();
            self.ints(xs).map(move |x| x - first)
        };
        let tasks = |starts, durations| {
            self.ints(starts).zip(self.ints(durations)).map(|(start, it)| Task::new(start, it))
        };
        match (call.predicate, self.program.arguments_of(call)) {
            (AllDifferent, [xs]) => match call.level {
                Some(level) => all_different_with(self.ints(xs), level),
                None => all_different(self.ints(xs)),
            },
            (AllDifferentExcept, [xs, free]) => all_different_except(self.ints(xs), free.number()),
            (Inverse, [xs, _, ys, _]) if xs.length() != ys.length() => Constraint::constant(false),
            (Inverse, [xs, x_first, ys, y_first]) => {
                inverse(from_zero(xs, y_first), from_zero(ys, x_first))
            }
            // MiniZinc lets no node follow itself, even the only one.
            (Circuit, [next, _]) if next.length() == 1 => Constraint::constant(false),
            (Circuit, [next, first]) => circuit(from_zero(next, first)),

            (Count, [xs, value, times]) => {
                count(self.ints(xs), self.int(value)).equals(self.int(times))
            }
            (Cardinality, [xs, values, times]) => {
                let counts = self.numbers(values).zip(self.ints(times));
                if self.has_repeats(values) {
                    return all(counts.map(|(value, it)| count(self.ints(xs), value).equals(it)));
                }
                global_cardinality(self.ints(xs), counts)
            }
            (CardinalityBetween, [xs, values, least, most]) => {
                let ranges = self.numbers(least).zip(self.numbers(most)).map(|(a, b)| a..=b);
                let counts = self.numbers(values).zip(ranges);
                if self.has_repeats(values) {
                    return all(counts.map(|(value, it)| count(self.ints(xs), value).is_in(it)));
                }
                global_cardinality(self.ints(xs), counts)
            }

            (Table | TableForbidding, [xs, cells]) => {
                let cells: Vec<i64> = self.numbers(cells).collect();
                match call.predicate {
                    Table => table(self.ints(xs), cells.chunks(xs.length())),
                    _ => table_forbidding(self.ints(xs), cells.chunks(xs.length())),
                }
            }
            (Regular, [xs, symbols, moves, start, accepting]) => {
                let accepting = self.program.set_of(*accepting);
                regular(self.ints(xs), &self.automaton(symbols, moves, start.number(), accepting))
            }
            (LexLess | LexAtMost, [xs, ys]) => {
                // A proper prefix is less, so the lengths settle a tie.
                let allows_tie =
                    xs.length() + usize::from(call.predicate == LexLess) <= ys.length();
                let (xs, ys) = (self.ints(xs).take(ys.length()), self.ints(ys).take(xs.length()));
                if allows_tie { lex_at_most(xs, ys) } else { lex_less_than(xs, ys) }
            }

            (Disjunctive, [starts, durations]) => disjunctive(tasks(starts, durations)),
            (Cumulative, [starts, durations, demands, capacity]) => {
                cumulative(tasks(starts, durations).zip(self.ints(demands)), self.int(capacity))
            }
            _ => unreachable!("the parser checks the number of arguments"),
        }
    }

    fn has_repeats(&self, values: &Value) -> bool {
        IntSet::of(self.numbers(values)).size() < values.length() as u64
    }

    /// `moves` has a row for each state from 1, and a column for each symbol. State 0 is failure.
    fn automaton(
        &self,
        symbols: &Value,
        moves: &Value,
        start: i64,
        accepting: &IntSet,
    ) -> Automaton {
        let states = 1..=(moves.length() / symbols.length()) as i64;
        let origins = states.clone().flat_map(|it| self.numbers(symbols).map(move |on| (it, on)));
        let steps = origins.zip(self.numbers(moves)).map(|((from, on), to)| (from, on, to));
        let steps = steps.filter(|(_, _, to)| states.contains(to));
        Automaton::new(start, steps, states.clone().filter(|&it| accepting.contains(it)))
    }
}
