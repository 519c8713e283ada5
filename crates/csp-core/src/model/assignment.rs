//! Holds values against the variables' declarations.

use super::{Model, ModelError};

impl Model {
    /// Each variable's value by its index, and a statement of each domain that its value is outside.
    pub(crate) fn assigned(
        &self,
        given: &[Option<i128>],
    ) -> Result<(Vec<i64>, Vec<String>), ModelError> {
        let (mut values, mut outside) = (vec![0; given.len()], Vec::new());
        for declaration in self.declarations.iter() {
            for index in declaration.indices.clone() {
                let variable = || declaration.name_of(index);
                let value =
                    given[index].ok_or_else(|| ModelError::Unassigned { variable: variable() })?;
                match i64::try_from(value) {
                    Ok(value) if declaration.domain.contains(value) => values[index] = value,
                    _ => outside.push(format!("{} in {}", variable(), declaration.values())),
                }
            }
        }
        Ok((values, outside))
    }
}
