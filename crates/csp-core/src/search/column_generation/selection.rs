//! One column for each block. A block can *respond* to the others, with the column that is cheapest while they stay.

use super::master::UNITS;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::structure::blocks::{Decomposition, Mark};

/// A block has so many tries to keep its own links. Each is a pass over its diagram.
const MOST_TRIES: usize = 200;
/// The noise on a price grows with each try, by a thousandth of the cost's scale, for so many tries.
const TRIES_WITH_MORE_NOISE: i64 = 50;
/// A toll's first rise is this fraction of the cost's scale, for the heaviest mark. A larger one overshoots.
const FIRST_RISES_IN_THE_SCALE: i64 = 16;

/// What a block pays for each unit of one of its own links. The rate rises while the link is exceeded: by ever more, and
/// by less once the link has been kept.
#[derive(Clone, Copy, Debug, Default)]
struct Toll {
    rate: f64,
    rise: f64,
    was_exceeded: bool,
}

/// Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SelectionRank {
    pub(super) violation: i64,
    pub(super) cost: i64,
}

#[derive(Clone, Debug)]
pub(super) struct ColumnSelection {
    /// By block. They are empty at first.
    pub(super) columns: Vec<Vec<Mark>>,
    /// By link.
    excesses: Vec<i64>,
    tolls: Vec<Toll>,
    /// With the penalties.
    pub(super) cost: i64,
    /// By how much the required links are exceeded.
    violation: i64,
}

impl ColumnSelection {
    pub(super) fn new(model: &Decomposition, columns: Vec<Vec<Mark>>) -> Self {
        let mut selection = Self {
            columns: vec![Vec::new(); model.blocks.len()],
            excesses: model.links.iter().map(|constraint| -constraint.limit).collect(),
            tolls: vec![Toll::default(); model.links.len()],
            cost: model.constant,
            violation: 0,
        };
        for constraint in &model.links {
            let excess = (-constraint.limit).max(0);
            selection.cost += excess * constraint.penalty;
            selection.violation += if constraint.is_required { excess } else { 0 };
        }
        for (block, column) in columns.into_iter().enumerate() {
            selection.replace(model, block, column);
        }
        selection
    }

    pub(super) fn rank(&self) -> SelectionRank {
        SelectionRank { violation: self.violation, cost: self.cost }
    }

    pub(super) fn is_feasible(&self) -> bool {
        self.violation == 0
    }

    /// Returns the column that the block had.
    fn replace(&mut self, model: &Decomposition, block: usize, column: Vec<Mark>) -> Vec<Mark> {
        let old = std::mem::take(&mut self.columns[block]);
        self.count(model, &old, -1);
        self.count(model, &column, 1);
        self.columns[block] = column;
        old
    }

    /// Adds a column to the totals, or with the sign -1 takes it out.
    fn count(&mut self, model: &Decomposition, column: &[Mark], sign: i64) {
        for &mark in column {
            self.cost += sign * model.costs[mark as usize];
            for (link, weight) in model.weights_of(mark) {
                let rise = rise(self.excesses[link], sign * weight);
                self.excesses[link] += sign * weight;
                self.cost += rise * model.links[link].penalty;
                self.violation += if model.links[link].is_required { rise } else { 0 };
            }
        }
    }

    /// Each block responds once.
    pub(super) fn sweep(
        &mut self,
        model: &Decomposition,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let mut blocks = Vec::from_iter(0..model.blocks.len());
        rng.shuffle(&mut blocks);
        for block in blocks {
            self.respond(model, block, rng, budget)?;
        }
        Ok(())
    }

    fn respond(
        &mut self,
        model: &Decomposition,
        block: usize,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let own = &model.blocks[block];
        let before = self.rank();
        let old = self.replace(model, block, Vec::new());
        for &link in &own.own_links {
            let parts = FIRST_RISES_IN_THE_SCALE * model.links[link].largest_weight;
            let rise = (model.scale * UNITS) as f64 / parts as f64;
            let rate = self.tolls[link].rate / 2.0;
            self.tolls[link] = Toll { rate, rise, was_exceeded: false };
        }

        for tries in 1..=MOST_TRIES {
            // Noise tells like columns apart, or else a toll would swing the whole block at once.
            let thousandths = (tries as i64 - 1).min(TRIES_WITH_MORE_NOISE);
            let noise =
                (UNITS * model.scale * thousandths / 1000).max(UNITS / own.steps.len() as i64);
            budget.spend(own.diagram.work_to_price())?;
            let cheapest = own.diagram.cheapest(|_, label| {
                rng.i64(0..=noise) + label.iter().map(|&mark| self.price(model, mark)).sum::<i64>()
            });
            self.replace(model, block, cheapest.marks);

            self.raise_tolls(model, &own.own_links);
            if tries == MOST_TRIES || own.own_links.iter().all(|&link| self.excesses[link] <= 0) {
                break;
            }
            self.replace(model, block, Vec::new());
        }

        if !old.is_empty() && self.rank() > before {
            self.replace(model, block, old);
        }
        Ok(())
    }

    /// What a mark would add to the cost, or to the tolls.
    fn price(&self, model: &Decomposition, mark: Mark) -> i64 {
        let mut price = UNITS * model.costs[mark as usize];
        for (link, weight) in model.weights_of(mark) {
            let constraint = &model.links[link];
            price += if constraint.is_within_block {
                (weight as f64 * self.tolls[link].rate) as i64
            } else {
                UNITS * constraint.penalty * rise(self.excesses[link], weight)
            };
        }
        price
    }

    fn raise_tolls(&mut self, model: &Decomposition, links: &[usize]) {
        for &link in links {
            let toll = &mut self.tolls[link];
            let is_exceeded = self.excesses[link] > 0;
            if is_exceeded {
                let most = (UNITS * model.links[link].penalty) as f64;
                toll.rise = most.min(toll.rise * if toll.was_exceeded { 1.5 } else { 0.5 });
                toll.rate = most.min(toll.rate + toll.rise);
            }
            toll.was_exceeded = is_exceeded;
        }
    }
}

/// How much more a link is exceeded after a change.
fn rise(excess: i64, change: i64) -> i64 {
    (excess + change).max(0) - excess.max(0)
}
