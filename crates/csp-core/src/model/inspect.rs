//! What a model says about its variables, for tools that work on any model.

use super::declaration::{Dimensions, VariableKind};
use super::syntax::{Comparator, Connective, Leaf, Logic};
use super::{Constraint, Expr, Grid, Model};
use crate::domain::Domain;
use crate::flat::Global;
use crate::store::IntVar;

impl Model {
    /// Every variable, in the order in which they were made. Booleans and choices appear as the
    /// integers that stand for them.
    pub fn variables(&self) -> impl Iterator<Item = IntVar> {
        self.declarations.iter().flat_map(|declaration| {
            declaration.indices.clone().map(|index| IntVar::new(index, declaration.owner))
        })
    }

    /// Every grid of variables with its name, in the order in which they were made. Booleans and
    /// choices appear as the integers that stand for them. A grid with no cells is left out.
    ///
    /// ```
    /// let mut model = csp_core::Model::new();
    /// let digit = model.int_grid("digit", 2, 3, 1..=6);
    /// model.int("total", 0..99);
    ///
    /// assert_eq!(Vec::from_iter(model.grids()), [("digit", digit)]);
    /// ```
    pub fn grids(&self) -> impl Iterator<Item = (&str, Grid<IntVar>)> {
        self.declarations.iter().filter_map(|declaration| {
            let Dimensions::Grid { height, width } = declaration.shape else { return None };
            let cells = Grid::from_fn(height, width, |row, column| {
                IntVar::new(declaration.indices.start + row * width + column, declaration.owner)
            });
            Some((declaration.name.as_str(), cells))
        })
    }

    /// Tells of each group of plain variables that `all_different` or `not_equals` keeps apart.
    /// `csp-tree` finds a Sudoku's boxes by it.
    #[doc(hidden)]
    pub fn for_each_distinct_group(&self, mut visit: impl FnMut(&[IntVar])) {
        for constraint in self.constraints.iter() {
            visit_distinct_groups(&constraint, &mut visit);
        }
    }

    /// A variable's name, such as `cell[2, 3]`, or the text of a view or a constant.
    ///
    /// # Panics
    ///
    /// If the variable is of another model.
    pub fn name(&self, var: impl Into<IntVar>) -> String {
        let var = var.into();
        let Some(declaration) = self.own_declaration(var) else { return var.offset().to_string() };

        let name = declaration.name_of(var.index());
        let sign = if var.is_negated() { "-" } else { "" };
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
            // A negated view swaps the ends of a run.
            let first = var.show(run.first);
            let last = var.show(run.last);
            (first.min(last).into(), first.max(last).into())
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
        let declaration = self.own_declaration(var)?;
        let is_view = var != var.underlying();
        if is_view {
            return None;
        }

        match &declaration.kind {
            VariableKind::Int => None,
            VariableKind::Bool => Some(vec!["false", "true"]),
            VariableKind::Choice(labels) => Some(labels.iter().map(String::as_str).collect()),
        }
    }

    /// The column of the variable with this index, if it is in a grid.
    pub(crate) fn column_of(&self, index: usize) -> Option<usize> {
        let declaration = self.declaration_at(index)?;
        let Dimensions::Grid { width, .. } = declaration.shape else { return None };
        let position = index.checked_sub(declaration.indices.start)?;
        Some(position % width)
    }

    /// An option or a truth as it prints, or else the number.
    pub(crate) fn name_of_value(&self, var: IntVar, value: i64) -> String {
        match self.value_names(var) {
            Some(names) => names[value as usize].into(),
            None => value.to_string(),
        }
    }
}

fn visit_distinct_groups(constraint: &Constraint, visit: &mut dyn FnMut(&[IntVar])) {
    match &*constraint.logic {
        Logic::Join(Connective::And, parts) => {
            for part in parts {
                visit_distinct_groups(part, visit);
            }
        }
        Logic::Compare(left, Comparator::NotEqual, right) => {
            if let (Some(left), Some(right)) = (plain_variable(left), plain_variable(right)) {
                visit(&[left, right]);
            }
        }
        Logic::Global(call) => {
            if let Global::AllDifferent { terms, .. } = &call.global
                && let Some(group) = terms.iter().map(plain_variable).collect::<Option<Vec<_>>>()
            {
                visit(&group);
            }
        }
        _ => {}
    }
}

fn plain_variable(expr: &Expr) -> Option<IntVar> {
    match expr.terms.only() {
        Some((1, &Leaf::Var(var))) if expr.constant == 0 => Some(var),
        _ => None,
    }
}
