//! The rows that tie an integer to the literals of its values and of its bounds.

use std::collections::BTreeMap;

use super::rows::{Amount, Rows};
use crate::learning::LearningEngine;
use crate::learning::Trail;
use crate::learning::{Fact, Lit, Side};

/// With no more values than this, each bound is also the sum of the values beyond it.
const MOST_FOR_SUMS: usize = 32;

impl Rows {
    pub(super) fn link(&mut self, engine: &LearningEngine) {
        let (trail, mut ladders) = (&engine.trail, BTreeMap::<usize, Vec<(i64, Lit)>>::new());
        for boolean in (0..trail.booleans()).filter(|&it| self.numbers.contains_key(&(false, it))) {
            let lit = Lit::new(boolean, true);
            if let Fact::AtLeast(side, bound) = trail.meaning(lit) {
                let rung = if side.is_mirrored() { (!bound + 1, !lit) } else { (bound, lit) };
                ladders.entry(side.integer()).or_default().push(rung);
            }
        }
        for side in (0..trail.integers())
            .map(Side::of)
            .filter(|&it| trail.high(it).abs_diff(trail.low(it)) < 1 << 32)
        {
            let mut ladder = ladders.remove(&side.integer()).unwrap_or_default();
            ladder.sort_unstable();
            self.link_bounds(side, &ladder, trail);
            self.link_values(side, &ladder, engine);
        }
    }

    fn link_bounds(&mut self, side: Side, ladder: &[(i64, Lit)], trail: &Trail) {
        ladder.windows(2).for_each(|pair| self.at_most(&[!pair[0].1, pair[1].1], 1, trail));
        let mirrored = Vec::from_iter(ladder.iter().rev().map(|&(bound, lit)| (!bound + 1, !lit)));
        for (side, ladder) in
            [(side, ladder), (!side, &mirrored)].into_iter().filter(|it| !it.1.is_empty())
        {
            let mut below = trail.low(side);
            let steps = ladder
                .iter()
                .map(|&(bound, lit)| (bound - std::mem::replace(&mut below, bound), lit));
            self.add_floor(side, Vec::from_iter(steps), trail);
        }
    }

    fn link_values(&mut self, side: Side, ladder: &[(i64, Lit)], engine: &LearningEngine) {
        let trail = &engine.trail;
        let open = |side| {
            Vec::from_iter(
                engine
                    .values
                    .literals_from(side, i64::MIN)
                    .iter()
                    .copied()
                    .filter(|it| !trail.is_false(it.1)),
            )
        };
        let values = open(side);
        if values.is_empty() {
            return;
        }
        for side in [side, !side] {
            self.add_floor(
                side,
                open(side).into_iter().map(|(value, lit)| (value - trail.low(side), lit)).collect(),
                trail,
            );
        }
        let literals = |from: i64, sign: i64| {
            values
                .iter()
                .filter(move |it| it.0 >= from)
                .map(move |it| (sign, Amount::Literal(it.1)))
        };
        self.add(literals(i64::MIN, 1), 1, trail);
        if engine.values.has_all(side, trail) {
            self.add(literals(i64::MIN, -1), -1, trail);
            for &(bound, lit) in ladder.iter().filter(|_| values.len() <= MOST_FOR_SUMS) {
                for sign in [1, -1] {
                    self.add(
                        literals(bound, sign).chain([(-sign, Amount::Literal(lit))]),
                        0,
                        trail,
                    );
                }
            }
        }
    }

    /// The side is at least its least value plus the weights of the true literals.
    fn add_floor(&mut self, side: Side, rises: Vec<(i64, Lit)>, trail: &Trail) {
        let terms = rises.into_iter().map(|(weight, lit)| (weight, Amount::Literal(lit)));
        self.add(terms.chain([(-1, Amount::Side(side))]), -i128::from(trail.low(side)), trail);
    }
}
