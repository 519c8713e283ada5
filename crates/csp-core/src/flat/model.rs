//! A whole model in the flat form.

use std::sync::Arc;

use super::{Flat, Function, Reification, Relation, Statement, Sum, Variables};
use crate::domain::Domain;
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

    /// Adds a constraint that defines no auxiliary.
    pub(crate) fn add(&mut self, statement: Statement, reification: Reification, origin: u32) {
        let flat = Flat { statement, reification, origin, defines: None };
        Arc::make_mut(&mut self.constraints).push(flat);
    }

    /// Adds an auxiliary for the truth of a statement.
    pub(crate) fn add_truth(&mut self, statement: Statement, origin: u32) -> IntVar {
        let truth = self.variables.add_auxiliary((0..=1).into());
        let reification = Reification::Reified(truth);
        let flat = Flat { statement, reification, origin, defines: Some(truth) };
        Arc::make_mut(&mut self.constraints).push(flat);
        truth
    }

    /// What equals a merged sum that [fits 64 bits](Variables::fits_64_bits): a view, or a new auxiliary.
    pub(crate) fn add_total(&mut self, mut sum: Sum, origin: u32) -> IntVar {
        if let Some(view) = self.variables.view_for(&sum.terms, sum.constant) {
            return view;
        }
        let range = self.variables.range(&sum);
        let total = self.variables.add_auxiliary((range.low as i64..=range.high as i64).into());
        sum.terms.push((-1, total));
        let statement = Statement::Linear(sum, Relation::Equal);
        let flat =
            Flat { statement, reification: Reification::Required, origin, defines: Some(total) };
        Arc::make_mut(&mut self.constraints).push(flat);
        total
    }

    /// Adds an auxiliary for the item at an index. That also requires the index to be within the list.
    pub(crate) fn add_look_up(&mut self, index: IntVar, items: &[i64], origin: u32) -> IntVar {
        let possible =
            items.iter().zip(0..).filter(|&(_, place)| self.variables.contains(index, place));
        let values = Domain::from_iter(possible.map(|(&item, _)| item));
        let result =
            self.variables.add_auxiliary(if values.is_empty() { [0].into() } else { values });
        let operands = [index].into_iter().chain(items.iter().map(|&item| item.into())).collect();
        let statement = Statement::Function { function: Function::Element, operands, result };
        let flat =
            Flat { statement, reification: Reification::Required, origin, defines: Some(result) };
        Arc::make_mut(&mut self.constraints).push(flat);
        result
    }

    /// Removes the constraints at these positions, which define no auxiliary that is still read.
    pub(crate) fn remove(&mut self, positions: &[usize]) {
        if positions.is_empty() {
            return;
        }
        let mut is_kept = vec![true; self.constraints.len()];
        for &position in positions {
            is_kept[position] = false;
        }
        let mut is_kept = is_kept.into_iter();
        Arc::make_mut(&mut self.constraints).retain(|_| is_kept.next() == Some(true));
    }
}
