//! Extremes, products and quotients. Signs are split off, so that one propagator for numbers that
//! are never negative serves all.

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::learning::Lit;
use crate::learning::explained::{Envelope, Product};
use crate::store::IntVar;

const GREATEST_PRODUCT: i128 = 1 << 60;

impl Encoder {
    pub(super) fn maximum(&mut self, on: Lit, vars: &[IntVar], result: IntVar) {
        vars.iter().for_each(|&var| self.in_order(on, var, 0, result));
        let floor = self.bounds(result).low;
        let able = Vec::from_iter(vars.iter().filter(|&&var| self.bounds(var).high >= floor));
        if self.bounds(result).high <= floor + 1 {
            for bound in [floor, floor + 1] {
                let mut reaching =
                    Vec::from_iter(able.iter().map(|&&var| self.at_least(var, bound)));
                reaching.push(!self.at_least(result, bound));
                self.clause(on, reaching);
            }
        } else {
            self.envelope(on, able.into_iter().map(|&var| (Lit::TRUE, var)), result);
        }
    }

    /// The result is at most the greatest of the options whose literals are true.
    pub(super) fn envelope(
        &mut self,
        on: Lit,
        options: impl Iterator<Item = (Lit, IntVar)>,
        result: IntVar,
    ) {
        let options = Vec::from_iter(options.map(|(lit, var)| (lit, self.view(var))));
        if options.is_empty() {
            return self.clause(on, []);
        }
        let envelope = Envelope::new(options, self.view(result));
        self.engine.add_propagator(on, envelope);
    }

    pub(super) fn absolute(&mut self, on: Lit, var: IntVar, result: IntVar) {
        let is_negative = self.at_most(var, -1);
        self.in_order(on, 0.into(), 0, result);
        self.has_sign(on, var, is_negative, result);
        self.envelope(on, [(!is_negative, var), (is_negative, -var)].into_iter(), result);
    }

    /// `var` is `magnitude`, or its negation if the literal is true.
    fn has_sign(&mut self, on: Lit, var: IntVar, is_negative: Lit, magnitude: IntVar) {
        for (lit, signed) in [(!is_negative, var), (is_negative, -var)] {
            let on_both = self.both(on, lit);
            self.equal(on_both, signed, magnitude);
            self.in_order(on, signed, 0, magnitude);
        }
    }

    /// An operand's absolute value, and whether that is its negation.
    fn split_sign(&mut self, on: Lit, var: IntVar) -> (IntVar, Lit) {
        match self.bounds(var) {
            bounds if bounds.low >= 0 => (var, Lit::FALSE),
            bounds if bounds.high <= 0 => (-var, Lit::TRUE),
            bounds => {
                let magnitude = self.add_variable(bounds.magnitudes());
                self.absolute(on, var, magnitude);
                (magnitude, self.at_most(var, -1))
            }
        }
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
        let (x_size, x_sign) = self.split_sign(on, x);
        let (y_size, y_sign) = if x == y { (x_size, x_sign) } else { self.split_sign(on, y) };
        let sign = self.xor(x_sign, y_sign);
        let size = self.with_sign(on, result, sign);
        self.natural_product(on, x_size, y_size, size);
    }

    fn natural_product(&mut self, on: Lit, x: IntVar, y: IntVar, result: IntVar) {
        if self.value(x).is_some() || self.value(y).is_some() {
            self.product(on, x, y, result);
        } else if self.bounds(x).high * self.bounds(y).high > GREATEST_PRODUCT {
            self.adapt_function(on, Function::Product, vec![x, y], result);
        } else {
            let product = Product([x, y, result].map(|it| self.view(it)));
            self.engine.add_propagator(on, product);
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
        let ((x_size, x_sign), (y_size, y_sign)) = (self.split_sign(on, x), self.split_sign(on, y));
        let up_to_x = Interval::new(0, self.bounds(x_size).high);
        let (quotient, remainder) = if function == Function::Quotient {
            let sign = self.xor(x_sign, y_sign);
            (
                self.with_sign(on, result, sign),
                self.add_variable(Interval::new(0, self.bounds(y_size).high)),
            )
        } else {
            (self.add_variable(up_to_x), self.with_sign(on, result, x_sign))
        };
        self.in_order(on, remainder, 1, y_size);
        let multiple = match self.value(y_size) {
            Some(divisor) => (divisor.into(), quotient),
            None => {
                let multiple = self.add_variable(up_to_x);
                self.natural_product(on, quotient, y_size, multiple);
                (1, multiple)
            }
        };
        self.is_zero(on, sum_of([multiple, (1, remainder), (-1, x_size)], 0));
    }
}
