//! Column generation (Dantzig and Wolfe, 1960) with diving, for a model of [blocks](crate::structure::blocks).
//!
//! Each round has three stages:
//!
//! 1. At the root, it prices columns into the restricted master and reoptimises that. This gives a bound.
//! 2. It dives: it fixes columns or values, and prices again, until each block has one column.
//! 3. It lets each block respond to the others with its cheapest column, until none gains.

mod master;
mod selection;
#[cfg(test)]
mod tests;

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::{Rng, geometric_mix};
use crate::structure::blocks::{Decomposition, Mark};
use master::RestrictedMaster;
use selection::ColumnSelection;

/// The passes of pricing at the root, at the start of a dive, and after each fixing. More give better duals, and fewer dives.
const ROOT_PASSES: u32 = 12;
const FIRST_PASSES: u32 = 8;
const LATER_PASSES: u32 = 2;
/// The rounds of reoptimising after a pass in a dive. The root has twice as many, since its duals give the bound.
const ROUNDS: usize = 6;
/// Stiff links carry the duals far, and slack ones let them settle. So the root goes from one to the other.
const STIFF: f64 = 0.3;
const SLACK: f64 = 0.03;
const IN_A_DIVE: f64 = 0.07;
/// Of ten dives, so many stay near the best selection. The others may find a better region.
const DIVES_NEAR_THE_BEST: u8 = 7;
/// Such a dive frees a random part of the best selection: at least the first of these, and up to the second more.
const LEAST_FREED: f64 = 0.3;
const FURTHER_FREED: f64 = 0.4;

#[derive(Debug)]
enum Stage {
    Responding(ColumnSelection),
    AtTheRoot { passes_made: u32 },
    Diving { master: RestrictedMaster, fixes_columns: bool, passes_left: u32 },
}

#[derive(Debug)]
pub(crate) struct ColumnGeneration {
    model: Decomposition,
    rng: Rng,
    stage: Stage,
    /// The master in which nothing is fixed.
    root: Option<RestrictedMaster>,
    bound: Option<i64>,
    best: Option<ColumnSelection>,
    is_best_new: bool,
}

impl ColumnGeneration {
    pub(crate) fn new(model: Decomposition, seed: u64) -> Self {
        let stage = Stage::Responding(ColumnSelection::new(&model, Vec::new()));
        Self {
            model,
            rng: Rng::with_seed(seed),
            stage,
            root: None,
            bound: None,
            best: None,
            is_best_new: false,
        }
    }

    /// A dive often keeps much of the best selection: some of its blocks, or its steps outside a window.
    fn start_dive(&mut self, mut master: RestrictedMaster) -> Stage {
        let Self { model, rng, best, .. } = self;
        let freed = LEAST_FREED + FURTHER_FREED * rng.f64();
        let frees_a_window = rng.bool();

        // The window may start before the first step, since the ends would seldom be free otherwise.
        let longest = model.blocks.iter().map(|block| block.steps.len()).max().unwrap_or(1);
        let length = (freed * longest as f64) as usize;
        let first = rng.usize(..longest + length / 2).saturating_sub(length / 2);
        let first = first.min(longest - length);
        let window = first..first + length;

        if let Some(best) = best.as_ref().filter(|best| best.is_feasible()) {
            let stays_near = rng.u8(..10) < DIVES_NEAR_THE_BEST;
            let kept_columns = if stays_near { &best.columns[..] } else { &[] };
            for (block, column) in kept_columns.iter().enumerate() {
                let is_block_kept = rng.f64() > freed;
                let steps = model.blocks[block].steps.len();
                let is_kept = |step: usize| {
                    if frees_a_window {
                        !window.contains(&(step * longest / steps))
                    } else {
                        is_block_kept
                    }
                };
                master.keep(model, block, column, is_kept);
            }
        }
        master.stiffness = IN_A_DIVE;
        Stage::Diving { master, fixes_columns: rng.bool(), passes_left: FIRST_PASSES }
    }

