//! The flags of the solver.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Learning, Propagation, Restarts, Solver, StopReason, Traversal};

use crate::program::SolveGoal;

/// How to search, and what to print. Start from the default and set fields.
///
/// ```
/// use csp_flatzinc::{Options, Program};
///
/// let mut options = Options::default();
/// options.solution_limit = Some(2);
///
/// let program = Program::parse("var 1..9: x :: output_var; solve satisfy;")?;
/// let summary = program.compile(&options)?.run(std::io::sink())?;
/// assert_eq!(summary.statistics.solutions, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// `-a`: print every solution, or when optimising every improving one.
    pub all_solutions: bool,
    /// `-i`: when optimising, print every improving solution.
    pub intermediate: bool,
    /// `-n`: print solutions as `-a` does, and stop after this many.
    pub solution_limit: Option<u64>,
    /// `-f`: take the search annotations as suggestions.
    pub free_search: bool,
    /// `--learning`: whether the search learns from its failures. By default it does so in turns,
    /// unless it is listing solutions or one of the next five fields is set.
    pub learning: Learning,
    /// `--propagation`: how much is deduced after each decision.
    pub propagation: Propagation,
    /// `--traversal`: where the search goes from a dead end.
    pub traversal: Traversal,
    /// `--var`: which variable is decided next, in place of the search annotations' orders.
    pub variable_order: Option<NamedVariableOrder>,
    /// `--value`: which value is tried first, in place of the search annotations' orders.
    pub value_order: Option<NamedValueOrder>,
    /// `--restarts`: when the search starts again, in place of an annotation's restarts.
    pub restarts: Option<Restarts>,
    /// `-s`: print statistics at the end.
    pub statistics: bool,
    /// `-p`: 1 by default, and 0 for one a core.
    pub threads: usize,
    /// `-r`: the seed of random choices.
    pub seed: u64,
    /// When loading began, for the time limit and the statistics. By default, when these options
    /// were made.
    pub started: Instant,
    /// `-t`: stop this long after [`started`](Self::started).
    pub time_limit: Option<Duration>,
    /// `--gap`: stop an optimisation once its best value is within this part of the bound.
    pub gap_limit: f64,
    /// A flag that stops the search once it is true.
    pub cancel: Option<Arc<AtomicBool>>,
    /// Give the model's variables and constraints their names, for an observer to show.
    pub names: bool,
}

// The orders are only ever cloned, so a panic in a search cannot leave them half changed.
impl UnwindSafe for Options {}
impl RefUnwindSafe for Options {}

impl Options {
    /// Whether several solutions are wanted, with no objective to tell them apart.
    pub(super) fn lists<T>(&self, goal: SolveGoal<T>) -> bool {
        let wants_several =
            self.all_solutions || self.solution_limit.is_some_and(|limit| limit > 1);
        wants_several && matches!(goal, SolveGoal::Satisfy)
    }

    /// Whether the options ask for one particular search, which leaves no room for a portfolio.
    pub(super) fn name_one_search(&self) -> bool {
        self.propagation != Propagation::Full
            || self.traversal != Traversal::DepthFirst
            || self.variable_order.is_some()
            || self.value_order.is_some()
    }

    /// The solver's setting. Unlike a program's own phases, annotations do not turn learning off.
    pub(super) fn learning_for<T>(&self, goal: SolveGoal<T>) -> Learning {
        let has_own_restarts = self.restarts.is_some() && !self.free_search;
        match self.learning {
            Learning::Auto if self.name_one_search() || has_own_restarts => Learning::Auto,
            Learning::Auto if self.lists(goal) => Learning::Never,
            Learning::Auto => Learning::InTurns,
            chosen => chosen,
        }
    }

    pub(super) fn most_solutions<T>(&self, goal: SolveGoal<T>) -> Option<u64> {
        let wants_one = matches!(goal, SolveGoal::Satisfy) && !self.all_solutions;
        if wants_one { self.solution_limit.or(Some(1)) } else { self.solution_limit }
    }

    /// The solver, limited to the time that is left.
    pub(super) fn timed(&self, solver: Solver) -> Solver {
        match self.time_limit {
            Some(limit) => solver.time_limit(limit.saturating_sub(self.started.elapsed())),
            None => solver,
        }
    }

    /// Why no more work may be done, once that is so.
    pub(super) fn stop_reason(&self) -> Option<StopReason> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Some(StopReason::Cancelled)
        } else if self.time_limit.is_some_and(|limit| self.started.elapsed() >= limit) {
            Some(StopReason::TimeLimit)
        } else {
            None
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            all_solutions: false,
            intermediate: false,
            solution_limit: None,
            free_search: false,
            learning: Learning::Auto,
            propagation: Propagation::Full,
            traversal: Traversal::DepthFirst,
            variable_order: None,
            value_order: None,
            restarts: None,
            statistics: false,
            threads: 1,
            seed: 0,
            started: Instant::now(),
            time_limit: None,
            gap_limit: 0.0,
            cancel: None,
            names: false,
        }
    }
}
