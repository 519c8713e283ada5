//! What the expressions of a shop come to.

use smallvec::{SmallVec, smallvec};

/// The greatest size of a number in a shop, so that no sum of times overflows.
pub(super) const LONGEST: u64 = 1 << 32;

/// A start that is added or subtracted, by the index of its variable.
#[derive(Clone, Copy, Debug)]
pub(super) enum SignedStart {
    Plus(usize),
    Minus(usize),
}

impl SignedStart {
    /// `None` unless the factor is 1 or -1.
    fn times(self, factor: i128) -> Option<Self> {
        match (self, factor) {
            (_, 1) => Some(self),
            (Self::Plus(index), -1) => Some(Self::Minus(index)),
            (Self::Minus(index), -1) => Some(Self::Plus(index)),
            _ => None,
        }
    }
}

/// Up to two starts, plus a number that may depend on one selector. A function here gives `None`
/// for what is no such expression.
#[derive(Clone, Debug)]
pub(super) struct TimeExpression {
    pub(super) starts: SmallVec<[SignedStart; 2]>,
    /// The index of a variable.
    pub(super) selector: Option<usize>,
    /// One for each value of the selector, or just one.
    numbers: Vec<i64>,
}

impl TimeExpression {
    pub(super) fn constant(number: i128) -> Option<Self> {
        Some(Self { starts: smallvec![], selector: None, numbers: vec![within_limit(number)?] })
    }

    pub(super) fn of_start(index: usize) -> Self {
        Self { starts: smallvec![SignedStart::Plus(index)], selector: None, numbers: vec![0] }
    }

    pub(super) fn of_selector(index: usize, values: Vec<i64>) -> Self {
        Self { starts: smallvec![], selector: Some(index), numbers: values }
    }

    /// The number that is added to the starts, when the selector has its value at this position.
    pub(super) fn number_in(&self, mode: usize) -> i64 {
        self.numbers[mode.min(self.numbers.len() - 1)]
    }

    /// Applies a function to the operands' numbers, in each mode. The result has none of their starts.
    pub(super) fn combine(
        operands: &[Self],
        function: impl Fn(&[i64]) -> Option<i128>,
    ) -> Option<Self> {
        let selector = operands.iter().find_map(|operand| operand.selector);
        let mut modes = 1;
        for operand in operands {
            if operand.selector.is_some() && operand.selector != selector {
                return None;
            }
            modes = modes.max(operand.numbers.len());
        }

        let mut numbers = Vec::with_capacity(modes);
        for mode in 0..modes {
            let arguments = Vec::from_iter(operands.iter().map(|operand| operand.number_in(mode)));
            numbers.push(within_limit(function(&arguments)?)?);
        }
        Some(Self { starts: smallvec![], selector, numbers })
    }

    /// `self + factor * other`.
    pub(super) fn plus(self, factor: i128, other: Self) -> Option<Self> {
        let mut starts = self.starts.clone();
        for start in &other.starts {
            starts.push(start.times(factor)?);
        }
        if starts.len() > 2 {
            return None;
        }

        let sum = Self::combine(&[self, other], |numbers| {
            factor.checked_mul(numbers[1].into())?.checked_add(numbers[0].into())
        })?;
        Some(Self { starts, ..sum })
    }
}

fn within_limit(number: i128) -> Option<i64> {
    (number.unsigned_abs() <= LONGEST.into()).then_some(number as i64)
}
