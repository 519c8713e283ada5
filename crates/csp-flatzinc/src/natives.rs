//! The global constraints that the MiniZinc library passes on as one call.

use csp_core::{
    Automaton, Consistency, Constraint, Graph, IntVar, Rectangle, Task, all, all_different,
    all_different_except, all_different_with, bin_packing, circuit, count, cumulative, disjunctive,
    global_cardinality, inverse, lex_at_most, lex_less_than, no_overlap, regular, subcircuit,
    table, table_forbidding, value_precedence,
};

use crate::int_set::IntSet;
use crate::value::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Native {
    AllDifferent,
    AllDifferentExcept,
    Inverse,
    Circuit,
    Subcircuit,
    Connected,
    Tree,
    Count,
    Cardinality,
    CardinalityBetween,
    Table,
    TableForbidding,
    Regular,
    LexLess,
    LexAtMost,
    Disjunctive,
    Cumulative,
    NoOverlap,
    BinPacking,
    ValuePrecedence,
}

/// What a call's arguments stand for in the model.
pub(crate) trait Operands {
    fn int(&self, value: &Value) -> IntVar;
    fn items<'v>(&'v self, array: &'v Value) -> &'v [Value];
    fn set(&self, set: &Value) -> &IntSet;

    fn ints<'v>(&'v self, array: &'v Value) -> impl ExactSizeIterator<Item = IntVar> + Clone + 'v {
        self.items(array).iter().map(|it| self.int(it))
    }

    fn numbers<'v>(&'v self, array: &'v Value) -> impl ExactSizeIterator<Item = i64> + Clone + 'v {
        self.items(array).iter().map(|it| it.number())
    }
}

impl Native {
    /// With its parameters. The library's `natives.mzn` describes them.
    pub(crate) fn named(name: &str) -> Option<(Self, &'static [Type])> {
        use Native::*;
        Some(match name {
            "csp_all_different" | "fzn_all_different_int" | "all_different_int" => {
                (AllDifferent, &[INTS])
            }
            "csp_all_different_except" => (AllDifferentExcept, &[INTS, NUMBER]),
            "csp_inverse" => (Inverse, &[INTS, NUMBER, INTS, NUMBER]),
            "csp_circuit" => (Circuit, &[INTS, NUMBER]),
            "csp_subcircuit" => (Subcircuit, &[INTS, NUMBER]),
            "csp_connected" => (Connected, &[NUMBERS, NUMBERS, NUMBER, BOOLS, BOOLS]),
            "csp_tree" => (Tree, &[NUMBERS, NUMBERS, NUMBER, BOOLS, BOOLS]),
            "csp_count" => (Count, &[INTS, INT, INT]),
            "csp_cardinality" => (Cardinality, &[INTS, NUMBERS, INTS]),
            "csp_cardinality_between" => (CardinalityBetween, &[INTS, NUMBERS, NUMBERS, NUMBERS]),
            "csp_table" => (Table, &[INTS, NUMBERS]),
            "csp_table_forbidding" => (TableForbidding, &[INTS, NUMBERS]),
            "csp_regular" => (Regular, &[INTS, NUMBERS, NUMBERS, NUMBER, SET]),
            "csp_lex_less" => (LexLess, &[INTS, INTS]),
            "csp_lex_lesseq" => (LexAtMost, &[INTS, INTS]),
            "csp_disjunctive" => (Disjunctive, &[INTS, INTS]),
            "csp_cumulative" => (Cumulative, &[INTS, INTS, INTS, INT]),
            "csp_no_overlap" => (NoOverlap, &[INTS, INTS, INTS, INTS]),
            "csp_bin_packing" => (BinPacking, &[INTS, NUMBERS, INTS, NUMBER]),
            "csp_value_precedence" => (ValuePrecedence, &[INTS, NUMBERS]),
            _ => return None,
        })
    }

    /// What is wrong with the lengths of arguments whose types are right.
    pub(crate) fn check_shape(self, arguments: &[Value]) -> Result<(), String> {
        match self {
            Self::Disjunctive | Self::BinPacking => same_lengths(&arguments[..2]),
            Self::NoOverlap => same_lengths(&arguments[..4]),
            Self::Cumulative => same_lengths(&arguments[..3]),
            Self::Connected | Self::Tree => same_lengths(&[0, 1, 4].map(|it| arguments[it])),
            Self::Cardinality => same_lengths(&arguments[1..3]),
            Self::CardinalityBetween => same_lengths(&arguments[1..4]),
            Self::Table | Self::TableForbidding => {
                in_rows(&arguments[1], arguments[0].length() as i64)
            }
            Self::Regular => in_rows(&arguments[2], arguments[1].length() as i64),
            _ => Ok(()),
        }
    }

