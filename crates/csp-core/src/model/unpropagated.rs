//! The model, for a search that builds no engine.

use std::borrow::Cow;
use std::ops::Range;

use super::compile::Restriction;
use super::lower::Variables;
use super::{Model, ModelError};
use crate::domain::Domain;
use crate::store::Domains;

impl Model {
    /// Finds the mistakes that compiling would, but for those inside a user's propagator. Returns
    /// what is required of single variables.
    pub(crate) fn validate(&self) -> Result<Vec<Restriction>, ModelError> {
        Ok(self.lower(&self.constraints, Some(Vec::new()))?.restrictions.unwrap_or_default())
    }

    /// The indices of the variables, a group at a time, with the domain that they share.
    pub(crate) fn declared(&self) -> impl Iterator<Item = (Range<usize>, &Domain)> {
        self.declarations.iter().map(|it| (it.indices.clone(), &it.domain))
    }

    /// Domains in which each variable has just the value at its index.
    pub(crate) fn fixed_to(&self, values: &[i64]) -> Domains {
        let fixed = self.declarations.iter().flat_map(|it| {
            values[it.indices.clone()].iter().map(|&value| (it.owner, Cow::Owned([value].into())))
        });
        Variables::new(fixed).domains()
    }
}
