//! Gives bounds to the variables that are declared with none.
//!
//! A bound that the constraints imply loses no solution. Only where none follows is one assumed,
//! and then a finished search proves nothing about the values beyond it.

use std::collections::BTreeSet;

use super::Sum;
use crate::diagnostic::{Diagnostic, quoted};
use crate::int_set::IntSet;
use crate::predicate::{Form, Predicate};
use crate::program::{Call, Program};
use crate::value::Value;

/// How far an assumed bound lies from 0, or from the other bound. Two such values have a product.
const REACH: i64 = i32::MAX as i64;

/// Any bound past 64 bits is as good as none. Products of these still fit 128 bits.
const OPEN: i128 = 1 << 63 | 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bounds {
    low: i128,
    high: i128,
}

impl Bounds {
    const NONE: Self = Self { low: -OPEN, high: OPEN };

    fn new(low: i128, high: i128) -> Self {
        let fitting = |bound: i128| i64::try_from(bound).ok().map(i128::from);
        Self { low: fitting(low).unwrap_or(-OPEN), high: fitting(high).unwrap_or(OPEN) }
    }

    fn within(magnitude: i128) -> Self {
        Self::new(-magnitude, magnitude)
    }

    fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    fn open_ends(self) -> u8 {
        u8::from(self.low == -OPEN) + u8::from(self.high == OPEN)
    }

    fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The least that `weight` times a value can be, if there is a least.
    fn least_times(self, weight: i128) -> Option<i128> {
        Some(if weight > 0 { self.low } else { self.high })
            .filter(|it| it.abs() != OPEN)
            .map(|it| it * weight)
    }
}

/// Closes every domain. Returns a warning if a bound had to be assumed.
pub(crate) fn close(program: &mut Program) -> Option<Diagnostic> {
    if program.variables.iter().all(|it| it.has_domain) {
        return None;
    }
    let inferred = Inference::run(program);
    let mut assumed = Vec::new();
    for (index, (variable, bounds)) in program.variables.iter_mut().zip(inferred).enumerate() {
        let low =
            if bounds.low == -OPEN { bounds.high.min(0) - i128::from(REACH) } else { bounds.low };
        let high =
            if bounds.high == OPEN { bounds.low.max(0) + i128::from(REACH) } else { bounds.high };
        variable.domain = variable.domain.intersection(&IntSet::between(low, high));
        if bounds.open_ends() > 0 {
            assumed.push((index, low, high));
        }
    }
    // An assumed bound never crosses the other, so no assumption made a domain empty.
    program.is_contradictory |= program.variables.iter().any(|it| it.domain.size() == 0);
    let &(first, low, high) = assumed.first().filter(|_| !program.is_contradictory)?;
    let variable = &program.variables[first];
    let others = match assumed.len() - 1 {
        0 => String::new(),
        count => format!(" (and likewise {count} more)"),
    };
    Some(variable.at.says(format!(
        "{} is unbounded and was assumed to lie in {low}..{high}{others}; \
         the search says nothing of values beyond",
        quoted(program.name_of(variable))
    )))
}

#[derive(Debug)]
struct Inference<'a> {
    program: &'a Program,
    bounds: Vec<Bounds>,
    /// The variables that have lost an open end since their calls were queued.
    closed: Vec<usize>,
}

impl<'a> Inference<'a> {
    /// A call is looked at again only when an open end closes, so this ends soon.
    fn run(program: &'a Program) -> Vec<Bounds> {
        let declared = program.variables.iter().map(|it| match it.domain.bounds() {
            Some((low, high)) if it.has_domain => Bounds::new(low.into(), high.into()),
            _ if it.has_domain => Bounds::within(0),
            _ => Bounds::NONE,
        });
        let mut this = Self { program, bounds: declared.collect(), closed: Vec::new() };

        let variables_of = |call: &Call| {
            let arguments = program.arguments_of(call).iter().filter(|it| it.type_of().is_variable);
            arguments.flat_map(|it| program.items_of(it)).filter_map(|it| it.variable())
        };
        // Short calls go first, or a long sum would be looked at again for each link of a chain.
        let mut uses = Vec::new();
        for (index, call) in program.calls.iter().enumerate().filter(|it| it.1.form == Form::Plain)
        {
            let turn = (variables_of(call).count(), index);
            let open = variables_of(call).filter(|&it| !program.variables[it].has_domain);
            uses.extend(open.map(|variable| (variable, turn)));
        }
        uses.sort_unstable();

        let mut queue: BTreeSet<_> = uses.iter().map(|&(_, turn)| turn).collect();
        while let Some((_, index)) = queue.pop_first() {
            this.infer(&program.calls[index]);
            for variable in this.closed.drain(..) {
                let own = &uses[uses.partition_point(|it| it.0 < variable)..];
                queue.extend(own.iter().take_while(|it| it.0 == variable).map(|&(_, turn)| turn));
            }
        }
        this.bounds
    }

    /// The hull of a value, or of an array's items.
    fn of(&self, value: &Value) -> Bounds {
        let each = self.program.items_of(value).iter().map(|item| match item.variable() {
            Some(variable) => self.bounds[variable],
            None => Bounds::new(item.number().into(), item.number().into()),
        });
        each.reduce(Bounds::hull).unwrap_or(Bounds::within(0))
    }

