//! One question about one problem, with all that the user has set.

use std::sync::Arc;

use super::Log;
use crate::compile::Problem;
use crate::flat::FlatModel;
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::propagation::limits::{Limits, StopReason};
use crate::search::Solution;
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

    /// The fewest solutions of a list that the workers *race* for, each searching everywhere. For the rest they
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

    /// Whether the learner need find only one solution or the best, and none near a hint. For the rest of a list it is
    /// built again.
    pub(super) fn may_lose_solutions(&self) -> bool {
        let wants_one = self.race_quota() == 1 && self.learner_role() == LearnerRole::InTurns;
        let is_left_to_us = self.plan.obstacle_to_steering().is_none() && self.plan.hint.is_none();
        (self.is_optimizing() || wants_one)
            && is_left_to_us
            && !self.problem.tuning.left_out.has("representatives")
    }

    pub(super) fn has_neighbourhoods(&self) -> bool {
        self.plan.obstacle_to_optimizing().is_none()
    }

    /// Why the settings leave out the workers that need no engine, if they do.
    pub(super) fn obstacle_to_proposing(&self) -> Option<&'static str> {
        match self.learner_role() {
            LearnerRole::InTurns => self.plan.shaping(),
            LearnerRole::WithoutDepthFirst => Some("the learner is set to search alone"),
            LearnerRole::LeftOut(_) => {
                self.plan.shaping().or(Some("it runs only beside the learner"))
            }
        }
    }

    /// The presolved model of the workers that need no engine, with its global constraints whole.
    pub(super) fn whole_model(&self, budget: &mut Budget) -> Result<FlatModel, StopReason> {
        let request = self.plan.request(None);
        let premises = Premises { wants_implied: false, named: &[], ..request.premises };
        self.problem.presolved_whole(&premises, request.goal, budget)
    }

    /// `values` has each of the user's variables' at its index.
    pub(super) fn solution(&self, values: Vec<i64>) -> Solution {
        Solution::new(&self.problem.model, self.problem.variables().layouts(), values.into())
    }

    /// About what it takes to build the engines.
    pub(super) fn work_to_build(&self) -> u64 {
        self.problem.tuning.work_to_build_a_mention * self.problem.size().total()
    }

    /// The work by all during which the engines' share would come to that.
    pub(super) fn head_start_of_promising(&self) -> u64 {
        (self.work_to_build() as f64 / (1.0 - self.problem.tuning.promising_share)) as u64
    }

    /// A proposal costs a check of the whole model, so a worker searches for far longer between two.
    pub(super) fn work_between_reports(&self, work_so_far: u64) -> u64 {
        self.problem
            .tuning
            .whole_turn(work_so_far)
            .max(self.problem.tuning.work_per_check * self.work_to_check())
    }

    /// About what it takes to check a solution on the model.
    pub(super) fn work_to_check(&self) -> u64 {
        self.problem.tuning.work_to_check_a_mention * self.problem.size().mentions
    }
}
