//! Hands the learner the routes that annealing proposes, to complete or to refuse.

use super::{ConflictDriven, Verdict};
use crate::propagation::limits::StopReason;
use crate::search::tours::Annealer;

const CONFLICTS_TO_COMPLETE: u64 = 100;
/// It is promising for so many steps, and until it has had this many times those that its best took.
const FIRST_STEPS: u64 = 100_000;
const PATIENCE: u64 = 8;

#[derive(Debug)]
pub(super) struct Rerouting {
    annealer: Annealer,
    /// The other constraints have refused its last proposal.
    is_refused: bool,
}

impl Rerouting {
    /// For the largest of the engine's networks, if it has any.
    pub(super) fn new(learner: &ConflictDriven, seed: u64) -> Option<Self> {
        let network = learner
            .engine
            .networks
            .iter()
            .filter(|it| it.arcs.len() > 3)
            .max_by_key(|it| it.arcs.len())?;
        Some(Self { annealer: Annealer::new(network.clone(), seed), is_refused: false })
    }

    pub(super) fn is_promising(&self) -> bool {
        !self.is_refused && self.annealer.steps < FIRST_STEPS + PATIENCE * self.annealer.improved_at
    }

    /// As the learner's own [`advance`](ConflictDriven::advance), and it leaves no assumption.
    pub(super) fn advance(
        &mut self,
        learner: &mut ConflictDriven,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        if learner.engine.work >= until {
            return Ok(Verdict::OutOfWork);
        }
        let known = learner.activity.truths_in_best().map(|it| self.annealer.tours_by(it));
        let own = self.annealer.best.as_ref().map_or(i64::MAX, |it| it.price);
        let to_beat = known.as_ref().map_or(own, |it| own.min(it.price));
        known
            .into_iter()
            .filter(|it| it.price < own || self.is_refused)
            .for_each(|it| self.annealer.go_on_from(it));
        while learner.engine.work < until {
            let work = self.annealer.step();
            learner.engine.work += work;
            learner.engine.clock.spend(work as usize)?;
        }
        let Some(best) = self.annealer.best.as_ref().filter(|it| it.price < to_beat) else {
            return Ok(Verdict::OutOfWork);
        };
        let arcs = self.annealer.arcs_of(best).into_iter().map(Into::into).collect();
        let verdict = learner.try_briefly(arcs, CONFLICTS_TO_COMPLETE)?;
        self.is_refused = verdict != Verdict::Solution;
        Ok(if self.is_refused && !learner.engine.is_refuted { Verdict::OutOfWork } else { verdict })
    }
}
