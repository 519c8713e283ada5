//! Deciding the terms of the cost first, each at its least, and the heaviest first. Following the
//! best solution gains little at a time, and this gains much while much is to be had.

use std::cmp::Reverse;

use crate::learning::{Fact, Inequality, Representation, Side, Trail};
use crate::random::Rng;
use crate::sorting;

/// With fewer terms, deciding them is much the same as bounding the cost.
pub(super) const FEWEST_TERMS: usize = 3;

#[derive(Debug)]
pub(crate) struct ObjectiveBrancher {
    /// Each term of the cost, after its weight.
    terms: Vec<(i64, Representation)>,
    /// The terms before this one are fixed.
    first_open: usize,
}

impl ObjectiveBrancher {
    /// `None` if the cost has too few terms.
    pub(super) fn new(cost_terms: &Inequality, cost: Side) -> Option<Self> {
        let mut terms = Vec::new();
        for &(weight, side) in &cost_terms.sides {
            if side != !cost {
                terms.push((weight, Representation::Integer(side)));
            }
        }
        for &(weight, lit) in &cost_terms.literals {
            terms.push((weight, Representation::Boolean { lit, low: 0 }));
        }
        (terms.len() >= FEWEST_TERMS).then_some(Self { terms, first_open: 0 })
    }

    /// Breaks ties anew.
    pub(super) fn shuffle(&mut self, rng: &mut Rng) {
        rng.shuffle(&mut self.terms);
        sorting::sort_by_key(&mut self.terms, |&(weight, _)| Reverse(weight));
        self.first_open = 0;
    }

    pub(super) fn note_backjump(&mut self) {
        self.first_open = 0;
    }

    pub(super) fn choose(&mut self, trail: &Trail) -> Option<Fact> {
        while let Some(&(_, term)) = self.terms.get(self.first_open) {
            let (low, high) = term.bounds(trail);
            if low < high {
                return Some(term.at_most(low.into()));
            }
            self.first_open += 1;
        }
        None
    }
}
