//! What the views of a [dataflow](super::dataflow) have taken of it.

use super::dataflow::Dataflow;

/// The free variables that a view's moves set, and the requirements that those moves keep or score themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub(crate) variables: Vec<usize>,
    pub(crate) requirements: Vec<usize>,
}

/// No two views share a variable.
#[derive(Debug)]
pub(crate) struct Claims {
    /// By variable, whether it is free and no view has it.
    pub(crate) is_available: Vec<bool>,
    /// By requirement.
    pub(crate) is_covered: Vec<bool>,
}

impl Claims {
    pub(crate) fn new(dataflow: &Dataflow) -> Self {
        let variables = 0..dataflow.variables.len();
        Self {
            is_available: variables.map(|variable| dataflow.is_free(variable)).collect(),
            is_covered: vec![false; dataflow.requirement_count()],
        }
    }

    pub(crate) fn grant(&mut self, claim: &Claim) {
        for &variable in &claim.variables {
            self.is_available[variable] = false;
        }
        for &requirement in &claim.requirements {
            self.is_covered[requirement] = true;
        }
    }
}
