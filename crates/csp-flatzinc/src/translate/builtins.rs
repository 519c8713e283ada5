//! The integer and Boolean builtins of FlatZinc.

use csp_core::{
    Consistency, Constraint, Expr, Grid, IntVar, all, any, element, max, min, sum, table,
};

use super::Translator;
use super::power::Power;
use super::wide_product::WideProduct;
use crate::interval::Interval;
use crate::natives::Operands;
use crate::predicate::{Form, Predicate, Relation};
use crate::program::Call;
use crate::value::Value;

/// An equation marked `domain` becomes a table if that takes no more trials than this.
const MOST_TO_TABULATE: u64 = 10_000;

impl Translator {
    /// What a call says, whatever its form.
    pub(super) fn statement(&self, call: &Call) -> Constraint {
        use Predicate::*;
        let int = |value| self.int(value);
        let arguments = self.program.arguments_of(call);
        match (call.predicate, arguments) {
            (Native(native), _) => native.state(arguments, call.level, self),
            (Compare(relation), [x, y]) => compare(int(x).into(), relation, int(y)),
            (Linear(relation), [weights, terms, total]) => {
                let wants_table = (relation, call.form, call.level)
                    == (Relation::Equal, Form::Plain, Some(Consistency::Domain));
                wants_table.then(|| self.tabulated(weights, terms, total)).flatten().unwrap_or_else(
                    || {
                        let terms = self.numbers(weights).zip(self.ints(terms));
                        compare(
                            sum(terms.map(|(weight, term)| weight * term)),
                            relation,
                            int(total),
                        )
                    },
                )
            }
            (In, [x, set]) => int(x).is_in(self.program.set_of(*set)),
            (Plus, [x, y, z]) => (int(x) + int(y)).equals(int(z)),
            (Times, [x, y, z]) if self.may_overflow(*x, *y) => {
                WideProduct([x, y, z].map(int)).into()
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
                let (cells, width) = (self.program.items_of(cells), width.number() as usize);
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
            (Clause, [yes, no]) => any(self.literals(yes, true).chain(self.literals(no, false))),
            (ArrayXor, [items]) => self
                .literals(items, true)
                .reduce(|odd, it| odd ^ it)
                .unwrap_or_else(|| Constraint::constant(false)),
            _ => unreachable!("the parser checks the number of arguments"),
        }
    }

    fn may_overflow(&self, factor: Value, other: Value) -> bool {
        let [xs, ys] = [factor, other].map(|it| {
            let (low, high) = self.handles.domain(it, &self.program).bounds().unwrap_or_default();
            Interval::new(low, high)
        });
        xs.times(ys).is_open()
    }

    /// The solutions of a small equation, so that it prunes inside its domains too.
    fn tabulated(&self, weights: &Value, terms: &Value, total: &Value) -> Option<Constraint> {
        let total = self.handles.constant(*total)?;
        let terms = self.numbers(weights).zip(self.program.items_of(terms));
        let mut terms: Vec<_> = (terms.filter(|&(weight, _)| weight != 0))
            .map(|(weight, &it)| {
                (i128::from(weight), self.int(&it), self.handles.domain(it, &self.program))
            })
            .collect();
        terms.sort_by_key(|(_, _, domain)| domain.size());
        let ((last_weight, _, last_domain), others) = terms.split_last()?;
        let trials = others.iter().map(|(_, _, domain)| domain.size()).fold(1, u64::saturating_mul);
        if trials.saturating_mul(others.len().div_ceil(4) as u64) > MOST_TO_TABULATE {
            return None;
        }

        let mut rows = vec![(Vec::new(), i128::from(total))];
        for (weight, _, domain) in others {
            let extended = rows.iter().flat_map(|(row, rest)| {
                domain.values().map(move |value| {
                    let rest = rest.checked_sub(weight * i128::from(value))?;
                    Some(([&row[..], &[value]].concat(), rest))
                })
            });
            rows = extended.collect::<Option<_>>()?;
        }
        let completed = rows.into_iter().filter_map(|(mut row, rest)| {
            let value = i64::try_from(rest.checked_div(*last_weight)?).ok()?;
            row.push(value);
            (rest % last_weight == 0 && last_domain.contains(value)).then_some(row)
        });
        Some(table(terms.iter().map(|&(_, var, _)| var), completed))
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
