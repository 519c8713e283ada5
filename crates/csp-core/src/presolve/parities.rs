//! Gaussian elimination on a model's [parities].
//!
//! Clauses cannot add parities up, so a search that learns takes exponential time on a system that this
//! settles at once. Each row in turn is reduced by the rows before it. One that comes to two variables or
//! fewer is added to the model.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::premises::Premises;
use crate::flat::{Flat, FlatModel, Literals, Reification, Statement, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::sorting;
use crate::store::Layouts;
use crate::structure::parities::{self, ParityRow};

/// Elimination takes time by the cube of a dense system's size, so it ends after handling this many variables of rows.
const MOST_STEPS: usize = 1 << 21;
/// Propagation does as much as elimination for a row of up to this many variables.
const SHORT: usize = 2;

pub(super) fn add_implied(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    if !premises.wants_implied {
        return Ok(());
    }
    let rows = parities::of(model);
    budget.tick()?;
    if rows.iter().filter(|row| row.variables.len() > SHORT).count() < 2 {
        return Ok(());
    }
    let layouts = model.variables.layouts();
    for row in short_consequences(rows) {
        let flat = constraint_for(&row, &model.variables, &layouts);
        Arc::make_mut(&mut model.constraints).push(flat);
    }
    Ok(())
}

fn short_consequences(mut rows: Vec<ParityRow>) -> Vec<ParityRow> {
    sorting::sort_by_key(&mut rows, |row| row.variables.len());
    // Each row's pivot is its last variable. The variables that were made last tend to be in fewest rows.
    let mut by_pivot = BTreeMap::<usize, ParityRow>::new();
    let mut consequences = Vec::new();
    let mut steps = 0;
    for mut row in rows {
        let was_long = row.variables.len() > SHORT;
        while steps < MOST_STEPS
            && let Some(other) = row.variables.last().and_then(|pivot| by_pivot.get(pivot))
        {
            row.add_row(other);
            steps += 1 + other.variables.len();
        }
        let says_nothing = row.variables.is_empty() && !row.is_odd;
        if was_long && row.variables.len() <= SHORT && !says_nothing {
            consequences.push(row.clone());
        }
        if let Some(&pivot) = row.variables.last() {
            by_pivot.entry(pivot).or_insert(row);
        }
    }
    consequences
}

fn constraint_for(row: &ParityRow, variables: &Variables, layouts: &Layouts) -> Flat {
    let mut literals = Literals::new();
    for &index in &row.variables {
        let (low, _) = variables.declared(index).bounds();
        literals.push(layouts.handle(index) - low);
    }
    if !row.is_odd {
        literals.push(1.into());
    }
    Flat {
        statement: Statement::Parity(literals),
        reification: Reification::Required,
        origin: Flat::NO_ORIGIN,
        defines: None,
    }
}
