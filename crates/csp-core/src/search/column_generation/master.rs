//! The restricted master problem (Dantzig and Wolfe, 1960), in which each block has a mixture of the columns found so far.
//!
//! It is solved by the method of multipliers (Hestenes, 1969; Powell, 1969), with no simplex:
//!
//! 1. Each linking constraint has a dual, which rises while the constraint is exceeded.
//! 2. To *reoptimise*, each block moves share from its dearest column to its cheapest.
//! 3. To *price*, each block's diagram supplies the cheapest column of all.
//!
//! Whatever the duals are, the cheapest columns add up to a Lagrangian bound, which is reckoned in integers.

use crate::domain::interval::ceiling_quotient;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::sorting;
use crate::structure::blocks::{Decomposition, GREATEST_PRICE, Mark};

/// Prices are in units of which so many make 1 of the cost, so that rounding a dual loses little.
pub(super) const UNITS: i64 = 1 << 12;
/// More than any two columns differ by.
const BARRED: i64 = 4 * GREATEST_PRICE * UNITS;
/// After each round, an anchor goes this part of the way to its dual. More is quicker, and less steady.
const DRIFT: f64 = 0.3;
/// A column is dropped after so many passes of pricing with no share, since every column slows reoptimising.
const MOST_IDLE: u32 = 3;
/// Chance adds up to this to a share that might be fixed, so that dives differ.
const NOISE: f64 = 0.04;
/// A column that is about to be fixed gets this much, so that its block has some share to scale up.
const TOKEN_SHARE: f64 = 1e-3;
/// A value with this share is as good as fixed, given rounding errors.
const WHOLE_SHARE: f64 = 0.9999;

/// A column's weight in one linking constraint.
#[derive(Clone, Copy, Debug)]
struct ColumnEntry {
    link: u32,
    weight: f32,
}

#[derive(Clone, Debug)]
struct MasterColumn {
    marks: Vec<Mark>,
    cost: f64,
    entries: Vec<ColumnEntry>,
    share: f64,
    /// For how many passes of pricing it has had no share.
    idle: u32,
}

/// What sets the dual of one linking constraint.
#[derive(Clone, Copy, Debug)]
struct Dual {
    excess: f64,
    /// The dual's value at no excess, and how much it rises with each unit of excess.
    anchor: f64,
    stiffness: f64,
    /// To exceed the constraint costs this, so the dual is never more.
    penalty: f64,
}

impl Dual {
    fn value(&self, factor: f64) -> f64 {
        (self.anchor + factor * self.stiffness * self.excess).max(0.0).min(self.penalty)
    }
}

/// A step's value, as its mark.
#[derive(Clone, Copy, Debug)]
struct StepValue {
    step: usize,
    mark: Mark,
}

/// A value that only some of a block's columns have.
#[derive(Clone, Copy, Debug)]
struct FractionalValue {
    block: usize,
    value: StepValue,
    /// The share that lacks the value, which fixing it would move.
    moved: f64,
    /// Its share, with noise.
    merit: f64,
}

#[derive(Clone, Debug)]
pub(super) struct RestrictedMaster {
    /// By block.
    pools: Vec<Vec<MasterColumn>>,
    /// By block and step: the mark that it must have.
    fixed: Vec<Vec<Option<Mark>>>,
    /// By link.
    duals: Vec<Dual>,
    dual_values: Vec<f64>,
    /// Scratch, by link: all 0 between uses.
    sums: Vec<f32>,
    /// A factor on the stiffness of each dual.
    pub(super) stiffness: f64,
}

impl RestrictedMaster {
    /// Starts from one column for each block.
    pub(super) fn new(model: &Decomposition, columns: &[Vec<Mark>]) -> Self {
        let mut duals = Vec::new();
        for constraint in &model.links {
            duals.push(Dual {
                excess: -constraint.limit as f64,
                anchor: 0.0,
                stiffness: model.scale as f64 / square(constraint.largest_weight as f64),
                penalty: constraint.penalty as f64,
            });
        }
        let mut master = Self {
            pools: vec![Vec::new(); columns.len()],
            fixed: model.blocks.iter().map(|block| vec![None; block.steps.len()]).collect(),
            dual_values: vec![0.0; duals.len()],
            sums: vec![0.0; duals.len()],
            duals,
            stiffness: 0.0,
        };
        for (block, marks) in columns.iter().enumerate() {
            let position = master.add(model, block, marks.clone());
            master.give(block, position, 1.0);
        }
        master
    }

