//! A weighted sum whose numbers are too large for a node of 64 bits.

use smallvec::SmallVec;

use super::{BlamedInput, Inputs, Pull, Rule, score};
use crate::random::Rng;

/// What the node of a sum gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Value,
    /// The score of `sum <= 0`.
    AtMostZero,
    /// The score of `sum == 0`.
    Zero,
}

#[derive(Debug)]
pub(crate) struct WideSum {
    /// No weight is 0.
    pub(crate) weights: SmallVec<[i128; 2]>,
    /// It may wrap while an input is outside its domain.
    pub(crate) total: i128,
    pub(crate) output: Output,
}

impl Rule for WideSum {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        let change = i128::from(new) - i128::from(old.unwrap_or(0));
        self.total = self.total.wrapping_add(self.weights[position].wrapping_mul(change));
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        match self.output {
            Output::Value => self.total as i64,
            Output::AtMostZero => score(self.total),
            Output::Zero => score(self.total.saturating_abs()),
        }
    }

    fn blame(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> BlamedInput {
        let on_total = match self.output {
            Output::Zero if self.total == 0 => Pull::Either,
            // Overshooting with one term may be the only way to an exact sum, so it is tried now and then.
            Output::Zero if rng.u8(..16) == 0 => Pull::Either,
            Output::Zero => wanted.reversed_if(self.total < 0),
            _ => wanted,
        };
        let position = inputs.any(rng);
        BlamedInput { position, pull: on_total.reversed_if(self.weights[position] < 0) }
    }

    /// What brings the sum to 0, or just to either side of it.
    fn hint(&self, position: usize, inputs: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        if self.output == Output::Value {
            return None;
        }
        let aside = rng.one_of(&[0, 0, 1, -1])?;
        let step = self.total.checked_div(self.weights[position])?.checked_add(aside)?;
        i128::from(inputs.at(position)).checked_sub(step)?.try_into().ok()
    }
}
