//! Rules that take or give a score. A disjunction is a conjunction between negations.

use crate::random::Rng;

use super::{Inputs, Pull, Rule, score};
use crate::domain::Domain;
use crate::search::local::candidates::nearest;
use crate::search::local::random::Pool;

/// The sum of its parts' violations.
#[derive(Debug)]
pub(crate) struct Conjunction {
    violation: i128,
    broken: Pool,
}

impl Conjunction {
    /// With up to this many parts, one that holds is scored by the part nearest to breaking.
    const MOST_TO_SCAN: usize = 8;

    pub(crate) fn new(parts: usize) -> Self {
        Self { violation: 0, broken: Pool::new(parts) }
    }
}

impl Rule for Conjunction {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        let (old, new) = (old.unwrap_or(0).max(0), new.max(0));
        self.violation += i128::from(new - old);
        self.broken.change(position, old > 0, new > 0);
    }

    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        if self.violation > 0 || inputs.len() > Self::MOST_TO_SCAN {
            return score(self.violation);
        }
        inputs.values().max().unwrap_or(0)
    }

    fn culprit(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> (usize, Pull) {
        self.broken.pick(rng).map_or_else(|| (inputs.any(rng), Pull::Up), |it| (it, Pull::Down))
    }
}

/// 1 or 0, from a score.
#[derive(Debug)]
pub(crate) struct Truth;

impl Rule for Truth {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        (inputs.at(0) <= 0).into()
    }

    fn bounds(&self) -> (i64, i64) {
        (0, 1)
    }

    fn culprit(&self, inputs: &Inputs<'_>, _: Pull, _: &mut Rng) -> (usize, Pull) {
        (0, Pull::Down.reversed_if(inputs.at(0) <= 0))
    }
}

/// The distance to the nearest value on the other side of a set's edge.
#[derive(Debug)]
pub(crate) struct Member {
    inside: Domain,
    outside: Domain,
}

impl Member {
    pub(crate) fn new(set: Domain) -> Self {
        Self { outside: set.complement(), inside: set }
    }

    fn across(&self, value: i64) -> Option<i64> {
        nearest(if self.inside.contains(value) { &self.outside } else { &self.inside }, value)
    }
}

impl Rule for Member {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        let value = inputs.at(0);
        let distance = self.across(value).map_or(1, |it| i128::from(it.abs_diff(value)));
        score(if self.inside.contains(value) { 1 - distance } else { distance })
    }

    fn culprit(&self, inputs: &Inputs<'_>, _: Pull, _: &mut Rng) -> (usize, Pull) {
        // Towards the only edge, if the set has just one.
        let has_one_edge = self.inside.runs().len() + self.outside.runs().len() == 2;
        let edge = self.across(inputs.at(0)).filter(|_| has_one_edge);
        (0, edge.map_or(Pull::Either, |it| Pull::Up.reversed_if(it < inputs.at(0))))
    }

    fn hint(&self, _: usize, inputs: &Inputs<'_>, _: &mut Rng) -> Option<i64> {
        self.across(inputs.at(0))
    }
}