    /// Adds a column with no share, unless the block has it. Returns its position.
    fn add(&mut self, model: &Decomposition, block: usize, marks: Vec<Mark>) -> usize {
        let pool = &mut self.pools[block];
        if let Some(position) = pool.iter().position(|column| column.marks == marks) {
            return position;
        }

        for &mark in &marks {
            for (link, weight) in model.weights_of(mark) {
                self.sums[link] += weight as f32;
            }
        }
        let mut entries = Vec::new();
        for &mark in &marks {
            for (link, _) in model.weights_of(mark) {
                let weight = std::mem::take(&mut self.sums[link]);
                if weight != 0.0 {
                    entries.push(ColumnEntry { link: link as u32, weight });
                }
            }
        }

        let cost = marks.iter().map(|&mark| model.costs[mark as usize] as f64).sum();
        pool.push(MasterColumn { marks, cost, entries, share: 0.0, idle: 0 });
        pool.len() - 1
    }

    fn give(&mut self, block: usize, position: usize, share: f64) {
        let column = &mut self.pools[block][position];
        column.share += share;
        for &ColumnEntry { link, weight } in &column.entries {
            let dual = &mut self.duals[link as usize];
            dual.excess += share * f64::from(weight);
            self.dual_values[link as usize] = dual.value(self.stiffness);
        }
    }

    /// Moves share from a block's dearest column to its cheapest. Returns its work.
    fn shift(&mut self, block: usize) -> usize {
        let pool = &self.pools[block];
        let mut cheapest = 0;
        let mut least = f64::MAX;
        let mut dearest = 0;
        let mut most = f64::MIN;
        for (position, column) in pool.iter().enumerate() {
            let charge = |entry: &ColumnEntry| {
                f64::from(entry.weight) * self.dual_values[entry.link as usize]
            };
            let price = column.cost + column.entries.iter().map(charge).sum::<f64>();
            if price < least {
                cheapest = position;
                least = price;
            }
            if price > most && column.share > 0.0 {
                dearest = position;
                most = price;
            }
        }

        let work = (pool.len() + 8) * pool[cheapest].entries.len() / 2;
        if least < most {
            let available = pool[dearest].share;
            let curvature = self.stiffness * self.curvature(block, dearest, cheapest);
            let share = available.min((most - least) / curvature);
            self.give(block, dearest, -share);
            self.give(block, cheapest, share);
        }
        work
    }

    /// How fast two columns' prices close as share moves between them, at a stiffness of 1.
    fn curvature(&mut self, block: usize, from: usize, to: usize) -> f64 {
        let from = &self.pools[block][from].entries;
        let to = &self.pools[block][to].entries;
        for entry in to {
            self.sums[entry.link as usize] += entry.weight;
        }
        for entry in from {
            self.sums[entry.link as usize] -= entry.weight;
        }

        let mut curvature = 0.0;
        for entries in [to, from] {
            for entry in entries {
                let difference = std::mem::take(&mut self.sums[entry.link as usize]);
                curvature += square(difference.into()) * self.duals[entry.link as usize].stiffness;
            }
        }
        curvature
    }

    /// Improves the mixture of the columns that the master has.
    pub(super) fn reoptimise(
        &mut self,
        rounds: usize,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        for _ in 0..rounds {
            for block in (0..self.pools.len()).chain(0..self.pools.len()) {
                if self.pools[block].len() > 1 {
                    let work = self.shift(block);
                    budget.spend(work)?;
                }
            }
            for (dual, value) in self.duals.iter_mut().zip(&mut self.dual_values) {
                dual.anchor += DRIFT * (*value - dual.anchor);
                *value = dual.value(self.stiffness);
            }
        }
        Ok(())
    }

    /// Gives each block its cheapest column. Returns the least that a solution with the fixed marks could cost.
    pub(super) fn price(
        &mut self,
        model: &Decomposition,
        budget: &mut Budget,
    ) -> Result<i64, StopReason> {
        let mut total = UNITS * model.constant;
        let mut rates = Vec::with_capacity(model.links.len());
        for (value, constraint) in self.dual_values.iter().zip(&model.links) {
            let rate = ((value * UNITS as f64) as i64).clamp(0, constraint.penalty * UNITS);
            total -= constraint.limit * rate;
            rates.push(rate);
        }
        let price = |&mark: &Mark| {
            let charges = model.weights_of(mark).map(|(link, weight)| weight * rates[link]);
            UNITS * model.costs[mark as usize] + charges.sum::<i64>()
        };

        for (block, own) in model.blocks.iter().enumerate() {
            let pool = &mut self.pools[block];
            let fixed = &self.fixed[block];
            if fixed.iter().all(Option::is_some) {
                total += pool[0].marks.iter().map(price).sum::<i64>();
                continue;
            }
            for column in pool.iter_mut() {
                column.idle = if column.share > 0.0 { 0 } else { column.idle + 1 };
            }
            pool.retain(|column| column.idle <= MOST_IDLE);

            budget.spend(own.diagram.work_to_price())?;
            let cheapest = own.diagram.cheapest(|step, label| match fixed[step] {
                Some(mark) if mark != label[0] => BARRED,
                _ => label.iter().map(price).sum(),
            });
            total += cheapest.price;
            self.add(model, block, cheapest.marks);
        }
        Ok(ceiling_quotient(total.into(), UNITS.into()) as i64)
    }

