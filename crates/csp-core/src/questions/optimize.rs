//! The best solution.

use std::iter::FusedIterator;

use super::Solver;
use super::solutions::next_without_pausing;
use super::stages::{CHECKED, Stages};
use crate::model::{Expr, ModelError};
use crate::portfolio::{Advance, Portfolio, Question, Workers};
use crate::propagation::limits::StopReason;
use crate::search::objective::Objective;
use crate::search::{Solution, Statistics};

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
    /// Whether the best solution has improved an earlier objective, which the search would let slip again.
    is_outdated: bool,
    /// `None` unless the objectives are in order.
    stages: Option<Box<Stages>>,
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
        if self.is_outdated {
            self.search_from_best("the search before");
        }
        let advance = self.portfolio.advance(work);
        match &advance {
            Advance::Solution(solution) => self.note_solution(solution),
            Advance::Paused => {}
            Advance::Ended => {
                if self.start_next_stage() {
                    return Advance::Paused;
                }
                self.has_ended = true;
            }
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
        let cut_short = self.stages.as_ref().and_then(|stages| stages.cut_short);
        self.portfolio.stopped().or(cut_short.filter(|_| self.has_ended))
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
    pub fn stage(&self) -> usize {
        self.stages.as_ref().map_or(0, |stages| stages.current)
    }

    /// The [bound](Self::bound) that a stage has reached, or `None` if it has none yet. It is for the solutions
    /// that are no worse in the objectives before it. A stage that was cut short keeps a gap to the best value.
    pub fn bound_of(&self, stage: usize) -> Option<i64> {
        if stage == self.stage() {
            return self.bound();
        }
        *self.stages.as_ref()?.bounds.get(stage)?
    }

    fn note_solution(&mut self, solution: &Solution) {
        if let (Some(stages), None) = (&self.stages, &self.best) {
            stages.share_limits(&self.statistics());
        }
        self.is_outdated = self.stages.as_ref().is_some_and(|stages| stages.is_ahead(solution));
        self.best = Some(solution.clone());
    }

    /// Returns false if the stage that has ended is the last to run.
    fn start_next_stage(&mut self) -> bool {
        let spent = self.statistics();
        let stopped = self.portfolio.stopped();
        let bound = self.bound();
        let Some(stages) = &mut self.stages else { return false };
        if self.best.is_none() || !stages.can_move_on(stopped, &spent) {
            return false;
        }
        stages.move_on(stopped, bound);
        self.search_from_best("the stage before");
        true
    }

    /// Replaces the search with one for a solution that beats the best in the current objective.
    fn search_from_best(&mut self, finder: &'static str) {
        let spent = self.statistics();
        let (Some(stages), Some(best)) = (&mut self.stages, &self.best) else { return };
        let solver = stages.solver_after(best, spent);
        self.portfolio = solver.minimize(stages.objective()).expect(CHECKED).portfolio;
        self.portfolio.note_earlier_solution(best.value(stages.objective()), finder);
        self.is_outdated = false;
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
    /// maximise it.
    ///
    /// The limits are for all of them together. Once there is a solution, each stage may use an equal share of
    /// the time and the decisions that are left, so what one does not use goes to the later ones. A stage that
    /// ends at its share or its [gap](Self::gap_limit) leaves the result [unproved](Optimum::Unproved), and the
    /// later ones keep its objective at most at the value that it has reached.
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
        let mut objectives = Vec::from_iter(objectives.into_iter().map(Into::into));
        if objectives.is_empty() {
            objectives.push(Expr::default());
        }
        for objective in &objectives {
            self.model().check_objective(objective)?;
        }
        // A solution counts only if all are defined.
        let are_defined = objectives.iter().skip(1).map(|objective| objective.at_most(i64::MAX));
        let stages = Stages::new(self.assuming(are_defined)?, objectives);
        let first = stages.first_solver().minimize(stages.objective())?;
        Ok(Improvements { stages: Some(Box::new(stages)), ..first })
    }

    fn optimize(&self, objective: &Expr, is_maximized: bool) -> Result<Improvements, ModelError> {
        let (problem, var) = self.problem.with_objective(objective)?;
        let mut solver = self.clone();
        solver.problem = problem;
        solver.plan.objective = Some(Objective::new(var, is_maximized));
        let portfolio = Box::new(solver.portfolio(Question::List { first: 1 }));
        Ok(Improvements {
            portfolio,
            best: None,
            has_ended: false,
            is_outdated: false,
            stages: None,
        })
    }
}
