//! Deciding the terms of the cost first, each at its least, and the heaviest first. Following the best solution gains little at
//! a time, and this gains much while much is to be had.

use std::cmp::Reverse;

use fastrand::Rng;

use crate::learning::{Fact, Inequality, Representation, Side, Trail};

#[derive(Debug)]
pub(super) struct Greed {
    terms: Vec<(i64, Representation)>,
    /// Those before this one are fixed.
    first_open: usize,
}

impl Greed {
    /// `None` if the cost has too few terms.
    pub(super) fn new(Inequality { sides, literals, .. }: &Inequality, cost: Side) -> Option<Self> {
        let sides = sides
            .iter()
            .filter(|it| it.1 != !cost)
            .map(|&(weight, it)| (weight, Representation::Integer(it)));
        let literals =
            literals.iter().map(|&(weight, lit)| (weight, Representation::Boolean { lit, low: 0 }));
        Some(Self { terms: sides.chain(literals).collect(), first_open: 0 })
            .filter(|it| it.terms.len() >= 3)
    }

    /// Breaks ties anew.
    pub(super) fn shuffle(&mut self, rng: &mut Rng) {
        rng.shuffle(&mut self.terms);
        self.terms.sort_by_key(|it| Reverse(it.0));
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
