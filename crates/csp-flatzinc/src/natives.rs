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
        self.items(array).iter().map(|item| self.int(item))
    }

    fn numbers<'v>(&'v self, array: &'v Value) -> impl ExactSizeIterator<Item = i64> + Clone + 'v {
        self.items(array).iter().map(|item| item.number())
    }
}

impl Native {
    /// The constraint of this name, and its parameters. The library's `natives.mzn` describes them.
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
            Self::Disjunctive | Self::BinPacking => check_same_lengths(&arguments[..2]),
            Self::NoOverlap => check_same_lengths(&arguments[..4]),
            Self::Cumulative => check_same_lengths(&arguments[..3]),
            Self::Connected | Self::Tree => check_same_lengths(&[0, 1, 4].map(|at| arguments[at])),
            Self::Cardinality => check_same_lengths(&arguments[1..3]),
            Self::CardinalityBetween => check_same_lengths(&arguments[1..4]),
            Self::Table | Self::TableForbidding => {
                check_rows(&arguments[1], arguments[0].length() as i64)
            }
            Self::Regular => check_rows(&arguments[2], arguments[1].length() as i64),
            _ => Ok(()),
        }
    }

    /// The constraint that a call with these arguments states.
    pub(crate) fn constraint(
        self,
        arguments: &[Value],
        level: Option<Consistency>,
        operands: &impl Operands,
    ) -> Constraint {
        use Native::*;
        let int = |value| operands.int(value);
        let ints = |array| operands.ints(array);
        let numbers = |array| operands.numbers(array);
        let from_zero = |indexes, first: &Value| {
            let first = first.number();
            ints(indexes).map(move |index| index - first)
        };
        let tasks = |starts, durations| {
            ints(starts).zip(ints(durations)).map(|(start, duration)| Task::new(start, duration))
        };

        match (self, arguments) {
            (AllDifferent, [xs]) => match level {
                Some(level) => all_different_with(ints(xs), level),
                None => all_different(ints(xs)),
            },
            (AllDifferentExcept, [xs, free]) => all_different_except(ints(xs), free.number()),
            (Inverse, [xs, _, ys, _]) if xs.length() != ys.length() => Constraint::constant(false),
            (Inverse, [xs, x_first, ys, y_first]) => {
                inverse(from_zero(xs, y_first), from_zero(ys, x_first))
            }
            // MiniZinc lets no node follow itself, even the only one.
            (Circuit, [next, _]) if next.length() == 1 => Constraint::constant(false),
            (Circuit, [next, first]) => circuit(from_zero(next, first)),
            (Subcircuit, [next, first]) => subcircuit(from_zero(next, first)),
            (Connected, _) => graph(arguments, operands).is_connected(),
            (Tree, _) => graph(arguments, operands).is_tree(),

            (Count, [xs, value, times]) => count(ints(xs), int(value)).equals(int(times)),
            (Cardinality, [xs, values, times]) => {
                let counts = numbers(values).zip(ints(times));
                if has_repeats(values, operands) {
                    return all(counts.map(|(value, times)| count(ints(xs), value).equals(times)));
                }
                global_cardinality(ints(xs), counts)
            }
            (CardinalityBetween, [xs, values, least, most]) => {
                let ranges = numbers(least).zip(numbers(most)).map(|(least, most)| least..=most);
                let counts = numbers(values).zip(ranges);
                if has_repeats(values, operands) {
                    return all(counts.map(|(value, range)| count(ints(xs), value).is_in(range)));
                }
                global_cardinality(ints(xs), counts)
            }

            (Table | TableForbidding, [xs, cells]) => {
                let cells: Vec<i64> = numbers(cells).collect();
                match self {
                    Table => table(ints(xs), cells.chunks(xs.length())),
                    _ => table_forbidding(ints(xs), cells.chunks(xs.length())),
                }
            }
            (Regular, [xs, symbols, moves, start, accepting]) => {
                let accepting = operands.set(accepting);
                regular(ints(xs), &automaton(symbols, moves, start.number(), accepting, operands))
            }
            (LexLess | LexAtMost, [xs, ys]) => {
                // A proper prefix is less, so the lengths settle a tie.
                let allows_tie = xs.length() + usize::from(self == LexLess) <= ys.length();
                let shorter = xs.length().min(ys.length());
                let [xs, ys] = [xs, ys].map(|array| ints(array).take(shorter));
                if allows_tie { lex_at_most(xs, ys) } else { lex_less_than(xs, ys) }
            }

            (Disjunctive, [starts, durations]) => disjunctive(tasks(starts, durations)),
            (Cumulative, [starts, durations, demands, capacity]) => {
                cumulative(tasks(starts, durations).zip(ints(demands)), int(capacity))
            }
            (NoOverlap, [xs, ys, widths, heights]) => {
                let corners = ints(xs).zip(ints(ys));
                let sizes = ints(widths).zip(ints(heights));
                let rectangles = corners
                    .zip(sizes)
                    .map(|((x, y), (width, height))| Rectangle::new(x, y, width, height));
                no_overlap(rectangles)
            }
            (BinPacking, [bins, sizes, loads, first]) => {
                bin_packing(from_zero(bins, first).zip(numbers(sizes)), ints(loads))
            }
            (ValuePrecedence, [xs, values]) if has_repeats(values, operands) => {
                pairwise_precedence(xs, values, operands)
            }
            (ValuePrecedence, [xs, values]) => value_precedence(ints(xs), numbers(values)),
            _ => unreachable!("the parser checks the number of arguments"),
        }
    }
}

