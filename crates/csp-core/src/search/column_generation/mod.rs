//! Column generation for a model of lines. Each round mixes the lines' patterns, dives from that mixture to one pattern for
//! each, and then lets each line respond to the others until none gains.

mod draft;
mod mixture;
#[cfg(test)]
mod tests;

use crate::random::{Rng, geometric_mix};

use super::proposing::ProposingSearch;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::blocks::Decomposition;
use draft::Draft;
use mixture::Mixture;

/// Building the engines takes about this much work for each symbol of the flat form.
const WORK_TO_BUILD: u64 = 500;
/// The passes over the root in a round, and those after it has started a dive and after each fixing.
const ROOT_PASSES: u32 = 12;
const FIRST_PASSES: u32 = 8;
const LATER_PASSES: u32 = 2;
const STIRS: usize = 6;
/// Stiff ties carry the multipliers far, and slack ones let them settle. So the root goes from one to the other.
const STIFF: f64 = 0.3;
const SLACK: f64 = 0.03;
const IN_A_DIVE: f64 = 0.07;

#[derive(Debug)]
enum Stage {
    Responding(Draft),
    /// How many passes it has made.
    Mixing(u32),
    Diving {
        mixture: Mixture,
        fixes_lines: bool,
        passes: u32,
    },
}

#[derive(Debug)]
pub(crate) struct Patterns {
    whole: Decomposition,
    rng: Rng,
    stage: Stage,
    /// The mixture in which nothing is fixed.
    root: Option<Mixture>,
    bound: Option<i64>,
    best: Option<Draft>,
    is_best_new: bool,
}

impl Patterns {
    pub(crate) fn new(whole: Decomposition, seed: u64) -> Self {
        let stage = Stage::Responding(Draft::new(&whole, Vec::new()));
        Self {
            whole,
            rng: Rng::with_seed(seed),
            stage,
            root: None,
            bound: None,
            best: None,
            is_best_new: false,
        }
    }

    /// Often it keeps much of the best draft: some of its lines, or its steps outside a window.
    fn start_dive(&mut self, mut mixture: Mixture) -> Stage {
        let (whole, rng) = (&self.whole, &mut self.rng);
        let (steps, freed, by_steps) =
            (whole.lines[0].steps.len(), 0.3 + 0.4 * rng.f64(), rng.bool());
        let length = (freed * steps as f64) as usize;
        // The ends would seldom be free otherwise.
        let first = rng.usize(..steps + length / 2).saturating_sub(length / 2).min(steps - length);
        if let Some(best) = self.best.as_ref().filter(|it| it.breaches == 0 && rng.u8(..10) < 7) {
            for (line, pattern) in best.patterns.iter().enumerate() {
                let is_line_kept = rng.f64() > freed;
                let is_kept = |step| {
                    if by_steps { !(first..first + length).contains(&step) } else { is_line_kept }
                };
                mixture.keep(whole, line, pattern, is_kept);
            }
        }
        mixture.stiffness = IN_A_DIVE;
        Stage::Diving { mixture, fixes_lines: rng.bool(), passes: FIRST_PASSES }
    }

    /// Of the patterns that are nearest to some values.
    fn draft_of(&self, values: &[i64], budget: &mut Budget) -> Result<Draft, StopReason> {
        let mut patterns = Vec::new();
        for line in &self.whole.lines {
            budget.spend(line.diagram.size)?;
            let differs = |step: usize, mark| {
                self.whole.values[mark as usize] != values[line.steps[step].variable]
            };
            patterns.push(line.diagram.cheapest(|step, label| differs(step, label[0]).into()).0);
        }
        Ok(Draft::new(&self.whole, patterns))
    }
}

impl ProposingSearch for Patterns {
    fn head_start(&self) -> u64 {
        WORK_TO_BUILD * self.whole.effort as u64
    }

    fn step(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        let whole = &self.whole;
        match &mut self.stage {
            Stage::Responding(draft) => {
                let before = self.best.as_ref().map(|_| draft.rank());
                draft.sweep(whole, &mut self.rng, budget)?;
                if self.best.as_ref().is_none_or(|it| draft.rank() <= it.rank()) {
                    self.is_best_new |=
                        self.best.as_ref().is_none_or(|it| draft.rank() < it.rank());
                    self.best = Some(draft.clone());
                }
                if before == Some(draft.rank()) {
                    self.root.get_or_insert_with(|| Mixture::new(whole, &draft.patterns));
                    self.stage = Stage::Mixing(0);
                }
            }
            Stage::Mixing(passes) => {
                let root = self.root.as_mut().expect("it is made before the first pass");
                root.stiffness =
                    geometric_mix(STIFF, SLACK, f64::from(*passes) / f64::from(ROOT_PASSES));
                self.bound = self.bound.max(Some(root.renew(whole, budget)?));
                root.stir(2 * STIRS, budget)?;
                *passes += 1;
                if *passes == ROOT_PASSES {
                    let mixture = root.clone();
                    self.stage = self.start_dive(mixture);
                }
            }
            Stage::Diving { mixture, fixes_lines, passes: passes @ 0 } => {
                let fix = if *fixes_lines { Mixture::fix_line } else { Mixture::fix_values };
                if !fix(mixture, whole, &mut self.rng) {
                    self.stage = Stage::Responding(Draft::new(whole, mixture.leaders()));
                } else {
                    *passes = LATER_PASSES;
                    mixture.stir(STIRS, budget)?;
                }
            }
            Stage::Diving { mixture, passes, .. } => {
                *passes -= 1;
                let least = mixture.renew(whole, budget)?;
                mixture.stir(STIRS, budget)?;
                if self.best.as_ref().is_some_and(|it| it.breaches == 0 && least > it.cost) {
                    self.stage = Stage::Mixing(ROOT_PASSES / 2);
                }
            }
        }
        Ok(())
    }

    fn propose(&mut self) -> Option<Vec<(usize, i64)>> {
        let best = self
            .best
            .as_ref()
            .filter(|it| std::mem::take(&mut self.is_best_new) && it.breaches == 0)?;
        self.whole.values_of(&best.patterns)
    }

    fn go_on_from(&mut self, values: &[i64], budget: &mut Budget) -> Result<(), StopReason> {
        let draft = self.draft_of(values, budget)?;
        if self.best.as_ref().is_none_or(|it| draft.rank() < it.rank()) {
            if self.root.is_none() {
                self.stage = Stage::Responding(draft.clone());
            }
            self.best = Some(draft);
        }
        Ok(())
    }

    fn bound(&self) -> Option<i64> {
        self.bound.filter(|_| !self.whole.may_overcharge)
    }
}