    /// Requires a block to have the values that a column has at some steps.
    pub(super) fn keep(
        &mut self,
        model: &Decomposition,
        block: usize,
        column: &[Mark],
        is_kept: impl Fn(usize) -> bool,
    ) {
        let mut kept = Vec::new();
        for &mark in column {
            if let Some(step) = model.step_decided_by(mark)
                && is_kept(step)
            {
                kept.push(StepValue { step, mark });
            }
        }
        if !kept.is_empty() {
            let position = self.add(model, block, column.to_vec());
            self.give(block, position, TOKEN_SHARE);
            self.fix(block, &kept);
        }
    }

    /// Some column with a share must have all the values.
    fn fix(&mut self, block: usize, values: &[StepValue]) {
        for &StepValue { step, mark } in values {
            self.fixed[block][step] = Some(mark);
        }

        let fits =
            |column: &MasterColumn| values.iter().all(|value| column.marks.contains(&value.mark));
        let fitting = self.pools[block].iter().filter(|column| fits(column));
        let share_left: f64 = fitting.map(|column| column.share).sum();
        for position in (0..self.pools[block].len()).rev() {
            let column = &self.pools[block][position];
            let share = column.share;
            if fits(column) {
                self.give(block, position, share / share_left - share);
            } else {
                self.give(block, position, -share);
                self.pools[block].swap_remove(position);
            }
        }
    }

    /// Fixes the column that has the largest share. Returns false if all blocks are fixed.
    pub(super) fn fix_column(&mut self, model: &Decomposition, rng: &mut Rng) -> bool {
        let mut chosen = None;
        let mut best_merit = f64::MIN;
        for (block, pool) in self.pools.iter().enumerate() {
            if !self.fixed[block].contains(&None) {
                continue;
            }
            for column in pool {
                let merit = column.share + NOISE * rng.f64();
                if merit >= best_merit {
                    best_merit = merit;
                    chosen = Some((block, column));
                }
            }
        }

        let Some((block, column)) = chosen else { return false };
        self.keep(model, block, &column.marks.clone(), |_| true);
        true
    }

    /// Fixes the values that have the largest shares. Returns false if no block is mixed.
    pub(super) fn fix_values(&mut self, model: &Decomposition, rng: &mut Rng) -> bool {
        let mut candidates = self.fractional_values(model, rng);
        sorting::sort_by(&mut candidates, |one, other| other.merit.total_cmp(&one.merit));

        // One fixing may move half a share, and more while much is undecided.
        let undecided: f64 = candidates.iter().map(|one| one.moved * (1.0 - one.moved)).sum();
        let mut allowance = 0.5 + 0.01 * undecided;
        for &FractionalValue { block, value, moved, .. } in &candidates {
            let has_it =
                |column: &MasterColumn| column.share > 0.0 && column.marks.contains(&value.mark);
            if allowance > 0.0 && self.pools[block].iter().any(has_it) {
                self.fix(block, &[value]);
                allowance -= moved;
            }
        }
        !candidates.is_empty()
    }

    fn fractional_values(&self, model: &Decomposition, rng: &mut Rng) -> Vec<FractionalValue> {
        let mut values = Vec::new();
        for (block, pool) in self.pools.iter().enumerate() {
            if pool.len() <= 1 {
                continue;
            }
            let mut shares = Vec::new();
            for column in pool.iter().filter(|column| column.share > 0.0) {
                shares.extend(column.marks.iter().map(|&mark| (mark, column.share)));
            }
            shares.sort_unstable_by_key(|&(mark, _)| mark);

            for run in shares.chunk_by(|(one, _), (next, _)| one == next) {
                let (mark, _) = run[0];
                let share: f64 = run.iter().map(|&(_, share)| share).sum();
                if share < WHOLE_SHARE
                    && let Some(step) = model.step_decided_by(mark)
                {
                    let value = StepValue { step, mark };
                    let merit = share + NOISE * rng.f64();
                    values.push(FractionalValue { block, value, moved: 1.0 - share, merit });
                }
            }
        }
        values
    }

    /// Each block's column with the largest share.
    pub(super) fn leaders(&self) -> Vec<Vec<Mark>> {
        let mut leaders = Vec::new();
        for pool in &self.pools {
            if let Some(leader) = pool.iter().max_by(|one, other| one.share.total_cmp(&other.share))
            {
                leaders.push(leader.marks.clone());
            }
        }
        leaders
    }
}

fn square(number: f64) -> f64 {
    number * number
}
