//! A whole model in the flat form.

use std::sync::Arc;

use super::{Flat, Variables};
use crate::store::IntVar;

/// What the compilers, the presolver and the views of structure read. A clone shares the constraints.
#[derive(Clone, Debug)]
pub(crate) struct FlatModel {
    pub(crate) variables: Variables,
    /// An auxiliary is defined before any other constraint reads it.
    pub(crate) constraints: Arc<Vec<Flat>>,
    /// What equals the objective, if there is one.
    pub(crate) objective: Option<IntVar>,
    pub(crate) is_maximized: bool,
    /// Whether presolve has found a variable with no value left. That variable keeps some.
    pub(crate) is_infeasible: bool,
}

impl FlatModel {
    /// The objective's variable or its negation, whichever is better when it is less.
    pub(crate) fn cost(&self) -> Option<IntVar> {
        let objective = self.objective?;
        let variable = objective.underlying();
        Some(if objective.is_negated() == self.is_maximized { variable } else { -variable })
    }
}
