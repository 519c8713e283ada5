//! Arithmetic and logic against Rust's own, through the harness.

use std::panic::{AssertUnwindSafe, catch_unwind};

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::globals::{assert_deduced, with_parameters};
use crate::random_expressions::*;

#[test]
fn two_variables_compare_with_domain_consistency() {
    for (holds, post) in COMPARISONS {
        Harness::new(
            2..=2,
            move |v| holds(&v[0].into(), &v[1].into()),
            move |x| post(&x[0].into(), x[1].into()),
        )
        .consistency(Consistency::Domain)
        .seeds(0..400)
        .run();
    }
}

#[test]
fn weighted_sums() {
    with_parameters(120, 20, |rng| {
        let which = rng.usize(..COMPARISONS.len());
        let (holds, post) = COMPARISONS[which];
        let scale = rng.choice([1, 1, 2, 1 << 40]).unwrap();
        let (weights, bound) = ([(); 5].map(|()| scale * rng.i64(-3..=3)), rng.i64(-4..=4));
        let total = move |v: &[i64]| {
            v.iter().zip(weights).map(|(&v, w)| i128::from(v) * i128::from(w)).sum()
        };
        let harness = Harness::new(
            0..=5,
            move |v| holds(&total(v), &bound.into()),
            move |x| post(&weighted_sum(&weights[..x.len()], x), bound.into()),
        );
        if which == 0 { harness.extreme_values() } else { harness.consistency(Consistency::Domain) }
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
            low..=low + rng.i64(0..size) * i64::from(rng.u8(..4) > 0)
        });
        let mut model = Model::new();
        let [x, y, z] = ranges.clone().map(|range| model.int("v", range));
        model.require(post(x.into(), y.into()).equals(z));
        let pairs = ranges[0]
            .clone()
            .flat_map(|x| ranges[1].clone().map(move |y| apply(x.into(), y.into())));
        let expected = pairs.flatten().filter(|&z| ranges[2].contains(&(z as i64))).count();
        assert_eq!(model.solver().unwrap().count().exact(), Some(expected as u64), "{model}");
    }
}

#[test]
fn squares_on_wider_ranges() {
    for (low, high) in (-5..200).step_by(7).flat_map(|low| [(low, low), (low, low + 30)]) {
        let mut model = Model::new();
        let x = model.int("x", -12..40);
        model.require((x * x).is_in(low..=high));
        let expected = (-12..40).filter(|x| (low..=high).contains(&(x * x))).count();
        assert_eq!(crate::count(&model), expected as u64);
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
    let with_level = |harness: Harness<'_>, level| harness.consistency(level).run();
    with_level(
        Harness::new(2..=2, |v| v[0].abs() == v[1], |x| x[0].abs().equals(x[1])),
        Consistency::Domain,
    );
    with_level(
        Harness::new(2..=5, |v| v[1..].iter().max() == Some(&v[0]), |x| max(&x[1..]).equals(x[0])),
        Consistency::Bounds,
    );
    with_level(
        Harness::new(2..=5, |v| v[1..].iter().min() == Some(&v[0]), |x| min(&x[1..]).equals(x[0])),
        Consistency::Bounds,
    );
    with_level(
        Harness::new(1..=1, |v| [-1, 2, 64].contains(&v[0]), |x| x[0].is_in([64, 2, -1])),
        Consistency::Domain,
    );

    let holds = |v: &[i64]| v[2..].get(v[0] as usize) == Some(&v[1]);
    let harness = || Harness::new(2..=5, holds, |x| element(&x[2..], x[0]).equals(x[1]));
    with_level(harness().extreme_values(), Consistency::Domain);
    with_level(harness().values([-1, 0, 1, 2, 5000]), Consistency::Domain);

    let prices = Grid::from_rows([[0, 2, 2], [1, 3, 0]]).unwrap();
    let holds = |v: &[i64]| prices.get((v[0] as usize, v[1] as usize)) == Some(&v[2]);
    with_level(
        Harness::new(3..=3, holds, |x| prices.at(x[0], x[1]).equals(x[2])).values(-1..=3),
        Consistency::Domain,
    );
}

#[test]
fn clauses_and_parity() {
    let positive = |x: &[IntVar]| Vec::from_iter(x.iter().map(|x| x.greater_than(0)));
    for harness in [
        Harness::new(0..=5, |v| v.iter().any(|&it| it > 0), move |x| any(positive(x))),
        Harness::new(0..=5, |v| v.iter().all(|&it| it > 0), move |x| all(positive(x))),
        Harness::new(
            0..=5,
            |v| v.iter().filter(|&&it| it > 0).count() % 2 == 1,
            move |x| positive(x).into_iter().fold(Constraint::constant(false), |odd, it| odd ^ it),
        ),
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
        let (expression, constraint) = (random_expression(4, rng), random_constraint(4, rng));
        let values = [0; 3].map(|_| rng.i64(-3..=3));
        let mut model = Model::new();
        let x = model.ints("x", 3, -3..=3);
        let assignment = || x.iter().zip(values).map(|(x, value)| x.equals(value));

        let solution =
            model.solver().unwrap().assuming(assignment()).unwrap().solutions().next().unwrap();
        assert_eq!(
            solution.checked_value((expression.state)(&x)).map(i128::from),
            (expression.compute)(&values)
        );
        assert_eq!(solution.value((constraint.state)(&x)), (constraint.compute)(&values));
        model.require((constraint.state)(&x));
        assert_eq!(
            model.check(assignment()).unwrap().is_empty(),
            (constraint.compute)(&values),
            "{model}"
        );
    }
}

#[test]
fn a_look_up_overflows_only_if_its_values_do() {
    let mut model = Model::new();
    let [most, big, small, zero] = [i64::MAX, 4_000_000_000, -65, 0].map(|it| model.int("x", [it]));
    let solution = model.solver().unwrap().solve().into_result().unwrap();
    assert_eq!(solution.value(most / (small % 100) + 2), i64::MAX / -65 + 2);
    assert_eq!(solution.value((big % big) * (big % big)), 0);
    assert_eq!(solution.value(element([1, i64::MAX], zero) + 1), 2);
    assert_eq!(solution.checked_value(big / zero * big), None);
    assert!(solution.value(all_different([(big % big) * (big % big), big.into()])));

    // Each term is nearly 2¹²⁶, so three of them pass the end of `i128`.
    let huge = || sum([most; 3].map(|it| i64::MAX * it.abs()));
    assert_eq!(solution.value(huge() - huge() + 7), 7);
    assert!(solution.value(huge().greater_than(0) & (-huge()).less_than(huge())));

    for overflowing in [big * big, 2 * most, huge(), (-1 - most).abs(), (-1 - most) / -1] {
        let panic = catch_unwind(AssertUnwindSafe(|| solution.value(overflowing))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("overflow"));
    }
}
