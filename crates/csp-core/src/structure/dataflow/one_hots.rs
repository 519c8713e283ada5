//! Makes one variable of Booleans of which just one is true. A move can then change which, in one step.

use crate::domain::Domain;
use crate::flat::{FlatModel, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::arc_routes::ArcRoutes;

/// A variable whose value is the position of the true literal.
#[derive(Debug)]
pub(super) struct OneHot {
    pub(super) variable: usize,
    pub(super) literals: Vec<IntVar>,
}

impl OneHot {
    /// `users` has the values of some of the user's variables, by index.
    pub(super) fn value_in(&self, users: &[Option<i64>]) -> Option<i64> {
        let is_true = |literal: &IntVar| {
            !literal.is_constant() && users[literal.index()] == literal.try_raw(1)
        };
        self.literals.iter().position(is_true).map(|position| position as i64)
    }
}

/// Replaces each such equation with the definitions of its Booleans. Of equations that share one, the first is taken.
pub(super) fn merge(model: &mut FlatModel, budget: &mut Budget) -> Result<Vec<OneHot>, StopReason> {
    let mut is_taken = vec![false; model.variables.len()];
    is_taken[model.variables.first_auxiliary()..].fill(true);
    for flat in model.constraints.iter() {
        match (&flat.statement, flat.reification) {
            (_, Reification::Reified(result)) | (&Statement::Function { result, .. }, _) => {
                is_taken[result.index()] = true;
            }
            _ => {}
        }
    }

    let mut one_hots = match ArcRoutes::of(model, budget)? {
        Some(routes) => merge_arcs(&routes, &mut is_taken, model),
        None => Vec::new(),
    };
    let mut merged = Vec::new();
    for position in 0..model.constraints.len() {
        let flat = &model.constraints[position];
        budget.spend(flat.size())?;
        let Some(literals) = flat.as_exactly_one(&model.variables) else { continue };
        let possible = possible_positions(&literals, model);
        if possible.size() < 2 || literals.iter().any(|literal| is_taken[literal.index()]) {
            continue;
        }

        let origin = flat.origin;
        let variable = model.variables.add_auxiliary(possible);
        for (value, &literal) in (0_i64..).zip(&literals) {
            is_taken[literal.index()] = true;
            if model.variables.only_value(literal).is_none() {
                let statement = Statement::Member(variable, [value].into());
                model.add(statement, Reification::Reified(literal), origin);
            }
        }
        merged.push(position);
        one_hots.push(OneHot { variable: variable.index(), literals });
    }
    model.remove(&merged);
    Ok(one_hots)
}

/// Each stop gets a variable for the place after it, and `routes` replaces the equations. Nothing changes unless each arc has a
/// Boolean of its own.
fn merge_arcs(routes: &ArcRoutes, is_taken: &mut [bool], model: &mut FlatModel) -> Vec<OneHot> {
    let literals = routes
        .arcs
        .iter()
        .flatten()
        .chain(&routes.is_first)
        .filter(|literal| !literal.is_constant());
    let mut indices = Vec::from_iter(literals.map(|literal| literal.index()));
    indices.sort_unstable();
    if indices.iter().any(|&index| is_taken[index]) || !indices.is_sorted_by(|one, next| one < next)
    {
        return Vec::new();
    }
    for index in indices {
        is_taken[index] = true;
    }

    let mut next = Vec::new();
    let mut one_hots = Vec::new();
    for arcs in &routes.arcs {
        let successor = model.variables.add_auxiliary(ArcRoutes::places_after(arcs));
        next.push(successor);
        one_hots.push(OneHot { variable: successor.index(), literals: arcs.clone() });
    }
    routes.require_of(next, model);
    model.remove(&routes.equations);
    one_hots
}

/// A false literal keeps its position, so that a value means the same in lists that are alike. There are none
/// if a literal is true already.
fn possible_positions(literals: &[IntVar], model: &FlatModel) -> Domain {
    let mut positions = Vec::new();
    for (position, &literal) in (0_i64..).zip(literals) {
        match model.variables.only_value(literal) {
            None => positions.push(position),
            Some(0) => {}
            Some(_) => return Domain::from(0..0),
        }
    }
    positions.into()
}
