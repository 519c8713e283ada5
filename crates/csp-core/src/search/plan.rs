//! What a search is asked to do, apart from its model and its limits.

use std::sync::Arc;

use super::objective::Objective;
use super::observer::SharedObserver;
use super::{Learning, RestartPolicy, Restarts, Solution, Traversal};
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
    /// The binding phases, and then the phases that are only suggested.
    pub(crate) phases: Vec<Arc<[IntVar]>>,
    pub(crate) binding_phases: usize,
    /// The orders of each phase, and then of the variables that no phase names.
    pub(crate) orders: Vec<Orders>,
    /// Whether the user has chosen an order for the variables that no phase names.
    pub(crate) has_own_orders: bool,
    pub(crate) restarts: Option<RestartPolicy>,
    pub(crate) seed: u64,
    /// Applied to the domains before anything else.
    pub(crate) restrictions: Arc<[Restriction]>,
    /// For each of the user's variables, whether solutions must differ on it to count as two.
    pub(crate) projection: Option<Arc<[bool]>>,
    pub(crate) objective: Option<Objective>,
    pub(crate) observer: Option<SharedObserver>,
    /// Each variable's value to start from, at its index.
    pub(crate) hint: Option<Arc<[Option<i64>]>>,
    /// Whether the hint has been moved into the orders.
    pub(crate) are_orders_hinted: bool,
    pub(crate) neighbourhoods: Vec<Neighbourhood>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LearnerRole {
    /// The learner has no part, for this reason.
    LeftOut(&'static str),
    /// The learner takes turns with depth-first search.
    InTurns,
    WithoutDepthFirst,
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
            observer: None,
            hint: None,
            are_orders_hinted: false,
            neighbourhoods: Vec::new(),
        }
    }

    /// The orders of the variables that no phase names, for the user to change.
    pub(crate) fn own_orders(&mut self) -> &mut Orders {
        self.has_own_orders = true;
        &mut self.orders[self.phases.len()]
    }

    /// Whether solutions that differ in the variable with this index count as two.
    pub(crate) fn shows(&self, index: usize) -> bool {
        self.projection.as_ref().is_none_or(|is_shown| is_shown[index])
    }

    /// Whether a run may start with a decision on the objective. Phases say what comes first.
    pub(crate) fn may_probe(&self) -> bool {
        self.textbook.is_none() && self.binding_phases == 0
    }

    /// Whether the search is left to us. One that the user has shaped runs just as they say.
    pub(crate) fn is_free(&self) -> bool {
        self.shaping().is_none()
    }

    /// How the user has shaped the search, if they have. Like the reasons below, it is for them to
    /// read.
    pub(crate) fn shaping(&self) -> Option<&'static str> {
        if self.textbook.is_some() {
            Some("the propagation is not full")
        } else if self.traversal != Traversal::DepthFirst {
            Some("a traversal is set")
        } else if self.has_own_orders {
            Some("a variable order or a value order is set")
        } else if self.binding_phases > 0 {
            Some("a phase is set")
        } else {
            None
        }
    }

    /// Why the learner must make just the decisions that it is told to, if it must.
    pub(crate) fn obstacle_to_steering(&self) -> Option<&'static str> {
        match self.observer {
            Some(_) => Some("the search is observed"),
            None => self.shaping(),
        }
    }

    /// Why a method that needs an objective has no part in the search, if it has none.
    pub(crate) fn obstacle_to_optimizing(&self) -> Option<&'static str> {
        match self.objective {
            Some(_) => self.obstacle_to_steering(),
            None => Some("there is no objective"),
        }
    }

    /// Why an exact cover gets no search of its own, which has no orders and tells no observer.
    pub(crate) fn obstacle_to_covering(&self) -> Option<&'static str> {
        if self.shaping().is_some() {
            self.shaping()
        } else if !self.phases.is_empty() {
            Some("a phase is suggested")
        } else if self.restarts.is_some() {
            Some("restarts are set")
        } else if self.hint.is_some() || self.are_orders_hinted {
            Some("there is a hint")
        } else if self.objective.is_some() {
            Some("there is an objective")
        } else if self.observer.is_some() {
            Some("the search is observed")
        } else {
            None
        }
    }

    /// Who answers a question that is not a count or a list.
    pub(crate) fn learner_role(&self) -> LearnerRole {
        use LearnerRole::{InTurns, LeftOut, WithoutDepthFirst};
        match (self.learning, self.traversal) {
            (Learning::Never, _) => LeftOut("learning is set to `never`"),
            _ if self.textbook.is_some() => LeftOut("the propagation is not full"),
            (_, Traversal::LimitedDiscrepancy) => LeftOut("discrepancy search does not learn"),
            (Learning::Always, _) | (_, Traversal::Backjumping) => WithoutDepthFirst,
            _ if self.observer.is_some() => {
                LeftOut("the search is observed, and learning is not set to `always`")
            }
            (Learning::InTurns, _) => InTurns,
            _ if self.has_own_orders => {
                LeftOut("an order is set, and learning is not set to `in-turns` or `always`")
            }
            _ if self.binding_phases > 0 => {
                LeftOut("a phase is set, and learning is not set to `in-turns` or `always`")
            }
            _ if self.restarts.is_some() => {
                LeftOut("restarts are set, and learning is not set to `in-turns` or `always`")
            }
            _ => InTurns,
        }
    }

    pub(crate) fn only_learns(&self) -> bool {
        self.learner_role() == LearnerRole::WithoutDepthFirst
    }

    pub(crate) fn may_learn(&self) -> bool {
        !matches!(self.learner_role(), LearnerRole::LeftOut(_))
    }

    pub(crate) fn restarts(&self) -> RestartPolicy {
        match &self.restarts {
            Some(policy) if self.traversal == Traversal::DepthFirst => policy.clone(),
            _ if self.is_free() => RestartPolicy::BuiltIn(Restarts::geometric(100, 1.5)),
            _ => RestartPolicy::BuiltIn(Restarts::NEVER),
        }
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
