//! The result of flattening all of a model's constraints.

use std::sync::Arc;

use super::flattener::{BinaryConstraint, Flattener};
use super::memo::Memo;
use crate::flat::FlatModel;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

#[derive(Debug)]
pub(crate) struct Flattening {
    /// All but the binary constraints.
    pub(crate) model: FlatModel,
    /// In the order of their origins.
    pub(crate) binary_constraints: Vec<BinaryConstraint>,
    /// The memo lets an objective share the parts that it has in common with the constraints.
    memo: Memo,
    state_words: usize,
}

impl Flattener {
    pub(crate) fn finish(self, objective: Option<IntVar>) -> Flattening {
        let model = FlatModel {
            variables: self.variables,
            constraints: Arc::new(self.flats),
            objective,
            is_maximized: false,
            is_infeasible: false,
        };
        Flattening {
            model,
            binary_constraints: self.binary_constraints,
            memo: self.memo,
            state_words: self.state_words,
        }
    }
}

impl Flattening {
    /// A flattener that goes on from where this one finished.
    pub(crate) fn resume(&self) -> Flattener {
        let mut flattener = Flattener::new(self.model.variables.clone());
        flattener.flats = self.model.constraints.to_vec();
        flattener.binary_constraints = self.binary_constraints.clone();
        flattener.memo = self.memo.clone();
        flattener.state_words = self.state_words;
        flattener
    }

    /// The model with its binary constraints flattened too, for a reader that has no use for tables of them.
    pub(crate) fn expanded(&self, budget: &mut Budget) -> Result<FlatModel, StopReason> {
        let mut model = self.model.clone();
        if self.binary_constraints.is_empty() {
            return Ok(model);
        }
        let mut flattener = Flattener::new(model.variables);
        for binary in &self.binary_constraints {
            let position = binary.origin as usize;
            flattener.in_time(budget, |this| this.require(&binary.constraint, position))?;
        }
        model.variables = flattener.variables;
        Arc::make_mut(&mut model.constraints).append(&mut flattener.flats);
        Ok(model)
    }
}
