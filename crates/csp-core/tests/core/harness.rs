//! The harness passes correct propagators, and catches each kind of fault that it promises to.

use csp_core::propagation::{Conflict, Context, Event, Status};
use csp_core::testing::{Consistency, Harness};
use csp_core::{IntVar, all_different};

use crate::propagators::{AtMost, Rule, Same, SomeIsOne};

#[test]
fn a_bounds_propagator_passes() {
    Harness::new(2..=2, |v| v[0] <= v[1], |x| AtMost(x[0], x[1]))
        .consistency(Consistency::Bounds)
        .extreme_values()
        .run();
}

#[test]
fn a_domain_propagator_passes() {
    Harness::new(2..=2, |v| v[0] == v[1], |x| Same(x[0], x[1]))
        .consistency(Consistency::Domain)
        .run();
}

#[test]
fn a_propagator_with_trailed_state_passes() {
    Harness::new(0..=5, |v| v.contains(&1), SomeIsOne::new).consistency(Consistency::Domain).run();
}

fn at_most(
    event: Event,
    run: fn(&mut Context<'_>, IntVar, IntVar) -> Result<Status, Conflict>,
) -> Harness<'static> {
    Harness::new(2..=2, |v| v[0] <= v[1], move |x| Rule { vars: [x[0], x[1]], event, run })
}

fn prune(context: &mut Context<'_>, x: IntVar, y: IntVar) -> Result<Status, Conflict> {
    context.set_max(x, context.max(y))?;
    context.set_min(y, context.min(x))?;
    Ok(Status::Active)
}

#[test]
fn a_conflict_counts_even_if_the_propagator_drops_it() {
    at_most(Event::Bounds, |context, x, y| prune(context, x, y).or(Ok(Status::Active))).run();
}

#[test]
#[should_panic = "was lost in propagating"]
fn pruning_too_much_is_caught() {
    at_most(Event::Bounds, |context, x, y| prune(context, x + 1, y)).run();
}

#[test]
#[should_panic = "but the solutions are"]
fn accepting_a_violation_is_caught() {
    at_most(Event::Bounds, |context, x, y| prune(context, x - 1, y)).run();
}

#[test]
#[should_panic = "a false claim of AtFixpoint"]
fn a_fixpoint_that_aliasing_breaks_is_caught() {
    at_most(Event::Bounds, |context, x, y| prune(context, x, y).map(|_| Status::AtFixpoint)).run();
}

#[test]
#[should_panic = "a false claim of Entailed"]
fn early_entailment_is_caught() {
    at_most(Event::Bounds, |context, x, y| prune(context, x, y).map(|_| Status::Entailed)).run();
}

#[test]
#[should_panic = "not Bounds consistent"]
fn a_missed_event_is_caught() {
    at_most(Event::Fixed, prune).consistency(Consistency::Bounds).run();
}

#[test]
#[should_panic = "not Domain consistent"]
fn an_overstated_level_is_caught() {
    Harness::new(3..=4, crate::distinct, |x| all_different(x))
        .consistency(Consistency::Domain)
        .run();
}

#[test]
#[should_panic = "not Value consistent"]
fn a_checker_is_not_value_consistent() {
    let run = |context: &mut Context<'_>, x, y| match context.value(x) {
        Some(value) if context.value(y) == Some(value) => Err(context.conflict()),
        _ => Ok(Status::Active),
    };
    Harness::new(2..=2, crate::distinct, |x| Rule { vars: [x[0], x[1]], event: Event::Any, run })
        .consistency(Consistency::Value)
        .run();
}
