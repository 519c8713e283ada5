//! Prints values by the names of their variables.

use std::sync::Arc;

use super::Model;
use super::declaration::{Declaration, Kind, Shape};
use super::syntax::Preference;

/// As much of a model as its solutions need in order to print.
#[derive(Clone)]
pub(crate) struct Names(Arc<Vec<Declaration>>, Option<Arc<Vec<Preference>>>);

impl Model {
    pub(crate) fn names(&self) -> Names {
        Names(Arc::clone(&self.declarations), self.preferences.clone())
    }
}

impl Names {
    /// The model without its constraints.
    pub(crate) fn model(&self) -> Model {
        Model { declarations: Arc::clone(&self.0), preferences: self.1.clone(), ..Model::new() }
    }

    /// Each declaration's name, and the text of its values. `values` has each at its index.
    pub(crate) fn with(&self, values: &[i64]) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|declaration| {
            let text = |&value: &i64| match &declaration.kind {
                Kind::Int => value.to_string(),
                Kind::Bool => (value == 1).to_string(),
                Kind::Choice(labels) => labels[value as usize].clone(),
            };
            let cells = Vec::from_iter(values[declaration.indices.clone()].iter().map(text));
            let list = |items: &[String]| format!("[{}]", items.join(", "));
            let text = match declaration.shape {
                Shape::Single => cells.concat(),
                Shape::List(_) => list(&cells),
                Shape::Grid(_, width) => list(&Vec::from_iter(cells.chunks(width).map(list))),
            };
            (declaration.name.as_str(), text)
        })
    }
}
