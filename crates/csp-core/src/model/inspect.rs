//! What a model says about its variables, for tools that work on any model.

use super::Model;
use super::declaration::{Declaration, Kind, Shape};
use crate::domain::Domain;
use crate::store::IntVar;

impl Model {
    /// Every variable, in the order in which they were made. Booleans and choices appear as the
    /// integers that stand for them.
    pub fn variables(&self) -> impl Iterator<Item = IntVar> {
        let of = |it: &Declaration| {
            let owner = it.owner;
            it.indices.clone().map(move |index| IntVar::new(index, owner))
        };
        self.declarations.iter().flat_map(of)
    }

    /// A variable's name, such as `cell[2, 3]`, or the text of a view or a constant.
    ///
    /// # Panics
    ///
    /// If the variable is of another model.
    pub fn name(&self, var: impl Into<IntVar>) -> String {
        let var = var.into();
        let Some(declaration) = self.own_declaration(var) else { return var.offset().to_string() };
        let (name, sign) =
            (declaration.name_of(var.index()), if var.is_negated() { "-" } else { "" });
        match var.offset() {
            0 => format!("{sign}{name}"),
            offset @ 1.. => format!("{sign}{name} + {offset}"),
            offset => format!("{sign}{name} - {}", offset.unsigned_abs()),
        }
    }

    /// The values that a variable or a view was declared with.
    ///
    /// # Panics
    ///
    /// If the variable is of another model, or a value of the view overflows.
    pub fn domain(&self, var: impl Into<IntVar>) -> Domain {
        let var = var.into();
        let Some(declaration) = self.own_declaration(var) else { return [var.offset()].into() };
        let ranges = declaration.domain.runs().iter().map(|run| {
            let (one, other) = (var.show(run.first), var.show(run.last));
            (one.min(other).into(), one.max(other).into())
        });
        Domain::from_ranges(ranges, false)
    }

    /// What the values from 0 up stand for, if the variable is a Boolean or a choice: `false` and
    /// `true`, or the options as they print.
    ///
    /// # Panics
    ///
    /// If the variable is of another model.
    pub fn value_names(&self, var: impl Into<IntVar>) -> Option<Vec<&str>> {
        let var = var.into();
        match &self.own_declaration(var).filter(|_| var == var.underlying())?.kind {
            Kind::Int => None,
            Kind::Bool => Some(vec!["false", "true"]),
            Kind::Choice(labels) => Some(labels.iter().map(String::as_str).collect()),
        }
    }

    /// Of the variable with this index, if it is in a grid.
    pub(crate) fn column_of(&self, index: usize) -> Option<usize> {
        let declaration = self
            .declarations
            .get(self.declarations.partition_point(|it| it.indices.end <= index))?;
        let Shape::Grid(_, width) = declaration.shape else { return None };
        Some(index.checked_sub(declaration.indices.start)? % width)
    }

    /// An option or a truth as it prints, or else the number.
    pub(crate) fn name_of_value(&self, var: IntVar, value: i64) -> String {
        self.value_names(var)
            .map_or_else(|| value.to_string(), |names| names[value as usize].into())
    }

    /// `None` for a constant.
    fn own_declaration(&self, var: IntVar) -> Option<&Declaration> {
        let declaration = || self.declaration_of(var).unwrap_or_else(|| var.misuse().panic());
        (!var.is_constant()).then(declaration)
    }
}
