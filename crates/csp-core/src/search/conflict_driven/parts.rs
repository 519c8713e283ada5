//! Cutting a search into parts, so that learners on several threads can list one each.

use std::collections::VecDeque;

use super::{Learner, Steering};
use crate::learning::Fact;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::plan::Plan;

/// Some bounds on the user's variables, for a learner to assume.
pub(crate) type SearchPart = Vec<Fact>;

/// A cut gains nothing if propagation refutes one half, so this many cuts are allowed for each
/// part.
const CUTS_FOR_EACH_PART: usize = 4;

impl Learner {
    /// About so many parts, of which each solution is in exactly one. Solutions that a projection
    /// takes for the same are in the same.
    pub(crate) fn cut_into_parts(
        &mut self,
        plan: &Plan,
        wanted: usize,
    ) -> Result<Vec<SearchPart>, StopReason> {
        let in_phases = plan.phases.iter().flat_map(|phase| phase.iter()).map(|var| var.index());
        let mut indices = Vec::from_iter(in_phases.chain(0..self.variables.len()));
        indices.retain(|&index| plan.shows(index));

        self.return_to_root();
        let mut parts = VecDeque::from([SearchPart::new()]);
        for _ in 0..CUTS_FOR_EACH_PART * wanted {
            if parts.len() >= wanted {
                break;
            }
            let Some(part) = parts.pop_front() else { break };
            // With no conflict allowed, the search only propagates.
            if self.search(Steering::assuming(&part).for_conflicts(0))? == Verdict::Refuted {
                continue;
            }
            match self.lower_half_of_first_open(&indices) {
                Some(lower) => {
                    for half in [lower, !lower] {
                        parts.push_back([&part[..], &[half]].concat());
                    }
                }
                None => parts.push_back(part),
            }
        }
        Ok(parts.into())
    }

    fn lower_half_of_first_open(&self, indices: &[usize]) -> Option<Fact> {
        for &index in indices {
            let variable = self.variables[index];
            let (low, high) = variable.bounds(&self.engine.trail);
            if low < high {
                let middle = (i128::from(low) + i128::from(high)).div_euclid(2);
                return Some(variable.at_most(middle));
            }
        }
        None
    }
}
