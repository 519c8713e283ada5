//! Shaving the objective: the search assumes that the cost is near its bound. If that is refuted the bound rises, and
//! if not the solution is far better than a search from above would soon find.
//!
//! The step from the bound doubles after a refutation, and halves after a try that has run out of conflicts.

use super::strategy::{Candidate, Strategy, Turn};
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::{Learner, Steering};

pub(super) const CANDIDATE: Candidate = Candidate {
    name: "shaving",
    weights: |tuning| tuning.shaving,
    obstacle: |_, plan, _| plan.obstacle_to_optimizing(),
    build: |_, _| Some(Box::new(Shaving { step: 0, attempt: None })),
};

const CONFLICTS_FOR_A_TRY: u64 = 1000;

#[derive(Debug)]
struct Shaving {
    step: u64,
    attempt: Option<ShavingTry>,
}

#[derive(Clone, Copy, Debug)]
struct ShavingTry {
    greatest_cost: i64,
    conflicts_left: u64,
}

impl Strategy for Shaving {
    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        let costs = learner.root_costs().expect("there is an objective");
        self.step = self.step.min(costs.width() / 2);
        let is_open =
            |attempt: &ShavingTry| (costs.least..=costs.most).contains(&attempt.greatest_cost);
        let mut attempt = self.attempt.take().filter(is_open).unwrap_or(ShavingTry {
            greatest_cost: costs.least.wrapping_add_unsigned(self.step),
            conflicts_left: CONFLICTS_FOR_A_TRY,
        });

        let assumed = [learner.costing_at_most(attempt.greatest_cost)];
        let conflicts_before = learner.statistics.conflicts;
        let steering =
            Steering::assuming(&assumed).until(turn.pause_at).for_conflicts(attempt.conflicts_left);
        let verdict = learner.search(steering)?;
        attempt.conflicts_left =
            attempt.conflicts_left.saturating_sub(learner.statistics.conflicts - conflicts_before);
        match verdict {
            Verdict::Refuted if !learner.engine.is_refuted => {
                learner.return_to_root();
                learner.engine.add_fact(!assumed[0]);
                self.step = self.step.saturating_mul(2) | 1;
                return Ok(Verdict::Paused);
            }
            Verdict::Paused if attempt.conflicts_left > 0 => self.attempt = Some(attempt),
            Verdict::Paused => self.step /= 2,
            Verdict::Refuted | Verdict::Solution => {}
        }
        Ok(verdict)
    }
}
