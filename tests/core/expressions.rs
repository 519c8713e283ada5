//! Arithmetic and logic against Rust's own, through the harness.

use std::panic::{AssertUnwindSafe, catch_unwind};

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::globals::{assert_deduced, with_parameters};
use crate::random_expressions::*;

#[test]
fn two_variables_compare_with_domain_consistency() {
    for (compare, state) in COMPARISONS {
        let holds = move |v: &[i64]| compare(&v[0].into(), &v[1].into());
        let post = move |x: &[IntVar]| state(&x[0].into(), x[1].into());
        Harness::new(2..=2, holds, post).consistency(Consistency::Domain).seeds(0..400).run();
    }
}

#[test]
fn weighted_sums() {
    with_parameters(120, 20, |rng| {
        let which = rng.usize(..COMPARISONS.len());
        let (compare, state) = COMPARISONS[which];
        let scale = rng.choice([1, 1, 2, 1 << 40]).unwrap();
        let weights = [(); 5].map(|()| scale * rng.i64(-3..=3));
        let bound = rng.i64(-4..=4);

        let holds = move |v: &[i64]| {
            let terms = v
                .iter()
                .zip(weights)
                .map(|(&value, weight)| i128::from(value) * i128::from(weight));
            compare(&terms.sum(), &bound.into())
        };
        let post = move |x: &[IntVar]| state(&weighted_sum(&weights[..x.len()], x), bound.into());
        let harness = Harness::new(0..=5, holds, post);
        let is_equation = which == 0;
        if is_equation {
            harness.extreme_values()
        } else {
            harness.consistency(Consistency::Domain)
        }
    });
    Harness::new(1..=5, |v| v.iter().sum::<i64>() == 1, |x| sum(x).equals(1))
        .consistency(Consistency::Bounds)
        .run();
}

#[test]
fn products_quotients_and_remainders() {
    for (which, (apply, post)) in BINARIES[..3].iter().enumerate() {
        let holds = |v: &[i64]| apply(v[0].into(), v[1].into()) == Some(v[2].into());
        let harness =
            || Harness::new(3..=3, holds, |x| post(x[0].into(), x[1].into()).equals(x[2]));
        harness().extreme_values().run();
        // A product with a constant is a weighted sum, which ignores holes.
        let level = if which == 0 { Consistency::Bounds } else { Consistency::Domain };
        harness().values(-6..=6).consistency(level).run();
    }
}

#[test]
fn a_minimum_may_be_the_least_of_i64() {
    let mut model = Model::new();
    let x = model.ints("x", 3, [i64::MIN, -1, 0, i64::MAX]);
    let solver = model.solver().unwrap();
    let count = |constraint| solver.assuming([constraint]).unwrap().count().exact().unwrap();
    assert_eq!(count(x[0].min(x[1]).equals(x[2])), 16);
    assert_eq!(count(x[0].min(3).equals(i64::MIN)), 16);
    assert_eq!(count(min(&x).not_equals(i64::MIN)), 27);
    assert_eq!(count(x[0].min(i64::MIN).less_than(x[1])), 48);
}

/// The harness's domains are too small to reach the reasoning on bounds.
#[test]
fn arithmetic_on_wider_ranges() {
    let rng = &mut Rng::with_seed(0);
    for (apply, post) in BINARIES[..3].iter().cycle().take(3000) {
        let ranges = [150, 14, 12].map(|size| {
            let low = rng.i64(-size..size / 2);
            let width = rng.i64(0..size);
            if rng.u8(..4) == 0 { low..=low } else { low..=low + width }
        });
        let mut model = Model::new();
        let [x, y, z] = ranges.clone().map(|range| model.int("v", range));
        model.require(post(x.into(), y.into()).equals(z));

        let [lefts, rights, results] = ranges;
        let mut expected = 0;
        for left in lefts {
            for right in rights.clone() {
                let result = apply(left.into(), right.into());
                if result.is_some_and(|result| results.contains(&(result as i64))) {
                    expected += 1;
                }
            }
        }
        assert_eq!(model.solver().unwrap().count().exact(), Some(expected), "{model}");
    }
}

#[test]
fn squares_on_wider_ranges() {
    for low in (-5..200).step_by(7) {
        for high in [low, low + 30] {
            let mut model = Model::new();
            let x = model.int("x", -12..40);
            model.require((x * x).is_in(low..=high));
            let expected = (-12..40).filter(|x| (low..=high).contains(&(x * x))).count();
            assert_eq!(crate::count(&model), expected as u64);
        }
    }
}

#[test]
fn wide_arithmetic_is_deduced_and_not_searched() {
    let wide = |rule: fn(IntVar) -> Constraint, expected: &[i64]| {
        let mut model = Model::new();
        let x = model.int("x", -2_000_000_000..=2_000_000_000);
        model.require(rule(x));
        assert_deduced(&model, x, expected.iter().copied());
    };
    wide(|x| (x % 1_000_000_000).equals(-7) & x.less_than(-7), &[-1_000_000_007]);
    wide(|x| (x / 3).equals(-5), &[-17, -16, -15]);
    wide(|x| (1_000 / x).equals(333), &[3]);
    wide(|x| (x * x).equals(49), &[-7, 7]);
    wide(|x| (x - 5).abs().equals(1_000_000), &[-999_995, 1_000_005]);
}

