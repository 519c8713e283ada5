//! The best solution.

use std::iter::FusedIterator;
use std::time::Instant;

use super::Solver;
use super::solutions::next_without_pausing;
use crate::model::{Expr, ModelError};
use crate::portfolio::{Advance, Portfolio, Question, Workers};
use crate::propagation::limits::StopReason;
use crate::search::objective::Objective;
use crate::search::{Solution, Statistics};

const CHECKED: &str = "the objectives have been checked";

/// The answer of [`Improvements::best`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Optimum {
    /// No solution is better than this one: the search was complete.
    Proved(Solution),
    /// This is the best that was found before the search ended. There may be a better one.
    Unproved(Solution, StopReason),
    /// There is no solution at all.
    NoSolution,
    /// The search ended before it found any solution.
    Stopped(StopReason),
}

/// Solutions as they are found, each better than the one before.
///
/// If the iterator ends and [`stopped`](Self::stopped) is `None`, the last is the best there is.
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let x = model.int("x", 0..100);
/// let height = x * (100 - x);
///
/// let mut improvements = model.solver()?.maximize(&height)?;
/// let heights: Vec<i64> = improvements.by_ref().map(|better| better.value(&height)).collect();
/// assert!(heights.is_sorted());
/// assert_eq!((heights.last(), improvements.stopped()), (Some(&2500), None));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is searched until it is iterated, or `best` is called"]
pub struct Improvements {
    /// The search for the current objective.
    portfolio: Box<Portfolio>,
    best: Option<Solution>,
    has_ended: bool,
    /// `None` unless the objectives are in order.
    stages: Option<Box<Stages>>,
}

/// Several objectives, of which each is minimised in its turn.
#[derive(Debug)]
struct Stages {
    /// A solver that holds the earlier objectives to their best values.
    solver: Solver,
    objectives: Vec<Expr>,
    current: usize,
    /// The statistics of the earlier stages together.
    spent: Statistics,
    /// Whether an earlier stage stopped at its gap.
    has_stopped_at_gap: bool,
}

impl Improvements {
    /// Runs the rest of the search.
    pub fn best(&mut self) -> Optimum {
        while self.next().is_some() {}
        match (self.best.clone(), self.stopped()) {
            (Some(best), None) => Optimum::Proved(best),
            (Some(best), Some(reason)) => Optimum::Unproved(best, reason),
            (None, None) => Optimum::NoSolution,
            (None, Some(reason)) => Optimum::Stopped(reason),
        }
    }

    /// Searches for a better solution, but pauses once it has done so much work, as
    /// [`Solutions::advance`](crate::Solutions::advance) does. It also pauses between [stages](Self::stage).
    pub fn advance(&mut self, work: u64) -> Advance {
        let advance = self.portfolio.advance(work);
        match &advance {
            Advance::Solution(solution) => self.best = Some(solution.clone()),
            Advance::Paused => {}
            Advance::Ended if self.has_another_stage() => {
                self.start_next_stage();
                return Advance::Paused;
            }
            Advance::Ended => self.has_ended = true,
        }
        advance
    }

    /// Which workers this search has, and why it has not the others. It reads the model's structure, which
    /// counts against a time limit.
    pub fn workers(&self) -> Workers {
        self.portfolio.workers()
    }

    /// Why the search ended early, if it has.
    pub fn stopped(&self) -> Option<StopReason> {
        let has_stopped_at_gap =
            self.stages.as_ref().is_some_and(|stages| stages.has_stopped_at_gap);
        let earlier = (self.has_ended && has_stopped_at_gap).then_some(StopReason::GapLimit);
        self.portfolio.stopped().or(earlier)
    }

    /// The work done so far.
    pub fn statistics(&self) -> Statistics {
        let mut total = self.portfolio.statistics();
        if let Some(Stages { spent, .. }) = self.stages.as_deref() {
            total.add_work(spent);
            total.solutions += spent.solutions;
            total.elapsed += spent.elapsed;
        }
        total
    }

    /// The value that no solution can beat, as far as that has been proved. Once the search is complete, it
    /// is the best value. Of several objectives, it bounds the one of the current [`stage`](Self::stage).
    pub fn bound(&self) -> Option<i64> {
        self.portfolio.standing()?.bound
    }

    /// How far the [bound](Self::bound) is from the best value, as a part of that value or of 1 if that is more.
    pub fn gap(&self) -> Option<f64> {
        self.portfolio.standing()?.gap()
    }

    /// The position of the objective that it is working on, if they are [in order](Solver::minimize_in_order).
    /// Those before it are settled.
    pub fn stage(&self) -> usize {
        self.stages.as_ref().map_or(0, |stages| stages.current)
    }

