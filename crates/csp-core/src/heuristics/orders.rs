//! The two orders of one phase.

use std::sync::Arc;

use super::boxed::{AnyValueOrder, AnyVariableOrder};
use super::{
    Decision, NamedValueOrder, NamedVariableOrder, SearchState, ValueOrder, VariableOrder,
};
use crate::store::{Domains, IntVar};

#[derive(Clone)]
pub(crate) struct Orders {
    pub(crate) variable: Box<dyn AnyVariableOrder>,
    pub(crate) value: Box<dyn AnyValueOrder>,
}

impl Orders {
    pub(crate) fn new(variable: impl VariableOrder, value: impl ValueOrder) -> Self {
        Self {
            variable: NamedVariableOrder::unwrapped(variable),
            value: NamedValueOrder::unwrapped(value),
        }
    }

    /// Whether values are tried from the least up, and no order is told of those that fail.
    pub(crate) fn are_plain(&self) -> bool {
        self.variable.ignores_failures() && self.value.is_min_value()
    }

    /// Up to the first solution, each variable is first given its value here, if it has one.
    pub(crate) fn start_from(&mut self, values: Arc<[Option<i64>]>) {
        self.value = Box::new(Hinted { values: Some(values), otherwise: self.value.clone() });
    }
}

/// A value order that follows hints where it can.
#[derive(Clone)]
struct Hinted {
    /// By underlying variable. `None` once there is a solution.
    values: Option<Arc<[Option<i64>]>>,
    otherwise: Box<dyn AnyValueOrder>,
}

impl ValueOrder for Hinted {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        if let Some(values) = &self.values
            && let Some(raw) = values[var.index()]
            && state.contains(var.underlying(), raw)
        {
            return Decision::Equal(var.show(raw));
        }
        self.otherwise.decide(var, state)
    }

    fn on_solution(&mut self, solution: &Domains) {
        self.values = None;
        self.otherwise.on_solution(solution);
    }

    fn on_restart(&mut self) {
        self.otherwise.on_restart();
    }
}

impl std::fmt::Debug for Orders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Orders").finish_non_exhaustive()
    }
}
