//! Gaussian elimination on a model's [parities].
//!
//! Clauses cannot add parities up, so a search that learns takes exponential time on a system that this
//! settles at once. Each row in turn is reduced by the rows before it. One that comes to two variables or
//! fewer is added to the model.
//!
//! Variables that sums count, such as the errors of a code, are eliminated last. So some rows may come to have no others.
//! Those are added too, each with a variable of its own, since they let a limit on the count prune.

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
/// The rows on counted variables are added only if they have no more variables than this in all.
const MOST_ON_COUNTED: usize = 2000;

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
    let counted = counted_variables(model);
    for row in consequences(rows, &counted) {
        let flat = constraint_for(&row, &model.variables, &layouts);
        Arc::make_mut(&mut model.constraints).push(flat);
    }
    Ok(())
}

/// By variable, whether it is a term of a longer sum.
fn counted_variables(model: &FlatModel) -> Vec<bool> {
    let mut is_counted = vec![false; model.variables.len()];
    for flat in model.constraints.iter() {
        if let Statement::Linear(sum, _) = &flat.statement
            && sum.terms.len() > SHORT
        {
            for (_, var) in &sum.terms {
                is_counted[var.index()] = true;
            }
        }
    }
    is_counted
}

fn consequences(mut rows: Vec<ParityRow>, is_counted: &[bool]) -> Vec<ParityRow> {
    // During elimination, the variables that are not counted have numbers beyond all that are.
    let count = is_counted.len();
    for row in &mut rows {
        row.variables = row
            .variables
            .iter()
            .map(|&index| if is_counted[index] { index } else { count + index })
            .collect();
    }
    let mut consequences = eliminate(rows, count);
    for row in &mut consequences {
        row.variables = row.variables.iter().map(|number| number % count).collect();
    }
    consequences
}

/// The variables before `first_uncounted` are the counted ones.
fn eliminate(mut rows: Vec<ParityRow>, first_uncounted: usize) -> Vec<ParityRow> {
    sorting::sort_by_key(&mut rows, |row| row.variables.len());
    // Each row's pivot is its last variable. The variables that were made last tend to be in fewest rows.
    let mut by_pivot = BTreeMap::<usize, ParityRow>::new();
    let mut consequences = Vec::new();
    let mut steps = 0;
    let mut is_any_new_on_counted = false;
    for mut row in rows {
        let was_long = row.variables.len() > SHORT;
        let had_uncounted = row.variables.last().is_some_and(|&last| last >= first_uncounted);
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
            is_any_new_on_counted |=
                had_uncounted && pivot < first_uncounted && row.variables.len() > SHORT;
            by_pivot.entry(pivot).or_insert(row);
        }
    }

    by_pivot.retain(|&pivot, _| pivot < first_uncounted);
    let size: usize = by_pivot.values().map(|row| row.variables.len()).sum();
    if is_any_new_on_counted && size <= MOST_ON_COUNTED {
        consequences
            .extend(with_pivots_of_their_own(by_pivot).filter(|row| row.variables.len() > SHORT));
    }
    consequences
}

/// Takes each pivot out of the later rows.
fn with_pivots_of_their_own(
    by_pivot: BTreeMap<usize, ParityRow>,
) -> impl Iterator<Item = ParityRow> {
    let mut reduced = BTreeMap::<usize, ParityRow>::new();
    for (pivot, mut row) in by_pivot {
        for (earlier, other) in &reduced {
            if row.variables.contains(earlier) {
                row.add_row(other);
            }
        }
        reduced.insert(pivot, row);
    }
    reduced.into_values()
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
