//! Several objectives, of which each is minimised in its turn, and how they share the limits.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::Solver;
use crate::model::{Constraint, Expr};
use crate::propagation::limits::{Limits, Reserve, StopReason};
use crate::search::{Solution, Statistics};

pub(super) const CHECKED: &str = "the objectives have been checked";

#[derive(Debug)]
pub(super) struct Stages {
    /// It has the limits of all the stages together.
    solver: Solver,
    objectives: Vec<Expr>,
    pub(super) current: usize,
    /// How many of the first objectives are proved to be at their best.
    proved: usize,
    /// The bound with which each earlier stage ended.
    pub(super) bounds: Vec<Option<i64>>,
    /// What the current search holds each earlier objective to.
    held: Vec<i64>,
    /// What the current stage leaves to the later ones. It is unset until there is a solution, since
    /// they have nothing to start from before that.
    reserve: Arc<OnceLock<Reserve>>,
    /// The statistics of the earlier searches together.
    pub(super) spent: Statistics,
    /// Why an earlier stage ended with no proof, if one did.
    pub(super) cut_short: Option<StopReason>,
}

impl Stages {
    pub(super) fn new(solver: Solver, objectives: Vec<Expr>) -> Self {
        Self {
            solver,
            objectives,
            current: 0,
            proved: 0,
            bounds: Vec::new(),
            held: Vec::new(),
            reserve: Arc::default(),
            spent: Statistics::default(),
            cut_short: None,
        }
    }

    pub(super) fn objective(&self) -> &Expr {
        &self.objectives[self.current]
    }

    pub(super) fn first_solver(&self) -> Solver {
        let mut solver = self.solver.clone();
        solver.limits.reserve = Some(Arc::clone(&self.reserve));
        solver
    }

    /// Gives the current stage an equal share of what is left, unless it has its share already.
    pub(super) fn share_limits(&self, spent: &Statistics) {
        let sharers = u32::try_from(self.objectives.len() - self.current).unwrap_or(u32::MAX);
        let left = self.limits_left(spent);
        let time = left.time.unwrap_or_default();
        let decisions = left.decisions.unwrap_or_default();
        self.reserve.get_or_init(|| Reserve {
            time: time - time / sharers,
            decisions: decisions - decisions.div_ceil(sharers.into()),
        });
    }

    fn limits_left(&self, spent: &Statistics) -> Limits {
        let mut limits = self.solver.limits.clone();
        limits.deduct(spent.elapsed, spent.decisions, spent.solutions);
        limits
    }

    /// Whether a stage that has ended in this way is followed by another.
    pub(super) fn can_move_on(&self, stopped: Option<StopReason>, spent: &Statistics) -> bool {
        let left = self.limits_left(spent);
        let is_anything_left = match stopped {
            None | Some(StopReason::GapLimit) => true,
            Some(StopReason::TimeLimit) => left.time.is_some_and(|time| !time.is_zero()),
            Some(StopReason::DecisionLimit) => left.decisions.is_some_and(|count| count > 0),
            Some(_) => false,
        };
        is_anything_left && self.current + 1 < self.objectives.len()
    }

    pub(super) fn move_on(&mut self, stopped: Option<StopReason>, bound: Option<i64>) {
        self.bounds.push(bound);
        self.cut_short = stopped.or(self.cut_short);
        self.current += 1;
        if self.cut_short.is_none() {
            self.proved = self.current;
        }
        self.reserve = Arc::default();
    }

    /// Whether a solution is better in an earlier objective than the current search demands.
    pub(super) fn is_ahead(&self, solution: &Solution) -> bool {
        let mut earlier = self.objectives.iter().zip(&self.held).skip(self.proved);
        earlier.any(|(objective, &held)| solution.value(objective) < held)
    }

    /// A solver for the solutions that beat the best in the current objective, and are no worse in
    /// the earlier ones.
    pub(super) fn solver_after(&mut self, best: &Solution, mut spent: Statistics) -> Solver {
        let began = Instant::now();
        self.held = best.values(&self.objectives[..self.current]);
        let mut demands = self.holds();
        demands.push(self.objective().less_than(best.value(self.objective())));
        let mut solver = self.solver.assuming(demands).expect(CHECKED).hint_from(best);

        spent.elapsed += began.elapsed();
        self.spent = spent;
        self.share_limits(&spent);
        solver.limits = self.limits_left(&spent);
        solver.limits.reserve = Some(Arc::clone(&self.reserve));
        solver
    }

    /// An objective that is proved cannot be less, and to say so prunes.
    fn holds(&self) -> Vec<Constraint> {
        let mut holds = Vec::new();
        for (stage, (objective, held)) in self.objectives.iter().zip(&self.held).enumerate() {
            let is_proved = stage < self.proved;
            holds.push(if is_proved { objective.equals(held) } else { objective.at_most(held) });
        }
        holds
    }
}
