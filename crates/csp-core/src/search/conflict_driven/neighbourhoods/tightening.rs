//! Takes the waste out of a solution. A *slack*, as `trucks` is in `load <= 10 * trucks`, is only bounded. So a search that
//! is guided by an earlier solution leaves it where it was, though the load has fallen. Here the choices stay, and the
//! slacks follow them.

use super::Point;
use crate::compile::learning::Source;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::{Learner, Steering};
use crate::structure::dataflow;

/// So many solutions are tried at first, and so many more for each that had waste. In most models none has.
const TRIES_FOR_A_GAIN: u64 = 10;
/// With the choices made, little is left to search.
const MOST_CONFLICTS: u64 = 20;

#[derive(Debug)]
pub(super) struct Tightener {
    /// The indices of the user's variables that are neither slacks nor defined.
    choices: Vec<usize>,
    tries_left: u64,
}

impl Tightener {
    /// `None` if the model has no slack.
    pub(super) fn new(learner: &mut Learner, source: &Source) -> Result<Option<Self>, StopReason> {
        let choices = dataflow::choices_beside_slacks(&source.model, &mut learner.engine.budget)?;
        Ok(choices.map(|choices| Self { choices, tries_left: TRIES_FOR_A_GAIN }))
    }

    /// Returns whether the learner stands at a cheaper solution with the same choices.
    pub(super) fn tighten(
        &mut self,
        learner: &mut Learner,
        point: &Point,
    ) -> Result<bool, StopReason> {
        if self.tries_left == 0 {
            return Ok(false);
        }
        self.tries_left -= 1;

        let mut assumptions = Vec::new();
        for &index in &self.choices {
            assumptions.extend(learner.facts_for_value(index, point.solution.values[index]));
        }
        learner.return_to_root();
        if learner.search(Steering::assuming(&assumptions).for_conflicts(0))? == Verdict::Refuted {
            return Ok(false);
        }
        let least = learner.costs().expect("there is an objective").least;
        if least >= point.cost {
            return Ok(false);
        }

        assumptions.push(learner.costing_at_most(least));
        let steering = Steering::assuming(&assumptions).for_conflicts(MOST_CONFLICTS);
        let has_gained = learner.try_briefly(steering)? == Verdict::Solution;
        if has_gained {
            self.tries_left += TRIES_FOR_A_GAIN;
        }
        Ok(has_gained)
    }
}
