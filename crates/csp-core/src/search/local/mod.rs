//! Local search for one solution: start at [`Model::local_search`].
//!
//! It gives every variable a value, and then changes some that are in a broken constraint, again and
//! again. That can solve loose models far too large for a tree search, and can never show that a
//! model has no solution. The same search is one of the [workers](crate::Workers) of a `Solver`, where it also optimises.

mod annealing;
mod candidates;
mod compile;
mod graph;
mod moves;
mod random;
mod repair;
mod rules;
mod state;
mod steps;
mod walk;
mod weights;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use steps::{Move, Moves};
pub(crate) use walk::{Structures, Walk};

use super::Solution;
use crate::compile::Problem;
use crate::model::{Model, ModelError};
use crate::presolve::Premises;
use crate::propagation::budget::Budget;
use crate::propagation::limits::{Limits, StopReason};
use crate::structure::dataflow::Dataflow;

/// A walk with the moves of structures, which may put some solutions out of reach, takes turns with one without.
/// The first turn has so many moves, and each pair of turns has twice as many as the one before.
const FIRST_TURN: u64 = 1 << 12;

impl Model {
    /// A local search for the model as it stands.
    ///
    /// # Errors
    ///
    /// The first mistake in the model, just as from [`solver`](Self::solver).
    pub fn local_search(&self) -> Result<LocalSearch, ModelError> {
        Ok(LocalSearch {
            problem: Arc::new(Problem::new(self, Arc::clone(&self.constraints))?),
            seed: 0,
            limits: Limits::default(),
            move_limit: u64::MAX,
        })
    }
}

/// Looks for one solution of a [`Model`], by repairing an assignment. A clone is cheap.
///
/// If there is no solution, only a limit ends the search.
///
/// ```
/// use csp_core::{Model, all_different};
///
/// let n = 1000;
/// let mut model = Model::new();
/// let column = model.ints("column", n, 0..n);
/// model.require(all_different(&column));
/// model.require(all_different(column.iter().zip(0..).map(|(column, row)| column + row)));
/// model.require(all_different(column.iter().zip(0..).map(|(column, row)| column - row)));
///
/// let attempt = model.local_search()?.seed(7).move_limit(100_000).solve();
/// match attempt.result {
///     Ok(solution) => println!("{:?}", solution.values(&column)),
///     Err(reason) => panic!("{reason} after {} moves", attempt.moves),
/// }
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LocalSearch {
    problem: Arc<Problem>,
    seed: u64,
    limits: Limits,
    move_limit: u64,
}

/// The answer of [`LocalSearch::solve`].
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Attempt {
    /// A solution, or why the search gave up, which says nothing about whether there is one.
    pub result: Result<Solution, StopReason>,
    /// The repairs that were tried after every variable had its first value.
    pub moves: u64,
    /// Wall-clock time from the start of the search.
    pub elapsed: Duration,
}

impl LocalSearch {
    /// Sets the seed, which is 0 by default. It gives the same search on every platform.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Stops each search this long after it starts, by the wall clock, its set-up included.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Stops each search after this many [moves](Attempt::moves).
    pub fn move_limit(mut self, limit: u64) -> Self {
        self.move_limit = limit;
        self
    }

    /// Stops each search once `flag` is true. Another thread or a signal handler may set it.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.limits.cancel = Some(flag);
        self
    }

    /// Searches until it has a solution or reaches a limit. A solution is checked against the
    /// model from scratch before it is returned.
    ///
    /// # Panics
    ///
    /// If that check fails, as it can when a closure or a propagator gives two answers for the
    /// same values.
    pub fn solve(&self) -> Attempt {
        let mut budget = Budget::start(&self.limits);
        let mut moves = 0;
        let values = self.walk(&mut budget, &mut moves);
        let result = values.and_then(|values| self.checked(values, &mut budget));
        Attempt { result, moves, elapsed: budget.elapsed() }
    }

    fn start(&self, structures: Structures, budget: &mut Budget) -> Result<Walk, StopReason> {
        let premises = Premises { may_rewrite: true, ..Premises::default() };
        let model = self.problem.presolved_whole(&premises, None, budget)?;
        Walk::start(Dataflow::of(model, budget)?, structures, &[], self.seed, budget.clone())
    }

    /// Returns each variable's value, by index.
    fn walk(&self, budget: &mut Budget, moves: &mut u64) -> Result<Vec<i64>, StopReason> {
        let mut walks = vec![self.start(Structures::Used, budget)?];
        let mut turn = FIRST_TURN;
        loop {
            for walk in &mut walks {
                let turn_ends_at = moves.saturating_add(turn);
                while walk.best_cost().is_none() && *moves < turn_ends_at {
                    if *moves == self.move_limit {
                        return Err(StopReason::MoveLimit);
                    }
                    *moves += 1;
                    walk.step()?;
                }
                if walk.best_cost().is_some() {
                    return walk.best_values();
                }
            }
            if walks.len() == 1 && walks[0].has_structure() {
                walks.push(self.start(Structures::Ignored, budget)?);
            }
            turn = turn.saturating_mul(2);
        }
    }

    fn checked(&self, values: Vec<i64>, budget: &mut Budget) -> Result<Solution, StopReason> {
        let model = &self.problem.model;
        for (indices, domain) in model.declared() {
            assert!(values[indices].iter().all(|&value| domain.contains(value)));
        }
        let solution = Solution::new(model, self.problem.variables().layouts(), values.into());
        assert!(
            solution.satisfies(&model.constraints, budget)?,
            "a constraint gave two answers for the same values"
        );
        Ok(solution)
    }
}
