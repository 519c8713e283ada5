//! Where one of the user's variables is required to be another plus a constant, or its mirror image, all other
//! constraints read just one of them. The equation stays, to give the other its value.

use std::sync::Arc;

use super::premises::Premises;
use super::substitution::Substitution;
use crate::flat::{Flat, FlatModel, Global, Reification, Relation, Statement, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// With no larger value or offset, no chain of equations makes a view that overflows.
const LARGEST: u64 = 1 << 32;

pub(super) fn substitute(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    // What the user's own code or search names keeps its constraints, so that it sees all that they prune.
    if model.constraints.iter().any(|flat| matches!(flat.statement, Statement::Propagator(_))) {
        return Ok(());
    }
    let mut classes = EqualityClasses {
        parents: vec![None; model.variables.len()],
        is_frozen: vec![false; model.variables.len()],
    };
    for var in premises.named.iter().flat_map(|list| list.iter()).chain(&model.objective) {
        classes.is_frozen[var.index()] = true;
    }
    if !premises.wants_implied {
        freeze_quantities(model, &mut classes.is_frozen, budget)?;
    }
    let mut is_equation = vec![false; model.constraints.len()];
    for (flat, is_equation) in model.constraints.iter().zip(&mut is_equation) {
        budget.spend(1)?;
        *is_equation =
            equal_views(flat, &model.variables).and_then(|views| classes.join(views)).is_some();
    }
    if !is_equation.contains(&true) {
        return Ok(());
    }

    let mut substitution = Substitution::new(&model.variables);
    for index in 0..model.variables.first_auxiliary() {
        budget.spend(1)?;
        let var = model.variables.handle(index);
        let replacement = classes.leader(var);
        if replacement != var {
            let values = model.variables.declared(index).clone();
            model.is_infeasible |= !model.variables.narrow(replacement, &values);
            substitution.replace(index, replacement);
        }
    }
    // A literal's replacement might have other values than 0 and 1.
    if model.is_infeasible {
        return Ok(());
    }
    for (flat, is_equation) in Arc::make_mut(&mut model.constraints).iter_mut().zip(is_equation) {
        budget.spend(8 * flat.size())?;
        if let Some(rewritten) =
            substitution.applied_to(flat, &model.variables).filter(|_| !is_equation)
        {
            *flat = rewritten;
        }
    }
    Ok(())
}

/// Local search needs each stop of a route to keep variables of its own, though two must have the same vehicle or time.
/// Those are the ones that a constraint for each other stop names.
fn freeze_quantities(
    model: &FlatModel,
    is_frozen: &mut [bool],
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let node_counts = model.constraints.iter().filter_map(|flat| match &flat.statement {
        Statement::Global(
            Global::Circuit { next } | Global::Subcircuit { next } | Global::Routes { next, .. },
        ) => Some(next.len()),
        _ => None,
    });
    let Some(nodes) = node_counts.min() else { return Ok(()) };
    let mut mentions = vec![0; is_frozen.len()];
    for flat in model.constraints.iter() {
        budget.spend(flat.size())?;
        flat.statement.visit_views(&mut |view| mentions[view.index()] += 1);
    }
    for (is_frozen, mentions) in is_frozen.iter_mut().zip(mentions) {
        *is_frozen |= mentions > nodes / 2;
    }
    Ok(())
}

/// Two views of the user's variables that a constraint requires to be equal.
fn equal_views(flat: &Flat, variables: &Variables) -> Option<[IntVar; 2]> {
    let (Statement::Linear(sum, Relation::Equal), Reification::Required) =
        (&flat.statement, flat.reification)
    else {
        return None;
    };
    let [first, (weight, second)] = sum.terms[..] else { return None };
    let views =
        [variables.view_for(&[first], sum.constant)?, variables.view_for(&[(-weight, second)], 0)?];
    let is_tame = |view: &IntVar| {
        let (least, greatest) = variables.declared(view.index()).bounds();
        let is_small =
            [least, greatest, view.offset()].iter().all(|number| number.unsigned_abs() <= LARGEST);
        is_small && view.index() < variables.first_auxiliary()
    };
    views.iter().all(is_tame).then_some(views)
}

/// Union-find, in which each variable is a view of its parent.
struct EqualityClasses {
    parents: Vec<Option<IntVar>>,
    /// A frozen variable stays the leader of its class.
    is_frozen: Vec<bool>,
}

impl EqualityClasses {
    /// The same values, as a view of the class's leader.
    fn leader(&mut self, view: IntVar) -> IntVar {
        let mut leader = view.underlying();
        while let Some(parent) = self.parents[leader.index()] {
            leader = through(leader, parent);
        }
        if leader.index() != view.index() {
            self.parents[view.index()] = Some(leader);
        }
        through(view, leader)
    }

    /// `None` if they are in one class already, or both leaders are frozen.
    fn join(&mut self, views: [IntVar; 2]) -> Option<()> {
        let [one, other] = views.map(|view| self.leader(view));
        let stays_leader = |view: IntVar| (self.is_frozen[view.index()], usize::MAX - view.index());
        let [leader, follower] =
            if stays_leader(one) > stays_leader(other) { [one, other] } else { [other, one] };
        if leader.index() == follower.index() || self.is_frozen[follower.index()] {
            return None;
        }
        let shifted = leader - follower.offset();
        self.parents[follower.index()] =
            Some(if follower.is_negated() { -shifted } else { shifted });
        Some(())
    }
}

/// What a view equals, given what its variable does.
fn through(view: IntVar, underlying: IntVar) -> IntVar {
    (if view.is_negated() { -underlying } else { underlying }) + view.offset()
}
