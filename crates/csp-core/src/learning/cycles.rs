//! Cycles that run through sums, as `left + width <= right` does where the width is a variable. Bounds would creep round
//! such a cycle lap after lap, and [`differences`](super::differences) sees only those of edges alone.
//!
//! 1. The reason of a side's last rise gives a *step*: that side is at least another plus a length. A sum gives one for two terms
//!    of equal weight, if its other terms are taken at their present least values.
//! 2. The steps are followed back from the latest rise. If they lead round a cycle of positive length, their premises cannot all hold.

use rustc_hash::FxHashMap;

use super::engine::LearningEngine;
use super::fact::{Fact, Side};
use super::trail::{Deduced, Reason};

/// The side is at least `from + length`, if the premises from `first_premise` on hold.
struct CycleStep {
    from: Side,
    length: i128,
    first_premise: usize,
    origin: u32,
}

impl LearningEngine {
    /// It takes less than the propagation has, and is not counted as work.
    #[cold]
    pub(super) fn refute_cycle_of_sums(&mut self) -> Deduced {
        let Some(&Fact::AtLeast(mut side, _)) = self.trail.entries.last().map(|entry| &entry.fact)
        else {
            return Ok(());
        };
        let mut steps = Vec::new();
        let mut premises = Vec::new();
        let mut step_into = FxHashMap::default();
        while !step_into.contains_key(&side) {
            let Some(step) = self.step_into(side, &mut premises) else { return Ok(()) };
            step_into.insert(side, steps.len());
            side = step.from;
            steps.push(step);
        }

        let cycle = &steps[step_into[&side]..];
        if cycle.iter().map(|step| step.length).sum::<i128>() <= 0 {
            return Ok(());
        }
        let reason = self.trail.store(cycle[0].origin, |_, stored| {
            stored.extend(&premises[cycle[0].first_premise..]);
        });
        self.trail.deduce(Fact::NEVER, reason)
    }

    /// Step 1, for a side that has risen in this level.
    fn step_into(&self, side: Side, premises: &mut Vec<Fact>) -> Option<CycleStep> {
        let first_premise = premises.len();
        let entry = self.trail.entries[self.trail.latest_rise(side) as usize];
        if entry.level as usize != self.trail.level() {
            return None;
        }
        let ((from, length), origin) = match entry.reason {
            Reason::Edge { from, slot } => {
                let (condition, _, weight) = self.differences.leaving(from).nth(slot as usize)?;
                premises.push(condition.into());
                ((from, weight.into()), self.differences.origin(from, slot))
            }
            Reason::Sum { sum, term } => {
                (self.sums.as_step(sum, term, &self.trail, premises)?, self.sums.origin(sum))
            }
            _ => return None,
        };
        Some(CycleStep { from, length, first_premise, origin })
    }
}