#[test]
fn functions_of_lists() {
    Harness::new(2..=2, |v| v[0].abs() == v[1], |x| x[0].abs().equals(x[1]))
        .consistency(Consistency::Domain)
        .run();
    Harness::new(2..=5, |v| v[1..].iter().max() == Some(&v[0]), |x| max(&x[1..]).equals(x[0]))
        .consistency(Consistency::Bounds)
        .run();
    Harness::new(2..=5, |v| v[1..].iter().min() == Some(&v[0]), |x| min(&x[1..]).equals(x[0]))
        .consistency(Consistency::Bounds)
        .run();
    Harness::new(1..=1, |v| [-1, 2, 64].contains(&v[0]), |x| x[0].is_in([64, 2, -1]))
        .consistency(Consistency::Domain)
        .run();

    let holds = |v: &[i64]| v[2..].get(v[0] as usize) == Some(&v[1]);
    let harness = || Harness::new(2..=5, holds, |x| element(&x[2..], x[0]).equals(x[1]));
    harness().extreme_values().consistency(Consistency::Domain).run();
    harness().values([-1, 0, 1, 2, 5000]).consistency(Consistency::Domain).run();

    let prices = Grid::from_rows([[0, 2, 2], [1, 3, 0]]).unwrap();
    let holds = |v: &[i64]| prices.get((v[0] as usize, v[1] as usize)) == Some(&v[2]);
    Harness::new(3..=3, holds, |x| prices.at(x[0], x[1]).equals(x[2]))
        .values(-1..=3)
        .consistency(Consistency::Domain)
        .run();
}

#[test]
fn clauses_and_parity() {
    let positives = |v: &[i64]| v.iter().filter(|&&value| value > 0).count();
    let are_positive = |x: &[IntVar]| Vec::from_iter(x.iter().map(|x| x.greater_than(0)));
    let parity = |x: &[IntVar]| {
        let mut is_odd = Constraint::constant(false);
        for is_positive in are_positive(x) {
            is_odd ^= is_positive;
        }
        is_odd
    };
    for harness in [
        Harness::new(0..=5, |v| positives(v) > 0, |x| any(are_positive(x))),
        Harness::new(0..=5, |v| positives(v) == v.len(), |x| all(are_positive(x))),
        Harness::new(0..=5, |v| positives(v) % 2 == 1, parity),
    ] {
        harness.consistency(Consistency::Domain).seeds(0..500).run();
    }
}

#[test]
fn random_nests_of_everything() {
    with_parameters(1500, 3, |rng| {
        let Both { compute, state } = random_constraint(4, rng);
        Harness::new(3..=3, compute, state).values(-3..=3)
    });
}

#[test]
fn looking_up_and_checking_agree_with_rust() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..2000 {
        let expression = random_expression(4, rng);
        let constraint = random_constraint(4, rng);
        let values = [0; 3].map(|_| rng.i64(-3..=3));
        let mut model = Model::new();
        let x = model.ints("x", 3, -3..=3);
        let assignment = || x.iter().zip(values).map(|(x, value)| x.equals(value));

        let solution =
            model.solver().unwrap().assuming(assignment()).unwrap().solutions().next().unwrap();
        let looked_up = solution.checked_value((expression.state)(&x));
        assert_eq!(looked_up.map(i128::from), (expression.compute)(&values));

        let holds = (constraint.compute)(&values);
        assert_eq!(solution.value((constraint.state)(&x)), holds);
        model.require((constraint.state)(&x));
        assert_eq!(model.check(assignment()).unwrap().is_empty(), holds, "{model}");
    }
}

#[test]
fn a_look_up_overflows_only_if_its_values_do() {
    let mut model = Model::new();
    let [most, big, small, zero] =
        [i64::MAX, 4_000_000_000, -65, 0].map(|value| model.int("x", [value]));
    let solution = model.solver().unwrap().solve().into_result().unwrap();
    assert_eq!(solution.value(most / (small % 100) + 2), i64::MAX / -65 + 2);
    assert_eq!(solution.value((big % big) * (big % big)), 0);
    assert_eq!(solution.value(element([1, i64::MAX], zero) + 1), 2);
    assert_eq!(solution.checked_value(big / zero * big), None);
    assert!(solution.value(all_different([(big % big) * (big % big), big.into()])));

    // Each term is nearly 2¹²⁶, so three of them pass the end of `i128`.
    let huge = || sum([most; 3].map(|var| i64::MAX * var.abs()));
    assert_eq!(solution.value(huge() - huge() + 7), 7);
    assert!(solution.value(huge().greater_than(0) & (-huge()).less_than(huge())));

    for overflowing in [big * big, 2 * most, huge(), (-1 - most).abs(), (-1 - most) / -1] {
        let panic = catch_unwind(AssertUnwindSafe(|| solution.value(overflowing))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("overflow"));
    }
}
