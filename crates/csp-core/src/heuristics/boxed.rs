//! The two traits, in forms that can be boxed.

use super::{Decision, SearchState, ValueOrder, VariableOrder};
use crate::store::IntVar;

pub(crate) trait AnyVariableOrder: Send + Sync {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar>;
    fn on_failure(&mut self, var: IntVar);
    fn clone_boxed(&self) -> Box<dyn AnyVariableOrder>;
}

impl<O: VariableOrder> AnyVariableOrder for O {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        VariableOrder::select(self, state)
    }

    fn on_failure(&mut self, var: IntVar) {
        VariableOrder::on_failure(self, var);
    }

    fn clone_boxed(&self) -> Box<dyn AnyVariableOrder> {
        Box::new(self.clone())
    }
}

pub(crate) trait AnyValueOrder: Send + Sync {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision;
    fn clone_boxed(&self) -> Box<dyn AnyValueOrder>;
}

impl<O: ValueOrder> AnyValueOrder for O {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        ValueOrder::decide(self, var, state)
    }

    fn clone_boxed(&self) -> Box<dyn AnyValueOrder> {
        Box::new(self.clone())
    }
}

pub(crate) struct Orders {
    pub(crate) variable: Box<dyn AnyVariableOrder>,
    pub(crate) value: Box<dyn AnyValueOrder>,
}

impl Clone for Orders {
    fn clone(&self) -> Self {
        Self { variable: self.variable.clone_boxed(), value: self.value.clone_boxed() }
    }
}

impl std::fmt::Debug for Orders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Orders").finish_non_exhaustive()
    }
}
