//! Optional stops in `routes`, which visits them all. A literal that implies that a stop has a route of its own can
//! stand for leaving it out, if a sum keeps such routes from counting against the vehicles.

use rustc_hash::FxHashMap;

use super::matrix::LARGEST;
use super::{ArcChooser, Tours};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::claims::Claims;
use crate::structure::dataflow::{Condition, Dataflow, Form};

/// Finds such literals, and any limit on the number of routes. It covers no requirement.
pub(super) fn read(
    tours: &mut Tours,
    choosers: &[Option<ArcChooser>],
    cost: &Form,
    dataflow: &Dataflow,
    claims: &Claims,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    if tours.depot.is_none() {
        return Ok(());
    }
    // By literal, the arcs that it implies.
    let mut implied = FxHashMap::<IntVar, Vec<[usize; 2]>>::default();
    let mut literals = Vec::new();
    let mut sums = Vec::new();
    let mut is_covered = claims.is_covered.clone();
    for &number in &tours.claim.requirements {
        is_covered[number] = true;
    }
    for (_, flat) in dataflow.requirements().filter(|&(number, _)| !is_covered[number]) {
        budget.spend(flat.work_to_read())?;
        for clause in dataflow.clauses(flat).unwrap_or_default() {
            match &clause[..] {
                [Condition::AtMost(form) | Condition::Equal(form)] => sums.push(form.clone()),
                [one, other] => {
                    for (unless, then) in [(one, other), (other, one)] {
                        if let Some(literal) = denial_of(unless, dataflow, claims)
                            && choosers[literal.index()].is_none()
                            && let Some(arc) = only_arc(then, tours, choosers)
                        {
                            literals.push(literal);
                            implied.entry(literal).or_default().push(arc);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    let home = tours.nodes() - 1;
    let has_route_for_each = tours.depot.as_ref().is_some_and(|depot| depot.vehicles + 1 >= home);
    let is_home_fixed = tours.quantities.iter().all(|quantity| quantity.views[home].is_none());
    if has_route_for_each && is_home_fixed {
        for literal in literals {
            add_skip(tours, literal, &implied[&literal], cost);
        }
    }
    for sum in sums {
        limit_vehicles(tours, &sum);
    }
    Ok(())
}

/// The literal that is true just when the condition is false, if that is on an available Boolean.
fn denial_of(condition: &Condition, dataflow: &Dataflow, claims: &Claims) -> Option<IntVar> {
    let Condition::Within { variable, values } = condition else { return None };
    let is_boolean = dataflow.variables.declared(*variable).bounds() == (0, 1);
    let var = dataflow.variables.handle(*variable);
    (is_boolean && claims.is_available[*variable])
        .then(|| if values.contains(0) { var } else { 1 - var })
}

/// The arc that a condition says is taken.
fn only_arc(
    condition: &Condition,
    tours: &Tours,
    choosers: &[Option<ArcChooser>],
) -> Option<[usize; 2]> {
    let Condition::Within { variable, values } = condition else { return None };
    let (raw, greatest) = values.bounds();
    let arc = match choosers[*variable]? {
        ArcChooser::Successor(from) => {
            [from, tours.node_of_value(tours.successors[from]?.show(raw))?]
        }
        ArcChooser::IsFirst(to) => [0, to],
    };
    let [from, to] = arc;
    let (view, value) = tours.arc(from, to)?;
    (raw == greatest && view.show(raw) == value).then_some(arc)
}

fn add_skip(tours: &mut Tours, literal: IntVar, arcs: &[[usize; 2]], cost: &Form) -> Option<()> {
    let home = tours.nodes() - 1;
    let &[_, stop] = arcs.iter().find(|&&[from, to]| from == 0 && arcs.contains(&[to, home]))?;
    if tours.claim.variables.contains(&literal.index()) {
        return None;
    }
    let round_trip = tours.allowed_price(0, stop)? + tours.allowed_price(stop, home)?;
    let part = |truth: i64| cost.part_of(literal.index(), literal.raw(truth) as i64);
    let is_skipped = &mut tours.depot.as_mut()?.is_skipped[stop];
    if is_skipped.is_none() {
        *is_skipped = Some(literal);
        tours.skip_prices[stop] = Some(round_trip + (part(1) - part(0)).clamp(-LARGEST, LARGEST));
        tours.claim.variables.push(literal.index());
    }
    Some(())
}

/// Takes a sum that is at most 0 as a limit, if it counts the routes, less those of the stops that are left out.
fn limit_vehicles(tours: &mut Tours, sum: &Form) {
    let Some(depot) = &mut tours.depot else { return };
    let mut constant = sum.constant;
    let mut count = 0;
    for (literals, sign) in [(&depot.is_first, 1), (&depot.is_skipped, -1)] {
        for literal in literals.iter().flatten() {
            if literal.is_constant() {
                constant -= literal.offset();
                continue;
            }
            let part = |truth: i64| sum.part_of(literal.index(), literal.raw(truth) as i64);
            if part(1) - part(0) != sign {
                return;
            }
            constant += part(0);
            count += 1;
        }
    }
    if count == sum.len() {
        depot.vehicles = depot.vehicles.min(usize::try_from(-constant).unwrap_or(0));
    }
}
