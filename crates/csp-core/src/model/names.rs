//! Prints values by the names of their variables.

use std::sync::Arc;

use super::Model;
use super::declaration::{Declaration, Dimensions};
use super::syntax::Preference;

/// As much of a model as its solutions need in order to print.
#[derive(Clone)]
pub(crate) struct Names {
    pub(super) declarations: Arc<Vec<Declaration>>,
    preferences: Option<Arc<Vec<Preference>>>,
}

impl Model {
    pub(crate) fn names(&self) -> Names {
        Names {
            declarations: Arc::clone(&self.declarations),
            preferences: self.preferences.clone(),
        }
    }
}

impl Names {
    /// The model without its constraints.
    pub(crate) fn model(&self) -> Model {
        Model {
            declarations: Arc::clone(&self.declarations),
            preferences: self.preferences.clone(),
            ..Model::new()
        }
    }

    /// Each declaration's name, and the text of its values. `values` has each at its index.
    pub(crate) fn with(&self, values: &[i64]) -> impl Iterator<Item = (&str, String)> {
        self.declarations.iter().map(|declaration| {
            let own_values = &values[declaration.indices.clone()];
            (declaration.name.as_str(), values_text(declaration, own_values))
        })
    }
}

/// One value, a list of them, or a list of rows, by the shape of the declaration.
fn values_text(declaration: &Declaration, values: &[i64]) -> String {
    let cells = Vec::from_iter(values.iter().map(|&value| declaration.value_text(value)));
    match declaration.shape {
        Dimensions::Single => cells.concat(),
        Dimensions::List(_) => list_text(&cells),
        Dimensions::Grid { width, .. } => {
            let rows = Vec::from_iter(cells.chunks(width).map(list_text));
            list_text(&rows)
        }
    }
}

fn list_text(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}