    /// Whether the stage that has ended has settled its objective, and is not the last.
    fn has_another_stage(&self) -> bool {
        let is_settled = matches!(self.portfolio.stopped(), None | Some(StopReason::GapLimit));
        let is_last =
            self.stages.as_ref().is_none_or(|stages| stages.current + 1 >= stages.objectives.len());
        self.best.is_some() && is_settled && !is_last
    }

    /// Holds the current objective to its value, and looks for a solution that beats the best in the next.
    fn start_next_stage(&mut self) {
        let began = Instant::now();
        let mut spent = self.statistics();
        let (Some(stages), Some(best)) = (&mut self.stages, &self.best) else { return };
        let settled = &stages.objectives[stages.current];
        stages.solver =
            stages.solver.assuming([settled.equals(best.value(settled))]).expect(CHECKED);
        stages.current += 1;
        stages.has_stopped_at_gap |= self.portfolio.stopped().is_some();

        let objective = &stages.objectives[stages.current];
        let value = best.value(objective);
        let mut solver =
            stages.solver.assuming([objective.less_than(value)]).expect(CHECKED).hint_from(best);
        spent.elapsed += began.elapsed();
        stages.spent = spent;
        solver.limits.deduct(spent.elapsed, spent.decisions, spent.solutions);
        self.portfolio = solver.minimize(objective).expect(CHECKED).portfolio;
        self.portfolio.note_earlier_solution(value, "the stage before");
    }
}

impl Iterator for Improvements {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        next_without_pausing(|work| self.advance(work))
    }
}

impl FusedIterator for Improvements {}

impl Solver {
    /// Looks for the solution in which an expression is least, by branch and bound.
    ///
    /// Solutions in which it is [undefined](Expr#undefined-values) do not count. A projection only
    /// has its variables decided first.
    ///
    /// ```
    /// use csp_core::{Model, Optimum};
    ///
    /// // Pay 33 with the fewest coins.
    /// let mut model = Model::new();
    /// let twos = model.int("twos", 0..20);
    /// let fives = model.int("fives", 0..20);
    /// model.require((2 * twos + 5 * fives).equals(33));
    ///
    /// let mut search = model.solver()?.minimize(twos + fives)?;
    /// let Optimum::Proved(best) = search.best() else { panic!() };
    /// assert_eq!(best.values([twos, fives]), [4, 5]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A mistake in the expression, such as a value that does not fit 64 bits.
    pub fn minimize(&self, objective: impl Into<Expr>) -> Result<Improvements, ModelError> {
        self.optimize(&objective.into(), false)
    }

    /// Looks for the solution in which an expression is greatest, as [`minimize`](Self::minimize)
    /// does for the least.
    ///
    /// # Errors
    ///
    /// A mistake in the expression.
    pub fn maximize(&self, objective: impl Into<Expr>) -> Result<Improvements, ModelError> {
        self.optimize(&objective.into(), true)
    }

    /// Minimises each objective in turn, among the solutions that are best in those before it. Negate one to
    /// maximise it. The limits are for all of them together, but a [gap](Self::gap_limit) moves on to the next.
    ///
    /// ```
    /// use csp_core::{Model, Optimum};
    ///
    /// // Pay a bill of 30 with as little as can be, and then with the fewest coins.
    /// let mut model = Model::new();
    /// let twos = model.int("twos", 0..20);
    /// let fives = model.int("fives", 0..20);
    /// let coins = twos + fives;
    /// let paid = 2 * twos + 5 * fives;
    /// model.require(paid.at_least(30));
    ///
    /// let mut search = model.solver()?.minimize_in_order([paid, coins])?;
    /// let Optimum::Proved(best) = search.best() else { panic!() };
    /// assert_eq!(best.values([twos, fives]), [0, 6]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A mistake in an expression.
    pub fn minimize_in_order(
        &self,
        objectives: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Result<Improvements, ModelError> {
        let objectives = Vec::from_iter(objectives.into_iter().map(Into::into));
        for objective in &objectives {
            self.model().check_objective(objective)?;
        }
        // A solution counts only if all are defined.
        let are_defined = objectives.iter().skip(1).map(|objective| objective.at_most(i64::MAX));
        let solver = self.assuming(are_defined)?;
        let first = solver.minimize(objectives.first().cloned().unwrap_or_default())?;
        let stages = Stages {
            solver,
            objectives,
            current: 0,
            spent: Statistics::default(),
            has_stopped_at_gap: false,
        };
        Ok(Improvements { stages: Some(Box::new(stages)), ..first })
    }

    fn optimize(&self, objective: &Expr, is_maximized: bool) -> Result<Improvements, ModelError> {
        let (problem, var) = self.problem.with_objective(objective)?;
        let mut solver = self.clone();
        solver.problem = problem;
        solver.plan.objective = Some(Objective::new(var, is_maximized));
        let portfolio = Box::new(solver.portfolio(Question::List { first: 1 }));
        Ok(Improvements { portfolio, best: None, has_ended: false, stages: None })
    }
}
