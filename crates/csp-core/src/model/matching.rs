//! Carries the values of one model's variables over to another model's, by their names.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Model;
use super::declaration::{Declaration, Dimensions, VariableKind};
use super::names::Names;
use crate::store::IntVar;

/// What a variable was in an earlier solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EarlierValue {
    /// The solution has no such variable.
    Unknown,
    /// It had this value, which it can still take.
    Possible(i64),
    /// It had a value or an option that it cannot take any more.
    Gone,
}

/// Declarations can match if they have one of these in common.
#[derive(PartialEq, Eq, Hash)]
struct MatchKey<'a> {
    name: &'a str,
    shape: std::mem::Discriminant<Dimensions>,
    is_choice: bool,
}

impl<'a> MatchKey<'a> {
    fn of(declaration: &'a Declaration) -> Self {
        Self {
            name: &declaration.name,
            shape: std::mem::discriminant(&declaration.shape),
            is_choice: matches!(declaration.kind, VariableKind::Choice(_)),
        }
    }
}

impl Model {
    /// For each variable at its index, what its namesake is among `values`. Declarations with one name
    /// match in the order in which they were made.
    pub(crate) fn earlier_values(&self, names: &Names, values: &[i64]) -> Vec<EarlierValue> {
        let mut unmatched = FxHashMap::<MatchKey<'_>, VecDeque<&Declaration>>::default();
        for earlier in names.declarations.iter() {
            unmatched.entry(MatchKey::of(earlier)).or_default().push_back(earlier);
        }

        let mut carried = vec![EarlierValue::Unknown; self.next_index()];
        for own in self.declarations.iter() {
            let namesakes = unmatched.get_mut(&MatchKey::of(own));
            let Some(earlier) = namesakes.and_then(VecDeque::pop_front) else { continue };
            let earlier_values = &values[earlier.indices.clone()];
            for (position, index) in own.indices.clone().enumerate() {
                if let Some(position) = same_cell(position, own.shape, earlier.shape) {
                    carried[index] = translated(earlier_values[position], earlier, own);
                }
            }
        }
        carried
    }

    /// Whether a variable or a view is this model's. A constant is not.
    pub(crate) fn has_variable(&self, var: IntVar) -> bool {
        !var.is_constant() && self.declaration_of(var).is_some()
    }
}

/// Where the cell at a position of one shape is in another shape, if that has it.
fn same_cell(position: usize, own: Dimensions, other: Dimensions) -> Option<usize> {
    let (Dimensions::Grid { width: own_width, .. }, Dimensions::Grid { height, width }) =
        (own, other)
    else {
        return (position < other.len()).then_some(position);
    };
    let row = position / own_width;
    let column = position % own_width;
    (row < height && column < width).then(|| row * width + column)
}

/// A value of one declaration, as a value of another. Options match by their text.
fn translated(value: i64, from: &Declaration, to: &Declaration) -> EarlierValue {
    let value = match (&from.kind, &to.kind) {
        (VariableKind::Choice(earlier_labels), VariableKind::Choice(labels)) => {
            position_of(&earlier_labels[value as usize], labels, value as usize)
        }
        _ => Some(value),
    };
    match value {
        Some(value) if to.domain.contains(value) => EarlierValue::Possible(value),
        _ => EarlierValue::Gone,
    }
}

/// The earlier position is tried first, since options that differ may print alike.
fn position_of(label: &str, labels: &[String], earlier_position: usize) -> Option<i64> {
    if labels.get(earlier_position).is_some_and(|own| own == label) {
        return Some(earlier_position as i64);
    }
    labels.iter().position(|own| own == label).map(|position| position as i64)
}
