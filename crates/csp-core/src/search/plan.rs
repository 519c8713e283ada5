//! What a search is asked to do, apart from its model and its limits.

use std::sync::Arc;

use crate::heuristics::boxed::Orders;
use crate::heuristics::{MinValue, VariableOrder};
use crate::model::compile::Restriction;
use crate::propagation::strength::Propagation;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) strength: Propagation,
    pub(super) orders: Orders,
    /// Applied to the domains before anything else.
    pub(super) restrictions: Arc<[Restriction]>,
    /// For each of the user's variables, whether solutions must differ on it to count as two.
    pub(super) projection: Option<Arc<[bool]>>,
}

impl Plan {
    pub(super) fn new(variable_order: impl VariableOrder) -> Self {
        Self {
            strength: Propagation::default(),
            orders: Orders { variable: Box::new(variable_order), value: Box::new(MinValue) },
            restrictions: Arc::default(),
            projection: None,
        }
    }
}
