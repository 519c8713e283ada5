//! Mistakes get an error or a panic that names the cause, and never a value.

use csp_core::propagation::{Event, Status, Trailed};
use csp_core::{Domain, IntVar, Model, all_different};

use crate::heuristics::Always;
use crate::propagators::{AtMost, Rule};

fn error(model: &Model) -> String {
    model.solver().unwrap_err().to_string()
}

fn model_of_x() -> (Model, IntVar) {
    let mut model = Model::new();
    let x = model.int("x", 0..3);
    (model, x)
}

#[test]
fn bad_domains_are_named() {
    let mut model = Model::new();
    model.ints("none", 0, Domain::default());
    assert!(model.solver().is_ok());
    model.ints("shift", 3, 4..4);
    assert_eq!(error(&model), "the variable `shift[0]` has an empty domain");

    let mut model = Model::new();
    model.int("huge", 0..=u64::MAX);
    assert!(error(&model).starts_with("the variable `huge` has a value that does not fit"));
}

#[test]
fn a_foreign_variable_in_a_constraint_is_an_error() {
    let ((model, x), (_, foreign)) = (model_of_x(), model_of_x());
    for constraint in [
        x.not_equals(foreign),
        foreign.not_equals(1),
        all_different([foreign]),
        all_different([x, foreign + 1]),
        AtMost(x, foreign).into(),
    ] {
        let mut model = model.clone();
        model.require(x.not_equals(0));
        model.require(constraint);
        assert_eq!(error(&model), "the constraint `#2` uses a variable of another model");
    }
}

#[test]
fn clones_share_only_their_older_variables() {
    let (mut model, x) = model_of_x();
    let mut clone = model.clone();
    let (y, z) = (model.int("y", 0..3), clone.int("z", 0..3));
    clone.require(x.not_equals(z));
    assert_eq!(crate::count(&clone), 6);
    clone.require(x.not_equals(y)).named("mixed up");
    assert_eq!(error(&clone), "the constraint `mixed up` uses a variable of another model");
}

#[test]
fn an_overflowing_view_is_an_error() {
    let mut model = Model::new();
    let x = model.ints("x", 2, -1..3)[1];
    for view in [x + i64::MAX, x + i64::MIN, x + i64::MAX + 1 - i64::MAX, -(x + i64::MIN)] {
        let mut model = model.clone();
        model.require(view.not_equals(0)).named("far");
        assert_eq!(
            error(&model),
            "the constraint `far` overflows 64 bits in its arithmetic on `x[1]`"
        );
    }
    model.require(x.not_equals(IntVar::from(i64::MAX) + 1));
    assert!(error(&model).ends_with("arithmetic on `9223372036854775807`"));
}

#[test]
#[should_panic = "a variable of another model"]
fn a_foreign_variable_in_a_heuristic_panics() {
    let _ = model_of_x().0.solver().unwrap().variable_order(Always(model_of_x().1)).count();
}

#[test]
#[should_panic = "a variable of another model"]
fn a_panic_on_another_thread_reaches_the_caller() {
    let (mut model, x) = model_of_x();
    let y = model.ints("y", 20, 0..2)[19];
    let run = |context: &mut csp_core::propagation::Context<'_>, _, y| {
        if context.is_fixed(y) {
            context.min(model_of_x().1);
        }
        Ok(Status::Active)
    };
    model.require(Rule { vars: [x, y], event: Event::Fixed, run });
    let _ = model.solver().unwrap().threads(2).count();
}

#[test]
#[should_panic = "a variable of another model"]
fn a_foreign_variable_in_a_look_up_panics() {
    model_of_x().0.solver().unwrap().solutions().next().unwrap().value(model_of_x().1);
}

#[test]
#[should_panic = "overflows 64 bits"]
fn an_overflowing_look_up_panics() {
    let (model, x) = model_of_x();
    model.solver().unwrap().solutions().last().unwrap().value(x + i64::MAX);
}

#[test]
#[should_panic = "`Setup::trailed` did not make"]
fn a_placeholder_cell_panics() {
    let (mut model, x) = model_of_x();
    let run = |context: &mut csp_core::propagation::Context<'_>, _, _| {
        context.set(Trailed::default(), 0);
        Ok(Status::Active)
    };
    model.require(Rule { vars: [x, x], event: Event::Any, run });
    let _ = model.solver().unwrap().count();
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "outside the scope"]
fn pruning_an_undeclared_variable_panics() {
    let (mut model, x) = model_of_x();
    let run = |context: &mut csp_core::propagation::Context<'_>, _, _| {
        context.remove(IntVar::from(1), 2).map(|()| Status::Active)
    };
    model.require(Rule { vars: [x, x], event: Event::Any, run });
    let _ = model.solver().unwrap().count();
}