    /// Narrows a variable, or each of an array.
    fn keep(&mut self, value: &Value, bounds: Bounds) {
        let variables = self.program.items_of(value).iter().filter_map(|it| it.variable());
        variables.for_each(|variable| self.narrow(variable, bounds));
    }

    fn narrow(&mut self, variable: usize, to: Bounds) {
        let old = self.bounds[variable];
        let new = Bounds { low: old.low.max(to.low), high: old.high.min(to.high) };
        self.bounds[variable] = new;
        self.closed.extend((new.open_ends() < old.open_ends()).then_some(variable));
    }

    fn infer(&mut self, call: &Call) {
        if let Some(sum) = Sum::of(call, self.program) {
            self.at_most_zero(&sum, 1);
            sum.is_equation.then(|| self.at_most_zero(&sum, -1));
            return;
        }
        let count = |array: &Value| Bounds::new(0, array.length() as i128);
        match (call.predicate, self.program.arguments_of(call)) {
            (Predicate::In, [x, set]) => {
                let (low, high) = self.program.set_of(*set).bounds().unwrap_or_default();
                self.keep(x, Bounds::new(low.into(), high.into()));
            }
            (Predicate::Times, [x, y, z]) => {
                self.keep(z, Bounds::within(self.of(x).magnitude() * self.of(y).magnitude()));
                let product = self.of(z);
                if x == y || product.low > 0 || product.high < 0 {
                    let magnitude = product.magnitude();
                    let most =
                        if x == y && magnitude < OPEN { magnitude.isqrt() } else { magnitude };
                    [x, y].into_iter().for_each(|it| self.keep(it, Bounds::within(most)));
                }
            }
            (Predicate::Div, [x, _, z]) => self.keep(z, Bounds::within(self.of(x).magnitude())),
            (Predicate::Mod, [x, y, z]) => {
                self.keep(z, Bounds::within(self.of(x).magnitude().min(self.of(y).magnitude())));
            }
            (Predicate::Pow, [x, y, z]) => {
                let exponent = self.of(y).high.clamp(0, 64) as u32;
                let most = self.of(x).magnitude().max(1).checked_pow(exponent);
                self.keep(z, Bounds::within(most.unwrap_or(OPEN)));
            }
            (Predicate::Abs, [x, z]) => {
                self.keep(z, Bounds::new(0, self.of(x).magnitude()));
                self.keep(x, Bounds::within(self.of(z).magnitude()));
            }
            (Predicate::Max | Predicate::Min, [x, y, z]) => {
                self.extreme(call.predicate == Predicate::Max, &[x, y], z);
            }
            (Predicate::ArrayMax | Predicate::ArrayMin, [z, items]) => {
                self.extreme(call.predicate == Predicate::ArrayMax, &[items], z);
            }
            (Predicate::Element, [index, items, z]) => {
                self.keep(index, count(items));
                self.keep(z, self.of(items));
            }
            (Predicate::Element2d, [row, column, _, cells, z]) => {
                [row, column].into_iter().for_each(|it| self.keep(it, count(cells)));
                self.keep(z, self.of(cells));
            }
            (Predicate::Count | Predicate::Cardinality, [xs, _, counts]) => {
                self.keep(counts, count(xs));
            }
            (Predicate::Table | Predicate::Regular, [xs, values, ..]) => {
                self.keep(xs, self.of(values));
            }
            (Predicate::Circuit, [next, first]) => self.keep_indexes(next, first),
            (Predicate::Inverse, [forward, forward_first, backward, backward_first]) => {
                self.keep_indexes(forward, backward_first);
                self.keep_indexes(backward, forward_first);
            }
            _ => {}
        }
    }

    fn keep_indexes(&mut self, array: &Value, first: &Value) {
        let first = i128::from(first.number());
        self.keep(array, Bounds::new(first, first + array.length() as i128));
    }

    fn extreme(&mut self, is_maximum: bool, operands: &[&Value], result: &Value) {
        let hull = operands.iter().map(|it| self.of(it)).reduce(Bounds::hull);
        self.keep(result, hull.unwrap_or(Bounds::NONE));
        let Bounds { low, high } = self.of(result);
        let limit = if is_maximum { Bounds::new(-OPEN, high) } else { Bounds::new(low, OPEN) };
        operands.iter().for_each(|it| self.keep(it, limit));
    }

    /// Each term is at most what the least of the others leave.
    fn at_most_zero(&mut self, sum: &Sum, sign: i128) -> Option<()> {
        let least =
            |&(weight, variable): &(i128, usize)| self.bounds[variable].least_times(sign * weight);
        let leasts: Vec<Option<i128>> = sum.terms.iter().map(least).collect();
        let open = leasts.iter().filter(|it| it.is_none()).count();
        let constant = sum.constant.checked_mul(sign)?;
        let total =
            leasts.iter().flatten().try_fold(constant, |total, &it| total.checked_add(it))?;
        for (&(weight, variable), least) in sum.terms.iter().zip(leasts) {
            if open == usize::from(least.is_none()) {
                let most = least.unwrap_or(0).checked_sub(total)?.div_euclid(weight.abs());
                let bounds = match sign * weight {
                    1.. => Bounds::new(-OPEN, most),
                    _ => Bounds::new(most.checked_neg()?, OPEN),
                };
                self.narrow(variable, bounds);
            }
        }
        Some(())
    }
}
