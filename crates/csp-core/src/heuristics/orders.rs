//! The two orders of one phase.

use super::boxed::{AnyValueOrder, AnyVariableOrder};
use super::{NamedValueOrder, NamedVariableOrder, ValueOrder, VariableOrder};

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
}

impl std::fmt::Debug for Orders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Orders").finish_non_exhaustive()
    }
}
