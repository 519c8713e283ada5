//! Checks given values against the variables' declarations.

use super::{Model, ModelError};

pub(crate) struct AssignedValues {
    /// Each variable's value at its index, or 0 if that value is outside its domain.
    pub(crate) values: Vec<i64>,
    /// A statement such as `x in 1..=9` for each variable whose value is outside its domain.
    pub(crate) outside: Vec<String>,
}

impl Model {
    /// Sorts the values, given by index, into those inside and outside their domains. A missing one is
    /// an error.
    pub(crate) fn assigned(&self, given: &[Option<i128>]) -> Result<AssignedValues, ModelError> {
        let mut values = vec![0; given.len()];
        let mut outside = Vec::new();
        for declaration in self.declarations.iter() {
            for index in declaration.indices.clone() {
                let Some(value) = given[index] else {
                    return Err(ModelError::Unassigned { variable: declaration.name_of(index) });
                };

                if let Ok(value) = i64::try_from(value)
                    && declaration.domain.contains(value)
                {
                    values[index] = value;
                } else {
                    let name = declaration.name_of(index);
                    outside.push(format!("{name} in {}", declaration.domain_text()));
                }
            }
        }
        Ok(AssignedValues { values, outside })
    }
}
