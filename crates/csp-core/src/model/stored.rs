//! The form in which a solution is stored. `docs/planning.md` describes it for users.
//!
//! Every later release must read this format, so a change to these types needs a new number.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::Model;
use super::declaration::{Dimensions, VariableKind};
use super::names::Names;
use crate::domain::Domain;

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Solution", expecting = "a stored solution")]
pub(crate) struct StoredSolution {
    /// It comes first, so that a newer format is refused for its number, and not for what follows.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    /// The lists of options, each once, since very many choices may share a long one.
    options: Vec<Vec<String>>,
    variables: Vec<StoredDeclaration>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Variables", expecting = "a variable, list or grid of a stored solution")]
struct StoredDeclaration {
    name: String,
    /// No size for one variable, the length of a list, or the height and the width of a grid.
    shape: Vec<usize>,
    kind: StoredKind,
    values: Vec<i64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename = "Kind", rename_all = "lowercase")]
enum StoredKind {
    Int,
    Bool,
    /// With the position of its list of options.
    Choice(usize),
}

/// A model with the stored variables and no constraints, and each variable's value at its index.
pub(crate) struct RestoredSolution {
    pub(crate) model: Model,
    pub(crate) values: Vec<i64>,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        0 => Err(D::Error::custom("no solution has format 0: formats count from 1")),
        newer => Err(D::Error::custom(format!(
            "the solution has format {newer}, which needs a newer release of csp-core: \
             this one reads format {FORMAT}"
        ))),
    }
}

impl StoredSolution {
    /// `values` has each variable's at its index.
    pub(crate) fn of(names: &Names, values: &[i64]) -> Self {
        let mut options = Vec::new();
        let mut positions = FxHashMap::<&[String], usize>::default();
        let mut variables = Vec::new();
        for declaration in names.declarations.iter() {
            let kind = match &declaration.kind {
                VariableKind::Int => StoredKind::Int,
                VariableKind::Bool => StoredKind::Bool,
                VariableKind::Choice(labels) => {
                    let position = *positions.entry(labels).or_insert(options.len());
                    if position == options.len() {
                        options.push(labels.to_vec());
                    }
                    StoredKind::Choice(position)
                }
            };
            let shape = match declaration.shape {
                Dimensions::Single => Vec::new(),
                Dimensions::List(length) => vec![length],
                Dimensions::Grid { height, width } => vec![height, width],
            };
            let name = declaration.name.clone();
            let values = values[declaration.indices.clone()].to_vec();
            variables.push(StoredDeclaration { name, shape, kind, values });
        }
        Self { format: FORMAT, options, variables }
    }

    /// The error names the first variable whose entry contradicts itself.
    pub(crate) fn restore(self) -> Result<RestoredSolution, String> {
        let options = Vec::from_iter(self.options.into_iter().map(Arc::from));
        let mut model = Model::new();
        let mut values = vec![0; model.next_index()];
        for stored in self.variables {
            let blame = |problem| format!("the stored variable `{}` {problem}", stored.name);
            let shape = stored.checked_shape().map_err(blame)?;
            let kind = stored.checked_kind(&options).map_err(blame)?;
            model.declare(stored.name, shape, kind, Domain::from(&stored.values));
            values.extend(stored.values);
        }
        Ok(RestoredSolution { model, values })
    }
}

impl StoredDeclaration {
    fn checked_shape(&self) -> Result<Dimensions, String> {
        let shape = match self.shape[..] {
            [] => Dimensions::Single,
            [length] => Dimensions::List(length),
            [height, width] => Dimensions::Grid { height, width },
            _ => return Err(format!("has the shape {:?}, of more than two sizes", self.shape)),
        };
        if shape.len() != self.values.len() {
            let count = self.values.len();
            return Err(format!("has {count} values, but its shape needs {}", shape.len()));
        }
        Ok(shape)
    }

    fn checked_kind(&self, options: &[Arc<[String]>]) -> Result<VariableKind, String> {
        let (kind, option_count) = match self.kind {
            StoredKind::Int => return Ok(VariableKind::Int),
            StoredKind::Bool => (VariableKind::Bool, 2),
            StoredKind::Choice(position) => {
                let Some(labels) = options.get(position) else {
                    return Err(format!("needs list {position} of the options, which is missing"));
                };
                (VariableKind::Choice(Arc::clone(labels)), labels.len() as i64)
            }
        };
        match self.values.iter().find(|value| !(0..option_count).contains(value)) {
            Some(value) => Err(format!("has the value {value}, outside 0..{option_count}")),
            None => Ok(kind),
        }
    }
}
