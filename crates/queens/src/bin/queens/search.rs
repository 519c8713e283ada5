//! The search flags, and the solver that they set up.

use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Learning, Model, Propagation, Restarts, Solver, StopReason, Traversal};
use queens::{Board, QueensModel};

use crate::exit::Exit;
use crate::{deadline, signals, values};

/// Above this N, a fixed order of columns can stall. A random one can too, but a restart ends that.
pub(crate) const LARGEST_PLAIN: usize = 40;
/// The unit of the Luby schedule by which a random order restarts.
const FAILURES_IN_A_SHORT_RUN: u64 = 50;

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchArguments {
    /// How much is deduced after each decision [default: full]
    #[arg(long, value_name = "STRENGTH", ignore_case = true)]
    pub(crate) propagation: Option<Strength>,

    /// Learn from failures: always, or never, as auto also means for N-Queens [default: auto]
    #[arg(long, value_name = "WHEN")]
    pub(crate) learning: Option<Learning>,

    /// Where to go from a dead end: depth-first, backjumping (or cbj), or discrepancy (or lds)
    /// [default: depth-first]
    #[arg(long, value_name = "WAY")]
    pub(crate) traversal: Option<Traversal>,

    /// Which row to fill next [default: first-fail]
    #[arg(long, value_name = "ORDER", value_parser = values::variable_order())]
    pub(crate) var: Option<NamedVariableOrder>,

    /// Which column to try first [default: min up to N=40, then random]
    #[arg(long, value_name = "ORDER", value_parser = values::value_order())]
    pub(crate) value: Option<NamedValueOrder>,

    /// When to start again: never, constant, linear, luby or geometric, as in luby:100
    /// [default: luby:50 where the columns are random by default, and otherwise never]
    #[arg(long, value_name = "SCHEDULE")]
    pub(crate) restarts: Option<Restarts>,

    /// Seeds what is random. Without --var or --value, it also means --value random
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub(crate) seed: Option<u64>,

    /// Stop this long after the start, as in 500ms, 5s or 2h
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    pub(crate) time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Strength {
    /// Try a square, and check it against the queens so far (or bt)
    #[value(alias = "bt")]
    Backtracking,
    /// Strike out the squares that a new queen attacks (or fc)
    #[value(alias = "fc", alias = "forward-checking")]
    Forward,
    /// Go on from rows that have one square left, too (or mac)
    #[value(alias = "mac")]
    Full,
}

impl From<Strength> for Propagation {
    fn from(strength: Strength) -> Self {
        match strength {
            Strength::Backtracking => Self::Backtracking,
            Strength::Forward => Self::ForwardChecking,
            Strength::Full => Self::Full,
        }
    }
}

impl SearchArguments {
    pub(crate) fn learns(&self) -> bool {
        matches!(self.learning, Some(Learning::Always | Learning::InTurns))
    }

    /// Refuses a flag that the others would leave with no effect, in a search on one thread.
    pub(crate) fn check(&self) -> Result<(), Exit> {
        self.check_on_threads(1)
    }

    pub(crate) fn check_on_threads(&self, threads: usize) -> Result<(), Exit> {
        let blank = Model::new().solver().expect("an empty model has no mistake");
        let solver = self.configure(blank, 0).threads(threads);
        // The message starts with the setting, which its flag is named after.
        solver.check_settings().map_err(|clash| Exit::Error(format!("--{clash}")))
    }

    /// For a count or a tree, in which a learner that takes turns would never get one.
    pub(crate) fn refuse_turns(&self, task: &str) -> Result<(), Exit> {
        if self.learning == Some(Learning::InTurns) {
            let cause = format!("{task} is never made in turns: use --learning always or never");
            return Err(Exit::Error(cause));
        }
        Ok(())
    }

    pub(crate) fn is_depth_first(&self) -> bool {
        self.traversal.unwrap_or_default() == Traversal::DepthFirst
    }

    /// The first flag given that only a tree search has.
    pub(crate) fn search_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--propagation", self.propagation.is_some()),
            ("--learning", self.learning.is_some()),
            ("--traversal", self.traversal.is_some()),
            ("--var", self.var.is_some()),
            ("--value", self.value.is_some()),
            ("--restarts", self.restarts.is_some()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    pub(crate) fn is_seed_alone(&self) -> bool {
        self.seed.is_some() && self.var.is_none()
    }

    /// Every setting is made here, so that no default of the library's shows through.
    pub(crate) fn configure(&self, solver: Solver, size: usize) -> Solver {
        let propagation = self.propagation.unwrap_or(Strength::Full).into();
        let is_random = self.value.is_none() && (size > LARGEST_PLAIN || self.is_seed_alone());
        let restarts = if is_random && propagation == Propagation::Full && self.is_depth_first() {
            Restarts::luby(FAILURES_IN_A_SHORT_RUN)
        } else {
            Restarts::NEVER
        };
        let usual_value = if is_random { "random" } else { "min" };

        solver
            .propagation(propagation)
            .variable_order(self.var.clone().unwrap_or_else(|| named("first-fail")))
            .value_order(self.value.clone().unwrap_or_else(|| named(usual_value)))
            .restarts(self.restarts.unwrap_or(restarts))
            .learning(self.learning.unwrap_or_default())
            .traversal(self.traversal.unwrap_or_default())
            .seed(self.seed.unwrap_or(0))
            .time_limit(deadline::time_left())
    }
}

pub(crate) struct CompiledBoard {
    pub(crate) model: QueensModel,
    pub(crate) solver: Solver,
}

/// The board's model, and a solver that stops at a signal.
pub(crate) fn compile(board: &Arc<Board>) -> Result<CompiledBoard, StopReason> {
    let size = board.size();
    let board = Arc::clone(board);
    let compile = move || {
        let model = QueensModel::new(&board);
        let solver = model.solver().cancel_on(signals::watch());
        CompiledBoard { model, solver }
    };
    if size <= LARGEST_PLAIN { Ok(compile()) } else { deadline::within(compile) }
}

pub(crate) fn named<O: std::str::FromStr<Err: std::fmt::Debug>>(name: &str) -> O {
    name.parse().expect("the order is built in")
}
