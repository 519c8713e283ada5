//! What the nodes of the [graph](super::graph) compute, if they are no sums.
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

pub(super) use counting::{ValueCount, ValueQuotas};
pub(super) use distinct::Distinct;
pub(super) use functions::{Binary, Element, LookUp, Maximum};
pub(super) use logic::{Conjunction, Member};
pub(super) use measured::{Measured, Verified};
pub(super) use operand::{Inputs, Operand, Pull};
pub(super) use sum::{Output, WideSum};

use std::fmt::Debug;

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::random::Rng;

/// An input that could move a node's value as wanted, and which way the input must go.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlamedInput {
    pub(super) position: usize,
    pub(super) pull: Pull,
}

impl BlamedInput {
    fn either_way(position: usize) -> Self {
        Self { position, pull: Pull::Either }
    }
}

pub(super) trait Rule: Debug + Send + Sync + 'static {
    /// Takes note that an input has changed, or has got its first value.
    fn update(&mut self, _position: usize, _old: Option<i64>, _new: i64) {}

    /// Does the part of finding the value that can take long, after all the updates.
    fn rescan(
        &mut self,
        _: &Inputs<'_>,
        _: &mut Verifier,
        _: &mut Budget,
    ) -> Result<(), StopReason> {
        Ok(())
    }

    /// The node's value, after a rescan.
    fn value(&self, inputs: &Inputs<'_>) -> i64;

    /// Rescans and gives the value, in one dynamic call.
    fn evaluate(
        &mut self,
        inputs: &Inputs<'_>,
        verifier: &mut Verifier,
        budget: &mut Budget,
    ) -> Result<i64, StopReason> {
        self.rescan(inputs, verifier, budget)?;
        Ok(self.value(inputs))
    }

    /// Whether the node has a value while some of its variables have still to be placed. It is not told of those.
    fn is_eager(&self) -> bool {
        false
    }

    fn work_to_blame(&self, _: &Inputs<'_>) -> usize {
        2
    }

    /// A random one of the inputs that could move the node's value as wanted.
    fn blame(&self, inputs: &Inputs<'_>, _wanted: Pull, rng: &mut Rng) -> BlamedInput {
        BlamedInput::either_way(inputs.any(rng))
    }

    /// A value that is worth trying for an input.
    fn hint(&self, _position: usize, _inputs: &Inputs<'_>, _rng: &mut Rng) -> Option<i64> {
        None
    }

    /// Whether swapping two inputs' values is a good move.
    fn favours_swaps(&self) -> bool {
        false
    }

    /// The only input with this value. Only a rule that favours swaps is asked.
    fn holder(&self, _value: i64) -> Option<usize> {
        None
    }
}

/// Cuts a score down so that its negation fits too.
fn score(exact: i128) -> i64 {
    const LARGEST: i128 = i64::MAX as i128 - 1;
    exact.clamp(1 - LARGEST, LARGEST) as i64
}
