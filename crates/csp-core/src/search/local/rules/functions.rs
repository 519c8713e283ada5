//! Functions that keep no state.

use crate::random::Rng;

use super::{Inputs, Pull, Rule, Verifier};
use crate::flat::Function;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

#[derive(Debug)]
pub(crate) struct Binary(pub(crate) Function);

impl Rule for Binary {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        self.0.apply(&[inputs.at(0), inputs.at(1)]).unwrap_or(0) as i64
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

    fn culprit(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> (usize, Pull) {
        if wanted != Pull::Down {
            return (inputs.any(rng), wanted);
        }
        let greatest = inputs.values().max();
        (inputs.any_such(rng, |it| Some(it) == greatest), wanted)
    }
}

/// The inputs are an index, then the items.
#[derive(Debug)]
pub(crate) struct Element;

impl Element {
    fn chosen(inputs: &Inputs<'_>) -> Option<usize> {
        usize::try_from(inputs.at(0)).ok().filter(|&it| it < inputs.len() - 1).map(|it| it + 1)
    }
}

impl Rule for Element {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        Self::chosen(inputs).map_or(0, |position| inputs.at(position))
    }

    fn culprit(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> (usize, Pull) {
        Self::chosen(inputs).filter(|_| rng.bool()).map_or((0, Pull::Either), |it| (it, wanted))
    }
}
