//! The best solution.

use std::iter::FusedIterator;
use std::sync::Arc;

use super::{Solutions, Solver};
use crate::model::{Expr, ModelError};
use crate::propagation::limits::StopReason;
use crate::search::objective::Objective;
use crate::search::scoreboard::Scoreboard;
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
/// let heights: Vec<i64> = improvements.by_ref().map(|it| it.value(&height)).collect();
/// assert!(heights.is_sorted());
/// assert_eq!((heights.last(), improvements.stopped()), (Some(&2500), None));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is searched until it is iterated, or `best` is called"]
pub struct Improvements {
    solutions: Solutions,
    last: Option<Solution>,
    objective: Expr,
    scoreboard: Arc<Scoreboard>,
    is_close: bool,
    is_over: bool,
    /// There if there are several objectives.
    later: Option<Box<Later>>,
}

/// What is needed to go on to the next objective.
#[derive(Debug)]
struct Later {
    /// It holds the earlier objectives to their best values.
    solver: Solver,
    objectives: Vec<Expr>,
    stage: usize,
    /// The work of the earlier stages, and whether one of them stopped at its gap.
    spent: Statistics,
    was_close: bool,
}

impl Improvements {
    /// Runs the rest of the search.
    pub fn best(&mut self) -> Optimum {
        self.by_ref().for_each(drop);
        match (self.last.clone(), self.stopped()) {
            (Some(best), None) => Optimum::Proved(best),
            (Some(best), Some(reason)) => Optimum::Unproved(best, reason),
            (None, None) => Optimum::NoSolution,
            (None, Some(reason)) => Optimum::Stopped(reason),
        }
    }

    /// Why the search ended early, if it has.
    pub fn stopped(&self) -> Option<StopReason> {
        let was_close = self.is_over && self.later.as_ref().is_some_and(|it| it.was_close);
        self.solutions.stopped().or((self.is_close || was_close).then_some(StopReason::GapLimit))
    }

    /// The work done so far.
    pub fn statistics(&self) -> Statistics {
        let mut total = self.solutions.statistics();
        if let Some(Later { spent, .. }) = self.later.as_deref() {
            total.add_work(spent);
            total.solutions += spent.solutions;
            total.elapsed += spent.elapsed;
        }
        total
    }

    /// The value that no solution can beat, as far as that has been proved. Once the search is complete, it
    /// is the best value. Of several objectives, it is for that of the current [`stage`](Self::stage).
    pub fn bound(&self) -> Option<i64> {
        self.scoreboard.standing().bound
    }

    /// How far the [bound](Self::bound) is from the best value, as a part of that value or of 1 if that is more.
    pub fn gap(&self) -> Option<f64> {
        self.scoreboard.standing().gap()
    }

    /// The position of the objective that it is working on, if they are [in order](Solver::minimize_in_order).
    /// Those before it are settled.
    pub fn stage(&self) -> usize {
        self.later.as_ref().map_or(0, |it| it.stage)
    }

    /// Starts on the next objective, if there is one and this one is settled.
    fn go_on(&mut self) -> Option<()> {
        let is_settled = matches!(self.stopped(), None | Some(StopReason::GapLimit));
        let (spent, best) = (self.statistics(), self.last.clone().filter(|_| is_settled)?);
        let was_close = self.stopped().is_some();
        let mut later = self.later.take_if(|it| it.stage + 1 < it.objectives.len())?;
        let [settled, next] = [0, 1].map(|it| &later.objectives[later.stage + it]);
        later.solver = later.solver.assuming([settled.equals(best.value(settled))]).expect(CHECKED);
        let value = best.value(next);
        let mut solver =
            later.solver.assuming([next.less_than(value)]).expect(CHECKED).hint_from(&best);
        solver.limits.time = solver.limits.time.map(|it| it.saturating_sub(spent.elapsed));
        solver.plan.decision_limit = solver.plan.decision_limit.saturating_sub(spent.decisions);
        solver.plan.solution_limit = solver.plan.solution_limit.saturating_sub(spent.solutions);
        *self = Self { last: Some(best), ..solver.minimize(next).expect(CHECKED) };
        self.scoreboard.note_solution(value, "the stage before");
        self.later = Some(Box::new(Later {
            stage: later.stage + 1,
            spent,
            was_close: was_close || later.was_close,
            ..*later
        }));
        Some(())
    }
}

impl Iterator for Improvements {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            // Threads may be ahead, with the solution that has closed the gap.
            self.is_close |= self.scoreboard.is_close()
                && self.last.as_ref().map(|it| it.value(&self.objective))
                    == self.scoreboard.standing().best;
            if !self.is_close
                && let Some(solution) = self.solutions.next()
            {
                return Some(self.last.insert(solution).clone());
            } else if self.stopped().is_none() {
                self.scoreboard.note_proof("the end of the search");
            }
            self.is_over = true;
            self.go_on()?;
        }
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
    /// let mut model = Model::new();
    /// let (twos, fives) = (model.int("twos", 0..20), model.int("fives", 0..20));
    /// model.require((2 * twos + 5 * fives).equals(33));
    ///
    /// let Optimum::Proved(best) = model.solver()?.minimize(twos + fives)?.best() else { panic!() };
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
    /// let mut model = Model::new();
    /// let (twos, fives) = (model.int("twos", 0..20), model.int("fives", 0..20));
    /// let paid = 2 * twos + 5 * fives;
    /// model.require(paid.at_least(30));
    ///
    /// let Optimum::Proved(best) = model.solver()?.minimize_in_order([paid, twos + fives])?.best() else { panic!() };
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
        objectives.iter().try_for_each(|it| self.model().view_of(it).map(drop))?;
        // A solution counts only if all are defined.
        let solver = self.assuming(objectives.iter().skip(1).map(|it| it.at_most(i64::MAX)))?;
        let first = solver.minimize(objectives.first().cloned().unwrap_or_default())?;
        let later =
            Later { solver, objectives, stage: 0, spent: Statistics::default(), was_close: false };
        Ok(Improvements { later: Some(Box::new(later)), ..first })
    }

    fn optimize(&self, objective: &Expr, is_maximized: bool) -> Result<Improvements, ModelError> {
        let mut solver = self.clone();
        let view = self.model().view_of(objective)?;
        if view.is_none() {
            solver.problem = Arc::new(self.problem.with_objective(objective.clone()));
        }
        let goal = Objective::new(view.unwrap_or(0.into()), is_maximized);
        let scoreboard = Arc::new(Scoreboard::new(goal, self.log.clone(), self.gap_limit));
        (solver.plan.objective, solver.plan.scoreboard) =
            (Some(goal), Some(Arc::clone(&scoreboard)));
        #[cfg(test)]
        crate::search::watched::Watched::watch_bounds(&solver.problem, &solver.plan);
        Ok(Improvements {
            solutions: solver.solutions(),
            last: None,
            objective: objective.clone(),
            scoreboard,
            is_close: false,
            is_over: false,
            later: None,
        })
    }
}