/// The graph whose nodes and edges the call's Booleans choose.
fn graph(arguments: &[Value], operands: &impl Operands) -> Graph<i128> {
    let [tails, heads, first_node, has_nodes, has_edges] = arguments else {
        unreachable!("the parser checks the number of arguments")
    };
    let chosen = |booleans| operands.ints(booleans).map(|boolean| boolean.equals(1));

    let nodes = (i128::from(first_node.number())..).zip(chosen(has_nodes));
    let ends = operands.numbers(tails).zip(operands.numbers(heads));
    let edges = ends
        .zip(chosen(has_edges))
        .map(|((tail, head), is_chosen)| (tail.into(), head.into(), is_chosen));
    Graph::new(nodes, edges)
}

fn has_repeats(values: &Value, operands: &impl Operands) -> bool {
    IntSet::of(operands.numbers(values)).size() < values.length() as u64
}

/// Value precedence over a chain that may repeat a value, as a constraint for each link.
fn pairwise_precedence(xs: &Value, values: &Value, operands: &impl Operands) -> Constraint {
    let values = Vec::from_iter(operands.numbers(values));
    let mut links = Vec::new();
    for pair in values.windows(2) {
        if pair[0] == pair[1] {
            // A value can come before itself only if it never occurs.
            links.push(count(operands.ints(xs), pair[0]).equals(0));
        } else {
            links.push(value_precedence(operands.ints(xs), pair.iter().copied()));
        }
    }
    all(links)
}

/// `moves` has a row for each state from 1, and a column for each symbol. State 0 is failure.
fn automaton(
    symbols: &Value,
    moves: &Value,
    start: i64,
    accepting: &IntSet,
    operands: &impl Operands,
) -> Automaton {
    let rows = operands.items(moves).chunks(symbols.length());
    let states = 1..=rows.len() as i64;

    let mut transitions = Vec::new();
    for (from, row) in states.clone().zip(rows) {
        for (symbol, cell) in operands.numbers(symbols).zip(row) {
            let to = cell.number();
            if states.contains(&to) {
                transitions.push((from, symbol, to));
            }
        }
    }
    Automaton::new(start, transitions, states.filter(|&state| accepting.contains(state)))
}
