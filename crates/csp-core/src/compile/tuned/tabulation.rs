//! Makes a table of a [binary constraint](BinaryConstraint), so that it is arc consistent.

use crate::flat::Variables;
use crate::flatten::{BinaryConstraint, CHECKED};
use crate::model::evaluate::{Evaluator, NoValue};
use crate::model::{Constraint, globals};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::Layouts;

/// What the evaluator reads.
pub(super) struct Tabulator {
    layouts: Layouts,
    values: Vec<i64>,
}

impl Tabulator {
    pub(super) fn new(variables: &Variables) -> Self {
        Self { layouts: variables.layouts(), values: vec![0; variables.len()] }
    }

    pub(super) fn table_of(
        &mut self,
        binary: &BinaryConstraint,
        variables: &Variables,
        budget: &mut Budget,
    ) -> Result<Constraint, StopReason> {
        let [x, y] = binary.vars;
        let mut rows = Vec::new();
        for x_value in variables.declared(x.index()).values() {
            for y_value in variables.declared(y.index()).values() {
                self.values[x.index()] = x_value;
                self.values[y.index()] = y_value;
                let mut evaluator = Evaluator::new(&self.layouts, &self.values, budget);
                match evaluator.holds(&binary.constraint) {
                    Ok(true) => rows.push([x_value, y_value]),
                    Ok(false) => {}
                    Err(NoValue::Stopped(reason)) => return Err(reason),
                    Err(mistake) => panic!("{CHECKED}: {mistake:?}"),
                }
            }
        }
        Ok(globals::table([x, y], rows))
    }
}
