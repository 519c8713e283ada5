//! What a try assumes. A variable that is not freed keeps its value. But of one that is ordered against others, as the start of
//! a task is, only that order stays.

use super::generators::Generators;
use crate::learning::{Fact, Representation, Side};
use crate::search::conflict_driven::Learner;
use crate::store::Decision;

impl Generators {
    /// The facts come in a random order, since any that is false by its turn is passed over.
    pub(super) fn facts_to_keep(
        &mut self,
        learner: &Learner,
        is_freed: &[bool],
        values: &[i64],
    ) -> Vec<Fact> {
        let engine = &learner.engine;
        let mut staying = self.variables.clone();
        staying.retain(|&index| !is_freed[index]);
        let mut staying_values = vec![None; engine.trail.integers()];
        for &index in &staying {
            if let Representation::Integer(side) = learner.variables[index] {
                staying_values[side.integer()] = Some(values[index]);
            }
        }
        self.rng.shuffle(&mut staying);

        let mut kept = Vec::new();
        for index in staying {
            let kept_before = kept.len();
            let variable = learner.variables[index];
            // A variable whose values have literals is a choice among them, and no time.
            if let Representation::Integer(side) = variable
                && variable.inner_values(&engine.trail, &engine.values).len() < 2
            {
                keep_orders(learner, side, values[index], &staying_values, &mut kept);
            }
            if kept.len() == kept_before {
                kept.extend(learner.facts_for_value(index, values[index]));
            }
        }
        kept
    }

    /// A fact that gives one of the freed variables another value.
    pub(super) fn a_change(
        &mut self,
        learner: &Learner,
        is_freed: &[bool],
        values: &[i64],
    ) -> Option<Fact> {
        let freed = Vec::from_iter(self.variables.iter().copied().filter(|&index| is_freed[index]));
        let index = self.rng.one_of(&freed)?;
        let variable = learner.variables[index];
        let value = values[index];
        if let Some([differs, _]) =
            variable.facts(Decision::NotEqual(value), &learner.engine.values)
        {
            return Some(differs);
        }
        let (low, high) = variable.bounds(&learner.engine.trail);
        let is_up = value <= low || (value < high && self.rng.bool());
        Some(if is_up { !variable.at_most(value.into()) } else { !variable.at_least(value.into()) })
    }
}

/// Denies each open order between an integer and another that stays, if their values break it.
/// `staying_values` has those values, by integer.
fn keep_orders(
    learner: &Learner,
    side: Side,
    value: i64,
    staying_values: &[Option<i64>],
    kept: &mut Vec<Fact>,
) {
    for (from, from_value) in [(side, value), (!side, !value)] {
        for (condition, to, gap) in learner.engine.conditional_edges(from) {
            let Some(other) = staying_values[to.integer()] else { continue };
            let to_value = if to.is_mirrored() { !other } else { other };
            if to_value < from_value + gap {
                kept.push((!condition).into());
            }
        }
    }
}
