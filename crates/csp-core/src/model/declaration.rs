//! Variables that were made together, with one name and one domain.

use std::ops::Range;
use std::sync::Arc;

use super::ModelError;
use crate::domain::Domain;
use crate::store::Owner;

#[derive(Clone, Copy, Debug)]
pub(super) enum Dimensions {
    Single,
    List(usize),
    Grid { height: usize, width: usize },
}

impl Dimensions {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Single => 1,
            Self::List(count) => count,
            Self::Grid { height, width } => height.saturating_mul(width),
        }
    }
}

/// What the integers stand for.
#[derive(Clone, Debug)]
pub(super) enum VariableKind {
    Int,
    Bool,
    /// Positions in a list of options, with the text of each option.
    Choice(Arc<[String]>),
}

#[derive(Clone, Debug)]
pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) shape: Dimensions,
    pub(super) kind: VariableKind,
    pub(super) indices: Range<usize>,
    pub(super) domain: Domain,
    pub(super) owner: Owner,
}

impl Declaration {
    pub(super) fn check(&self) -> Result<(), ModelError> {
        let variable = || self.name_of(self.indices.start);
        if self.domain.overflowed() {
            Err(ModelError::ValueTooLarge { variable: variable() })
        } else if self.domain.is_empty() {
            Err(ModelError::EmptyDomain { variable: variable() })
        } else {
            Ok(())
        }
    }

    pub(super) fn name_of(&self, index: usize) -> String {
        let name = &self.name;
        let position = index - self.indices.start;
        match self.shape {
            Dimensions::Single => name.clone(),
            Dimensions::List(_) => format!("{name}[{position}]"),
            Dimensions::Grid { width, .. } => {
                format!("{name}[{}, {}]", position / width, position % width)
            }
        }
    }

    /// The domain, as it is printed.
    pub(super) fn domain_text(&self) -> String {
        match &self.kind {
            VariableKind::Int => self.domain.to_string(),
            VariableKind::Bool => "{false, true}".into(),
            VariableKind::Choice(_) => {
                let labels = self.domain.values().map(|position| self.value_text(position));
                format!("{{{}}}", Vec::from_iter(labels).join(", "))
            }
        }
    }

    /// A value of the domain, as it is printed.
    pub(super) fn value_text(&self, value: i64) -> String {
        match &self.kind {
            VariableKind::Int => value.to_string(),
            VariableKind::Bool => (value == 1).to_string(),
            VariableKind::Choice(labels) => labels[value as usize].clone(),
        }
    }
}
