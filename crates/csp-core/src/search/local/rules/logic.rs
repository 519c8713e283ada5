//! Rules that take or give a score. A disjunction is a conjunction between negations.

use super::{BlamedInput, Inputs, Pull, Rule, score};
use crate::domain::Domain;
use crate::random::Rng;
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
    /// That takes a scan at each change, which is too slow for many.
    const MOST_TO_SCAN: usize = 8;

    pub(crate) fn new(parts: usize) -> Self {
        Self { violation: 0, broken: Pool::new(parts) }
    }
}

impl Rule for Conjunction {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        let old_violation = old.unwrap_or(0).max(0);
        let new_violation = new.max(0);
        self.violation += i128::from(new_violation - old_violation);
        self.broken.put(position, new_violation > 0);
    }

    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        if self.violation > 0 || inputs.len() > Self::MOST_TO_SCAN {
            return score(self.violation);
        }
        inputs.values().max().unwrap_or(0)
    }

    fn blame(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> BlamedInput {
        match self.broken.pick(rng) {
            Some(position) => BlamedInput { position, pull: Pull::Down },
            None => BlamedInput { position: inputs.any(rng), pull: Pull::Up },
        }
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

    /// The nearest value on the other side of the edge.
    fn across(&self, value: i64) -> Option<i64> {
        nearest(if self.inside.contains(value) { &self.outside } else { &self.inside }, value)
    }
}

impl Rule for Member {
    fn value(&self, inputs: &Inputs<'_>) -> i64 {
        let value = inputs.at(0);
        let distance = self.across(value).map_or(1, |across| i128::from(across.abs_diff(value)));
        score(if self.inside.contains(value) { 1 - distance } else { distance })
    }

    fn blame(&self, inputs: &Inputs<'_>, _: Pull, _: &mut Rng) -> BlamedInput {
        // Towards the only edge, if the set has just one.
        let has_one_edge = self.inside.runs().len() + self.outside.runs().len() == 2;
        let value = inputs.at(0);
        let pull = match self.across(value) {
            Some(across) if has_one_edge => Pull::Up.reversed_if(across < value),
            _ => Pull::Either,
        };
        BlamedInput { position: 0, pull }
    }

    fn hint(&self, _: usize, inputs: &Inputs<'_>, _: &mut Rng) -> Option<i64> {
        self.across(inputs.at(0))
    }
}
