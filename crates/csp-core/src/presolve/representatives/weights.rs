//! Which variables matter most.

use crate::flat::{FlatModel, Statement};

/// By variable, the size of its largest weight in any sum. Putting a heavy variable in order prunes most.
pub(super) fn heaviest_weights(model: &FlatModel) -> Vec<u128> {
    let mut weights = vec![0; model.variables.len()];
    for flat in model.constraints.iter() {
        if let Statement::Linear(sum, _) = &flat.statement {
            for &(weight, var) in &sum.terms {
                weights[var.index()] = weight.unsigned_abs().max(weights[var.index()]);
            }
        }
    }
    weights
}
