//! Mistakes get an error or a panic that names the cause, and never a value.

use csp_core::propagation::{Context, Event, Status, Trailed};
use csp_core::*;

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

/// A variable of a model that no test has.
fn foreign_variable() -> IntVar {
    Model::new().int("x", 0..3)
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
    let (model, x) = model_of_x();
    let foreign = foreign_variable();
    for constraint in [
        x.not_equals(foreign),
        foreign.not_equals(1),
        all_different([foreign]),
        all_different([x, foreign + 1]),
        AtMost(x, foreign).into(),
        !Constraint::from(AtMost(x, foreign)),
        weighted_sum([0], [foreign]).equals(0),
        x.equals(0) | (x / foreign).is_in(1..3),
    ] {
        let mut model = model.clone();
        model.require(x.not_equals(0));
        model.require(constraint);
        assert!(error(&model).starts_with("the constraint `#2: "));
        assert!(error(&model).ends_with("` uses a variable of another model"));
    }
}

#[test]
fn clones_share_only_their_older_variables() {
    let (mut model, x) = model_of_x();
    let mut clone = model.clone();
    let y = model.int("y", 0..3);
    let z = clone.int("z", 0..3);
    clone.require(x.not_equals(z));
    assert_eq!(crate::count(&clone), 6);
    clone.require(x.not_equals(y)).named("mixed up");
    assert_eq!(error(&clone), "the constraint `mixed up` uses a variable of another model");
}

#[test]
fn arithmetic_that_cannot_be_exact_is_an_error() {
    let mut model = Model::new();
    let x = model.int("x", -1..3);
    let wide = model.int("wide", i64::MIN..=i64::MAX);
    for constraint in [
        all_different([x + i64::MAX, x]),
        AtMost(x + i64::MIN, x).into(),
        (x + i64::MAX + 1 - i64::MAX).equals(0),
        x.not_equals(IntVar::from(i64::MAX) + 1),
        (Expr::from(x) + i64::MAX + 1).equals(0),
        (x * i64::MAX * 2).equals(0),
        (wide * wide).equals(0),
        (wide / x).equals(0),
        wide.abs().equals(0),
        x.is_in([u64::MAX]),
    ] {
        let mut model = model.clone();
        model.require(constraint).named("far");
        assert_eq!(error(&model), "the constraint `far` has arithmetic that can overflow 64 bits");
    }
}

#[test]
fn meaningless_arguments_are_named() {
    let (model, x) = model_of_x();
    let unequal = "has lists of unequal lengths, 2 and 1";
    for (constraint, problem) in [
        (weighted_sum([1, 2], [x]).equals(0), unequal),
        (table([x, x], [vec![1, 2], vec![3]]), unequal),
        (inverse([x, x], [x]), unequal),
        (!lex_less_than([x, x], [x]), unequal),
        (
            max(Vec::<Expr>::new()).equals(0) | Constraint::constant(true),
            "takes the extreme of an empty list",
        ),
        (global_cardinality([x], [(1, 1), (1, 0)]), "counts one value twice"),
    ] {
        let mut model = model.clone();
        model.require(&constraint).named("rule");
        assert_eq!(error(&model), format!("the constraint `rule` {problem}"));
    }
    let error = model.solver().unwrap().assuming([x.equals(foreign_variable())]).unwrap_err();
    assert_eq!(error.to_string(), "the constraint `#1: x == ?` uses a variable of another model");
    let error = Grid::from_rows([vec![1, 2], vec![3]]).unwrap_err();
    assert_eq!(error.to_string(), "row 1 of a grid has 1 cells, but the rows above have 2");
}

#[test]
fn a_choice_needs_an_option() {
    let mut model = Model::new();
    model.choice_grid("shift", 2, 2, [""; 0]);
    assert_eq!(error(&model), "the variable `shift[0, 0]` has an empty domain");
}

#[test]
#[should_panic = "blocks of 2x3 do not tile a grid of 4x4"]
fn blocks_must_tile_their_grid() {
    let _ = Grid::from_fn(4, 4, |_, _| 0).blocks(2, 3);
}

#[test]
#[should_panic = "unequal lengths, 1 and 2"]
fn looking_up_a_mistaken_constraint_panics() {
    let (model, x) = model_of_x();
    model.solver().unwrap().solve().into_result().unwrap().value(lex_at_most([x], [x, x]));
}

#[test]
#[should_panic = "a variable of another model"]
fn a_foreign_variable_in_a_heuristic_panics() {
    let (model, _) = model_of_x();
    let _ = model.solver().unwrap().variable_order(Always(foreign_variable())).count();
}

#[test]
#[should_panic = "a variable of another model"]
fn a_panic_on_another_thread_reaches_the_caller() {
    let (mut model, x) = model_of_x();
    let y = model.ints("y", 20, 0..2)[19];
    let run = |context: &mut Context<'_>, _, y| {
        if context.is_fixed(y) {
            context.min(foreign_variable());
        }
        Ok(Status::Active)
    };
    model.require(Rule { vars: [x, y], event: Event::Fixed, run });
    let _ = model.solver().unwrap().threads(2).count();
}

#[test]
#[should_panic = "a variable of another model"]
fn a_foreign_variable_in_a_look_up_panics() {
    let (model, _) = model_of_x();
    model.solver().unwrap().solutions().next().unwrap().value(foreign_variable());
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
    let run = |context: &mut Context<'_>, _, _| {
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
    let run = |context: &mut Context<'_>, _, _| {
        context.remove(IntVar::from(1), 2).map(|()| Status::Active)
    };
    model.require(Rule { vars: [x, x], event: Event::Any, run });
    let _ = model.solver().unwrap().count();
}

#[test]
fn overflow_does_not_depend_on_what_a_shared_function_must_equal() {
    for (side, z_most, fits) in [(100_000, 12, false), (10, i64::MAX, true)] {
        for is_reversed in [false, true] {
            let mut model = Model::new();
            let x = model.int("x", 0..=side);
            let z = model.int("z", 12..=z_most);
            let area = x * x;
            let mut rules = [area.equals(z), (&area * &area).equals(100)];
            if is_reversed {
                rules.reverse();
            }
            for rule in rules {
                model.require(rule);
            }

            let explained = model.solver().map(|solver| solver.explain());
            assert_eq!(matches!(explained, Ok(Explanation::NoSolution(_))), fits);
            assert_eq!(model.check([x.equals(side), z.equals(12)]).is_ok(), fits);
        }
    }
}

#[test]
fn a_guarded_divisor_may_reach_the_ends_of_i64() {
    let mut model = Model::new();
    let y = model.int("y", [i64::MIN, 0, 2, i64::MAX]);
    let at = model.int("at", [0]);
    model.require(y.equals(0) | (6 / y).equals(3) | (6 % y).equals(5));
    assert_eq!(crate::count(&model), 2);
    let solution = model.solver().unwrap().solve().into_result().unwrap();
    assert_eq!(solution.value(6 / element([2, 0, i64::MAX], at)), 3);
}
