//! The integer and Boolean builtins of FlatZinc.

use csp_core::{Consistency, Constraint, Expr, Grid, IntVar, all, any, element, max, min, sum};

use super::Translator;
use super::power::Power;
use super::wide_product::WideProduct;
use crate::interval::Interval;
use crate::natives::Operands;
use crate::predicate::{BuiltinPredicate, CallForm, Relation};
use crate::program::PredicateCall;
use crate::value::Value;

impl Translator {
    /// What a call says, whatever its form.
    pub(super) fn statement(&self, call: &PredicateCall) -> Constraint {
        use BuiltinPredicate::*;
        let int = |value| self.int(value);
        let arguments = self.program.arguments_of(call);
        match (call.predicate, arguments) {
            (Native(native), _) => native.constraint(arguments, call.level, self),
            (Compare(relation), [x, y]) => compare(int(x).into(), relation, int(y)),
            (Linear(relation), [weights, terms, total]) => {
                let wants_table = relation == Relation::Equal
                    && call.form == CallForm::Plain
                    && call.level == Some(Consistency::Domain);
                if wants_table && let Some(table) = self.tabulated(weights, terms, total) {
                    return table;
                }
                let terms = self.numbers(weights).zip(self.ints(terms));
                compare(sum(terms.map(|(weight, term)| weight * term)), relation, int(total))
            }
            (In, [x, set]) => int(x).is_in(self.program.set_of(*set)),
            (Plus, [x, y, z]) => (int(x) + int(y)).equals(int(z)),
            (Times, [x, y, z]) if self.may_overflow(*x, *y) => {
                WideProduct { x: int(x), y: int(y), product: int(z) }.into()
            }
            (Times, [x, y, z]) => (int(x) * int(y)).equals(int(z)),
            (Div, [x, y, z]) => (int(x) / int(y)).equals(int(z)),
            (Mod, [x, y, z]) => (int(x) % int(y)).equals(int(z)),
            (Pow, [x, y, z]) => Power { base: int(x), exponent: int(y), result: int(z) }.into(),
            (Abs, [x, z]) => int(x).abs().equals(int(z)),
            (Max, [x, y, z]) => int(x).max(int(y)).equals(int(z)),
            (Min, [x, y, z]) => int(x).min(int(y)).equals(int(z)),
            (ArrayMax, [z, items]) => max(self.ints(items)).equals(int(z)),
            (ArrayMin, [z, items]) => min(self.ints(items)).equals(int(z)),
            (Element, [index, items, z]) => {
                element(self.ints(items), int(index) - 1).equals(int(z))
            }
            (Element2d, [_, _, _, cells, _]) if cells.length() == 0 => Constraint::constant(false),
            (Element2d, [row, column, width, cells, z]) => {
                let cells = self.program.items_of(cells);
                let width = width.number() as usize;
                let cell = |row, column| self.int(&cells[row * width + column]);
                let grid = Grid::from_fn(cells.len() / width, width, cell);
                grid.at(int(row) - 1, int(column) - 1).equals(int(z))
            }

            (CompareBools(relation), &[a, b]) => match relation {
                Relation::Equal => self.literal(a).iff(self.literal(b)),
                Relation::NotEqual => self.literal(a) ^ self.literal(b),
                Relation::AtMost => self.literal(a).implies(self.literal(b)),
                _ => self.has_truth(a, false) & self.literal(b),
            },
            (And, &[a, b]) => self.literal(a) & self.literal(b),
            (And, [items]) => all(self.literals(items, true)),
            (Or, &[a, b]) => self.literal(a) | self.literal(b),
            (Or, [items]) => any(self.literals(items, true)),
            (Clause, [positive, negative]) => {
                any(self.literals(positive, true).chain(self.literals(negative, false)))
            }
            (ArrayXor, [items]) => self
                .literals(items, true)
                .reduce(|is_odd, literal| is_odd ^ literal)
                .unwrap_or_else(|| Constraint::constant(false)),
            _ => unreachable!("the parser checks the number of arguments"),
        }
    }

    /// Whether the product of two factors can leave 64 bits.
    fn may_overflow(&self, x: Value, y: Value) -> bool {
        self.bounds_of(x).times(self.bounds_of(y)).is_open()
    }

    fn bounds_of(&self, value: Value) -> Interval {
        let bounds = self.handles.domain(value, &self.program).bounds().unwrap_or_default();
        Interval::new(bounds.low, bounds.high)
    }
}

fn compare(left: Expr, relation: Relation, right: IntVar) -> Constraint {
    match relation {
        Relation::Equal => left.equals(right),
        Relation::NotEqual => left.not_equals(right),
        Relation::AtMost => left.at_most(right),
        Relation::Less => left.less_than(right),
        Relation::AtLeast => left.at_least(right),
        Relation::Greater => left.greater_than(right),
    }
}
