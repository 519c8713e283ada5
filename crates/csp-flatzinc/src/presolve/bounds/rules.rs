//! What each kind of call says of its variables' bounds.

use std::ops::Range;

use super::{BoundsInference, Contradiction, Inferred};
use crate::interval::{Interval, OPEN};
use crate::natives::Native;
use crate::predicate::{BuiltinPredicate, CallForm};
use crate::program::PredicateCall;
use crate::value::Value;

/// What the bounds leave open for a call's constraint.
#[derive(Clone, Copy, Debug)]
struct PossibleTruths {
    may_hold: bool,
    may_fail: bool,
}

impl BoundsInference<'_> {
    /// Narrows the bounds by one call.
    pub(super) fn revise(&mut self, call: &PredicateCall) -> Inferred {
        match self.truth_of(call) {
            Some(true) => self.enforce(call),
            Some(false) => self.forbid(call),
            None => self.revise_control(call),
        }
    }

    /// Fixes the Boolean of a reified call, if the bounds decide its constraint.
    fn revise_control(&mut self, call: &PredicateCall) -> Inferred {
        let Some(control) = self.source.program.control_of(call) else { return Ok(()) };
        let PossibleTruths { may_hold, may_fail } = self.possible_truths(call);
        if !may_hold {
            self.keep(&control, Interval::point(0))?;
        } else if !may_fail && call.form == CallForm::Reified {
            self.keep(&control, Interval::point(1))?;
        }
        Ok(())
    }

    /// Whether the call's constraint must hold or must fail, if either.
    pub(super) fn truth_of(&self, call: &PredicateCall) -> Option<bool> {
        let Some(control) = self.source.program.control_of(call) else { return Some(true) };
        let truth = self.hull_of(&control).value()? == 1;
        // A false control says nothing of a half-reified constraint.
        if truth || call.form == CallForm::Reified { Some(truth) } else { None }
    }

    fn possible_truths(&self, call: &PredicateCall) -> PossibleTruths {
        if let Some(sum) = self.sum_of(call) {
            return PossibleTruths {
                may_hold: self.may_hold(&sum),
                may_fail: sum.opposite().is_none_or(|opposite| self.may_hold(&opposite)),
            };
        }
        match (call.predicate, self.source.program.arguments_of(call)) {
            (BuiltinPredicate::In, [x, set]) => PossibleTruths {
                may_hold: !self.inside(x, set).is_empty(),
                may_fail: !self.outside(x, set).is_empty(),
            },
            _ => PossibleTruths { may_hold: true, may_fail: true },
        }
    }

    fn forbid(&mut self, call: &PredicateCall) -> Inferred {
        if let Some(opposite) = self.sum_of(call).and_then(|sum| sum.opposite()) {
            return self.require(&opposite);
        }
        match (call.predicate, self.source.program.arguments_of(call)) {
            (BuiltinPredicate::In, [x, set]) => self.keep(x, self.outside(x, set)),
            _ => Ok(()),
        }
    }

    fn enforce(&mut self, call: &PredicateCall) -> Inferred {
        use BuiltinPredicate::*;
        if let Some(sum) = self.sum_of(call) {
            return self.require(&sum);
        }
        let program = &self.source.program;
        match (call.predicate, program.arguments_of(call)) {
            (In, [x, set]) => self.keep(x, self.inside(x, set)),
            (Times, [x, y, z]) => self.product(x, y, z),
            (Div, [x, y, z]) => self.quotient(x, y, z),
            (Mod, [x, y, z]) => self.remainder(x, y, z),
            (Pow, [x, y, z]) => self.power(x, y, z),
            (Abs, [x, z]) => {
                self.keep(z, self.hull_of(x).magnitudes())?;
                self.keep_magnitudes(x, self.hull_of(z))
            }
            (Max | Min, [x, y, z]) => self.extreme(call.predicate == Max, &[*x, *y], z),
            (ArrayMax | ArrayMin, [z, items]) => {
                self.extreme(call.predicate == ArrayMax, program.items_of(items), z)
            }
            (Element, [index, items, z]) => {
                let chosen = self.chosen(index, items.length())?;
                self.one_of(&program.items_of(items)[chosen], z)
            }
            (Element2d, [row, column, width, cells, z]) => {
                let width = width.number() as usize;
                let rows = self.chosen(row, cells.length() / width)?;
                let columns = self.chosen(column, width)?;
                let cells = program.items_of(cells);
                let mut reachable = Vec::new();
                for row in rows {
                    reachable.extend_from_slice(&cells[row * width..][columns.clone()]);
                }
                self.one_of(&reachable, z)
            }

            (Native(native), arguments) => self.enforce_native(native, arguments),
            _ => Ok(()),
        }
    }

    fn enforce_native(&mut self, native: Native, arguments: &[Value]) -> Inferred {
        use Native::*;
        match (native, arguments) {
            (Count | Cardinality, [xs, _, counts]) => {
                self.keep(counts, Interval::new(0, xs.length() as i128))
            }
            (Table | Regular, [xs, values, ..]) => self.keep(xs, self.hull_of(values)),
            (Circuit, [next, first]) => self.keep_indexes(next, first),
            (Inverse, [forward, forward_first, backward, backward_first]) => {
                self.keep_indexes(forward, backward_first)?;
                self.keep_indexes(backward, forward_first)
            }
            (Disjunctive | Cumulative, [_, amounts @ ..]) => {
                for amount in amounts {
                    self.keep(amount, Interval::NATURAL)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The bounds of a value, or of all an array's items.
    pub(super) fn hull_of(&self, value: &Value) -> Interval {
        let mut hull = Interval::EMPTY;
        for item in self.source.program.items_of(value) {
            let bounds = match item.variable() {
                Some(variable) => self.bounds[variable],
                None => Interval::point(item.number()),
            };
            hull = hull.hull(bounds);
        }
        hull
    }

    /// Narrows a value, or each item of an array.
    pub(crate) fn keep(&mut self, value: &Value, to: Interval) -> Inferred {
        for item in self.source.program.items_of(value) {
            match item.variable() {
                Some(variable) => self.narrow(variable, to)?,
                None if to.contains(item.number()) => {}
                None => return Err(Contradiction),
            }
        }
        Ok(())
    }

    fn keep_magnitudes(&mut self, value: &Value, magnitudes: Interval) -> Inferred {
        self.keep(value, self.hull_of(value).with_magnitudes(magnitudes))
    }

    /// Narrows each item to the array's own indexes, which begin at `first`.
    fn keep_indexes(&mut self, array: &Value, first: &Value) -> Inferred {
        let first = i128::from(first.number());
        self.keep(array, Interval::new(first, first + array.length() as i128 - 1))
    }

    /// Bounds on the values of `x` that are in the set.
    fn inside(&self, x: &Value, set: &Value) -> Interval {
        self.hull_of(x).intersection(Interval::around(self.source.program.set_of(*set)))
    }

    /// Bounds on the values of `x` that are not in the set.
    fn outside(&self, x: &Value, set: &Value) -> Interval {
        let Interval { low, high } = self.hull_of(x);
        let run_at = |end: i128| self.source.program.set_of(*set).run_at(end.try_into().ok()?);
        Interval::new(
            run_at(low).map_or(low, |run| i128::from(run.high) + 1),
            run_at(high).map_or(high, |run| i128::from(run.low) - 1),
        )
    }

    /// `x * y = z`
    fn product(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        if x == y {
            self.keep(z, self.hull_of(x).squared())?;
            return self.keep_magnitudes(x, self.hull_of(z).roots());
        }
        self.keep(z, self.hull_of(x).times(self.hull_of(y)))?;
        for (factor, other) in [(x, y), (y, x)] {
            self.keep(factor, self.hull_of(z).factors(self.hull_of(other)))?;
            if !self.hull_of(z).contains(0) {
                self.keep_magnitudes(factor, Interval::at_least(1))?;
            }
        }
        Ok(())
    }

    /// `x div y = z`
    fn quotient(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        self.keep(z, self.hull_of(x).divided_by(self.hull_of(y)))?;
        if !self.hull_of(z).contains(0) {
            self.keep(y, Interval::within(self.hull_of(x).magnitudes().high))?;
        }

        // The remainder takes `x` further from 0 than the product, by less than `y`.
        let product = self.hull_of(z).times(self.hull_of(y));
        let divisor = self.hull_of(y).magnitudes().high;
        let further = |end: i128| if divisor == OPEN { OPEN } else { end + (divisor - 1).max(0) };
        let low = if product.low > 0 { product.low } else { -further(-product.low) };
        let high = if product.high < 0 { product.high } else { further(product.high) };
        self.keep(x, Interval::new(low, high))
    }

    /// `x mod y = z`. The remainder has the sign of `x`, is no larger, and is smaller than `y`.
    fn remainder(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        self.keep(z, self.hull_of(x).hull(Interval::point(0)))?;
        let divisor = self.hull_of(y).magnitudes();
        if !divisor.is_open() {
            self.keep(z, Interval::within(divisor.high - 1))?;
        }

        let Interval { low, high } = self.hull_of(z);
        if low > 0 {
            self.keep(x, Interval::at_least(low))
        } else if high < 0 {
            self.keep(x, Interval::at_most(high))
        } else {
            Ok(())
        }
    }

    /// `pow(x, y) = z`
    fn power(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        let base = self.hull_of(x);
        let exponent = self.hull_of(y);
        let Interval { low: nearest, high: furthest } = base.magnitudes();

        let least =
            if exponent.low >= 0 && nearest > 0 { raised(nearest, exponent.low) } else { 0 };
        let most = raised(furthest.max(1), exponent.high);
        self.keep_magnitudes(z, Interval::new(least, most))?;
        if base.low >= 0 || exponent.value().is_some_and(|exponent| exponent % 2 == 0) {
            self.keep(z, Interval::NATURAL)?;
        }

        let result = self.hull_of(z).magnitudes();
        if exponent.low > 0 {
            self.keep(x, Interval::within(result.high))?;
        }
        if nearest > 1 && !result.is_open() {
            let most = result.high.checked_ilog(nearest).map_or(-1, i128::from);
            self.keep(y, Interval::at_most(most))?;
        }
        if nearest > 1 && result.low > 0 {
            self.keep(y, Interval::NATURAL)?;
        }
        Ok(())
    }

    /// `result` is the maximum of the operands, or else their minimum.
    fn extreme(&mut self, is_maximum: bool, operands: &[Value], result: &Value) -> Inferred {
        for operand in operands {
            if is_maximum {
                self.keep(result, Interval::at_least(self.hull_of(operand).low))?;
                self.keep(operand, Interval::at_most(self.hull_of(result).high))?;
            } else {
                self.keep(result, Interval::at_most(self.hull_of(operand).high))?;
                self.keep(operand, Interval::at_least(self.hull_of(result).low))?;
            }
        }
        self.one_of(operands, result)
    }

    /// Keeps an index from 1 within an array, and returns the positions that it can have.
    fn chosen(&mut self, index: &Value, length: usize) -> Inferred<Range<usize>> {
        self.keep(index, Interval::new(1, length as i128))?;
        let Interval { low, high } = self.hull_of(index);
        Ok(low as usize - 1..high as usize)
    }

    /// `result` equals one of the items.
    fn one_of(&mut self, items: &[Value], result: &Value) -> Inferred {
        let mut candidates = Vec::new();
        let mut hull = Interval::EMPTY;
        for item in items {
            let shared = self.hull_of(item).intersection(self.hull_of(result));
            if !shared.is_empty() {
                candidates.push(item);
                hull = hull.hull(shared);
            }
        }

        self.keep(result, hull)?;
        if let [only] = candidates[..] {
            self.keep(only, hull)?;
        }
        Ok(())
    }
}

/// A power of a positive base. An exponent of 64 takes any base from 2 past 64 bits already.
fn raised(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(exponent.clamp(0, 64) as u32)
}
