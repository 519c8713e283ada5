//! Functions that keep no state.

use super::{BlamedInput, Inputs, Pull, Rule, Verifier};
use crate::flat::Function;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::structure::dataflow::ValueTable;

/// A function of two inputs.
#[derive(Debug)]
pub(crate) struct Binary(pub(crate) Function);

impl Rule for Binary {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        self.0.apply(&[inputs.at(0), inputs.at(1)]).unwrap_or(0) as i64
    }
}

/// A long table of its one input.
#[derive(Debug)]
pub(crate) struct LookUp(pub(crate) ValueTable);

impl Rule for LookUp {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        self.0.at(inputs.at(0))
    }

    fn hint(&self, _: usize, _: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        Some(rng.i64(self.0.window()))
    }
}

#[derive(Debug)]
pub(crate) struct Maximum;

impl Rule for Maximum {
    fn rescan(
        &mut self,
        inputs: &Inputs<'_>,
        _: &mut Verifier,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        budget.spend(inputs.len())
    }

    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        inputs.values().max().unwrap_or(0)
    }

    fn work_to_blame(&self, inputs: &Inputs<'_>) -> usize {
        inputs.len()
    }

    fn blame(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> BlamedInput {
        if wanted != Pull::Down {
            return BlamedInput { position: inputs.any(rng), pull: wanted };
        }
        let greatest = inputs.values().max();
        BlamedInput {
            position: inputs.any_such(rng, |value| Some(value) == greatest),
            pull: wanted,
        }
    }
}

/// The inputs are an index, then the items.
#[derive(Debug)]
pub(crate) struct Element;

impl Element {
    /// The position of the item that the index chooses, if it is in range.
    fn chosen(inputs: &Inputs<'_>) -> Option<usize> {
        let index = usize::try_from(inputs.at(0)).ok()?;
        (index < inputs.len() - 1).then(|| index + 1)
    }
}

impl Rule for Element {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        Self::chosen(inputs).map_or(0, |position| inputs.at(position))
    }

    fn blame(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> BlamedInput {
        // The chosen item is blamed as often as the index.
        match Self::chosen(inputs) {
            Some(position) if rng.bool() => BlamedInput { position, pull: wanted },
            _ => BlamedInput::either_way(0),
        }
    }
}
