//! Sums that are long enough to share their terms, or to have subtotals.

use csp_core::heuristics::InputOrder;
use csp_core::*;
use fastrand::Rng;

/// All but a few steps are fixed, so brute force can count the walks.
#[test]
fn running_totals_mean_the_same_once_auxiliaries_compute_them() {
    const FREE: usize = 5;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::new();
        let free = model.ints("free", FREE, -1..=1);
        let mut totals = vec![Expr::from(0)];
        for at in 0..700 {
            let x = if at % 140 == 20 {
                free[at / 140]
            } else {
                model.int(format!("x{at}"), [rng.i64(1..=3)])
            };
            let step = if at == 160 && seed % 2 == 0 { 2 / x } else { rng.i64(-2..=2) * x };
            totals.push(if rng.u8(..50) == 0 { step - &totals[at] } else { &totals[at] + step });
        }

        // One walk meets every constraint, so that there is something to count.
        let mut open = Vec::from_iter(model.solver().unwrap().solutions());
        let witness = open.last().unwrap().clone();
        for at in 0..totals.len() {
            let earlier = at.saturating_sub(rng.usize(..400));
            let sum = &totals[at] - &totals[earlier] * rng.i64(0..=1);
            let slack = rng.i64(0..9);
            let constraint = if at % 2 == 0 {
                sum.at_most(witness.value(&sum) + slack) | free[1].equals(0)
            } else {
                !sum.less_than(witness.value(&sum) - slack)
            };
            open.retain(|walk| walk.value(&constraint));
            model.require(constraint);
        }
        assert_eq!(model.solver().unwrap().count().exact(), Some(open.len() as u64), "{seed}");
    }
}

#[test]
fn a_window_of_a_running_sum_prunes_like_the_sum_of_its_own_terms() {
    let mut model = Model::new();
    let x = model.ints("x", 2000, 0..=1);
    let mut totals = vec![Expr::from(0)];
    for at in 0..x.len() {
        totals.push(&totals[at] + x[at]);
        model.require(totals[at + 1].at_most(&totals[at.saturating_sub(99)] + 1));
    }
    model.require(x[1500].equals(1));
    let Deduction::Remaining(left) = model.solver().unwrap().deduce() else { panic!() };
    assert_eq!(x.iter().filter(|&&var| left.size(var) == 1).count(), 199);
}

#[test]
fn totals_past_64_bits_are_written_out() {
    let mut model = Model::new();
    let x = model.ints("x", 500, 0..=i64::MAX / 8);
    let mut total = Expr::from(0);
    for &step in &x {
        total += step;
        model.require(total.at_most(1));
    }
    let solver = model.solver().unwrap().variable_order(InputOrder);
    assert_eq!(solver.count().exact(), Some(501));
}

#[test]
fn a_weight_deep_in_a_sum_overflows_like_any_other() {
    let mut model = Model::new();
    let x = model.ints("x", 200, 0..=1);
    let total = x[0] * (i64::MAX / 2) + sum(&x[1..9]) + sum(&x[9..]);
    let fits =
        |factor: i64| model.clone().solver().unwrap().assuming([(&total * factor).at_least(0)]);
    assert!(fits(2).is_ok());
    assert!(matches!(fits(3), Err(ModelError::Overflow { .. })));
}

#[test]
fn a_million_terms_need_no_deep_stack() {
    let mut model = Model::new();
    let x = model.int("x", 1..=1);
    let total: Expr = std::iter::repeat_n(x, 1_000_000).sum();
    model.require(total.equals(1_000_000));
    assert_eq!(model.solver().unwrap().solve().into_result().unwrap().value(&total), 1_000_000);
}

/// Cells in a row, of which no two neighbours are taken. Some are the negations of their variables.
fn spaced_cells(length: usize, rng: &mut Rng) -> (Model, Vec<Constraint>) {
    let mut model = Model::new();
    let mut taken = Vec::new();
    for cell in model.bools("cell", length) {
        taken.push(if rng.bool() { cell.into() } else { !Constraint::from(cell) });
    }
    for pair in taken.windows(2) {
        model.require(!&pair[0] | !&pair[1]);
    }
    (model, taken)
}

#[test]
fn a_long_count_keeps_its_solutions_in_the_learner() {
    // There are C(n - k + 1, k) ways to take k of n cells.
    for (seed, (counts, expected)) in
        (0..).zip([(12..=12, 455), (12..=20, 455 + 14), (13..=13, 14), (14..=20, 0)])
    {
        let (mut model, taken) = spaced_cells(26, &mut Rng::with_seed(seed));
        model.require(sum(&taken).at_least(*counts.start()) & sum(&taken).at_most(*counts.end()));
        let solver = model.solver().unwrap().learning(Learning::Always);
        assert_eq!(solver.solutions().count(), expected, "{counts:?}");
    }
}

#[test]
fn the_learner_reasons_about_parts_of_a_long_count() {
    let (mut model, taken) = spaced_cells(80, &mut Rng::with_seed(0));
    model.require(sum(&taken).at_least(41));
    // With an order, the learner has no linear program, which would see this at once.
    let solver = model.solver().unwrap().learning(Learning::Always).variable_order(InputOrder);
    assert!(matches!(solver.decision_limit(20_000).solve(), Outcome::NoSolution));
}
