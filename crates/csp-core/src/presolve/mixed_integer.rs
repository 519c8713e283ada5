//! Reads the spellings of mixed-integer models.

use std::sync::Arc;

use super::premises::Premises;
use crate::flat::{Flat, FlatModel, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::arc_routes::ArcRoutes;
use crate::structure::precedences::as_big_m;

/// As an implication, a [big M](as_big_m) is an edge of the learner's graph of differences, and may be part of a machine.
pub(super) fn read_big_ms(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    for position in 0..model.constraints.len() {
        budget.spend(4)?;
        if let Some((condition, difference)) =
            as_big_m(&model.constraints[position], &model.variables)
        {
            let flat = &mut Arc::make_mut(&mut model.constraints)[position];
            flat.statement = Statement::Linear(difference, Relation::AtMost);
            flat.reification = Reification::Implied(condition);
        }
    }
    Ok(())
}

/// Routes that are spelled as [arcs](ArcRoutes) also get `routes`, and so its cuts.
pub(super) fn add_routes(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    if !premises.wants_implied {
        return Ok(());
    }
    let Some(routes) = ArcRoutes::of(model, budget)? else { return Ok(()) };
    let mut next = Vec::new();
    for arcs in &routes.arcs {
        let mut place = Sum::default();
        for (number, &arc) in (0..).zip(arcs) {
            place.add(number, arc).expect("a place is small");
        }
        place.merge();
        let successor = model.add_total(place, Flat::NO_ORIGIN);
        model.is_infeasible |= !model.variables.narrow(successor, &ArcRoutes::places_after(arcs));
        next.push(successor);
    }
    routes.require_of(next, model);
    Ok(())
}