    /// Selects the columns that are nearest to some values.
    fn nearest_to(
        &self,
        values: &[i64],
        budget: &mut Budget,
    ) -> Result<ColumnSelection, StopReason> {
        let mut columns = Vec::new();
        for block in &self.model.blocks {
            budget.spend(block.diagram.work_to_price())?;
            let distance = |step: usize, label: &[Mark]| {
                let value = self.model.values[label[0] as usize];
                i64::from(value != values[block.steps[step].variable])
            };
            columns.push(block.diagram.cheapest(distance).marks);
        }
        Ok(ColumnSelection::new(&self.model, columns))
    }

    pub(crate) fn step(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        let model = &self.model;
        match &mut self.stage {
            Stage::Responding(selection) => {
                let best_rank = self.best.as_ref().map(ColumnSelection::rank);
                let before = selection.rank();
                selection.sweep(model, &mut self.rng, budget)?;
                let after = selection.rank();

                if best_rank.is_none_or(|best| after <= best) {
                    self.is_best_new |= best_rank != Some(after);
                    self.best = Some(selection.clone());
                }
                // Before the first sweep there were no columns to rank.
                if best_rank.is_some() && after == before {
                    self.root
                        .get_or_insert_with(|| RestrictedMaster::new(model, &selection.columns));
                    self.stage = Stage::AtTheRoot { passes_made: 0 };
                }
            }
            Stage::AtTheRoot { passes_made } => {
                let root = self.root.as_mut().expect("the root is made before its first pass");
                let progress = f64::from(*passes_made) / f64::from(ROOT_PASSES);
                root.stiffness = geometric_mix(STIFF, SLACK, progress);
                let bound = root.price(model, budget)?;
                self.bound = self.bound.max(Some(bound));
                root.reoptimise(2 * ROUNDS, budget)?;

                *passes_made += 1;
                if *passes_made == ROOT_PASSES {
                    let master = root.clone();
                    self.stage = self.start_dive(master);
                }
            }
            Stage::Diving { master, fixes_columns, passes_left: passes_left @ 0 } => {
                let has_fixed = if *fixes_columns {
                    master.fix_column(model, &mut self.rng)
                } else {
                    master.fix_values(model, &mut self.rng)
                };
                if has_fixed {
                    *passes_left = LATER_PASSES;
                    master.reoptimise(ROUNDS, budget)?;
                } else {
                    self.stage = Stage::Responding(ColumnSelection::new(model, master.leaders()));
                }
            }
            Stage::Diving { master, passes_left, .. } => {
                *passes_left -= 1;
                let bound = master.price(model, budget)?;
                master.reoptimise(ROUNDS, budget)?;
                if self.best.as_ref().is_some_and(|best| best.is_feasible() && bound > best.cost) {
                    self.stage = Stage::AtTheRoot { passes_made: ROOT_PASSES / 2 };
                }
            }
        }
        Ok(())
    }

    /// The best values for some variables, by index, if they are better than the last proposal.
    pub(crate) fn propose(&mut self) -> Option<Vec<(usize, i64)>> {
        let is_new = std::mem::take(&mut self.is_best_new);
        let best = self.best.as_ref().filter(|best| is_new && best.is_feasible())?;
        self.model.values_of(&best.columns)
    }

    /// Takes up the values of a better solution.
    pub(crate) fn go_on_from(
        &mut self,
        values: &[i64],
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let selection = self.nearest_to(values, budget)?;
        if self.best.as_ref().is_none_or(|best| selection.rank() < best.rank()) {
            if self.root.is_none() {
                self.stage = Stage::Responding(selection.clone());
            }
            self.best = Some(selection);
        }
        Ok(())
    }

    /// In its own view.
    pub(crate) fn has_solution(&self) -> bool {
        self.best.as_ref().is_some_and(ColumnSelection::is_feasible)
    }

    /// The cost that no solution can beat.
    pub(crate) fn bound(&self) -> Option<i64> {
        self.bound.filter(|_| !self.model.may_overcharge)
    }
}
