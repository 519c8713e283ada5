//! What the nodes of the [graph](super::graph) compute.
//!
//! Every function is total. Where the model's is undefined it gives any value, and arithmetic on
//! that may wrap, but the requirement that it be defined is then broken.

mod counting;
mod distinct;
mod functions;
mod logic;
mod measured;
mod operand;
mod sum;

use crate::random::Rng;
pub(super) use counting::{Count, Quotas};
pub(super) use distinct::Distinct;
pub(super) use functions::{Binary, Element, Maximum};
pub(super) use logic::{Conjunction, Member, Truth};
pub(super) use measured::{Measured, Verified};
pub(super) use operand::{Inputs, Operand, Pull};
pub(super) use sum::{Output, Sum};

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;

pub(super) trait Rule: Send + 'static {
    /// Takes note that an input has changed, or has got its first value.
    fn update(&mut self, _position: usize, _old: Option<i64>, _new: i64) {}

    /// Does the part of finding its value that can take long, after all the updates.
    fn rescan(
        &mut self,
        _: &Inputs<'_>,
        _: &mut Verifier,
        _: &mut Budget,
    ) -> Result<(), StopReason> {
        Ok(())
    }

    /// The node's value, after that.
    fn value(&self, inputs: &Inputs<'_>) -> i64;

    /// Both, in one dynamic call.
    fn evaluate(
        &mut self,
        inputs: &Inputs<'_>,
        verifier: &mut Verifier,
        budget: &mut Budget,
    ) -> Result<i64, StopReason> {
        self.rescan(inputs, verifier, budget)?;
        Ok(self.value(inputs))
    }

    /// Whether it has a value while some inputs have none.
    fn is_eager(&self) -> bool {
        false
    }

    /// Limits on its value.
    fn bounds(&self) -> (i64, i64) {
        (i64::MIN, i64::MAX)
    }

    /// A random input that could move its value as wanted, and which way that must go.
    fn culprit(&self, inputs: &Inputs<'_>, _wanted: Pull, rng: &mut Rng) -> (usize, Pull) {
        (inputs.any(rng), Pull::Either)
    }

    /// A value that is worth trying for an input.
    fn hint(&self, _position: usize, _inputs: &Inputs<'_>, _rng: &mut Rng) -> Option<i64> {
        None
    }

    /// Whether swapping two inputs' values is a good move.
    fn trades(&self) -> bool {
        false
    }

    /// If it trades, the only input with this value.
    fn holder(&self, _value: i64) -> Option<usize> {
        None
    }
}

/// Cuts a score down so that its negation fits too.
fn score(exact: i128) -> i64 {
    const LARGEST: i128 = i64::MAX as i128 - 1;
    exact.clamp(1 - LARGEST, LARGEST) as i64
}
