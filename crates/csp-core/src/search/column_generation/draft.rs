//! One pattern for each line. A line can *respond* to the others, with the pattern that is cheapest while they stay.

use crate::random::Rng;

use super::mixture::UNITS;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::blocks::{Decomposition, Mark};

/// A line has so many tries to keep its own ties.
const MOST_TRIES: usize = 200;

/// What a line pays for each unit of one of its own ties. It rises while that is exceeded, by ever more, and by less once it
/// has been kept.
#[derive(Clone, Copy, Debug, Default)]
struct Toll {
    rate: f64,
    rise: f64,
    was_exceeded: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// By line. They are empty at first.
    pub(super) patterns: Vec<Vec<Mark>>,
    /// By tie.
    excesses: Vec<i64>,
    tolls: Vec<Toll>,
    /// With the fines, and by how much the required ties are exceeded.
    pub(super) cost: i64,
    pub(super) breaches: i64,
}

impl Draft {
    pub(super) fn new(whole: &Decomposition, patterns: Vec<Vec<Mark>>) -> Self {
        let excesses = Vec::from_iter(whole.ties.iter().map(|it| -it.limit));
        let exceeded = || whole.ties.iter().filter(|it| it.limit < 0);
        let mut this = Self {
            patterns: vec![Vec::new(); whole.lines.len()],
            tolls: vec![Toll::default(); excesses.len()],
            excesses,
            cost: whole.constant - exceeded().map(|it| it.fine * it.limit).sum::<i64>(),
            breaches: exceeded().filter(|it| it.is_required).map(|it| -it.limit).sum(),
        };
        patterns.into_iter().enumerate().for_each(|(line, it)| _ = this.replace(whole, line, it));
        this
    }

    /// Less is better.
    pub(super) fn rank(&self) -> (i64, i64) {
        (self.breaches, self.cost)
    }

    /// Returns the pattern that it had.
    fn replace(&mut self, whole: &Decomposition, line: usize, pattern: Vec<Mark>) -> Vec<Mark> {
        let old = std::mem::replace(&mut self.patterns[line], pattern);
        for (mark, sign) in
            old.iter().map(|&it| (it, -1)).chain(self.patterns[line].iter().map(|&it| (it, 1)))
        {
            self.cost += sign * whole.costs[mark as usize];
            for (tie, weight) in whole.weights_of(mark) {
                let rise = rise(self.excesses[tie], sign * weight);
                self.excesses[tie] += sign * weight;
                self.cost += rise * whole.ties[tie].fine;
                self.breaches += if whole.ties[tie].is_required { rise } else { 0 };
            }
        }
        old
    }

    /// Each line responds once.
    pub(super) fn sweep(
        &mut self,
        whole: &Decomposition,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let mut lines = Vec::from_iter(0..whole.lines.len());
        rng.shuffle(&mut lines);
        lines.into_iter().try_for_each(|line| self.respond(whole, line, rng, budget))
    }

    fn respond(
        &mut self,
        whole: &Decomposition,
        line: usize,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let (own, before) = (&whole.lines[line], self.rank());
        let old = self.replace(whole, line, Vec::new());
        let must_change = old.is_empty();
        for &tie in &own.own_ties {
            let (toll, rise) = (
                &mut self.tolls[tie],
                (whole.scale * UNITS) as f64 / (16 * whole.ties[tie].largest_weight) as f64,
            );
            *toll = Toll { rate: toll.rate / 2.0, rise, was_exceeded: false };
        }
        for tries in 1..=MOST_TRIES {
            // Chance breaks the ties between like patterns, or else a toll would swing the line all at once.
            let noise = (UNITS * whole.scale * (tries as i64 - 1).min(50) / 1000)
                .max(UNITS / own.steps.len() as i64);
            budget.spend(own.diagram.size / 2)?;
            let price = |_, label: &[Mark]| {
                rng.i64(0..=noise) + label.iter().map(|&it| self.price(whole, it)).sum::<i64>()
            };
            self.replace(whole, line, own.diagram.cheapest(price).0);
            if !self.raise_tolls(whole, &own.own_ties) || tries == MOST_TRIES {
                break;
            }
            self.replace(whole, line, Vec::new());
        }
        if !must_change && self.rank() > before {
            self.replace(whole, line, old);
        }
        Ok(())
    }

    /// What a mark would add to the cost, or to the tolls.
    fn price(&self, whole: &Decomposition, mark: Mark) -> i64 {
        let ties = whole.weights_of(mark).map(|(tie, weight)| match whole.ties[tie] {
            it if it.is_within_line => (weight as f64 * self.tolls[tie].rate) as i64,
            it => UNITS * it.fine * rise(self.excesses[tie], weight),
        });
        UNITS * whole.costs[mark as usize] + ties.sum::<i64>()
    }

    /// Returns whether any of the ties is exceeded.
    fn raise_tolls(&mut self, whole: &Decomposition, ties: &[usize]) -> bool {
        for &tie in ties {
            let (toll, is_exceeded, most) = (
                &mut self.tolls[tie],
                self.excesses[tie] > 0,
                (UNITS * whole.ties[tie].fine) as f64,
            );
            if is_exceeded {
                toll.rise = most.min(toll.rise * if toll.was_exceeded { 1.5 } else { 0.5 });
                toll.rate = most.min(toll.rate + toll.rise);
            }
            toll.was_exceeded = is_exceeded;
        }
        ties.iter().any(|&it| self.excesses[it] > 0)
    }
}

/// How much more a tie is exceeded after a change.
fn rise(excess: i64, change: i64) -> i64 {
    (excess + change).max(0) - excess.max(0)
}
