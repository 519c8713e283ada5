//! [`VariableOrder`] and [`ValueOrder`], in forms that can be boxed and that overrule an unusable
//! choice.

use std::any::TypeId;

use dyn_clone::DynClone;

use super::{Decision, Failure, MinValue, SearchState, ValueOrder, VariableOrder};
use crate::store::{Domains, IntVar};

pub(crate) trait AnyVariableOrder: DynClone + Send + Sync {
    /// The order's choice if it is usable.
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar>;
    fn on_failure(&mut self, failure: &Failure<'_>);
    fn ignores_failures(&self) -> bool;
    fn on_restart(&mut self);
}

impl<O: VariableOrder> AnyVariableOrder for O {
    fn select(&mut self, state: &mut SearchState<'_>) -> Option<IntVar> {
        let chosen = VariableOrder::select(self, state);
        if chosen == state.at.agenda.vouched {
            return chosen;
        }
        let fits = |var: IntVar| var == var.underlying() || state.layouts.check(var).is_ok();
        chosen.filter(|&var| state.is_undecided(var) && fits(var))
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        VariableOrder::on_failure(self, failure);
    }

    fn ignores_failures(&self) -> bool {
        O::IGNORES_FAILURES
    }

    fn on_restart(&mut self) {
        VariableOrder::on_restart(self);
    }
}

pub(crate) trait AnyValueOrder: DynClone + Send + Sync {
    /// The order's decision if it is usable, and otherwise the least value.
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision;
    fn is_min_value(&self) -> bool;
    fn on_solution(&mut self, solution: &Domains);
    fn on_restart(&mut self);
}

impl<O: ValueOrder> AnyValueOrder for O {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        ValueOrder::decide(self, var, state).or_usable(var, state)
    }

    fn is_min_value(&self) -> bool {
        TypeId::of::<O>() == TypeId::of::<MinValue>()
    }

    fn on_solution(&mut self, solution: &Domains) {
        ValueOrder::on_solution(self, solution);
    }

    fn on_restart(&mut self) {
        ValueOrder::on_restart(self);
    }
}

dyn_clone::clone_trait_object!(AnyVariableOrder);
dyn_clone::clone_trait_object!(AnyValueOrder);
