//! Extremes, products and quotients. Signs are split off, so that one propagator for numbers that
//! are never negative serves all.

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::learning::Lit;
use crate::learning::explained::{MaximumBound, Product};
use crate::store::IntVar;

/// The explained product computes in 64 bits, so any that could be greater is left to an adapter.
const GREATEST_PRODUCT: i128 = 1 << 60;

/// An operand, as a number that is never negative and a sign.
#[derive(Clone, Copy)]
struct SplitSign {
    magnitude: IntVar,
    is_negative: Lit,
}

impl Encoder {
    pub(super) fn maximum(&mut self, on: Lit, vars: &[IntVar], result: IntVar) {
        for &var in vars {
            self.in_order(on, var, 0, result);
        }
        let Interval { low, high } = self.bounds(result);
        let able = Vec::from_iter(vars.iter().copied().filter(|&var| self.bounds(var).high >= low));
        if high > low + 1 {
            return self.at_most_maximum(on, able.into_iter().map(|var| (Lit::TRUE, var)), result);
        }

        // The result has at most two values, and reaches each only if an operand does.
        for bound in [low, low + 1] {
            let mut reaching = Vec::with_capacity(able.len() + 1);
            for &var in &able {
                reaching.push(self.at_least(var, bound));
            }
            reaching.push(!self.at_least(result, bound));
            self.clause(on, reaching);
        }
    }

    /// The result is at most the greatest of the options whose literals are true.
    pub(super) fn at_most_maximum(
        &mut self,
        on: Lit,
        options: impl Iterator<Item = (Lit, IntVar)>,
        result: IntVar,
    ) {
        let mut views = Vec::new();
        for (lit, var) in options {
            views.push((lit, self.view(var)));
        }
        if views.is_empty() {
            return self.clause(on, []);
        }
        let maximum = MaximumBound::new(views, self.view(result));
        self.engine.add_propagator(on, maximum);
    }

    pub(super) fn absolute(&mut self, on: Lit, var: IntVar, result: IntVar) {
        let is_negative = self.at_most(var, -1);
        self.in_order(on, 0.into(), 0, result);
        self.has_sign(on, var, is_negative, result);
        self.at_most_maximum(on, [(!is_negative, var), (is_negative, -var)].into_iter(), result);
    }

    /// `var` is `magnitude`, or its negation if the literal is true.
    fn has_sign(&mut self, on: Lit, var: IntVar, is_negative: Lit, magnitude: IntVar) {
        for (lit, signed) in [(!is_negative, var), (is_negative, -var)] {
            let on_both = self.both(on, lit);
            self.equal(on_both, signed, magnitude);
            self.in_order(on, signed, 0, magnitude);
        }
    }

    fn split_sign(&mut self, on: Lit, var: IntVar) -> SplitSign {
        let bounds = self.bounds(var);
        if bounds.low >= 0 {
            return SplitSign { magnitude: var, is_negative: Lit::FALSE };
        }
        if bounds.high <= 0 {
            return SplitSign { magnitude: -var, is_negative: Lit::TRUE };
        }
        let magnitude = self.add_variable(bounds.magnitudes());
        self.absolute(on, var, magnitude);
        SplitSign { magnitude, is_negative: self.at_most(var, -1) }
    }

    /// The absolute value of a result whose sign is given.
    fn with_sign(&mut self, on: Lit, result: IntVar, is_negative: Lit) -> IntVar {
        if self.engine.trail.is_open(is_negative) {
            let magnitude = self.add_variable(self.bounds(result).magnitudes());
            self.has_sign(on, result, is_negative, magnitude);
            return magnitude;
        }
        let magnitude = if self.engine.trail.is_true(is_negative) { -result } else { result };
        self.in_order(on, 0.into(), 0, magnitude);
        magnitude
    }

    pub(super) fn product(&mut self, on: Lit, x: IntVar, y: IntVar, result: IntVar) {
        for (one, other) in [(x, y), (y, x)] {
            if let Some(weight) = self.value(one) {
                return self.is_zero(on, sum_of([(weight.into(), other), (-1, result)], 0));
            }
        }
        for (one, other) in [(x, y), (y, x)] {
            if self.bounds(one) == Interval::new(0, 1) {
                let is_one = self.literal(one);
                if self.bounds(other).low >= 0 {
                    self.in_order(on, result, 0, other);
                }
                return self.select(on, vec![(!is_one, 0.into()), (is_one, other)], result);
            }
        }

        let left = self.split_sign(on, x);
        let right = if x == y { left } else { self.split_sign(on, y) };
        let is_negative = self.xor(left.is_negative, right.is_negative);
        let magnitude = self.with_sign(on, result, is_negative);
        self.natural_product(on, left.magnitude, right.magnitude, magnitude);
    }

    fn natural_product(&mut self, on: Lit, x: IntVar, y: IntVar, result: IntVar) {
        if self.value(x).is_some() || self.value(y).is_some() {
            self.product(on, x, y, result);
        } else if self.bounds(x).high * self.bounds(y).high > GREATEST_PRODUCT {
            self.adapt_function(on, Function::Product, vec![x, y], result);
        } else {
            let product = Product([x, y, result].map(|var| self.view(var)));
            self.engine.add_propagator(on, product);
            if on == Lit::TRUE {
                self.relax_product(x, y, result);
            }
        }
    }

    /// McCormick's envelope (1976): each factor's distance from one of its bounds has a known sign, and so has their product.
    fn relax_product(&mut self, x: IntVar, y: IntVar, result: IntVar) {
        let ends = |var: IntVar| [(1, self.bounds(var).low), (-1, self.bounds(var).high)];
        let [x_ends, y_ends] = [x, y].map(ends);
        for (x_sign, x_end) in x_ends {
            for (y_sign, y_end) in y_ends {
                let sign = x_sign * y_sign;
                let sum = sum_of(
                    [(-sign, result), (sign * y_end, x), (sign * x_end, y)],
                    -sign * x_end * y_end,
                );
                if self.variables.fits_64_bits(&sum) {
                    let row = self.normalize(&sum, Vec::new());
                    self.linear_model.add_implied(row);
                }
            }
        }
    }

    /// `|x| == |quotient| * |y| + |remainder|`, of which the function gives one.
    pub(super) fn division(
        &mut self,
        on: Lit,
        function: Function,
        [x, y]: [IntVar; 2],
        result: IntVar,
    ) {
        let x = self.split_sign(on, x);
        let y = self.split_sign(on, y);
        let up_to_x = Interval::new(0, self.bounds(x.magnitude).high);

        let quotient;
        let remainder;
        if function == Function::Quotient {
            let is_negative = self.xor(x.is_negative, y.is_negative);
            quotient = self.with_sign(on, result, is_negative);
            remainder = self.add_variable(Interval::new(0, self.bounds(y.magnitude).high));
        } else {
            quotient = self.add_variable(up_to_x);
            remainder = self.with_sign(on, result, x.is_negative);
        }
        self.in_order(on, remainder, 1, y.magnitude);

        let multiple = match self.value(y.magnitude) {
            Some(divisor) => (divisor.into(), quotient),
            None => {
                let multiple = self.add_variable(up_to_x);
                self.natural_product(on, quotient, y.magnitude, multiple);
                (1, multiple)
            }
        };
        self.is_zero(on, sum_of([multiple, (1, remainder), (-1, x.magnitude)], 0));
    }
}
