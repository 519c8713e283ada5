//! A neighbourhood as a model of its own: the constraints that still have an open variable, presolved and compiled
//! again. That costs more than assumptions do, but its linear relaxation is small, and has cuts that hold only there.

use super::arms::Difficulty;
use crate::compile::learning::Source;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::Learner;
use crate::search::conflict_driven::strategies::{Mix, Strategies};
use crate::search::plan::Plan;

/// The search gets this many times the work that its model took to make, if that is more than the least.
const SEARCH_FOR_MAKING: u64 = 3;
/// One that is finished within this part of its work is easy.
const EASY_PART: f64 = 0.5;

const MIX: Mix<'_> =
    Mix { runs: &|name| ["activity", "relaxation"].contains(&name), favourite: Some("relaxation") };

#[derive(Debug)]
pub(super) struct Subproblem {
    learner: Learner,
    strategies: Strategies,
    allowed_work: u64,
    /// The user's variables' values in its best solution.
    best: Option<Box<[i64]>>,
}

impl Subproblem {
    /// What is left of a model where a learner stands. Its work is counted as that learner's.
    pub(super) fn of(
        whole: &mut Learner,
        source: &Source,
        effort: u64,
        seed: u64,
    ) -> Result<Self, StopReason> {
        let work_before = whole.work();
        let encoded = source.encode_what_is_left(&whole.engine)?;
        whole.engine.budget.charge((encoded.engine.budget.work() - work_before) as usize);
        let work_to_make = whole.work() - work_before;

        let plan = Plan {
            objective: whole.objective.map(|compiled| compiled.objective),
            seed,
            ..Plan::new()
        };
        let mut learner = Learner::unwatched(&whole.problem, &plan, encoded);
        learner.engine.budget.forget_work();
        let strategies = Strategies::new(&mut learner, &plan, MIX);
        let least = whole.problem.tuning.least_work_for_a_subproblem;
        Ok(Self {
            learner,
            strategies,
            allowed_work: effort * least.max(SEARCH_FOR_MAKING * work_to_make),
            best: None,
        })
    }

    /// Searches until the whole's work has reached `until`. `None` unless that ends the search.
    pub(super) fn advance(
        &mut self,
        whole: &mut Learner,
        until: u64,
    ) -> Result<Option<Difficulty>, StopReason> {
        let work_before = self.learner.work();
        let pause_at = self.allowed_work.min(work_before + until.saturating_sub(whole.work()));
        let verdict = self.strategies.advance(&mut self.learner, &[], pause_at)?;
        if verdict == Verdict::Solution {
            self.best = Some(self.learner.values());
            self.learner.beat(self.learner.costs().expect("there is an objective").least);
        }
        whole.engine.budget.charge((self.learner.work() - work_before) as usize);

        let part_used = self.learner.work() as f64 / self.allowed_work as f64;
        if verdict != Verdict::Refuted && part_used < 1.0 {
            return Ok(None);
        }
        whole.statistics.add_work(&self.learner.statistics());
        Ok(Some(match verdict {
            Verdict::Refuted if part_used < EASY_PART || self.best.is_none() => Difficulty::Easy,
            Verdict::Refuted => Difficulty::Fair,
            _ => Difficulty::Hard,
        }))
    }

    pub(super) fn best(&self) -> Option<&[i64]> {
        self.best.as_deref()
    }
}
