//! One question about one problem, with all that the user has set.

use std::sync::Arc;

use super::Log;
use crate::compile::Problem;
use crate::propagation::budget::Budget;
use crate::propagation::limits::Limits;
use crate::search::plan::{LearnerRole, Plan};
use crate::search::progress::Progress;

#[derive(Debug)]
pub(crate) struct Job {
    pub(crate) problem: Arc<Problem>,
    pub(crate) plan: Plan,
    pub(crate) question: Question,
    /// At least 1.
    pub(crate) threads: usize,
    pub(crate) limits: Limits,
    /// It has been started with those limits.
    pub(crate) budget: Budget,
    pub(crate) progress: Progress,
    pub(crate) log: Option<Log>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Every solution, or ever better ones if the plan has an objective. The caller is likely to stop after
    /// the `first` few.
    List {
        first: usize,
    },
    Count,
}

impl Job {
    pub(super) fn is_optimizing(&self) -> bool {
        self.plan.objective.is_some()
    }

    pub(super) fn learner_role(&self) -> LearnerRole {
        match (self.plan.learner_role(), self.question) {
            (LearnerRole::InTurns, Question::Count) => {
                LearnerRole::LeftOut("this is a count, and learning is not set to `always`")
            }
            (part, _) => part,
        }
    }

    /// How many solutions of a list the workers *race* for, each searching everywhere. For the rest they
    /// divide the search, so that no solution comes twice.
    pub(super) fn race_quota(&self) -> usize {
        let Question::List { first } = self.question else { return 0 };
        if self.is_optimizing() {
            return 0;
        }
        // Learners that all follow the user's orders would all make the same search. But only a race can
        // start from a hint.
        let is_race_useful = self.plan.is_free() || self.plan.hint.is_some();
        match self.learner_role() {
            LearnerRole::InTurns => first,
            LearnerRole::WithoutDepthFirst if is_race_useful => first,
            _ => 0,
        }
    }

    /// Whether there are several threads, and each has a learner.
    pub(super) fn has_several_learners(&self) -> bool {
        let is_on_every_thread = match self.learner_role() {
            LearnerRole::LeftOut(_) => false,
            LearnerRole::InTurns => self.plan.is_free(),
            LearnerRole::WithoutDepthFirst => true,
        };
        self.threads > 1 && is_on_every_thread
    }

    /// About what it takes to check a solution on the model.
    pub(super) fn work_to_check(&self) -> u64 {
        self.problem.tuning.work_to_check_a_constraint * self.problem.constraints.len() as u64
    }
}
