//! What a search is asked to do, apart from its model and its clock.

use std::sync::Arc;

use super::objective::Objective;
use super::observer::SharedObserver;
use super::scoreboard::Scoreboard;
use super::{Learning, Restarts, Solution, Traversal};
use crate::flatten::Restriction;
use crate::heuristics::orders::Orders;
use crate::heuristics::{DomWdeg, FirstFail, LastSolution, MinThenSplit, MinValue};
use crate::propagation::textbook::Textbook;
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// `None` for full propagation.
    pub(crate) textbook: Option<Textbook>,
    pub(crate) learning: Learning,
    pub(crate) traversal: Traversal,
    /// The binding ones, and then those that are only suggested.
    pub(crate) phases: Vec<Arc<[IntVar]>>,
    pub(crate) binding_phases: usize,
    /// For each phase, and then for the variables that none names.
    pub(crate) orders: Vec<Orders>,
    /// Whether the user has chosen an order for the variables that no phase names.
    pub(crate) has_own_orders: bool,
    pub(crate) restarts: Option<Restarts>,
    pub(crate) seed: u64,
    /// Applied to the domains before anything else.
    pub(crate) restrictions: Arc<[Restriction]>,
    /// For each of the user's variables, whether solutions must differ on it to count as two.
    pub(crate) projection: Option<Arc<[bool]>>,
    pub(crate) objective: Option<Objective>,
    pub(crate) decision_limit: u64,
    pub(crate) solution_limit: u64,
    pub(crate) observer: Option<SharedObserver>,
    /// Each variable's value to start from, at its index.
    pub(crate) hint: Option<Arc<[Option<i64>]>>,
    /// The hint has been moved into the orders.
    pub(crate) are_orders_hinted: bool,
    pub(crate) neighbourhoods: Vec<Neighbourhood>,
    pub(crate) scoreboard: Option<Arc<Scoreboard>>,
}

/// A user's choice of the variables to free, from the best solution and a random number.
#[derive(Clone)]
pub(crate) struct Neighbourhood(pub(crate) Arc<Frees>);

type Frees = dyn Fn(&Solution, u64) -> Vec<IntVar> + Send + Sync;

impl std::fmt::Debug for Neighbourhood {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Neighbourhood")
    }
}

impl Plan {
    pub(crate) fn new() -> Self {
        Self {
            textbook: None,
            learning: Learning::Auto,
            traversal: Traversal::DepthFirst,
            phases: Vec::new(),
            binding_phases: 0,
            orders: vec![Orders::new(FirstFail, MinValue)],
            has_own_orders: false,
            restarts: None,
            seed: 0,
            restrictions: Arc::default(),
            projection: None,
            objective: None,
            decision_limit: u64::MAX,
            solution_limit: u64::MAX,
            observer: None,
            hint: None,
            are_orders_hinted: false,
            neighbourhoods: Vec::new(),
            scoreboard: None,
        }
    }

    /// The orders of the variables that no phase names, for the user to change.
    pub(crate) fn own_orders(&mut self) -> &mut Orders {
        self.has_own_orders = true;
        &mut self.orders[self.phases.len()]
    }

    /// Whether a run may start with a decision on the objective. Phases say what comes first.
    pub(crate) fn may_probe(&self) -> bool {
        self.textbook.is_none() && self.binding_phases == 0
    }

    /// Whether the search is left to us. One that the user has shaped runs just as they say.
    pub(crate) fn is_free(&self) -> bool {
        let is_plain = self.textbook.is_none() && self.traversal == Traversal::DepthFirst;
        is_plain && !self.has_own_orders && self.binding_phases == 0
    }

    /// Whether an exact cover may get a search of its own, which has no orders and tells no observer.
    pub(super) fn may_cover(&self) -> bool {
        let is_unshaped = self.is_free() && self.phases.is_empty() && self.restarts.is_none();
        is_unshaped
            && !self.are_orders_hinted
            && self.objective.is_none()
            && self.observer.is_none()
    }

    /// Whether the learner does all the work.
    pub(crate) fn only_learns(&self) -> bool {
        self.textbook.is_none()
            && match self.traversal {
                Traversal::DepthFirst => self.learning == Learning::Always,
                Traversal::Backjumping => self.learning != Learning::Never,
                Traversal::LimitedDiscrepancy => false,
            }
    }

    /// Whether the learner may work at all, on a question that is not a count or a list.
    pub(crate) fn may_learn(&self) -> bool {
        let is_unwatched = self.observer.is_none() && self.textbook.is_none();
        match self.learning {
            _ if self.traversal != Traversal::DepthFirst => self.only_learns(),
            Learning::Auto => is_unwatched && self.is_free() && self.restarts.is_none(),
            Learning::InTurns => is_unwatched,
            Learning::Always | Learning::Never => self.only_learns(),
        }
    }

    pub(crate) fn restarts(&self) -> Restarts {
        let default = if self.is_free() { Restarts::geometric(100, 1.5) } else { Restarts::NEVER };
        self.restarts.filter(|_| self.traversal == Traversal::DepthFirst).unwrap_or(default)
    }

    /// Puts in the orders of a free search. `benches/defaults.rs` has the measurements behind them.
    pub(crate) fn settle_orders(&mut self) {
        if self.is_free() {
            self.orders[self.phases.len()] =
                Orders::new(DomWdeg, LastSolution::new(MinThenSplit::default()));
        }
        if let Some(hint) = self.hint.take() {
            for orders in &mut self.orders {
                orders.start_from(Arc::clone(&hint));
            }
            self.are_orders_hinted = true;
        }
    }
}
