//! What each kind of call says of its variables' bounds.

use super::{Contradiction, Inference, Inferred};
use crate::interval::{Interval, OPEN};
use crate::natives::Native;
use crate::predicate::{Form, Predicate};
use crate::program::Call;
use crate::value::Value;

impl Inference<'_> {
    pub(super) fn revise(&mut self, call: &Call) -> Inferred {
        match (self.truth_of(call), self.source.program.control_of(call)) {
            (Some(true), _) => self.enforce(call),
            (Some(false), _) => self.forbid(call),
            (None, Some(control)) => match self.possible_truths(call) {
                [_, false] => self.keep(&control, Interval::point(0)),
                [false, _] if call.form == Form::Reified => self.keep(&control, Interval::point(1)),
                _ => Ok(()),
            },
            (None, None) => Ok(()),
        }
    }

    /// Whether the call's constraint must hold or must fail, if either.
    pub(super) fn truth_of(&self, call: &Call) -> Option<bool> {
        let Some(control) = self.source.program.control_of(call) else { return Some(true) };
        let truth = self.hull_of(&control).value()? == 1;
        (truth || call.form == Form::Reified).then_some(truth)
    }

    /// Whether it may fail, and whether it may hold.
    fn possible_truths(&self, call: &Call) -> [bool; 2] {
        match (self.sum_of(call), call.predicate, self.source.program.arguments_of(call)) {
            (Some(sum), ..) => {
                [sum.opposite().is_none_or(|it| self.may_hold(&it)), self.may_hold(&sum)]
            }
            (_, Predicate::In, [x, set]) => {
                [self.outside(x, set), self.inside(x, set)].map(|it| !it.is_empty())
            }
            _ => [true, true],
        }
    }

    fn forbid(&mut self, call: &Call) -> Inferred {
        let opposite = self.sum_of(call).and_then(|it| it.opposite());
        match (opposite, call.predicate, self.source.program.arguments_of(call)) {
            (Some(sum), ..) => self.require(&sum),
            (_, Predicate::In, [x, set]) => self.keep(x, self.outside(x, set)),
            _ => Ok(()),
        }
    }

    fn enforce(&mut self, call: &Call) -> Inferred {
        use Predicate::*;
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
                let rows = program.items_of(cells).chunks(width).take(rows.end).skip(rows.start);
                self.one_of(&Vec::from_iter(rows.flat_map(|it| &it[columns.clone()]).copied()), z)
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
                amounts.iter().try_for_each(|it| self.keep(it, Interval::NATURAL))
            }
            _ => Ok(()),
        }
    }

    /// The bounds of a value, or of all an array's items.
    pub(super) fn hull_of(&self, value: &Value) -> Interval {
        let each = self.source.program.items_of(value).iter().map(|item| match item.variable() {
            Some(variable) => self.bounds[variable],
            None => Interval::point(item.number()),
        });
        each.fold(Interval::EMPTY, Interval::hull)
    }

    /// Narrows a value, or each item of an array.
    pub(crate) fn keep(&mut self, value: &Value, to: Interval) -> Inferred {
        self.source.program.items_of(value).iter().try_for_each(|item| match item.variable() {
            Some(variable) => self.narrow(variable, to),
            None if to.contains(item.number()) => Ok(()),
            None => Err(Contradiction),
        })
    }

    fn keep_magnitudes(&mut self, value: &Value, magnitudes: Interval) -> Inferred {
        self.keep(value, self.hull_of(value).with_magnitudes(magnitudes))
    }

    fn keep_indexes(&mut self, array: &Value, first: &Value) -> Inferred {
        let first = i128::from(first.number());
        self.keep(array, Interval::new(first, first + array.length() as i128 - 1))
    }

    fn inside(&self, x: &Value, set: &Value) -> Interval {
        self.hull_of(x).intersection(Interval::around(self.source.program.set_of(*set)))
    }

    fn outside(&self, x: &Value, set: &Value) -> Interval {
        let Interval { low, high } = self.hull_of(x);
        let run_at = |end: i128| self.source.program.set_of(*set).run_at(end.try_into().ok()?);
        Interval::new(
            run_at(low).map_or(low, |run| i128::from(run.1) + 1),
            run_at(high).map_or(high, |run| i128::from(run.0) - 1),
        )
    }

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

    fn quotient(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        self.keep(z, self.hull_of(x).divided_by(self.hull_of(y)))?;
        if !self.hull_of(z).contains(0) {
            self.keep(y, Interval::within(self.hull_of(x).magnitudes().high))?;
        }
        // The remainder takes `x` further from 0 than the product, by less than `y`.
        let Interval { low, high } = self.hull_of(z).times(self.hull_of(y));
        let rest = self.hull_of(y).magnitudes().high;
        let further = |end: i128| if rest == OPEN { OPEN } else { end + (rest - 1).max(0) };
        let low = if low > 0 { low } else { -further(-low) };
        self.keep(x, Interval::new(low, if high < 0 { high } else { further(high) }))
    }

    /// It has the sign of `x`, is no larger, and is smaller than `y`.
    fn remainder(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        self.keep(z, self.hull_of(x).hull(Interval::point(0)))?;
        let divisor = self.hull_of(y).magnitudes();
        if !divisor.is_open() {
            self.keep(z, Interval::within(divisor.high - 1))?;
        }
        match self.hull_of(z) {
            Interval { low: low @ 1.., .. } => self.keep(x, Interval::at_least(low)),
            Interval { high: high @ ..0, .. } => self.keep(x, Interval::at_most(high)),
            _ => Ok(()),
        }
    }

    fn power(&mut self, x: &Value, y: &Value, z: &Value) -> Inferred {
        let (base, exponent) = (self.hull_of(x), self.hull_of(y));
        let raised = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 64) as u32);
        let Interval { low: nearest, high: furthest } = base.magnitudes();
        let least =
            if exponent.low >= 0 && nearest > 0 { raised(nearest, exponent.low) } else { 0 };
        self.keep_magnitudes(z, Interval::new(least, raised(furthest.max(1), exponent.high)))?;
        if base.low >= 0 || exponent.value().is_some_and(|it| it % 2 == 0) {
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
        if nearest > 1 && result.low > 0 { self.keep(y, Interval::NATURAL) } else { Ok(()) }
    }

    fn extreme(&mut self, is_maximum: bool, operands: &[Value], result: &Value) -> Inferred {
        let beyond = |it: Interval, is_above| match is_above {
            true => Interval::at_least(it.low),
            false => Interval::at_most(it.high),
        };
        for operand in operands {
            self.keep(result, beyond(self.hull_of(operand), is_maximum))?;
            self.keep(operand, beyond(self.hull_of(result), !is_maximum))?;
        }
        self.one_of(operands, result)
    }

    /// Keeps an index from 1 within an array, and returns the positions that it can have.
    fn chosen(&mut self, index: &Value, length: usize) -> Inferred<std::ops::Range<usize>> {
        self.keep(index, Interval::new(1, length as i128))?;
        let Interval { low, high } = self.hull_of(index);
        Ok(low as usize - 1..high as usize)
    }

    fn one_of(&mut self, items: &[Value], result: &Value) -> Inferred {
        let shared = |item: &Value| self.hull_of(item).intersection(self.hull_of(result));
        let candidates: Vec<&Value> = items.iter().filter(|it| !shared(it).is_empty()).collect();
        let hull = candidates.iter().map(|it| shared(it)).fold(Interval::EMPTY, Interval::hull);
        self.keep(result, hull)?;
        if let [only] = candidates[..] { self.keep(only, hull) } else { Ok(()) }
    }
}
