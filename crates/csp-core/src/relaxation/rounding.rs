//! The decisions that the relaxation's solution suggests to a search.

use super::Relaxation;
use crate::learning::{Fact, LearningEngine, Trail};

/// A value this close to an integer is taken for one, since its fraction may be rounding error.
const INTEGER_TOLERANCE: f64 = 1e-4;

impl Relaxation {
    /// For each column whose value is a fraction, the decision that rounds it, and how far that
    /// moves it.
    pub(crate) fn roundings<'a>(
        &'a self,
        engine: &'a LearningEngine,
    ) -> impl Iterator<Item = (Fact, f64)> {
        // A column that is not basic is at one of its bounds, which are integers.
        let basic = if self.is_solved { self.program.basic_columns() } else { &[] };
        basic.iter().filter_map(|&column| self.rounding(column, &engine.trail))
    }

    fn rounding(&self, column: usize, trail: &Trail) -> Option<(Fact, f64)> {
        if self.is_cost(column) {
            return None;
        }
        let value = self.program.values()[column];
        let distance = (value - value.round()).abs();
        let up = self.columns[column].at_least(value.ceil() as i128);
        let decision = if value.round() > value { up } else { !up };
        (distance > INTEGER_TOLERANCE && is_undecided(up, trail)).then_some((decision, distance))
    }

    /// A decision towards the solution, if that has a value that the engine has not fixed.
    pub(crate) fn next_value(&self, engine: &LearningEngine) -> Option<Fact> {
        if !self.is_solved {
            return None;
        }
        let mut first = None;
        for (column, (variable, value)) in
            self.columns.iter().zip(self.program.values()).enumerate()
        {
            if self.is_cost(column) {
                continue;
            }
            let wanted = value.round() as i128;
            for fact in [variable.at_least(wanted), variable.at_most(wanted)] {
                if !is_undecided(fact, &engine.trail) {
                    continue;
                }
                // A true literal settles much, and a false one little.
                if matches!(fact, Fact::True(lit) if lit.is_positive()) {
                    return Some(fact);
                }
                first = first.or(Some(fact));
            }
        }
        first
    }
}

fn is_undecided(fact: Fact, trail: &Trail) -> bool {
    !trail.holds(fact) && !trail.holds(!fact)
}
