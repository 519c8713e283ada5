//! The arithmetic of covers and of rounding, against every value of small knapsacks. The whole of each family runs under the
//! watch, in `long_searches`.

use super::covers::lifted_cover;
use super::knapsack::{Item, Knapsack, Origin};
use super::rounding::Rounding;
use crate::random::Rng;

fn random_knapsack(rng: &mut Rng) -> (Knapsack, Vec<Vec<i64>>) {
    let mut items = Vec::new();
    let mut points = vec![Vec::new()];
    for column in 0..rng.usize(2..8) {
        let low = rng.i64(-2..=2);
        let high = low + if rng.one_in(5) { 2 } else { 1 };
        let weight = rng.i64(1..30) * if rng.one_in(4) { -1 } else { 1 };
        let origin = Origin::Column { column, low, high, is_from_high: false };
        items.push(Item { weight: weight.into(), value: rng.f64(), origin });
        let extended = |front: &Vec<i64>| {
            Vec::from_iter((low..=high).map(|value| [&front[..], &[value]].concat()))
        };
        points = points.iter().flat_map(extended).collect();
    }
    let mut knapsack = Knapsack { items, limit: rng.i64(-10..50).into() };
    points.retain(|point| admits(&knapsack, point));
    for place in 0..knapsack.items.len() {
        if rng.one_in(3) {
            knapsack.complement(place);
        }
    }
    (knapsack, points)
}

fn admits(knapsack: &Knapsack, point: &[i64]) -> bool {
    let draft = knapsack.on_columns(&[]);
    draft.terms.iter().map(|&(weight, column)| weight * i128::from(point[column])).sum::<i128>()
        <= draft.limit
}

/// Whether some point meets the limit just so.
fn is_tight(cut: &Knapsack, points: &[Vec<i64>]) -> bool {
    let tighter = Knapsack { limit: cut.limit - 1, ..cut.clone() };
    points.iter().any(|point| !admits(&tighter, point))
}

#[test]
fn a_lifted_cover_keeps_every_solution() {
    let mut tight = 0;
    let mut lifted = 0;
    for seed in 0..5000 {
        let (knapsack, points) = random_knapsack(&mut Rng::with_seed(seed));
        let Some(cut) = lifted_cover(knapsack) else { continue };
        assert!(points.iter().all(|point| admits(&cut, point)), "seed {seed}");
        tight += u32::from(is_tight(&cut, &points));
        lifted += u32::from(cut.items.iter().any(|item| item.weight > 1));
    }
    assert!(tight > 1000 && lifted > 20, "{tight} tight, {lifted} lifted");
}

#[test]
fn rounding_keeps_every_solution() {
    let mut tight = 0;
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let (mut cut, points) = random_knapsack(rng);
        Rounding::new(rng.i64(1..30).into(), cut.limit).apply(&mut cut);
        assert!(points.iter().all(|point| admits(&cut, point)), "seed {seed}");
        tight += u32::from(is_tight(&cut, &points));
    }
    assert!(tight > 1000, "{tight}");
}
