//! *Cuts*: rows that every solution satisfies, and the relaxation's values do not. Floats choose which to make, and
//! each is then worked out in integers from rows, root bounds or propagation. So it holds at every node.
//!
//! | File | Family | When |
//! |---|---|---|
//! | `subtours` | No short cycle, and enough vehicles for a set of stops | At any node |
//! | `implications` | Cliques and implied bounds, from probing | In *rounds* at the root |
//! | `covers` | Lifted covers of a knapsack | The same |
//! | `rounding` | Mixed-integer rounding of a row, or of a row of the tableau | The same |
//! | `halves` | Half of a sum of rows, rounded down | The same |
//!
//! Rounds go on while they raise the bound. After that one is tried whenever the search's work has doubled. A cut
//! that the simplex method has not needed for some rounds is removed.

mod covers;
mod halves;
mod implications;
mod knapsack;
mod rounding;
mod selection;
mod separation;
mod subtours;
#[cfg(test)]
mod tests;

use separation::Separation;

use super::rounds::MOST_FRUITLESS_ROUNDS;
use super::row::LinearRow;
use super::row_sum::largest_scale;
use super::{Linearization, Relaxation};
use crate::learning::LearningEngine;
use crate::propagation::engine::Propagated;

/// A cut is removed once it has been inactive at so many removals, of which each round has one.
const OLDEST_IDLE_CUT: u8 = 8;
/// Below the root, there is a removal after so many cuts.
const CUTS_BETWEEN_REMOVALS: usize = 200;
/// The rows of the tableau that one round reads. Each takes a solve and a sum of many rows.
const MOST_TABLEAU_ROWS: usize = 50;
impl Relaxation {
    /// Whether another round is likely to pay.
    pub(crate) fn is_worth_cutting(&self) -> bool {
        self.program.work() >= self.cutting.next_round_at
    }

    /// The next solve at the root is followed by a round.
    pub(crate) fn ask_for_cuts(&mut self) {
        self.cutting.is_round_wanted = true;
    }

    /// At an optimum, adds some cuts if that is due. Returns whether the program has changed.
    pub(super) fn cut(&mut self, engine: &mut LearningEngine) -> Propagated<bool> {
        if self.linearization != Linearization::Everything {
            return Ok(false);
        }
        let is_at_root = engine.trail.level() == 0;
        let is_round = is_at_root && std::mem::take(&mut self.cutting.is_round_wanted);
        if is_at_root {
            self.cutting.judge(self.program.objective(), self.program.work());
        }
        if is_round {
            self.cutting.objective_before_round = Some(self.program.objective());
        }
        if !is_round && self.model.routes.is_empty() {
            return Ok(false);
        }

        let root_facts = engine.trail.root_facts;
        let values =
            Vec::from_iter((0..self.columns.len()).map(|column| self.program.value(column)));
        let mut cuts = Vec::new();
        for (_family, cut) in self.separate(is_round, &values, engine)? {
            #[cfg(test)]
            let cut = self.watch_cut(cut, _family, engine);
            cuts.push(cut);
        }
        let cuts = selection::best(cuts, &values, &mut engine.budget);

        if is_round && cuts.is_empty() {
            self.cutting.fruitless_rounds = MOST_FRUITLESS_ROUNDS;
            self.cutting.judge(self.program.objective(), self.program.work());
        }
        if is_round || self.cutting.cuts_since_removal >= CUTS_BETWEEN_REMOVALS {
            self.remove_idle_cuts();
        }
        let has_changed = !cuts.is_empty() || engine.trail.root_facts > root_facts;
        for cut in cuts {
            self.add_cut(cut);
        }
        Ok(has_changed)
    }

    fn separate(
        &mut self,
        is_round: bool,
        values: &[f64],
        engine: &mut LearningEngine,
    ) -> Propagated<Vec<(&'static str, LinearRow)>> {
        let work = self.cutting.work_for_a_family;
        let mut separation = Separation {
            columns: &self.columns,
            rows: &self.rows,
            values,
            engine,
            sum: &mut self.sum,
            family: "",
            until: 0,
            found: Vec::new(),
        };
        separation.begin("subtours", work);
        for network in &self.model.routes {
            separation.separate_subtours(network)?;
        }
        if !is_round {
            return Ok(separation.found);
        }

        let active = self.program.active_rows().to_vec();
        let stated =
            Vec::from_iter(active.iter().copied().filter(|&row| row < self.cutting.first_cut));
        separation.begin("implications", work);
        separation.separate_implications(&mut self.cutting.implications)?;
        separation.begin("covers", work);
        separation.separate_from_rows(&stated, Separation::separate_cover)?;
        separation.begin("rounding", work);
        separation.separate_from_rows(&stated, Separation::separate_rounding)?;
        separation.begin("halves", work);
        separation.separate_halves(&active)?;

        separation.begin("tableau", work);
        for column in separation.fractional_columns().into_iter().take(MOST_TABLEAU_ROWS) {
            let work_before = self.program.work();
            let multipliers = self.program.tableau_row(column);
            if !separation.affords((self.program.work() - work_before) as usize)? {
                break;
            }
            let multiples = multipliers.iter().map(|&(row, times)| (&self.rows[row], times));
            let scale = largest_scale(multiples, knapsack::ROOM).floor();
            let whole =
                multipliers.iter().map(|&(row, times)| (row, (times * scale).round() as i64));
            let knapsack = separation.knapsack_of_sum(&Vec::from_iter(whole));
            separation.separate_rounding(knapsack);
        }
        Ok(separation.found)
    }

    fn add_cut(&mut self, cut: LinearRow) {
        let number = self.program.add_row(&cut.in_floats());
        if number == self.rows.len() {
            self.rows.push(LinearRow::default());
            self.cutting.ages.push(None);
        }
        self.rows[number] = cut;
        self.cutting.ages[number - self.cutting.first_cut] = Some(0);
        self.cutting.cuts_since_removal += 1;
    }

    fn remove_idle_cuts(&mut self) {
        self.cutting.cuts_since_removal = 0;
        for (number, slot) in (self.cutting.first_cut..).zip(&mut self.cutting.ages) {
            let Some(age) = slot else { continue };
            *age = if self.program.is_active(number) { 0 } else { *age + 1 };
            if *age == OLDEST_IDLE_CUT {
                self.program.remove_inactive_row(number);
                self.rows[number] = LinearRow::default();
                *slot = None;
            }
        }
    }
}
