//! The harness passes correct propagators, and catches each kind of fault that it promises to.

use csp_core::Consistency;
use csp_core::propagation::{Atom, Conflict, Context, Event, Propagator, Setup, Status};
use csp_core::testing::Harness;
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

/// A harness for `x <= y`, with a propagator that wakes on the event and calls `run`.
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
fn a_claim_of_fixpoint_may_ignore_aliasing() {
    at_most(Event::Bounds, |context, x, y| prune(context, x, y).map(|_| Status::AtFixpoint)).run();
}

/// A propagator that declares its variables without watching them, and only checks them.
#[derive(Clone)]
struct SumIsEven([IntVar; 3]);

impl Propagator for SumIsEven {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let Self([x, y, z]) = *self;
        setup.listen(x, 0);
        setup.differ(y, z);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let sum: Option<i64> = self.0.iter().map(|&var| context.value(var)).sum();
        if sum.is_some_and(|sum| sum % 2 != 0) {
            Err(context.conflict())
        } else {
            Ok(Status::Active)
        }
    }
}

#[test]
fn a_propagator_that_watches_nothing_still_checks() {
    let holds = |v: &[i64]| v[1] != v[2] && (v[0] + v[1] + v[2]) % 2 == 0;
    Harness::new(3..=3, holds, |x| SumIsEven([x[0], x[1], x[2]])).run();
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
fn a_false_fixpoint_is_caught() {
    let one_step = |context: &mut Context<'_>, x, y| {
        if context.max(x) > context.max(y) {
            context.remove(x, context.max(x))?;
        }
        Ok(Status::AtFixpoint)
    };
    at_most(Event::Bounds, one_step).run();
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

/// `x <= y`, where a rise of `y` is put down to `x` being at least its least value, less `slack`.
fn explained(
    context: &mut Context<'_>,
    x: IntVar,
    y: IntVar,
    slack: i64,
) -> Result<Status, Conflict> {
    let least = context.min(x);
    let greatest = context.max(y);
    if least > greatest {
        return Err(
            context.conflict_because(|_| [Atom::at_least(x, least), Atom::at_most(y, greatest)])
        );
    }
    context.infer(Atom::at_least(y, least), |_| [Atom::at_least(x, least - slack)])?;
    context.infer(Atom::at_most(x, greatest), |_| [Atom::at_most(y, greatest)])?;
    Ok(Status::Active)
}

#[test]
fn right_reasons_pass() {
    at_most(Event::Bounds, |context, x, y| explained(context, x, y, 0)).run();
}

#[test]
#[should_panic(expected = "a reason is not valid")]
fn a_reason_that_is_too_weak_is_caught() {
    at_most(Event::Bounds, |context, x, y| explained(context, x, y, 1)).run();
}

#[test]
#[should_panic(expected = "premise")]
fn a_premise_that_is_not_true_is_caught() {
    at_most(Event::Bounds, |context, x, y| explained(context, x, y, -1)).run();
}
