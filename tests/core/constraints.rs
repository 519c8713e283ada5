//! The built-in constraints, exhaustively and on inputs that other solvers have got wrong.

use csp_core::Consistency;
use csp_core::testing::Harness;
use csp_core::{IntVar, Model, Outcome, all_different};

use crate::{count, distinct};

#[test]
fn not_equal_passes_the_harness() {
    Harness::new(2..=2, distinct, |vars| vars[0].not_equals(vars[1]))
        .consistency(Consistency::Domain)
        .extreme_values()
        .seeds(0..5000)
        .run();
}

#[test]
fn a_short_all_different_passes_the_harness() {
    Harness::new(0..=6, distinct, |vars| all_different(vars))
        .consistency(Consistency::Value)
        .extreme_values()
        .seeds(0..3000)
        .run();
}

#[test]
fn a_long_all_different_passes_the_harness() {
    Harness::new(23..=28, distinct, |vars| all_different(vars))
        .extreme_values()
        .seeds(0..300)
        .run();
}

#[test]
fn constants_can_make_a_short_all_different_long() {
    let padding = || (100_000..100_030).map(IntVar::from);
    Harness::new(0..=5, distinct, |vars| all_different(vars.iter().copied().chain(padding())))
        .consistency(Consistency::Value)
        .run();
}

#[test]
fn a_variable_never_differs_from_itself() {
    let mut model = Model::new();
    let x = model.int("x", 1..=3);
    model.require(all_different([x, x]));
    assert_eq!(count(&model), 0);
}

#[test]
fn a_variable_that_must_differ_from_itself_is_refuted_without_trying_each_value() {
    for constraint in [|x| all_different([x, x + 1, x]), |x: IntVar| x.not_equals(x)] {
        let mut model = Model::new();
        let x = model.int("x", 0..10_i64.pow(12));
        model.require(constraint(x));
        assert!(matches!(model.solver().unwrap().solve(), Outcome::NoSolution));
    }
}

#[test]
fn constants_alone_are_checked() {
    for (other, solutions) in [(3, 0), (4, 1)] {
        let mut model = Model::new();
        model.require(all_different([3, other]));
        model.require(IntVar::from(3).not_equals(other));
        assert_eq!(count(&model), solutions);
    }
}

#[test]
fn disequalities_merge_at_every_distance_within_a_word() {
    for distance in -65..=65_i64 {
        let mut model = Model::new();
        let x = model.int("x", 0..64);
        let y = model.int("y", 0..64);
        model.require(x.not_equals(y + distance));
        model.require(x.not_equals(y + distance));
        model.require(y.not_equals(x + 70));
        assert_eq!(count(&model), 64 * 64 - 64_u64.saturating_sub(distance.unsigned_abs()));
    }
}