    pub(crate) fn state(
        self,
        arguments: &[Value],
        level: Option<Consistency>,
        of: &impl Operands,
    ) -> Constraint {
        use Native::*;
        let from_zero = |xs, first: &Value| {
            let first = first.number();
            of.ints(xs).map(move |x| x - first)
        };
        let tasks = |starts, durations| {
            of.ints(starts).zip(of.ints(durations)).map(|(start, it)| Task::new(start, it))
        };
        match (self, arguments) {
            (AllDifferent, [xs]) => match level {
                Some(level) => all_different_with(of.ints(xs), level),
                None => all_different(of.ints(xs)),
            },
            (AllDifferentExcept, [xs, free]) => all_different_except(of.ints(xs), free.number()),
            (Inverse, [xs, _, ys, _]) if xs.length() != ys.length() => Constraint::constant(false),
            (Inverse, [xs, x_first, ys, y_first]) => {
                inverse(from_zero(xs, y_first), from_zero(ys, x_first))
            }
            // MiniZinc lets no node follow itself, even the only one.
            (Circuit, [next, _]) if next.length() == 1 => Constraint::constant(false),
            (Circuit, [next, first]) => circuit(from_zero(next, first)),
            (Subcircuit, [next, first]) => subcircuit(from_zero(next, first)),
            (Connected, _) => graph(arguments, of).is_connected(),
            (Tree, _) => graph(arguments, of).is_tree(),

            (Count, [xs, value, times]) => count(of.ints(xs), of.int(value)).equals(of.int(times)),
            (Cardinality, [xs, values, times]) => {
                let counts = of.numbers(values).zip(of.ints(times));
                if has_repeats(values, of) {
                    return all(counts.map(|(value, it)| count(of.ints(xs), value).equals(it)));
                }
                global_cardinality(of.ints(xs), counts)
            }
            (CardinalityBetween, [xs, values, least, most]) => {
                let ranges = of.numbers(least).zip(of.numbers(most)).map(|(a, b)| a..=b);
                let counts = of.numbers(values).zip(ranges);
                if has_repeats(values, of) {
                    return all(counts.map(|(value, it)| count(of.ints(xs), value).is_in(it)));
                }
                global_cardinality(of.ints(xs), counts)
            }

            (Table | TableForbidding, [xs, cells]) => {
                let cells: Vec<i64> = of.numbers(cells).collect();
                match self {
                    Table => table(of.ints(xs), cells.chunks(xs.length())),
                    _ => table_forbidding(of.ints(xs), cells.chunks(xs.length())),
                }
            }
            (Regular, [xs, symbols, moves, start, accepting]) => {
                let accepting = of.set(accepting);
                regular(of.ints(xs), &automaton(symbols, moves, start.number(), accepting, of))
            }
            (LexLess | LexAtMost, [xs, ys]) => {
                // A proper prefix is less, so the lengths settle a tie.
                let allows_tie = xs.length() + usize::from(self == LexLess) <= ys.length();
                let (xs, ys) = (of.ints(xs).take(ys.length()), of.ints(ys).take(xs.length()));
                if allows_tie { lex_at_most(xs, ys) } else { lex_less_than(xs, ys) }
            }

            (Disjunctive, [starts, durations]) => disjunctive(tasks(starts, durations)),
            (Cumulative, [starts, durations, demands, capacity]) => {
                cumulative(tasks(starts, durations).zip(of.ints(demands)), of.int(capacity))
            }
            (NoOverlap, [xs, ys, widths, heights]) => {
                let sides = of.ints(xs).zip(of.ints(ys)).zip(of.ints(widths).zip(of.ints(heights)));
                no_overlap(
                    sides.map(|((x, y), (width, height))| Rectangle::new(x, y, width, height)),
                )
            }
            (BinPacking, [bins, sizes, loads, first]) => {
                bin_packing(from_zero(bins, first).zip(of.numbers(sizes)), of.ints(loads))
            }
            (ValuePrecedence, [xs, values]) if has_repeats(values, of) => {
                // A value can come before itself only if it never occurs.
                let values = Vec::from_iter(of.numbers(values));
                all(values.windows(2).map(|pair| match pair[0] == pair[1] {
                    true => count(of.ints(xs), pair[0]).equals(0),
                    false => value_precedence(of.ints(xs), pair.iter().copied()),
                }))
            }
            (ValuePrecedence, [xs, values]) => value_precedence(of.ints(xs), of.numbers(values)),
            _ => unreachable!("the parser checks the number of arguments"),
        }
    }
}

/// From the two ends of each edge, the first node, and whether each node and each edge is chosen.
fn graph(arguments: &[Value], of: &impl Operands) -> Graph<i128> {
    let chosen = |at: usize| of.ints(&arguments[at]).map(|it| it.equals(1));
    let ends = of.numbers(&arguments[0]).zip(of.numbers(&arguments[1]));
    let edges =
        ends.zip(chosen(4)).map(|((one, other), chosen)| (one.into(), other.into(), chosen));
    Graph::new((i128::from(arguments[2].number())..).zip(chosen(3)), edges)
}

fn has_repeats(values: &Value, of: &impl Operands) -> bool {
    IntSet::of(of.numbers(values)).size() < values.length() as u64
}

/// `moves` has a row for each state from 1, and a column for each symbol. State 0 is failure.
fn automaton(
    symbols: &Value,
    moves: &Value,
    start: i64,
    accepting: &IntSet,
    of: &impl Operands,
) -> Automaton {
    let states = 1..=(moves.length() / symbols.length()) as i64;
    let origins = states.clone().flat_map(|it| of.numbers(symbols).map(move |on| (it, on)));
    let steps = origins.zip(of.numbers(moves)).map(|((from, on), to)| (from, on, to));
    let steps = steps.filter(|(_, _, to)| states.contains(to));
    Automaton::new(start, steps, states.clone().filter(|&it| accepting.contains(it)))
}
