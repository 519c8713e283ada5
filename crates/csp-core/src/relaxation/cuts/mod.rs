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
mod subtours;
#[cfg(test)]
mod tests;

use implications::Implications;
use knapsack::Knapsack;

use super::branching::INTEGER_TOLERANCE;
use super::columns::Columns;
use super::row::{Draft, LinearRow};
use super::row_sum::{RowSum, largest_scale};
use super::{Linearization, Relaxation};
use crate::learning::LearningEngine;
use crate::propagation::engine::Propagated;
use crate::sorting::sort_by;

/// A round has paid if it has raised the bound by this part of all that rounds have, and more than the perturbation could.
const LEAST_PART_OF_THE_RISE: f64 = 0.01;
const LEAST_RISE: f64 = 1e-3;
/// The first rounds end after this many in a row that have not paid. Ties can hide the worth of one or two.
const MOST_FRUITLESS_ROUNDS: u32 = 3;
/// A cut is removed once it has been inactive at so many removals, of which each round has one.
const OLDEST_IDLE_CUT: u8 = 8;
/// Below the root, there is a removal after so many cuts.
const CUTS_BETWEEN_REMOVALS: usize = 200;
/// The rows of the tableau that one round reads. Each takes a solve and a sum of many rows.
const MOST_TABLEAU_ROWS: usize = 50;
/// A family gets this much work in a round, and more for each term of the model's rows.
const WORK_FOR_A_FAMILY: u64 = 200_000;
const WORK_FOR_EACH_TERM: u64 = 20;

/// What a relaxation keeps from one round to the next.
#[derive(Debug)]
pub(super) struct Cutting {
    /// The rows from this one on are cuts.
    first_cut: usize,
    work_for_a_family: u64,
    /// By cut, the removals that have found it inactive. `None` if it has been removed.
    ages: Vec<Option<u8>>,
    cuts_since_removal: usize,
    implications: Implications,
    is_round_wanted: bool,
    /// There until the latest round has been judged.
    objective_before_round: Option<f64>,
    total_rise: f64,
    fruitless_rounds: u32,
    next_round_at: u64,
}

impl Cutting {
    pub(super) fn new(rows: &[LinearRow]) -> Self {
        let terms: usize = rows.iter().map(|row| row.terms.len()).sum();
        Self {
            first_cut: rows.len(),
            work_for_a_family: WORK_FOR_A_FAMILY + WORK_FOR_EACH_TERM * terms as u64,
            ages: Vec::new(),
            cuts_since_removal: 0,
            implications: Implications::default(),
            is_round_wanted: false,
            objective_before_round: None,
            total_rise: 0.0,
            fruitless_rounds: 0,
            next_round_at: 0,
        }
    }

    /// Judges the last round by the objective that it has led to.
    fn judge(&mut self, objective: f64, work: u64) {
        let Some(before) = self.objective_before_round.take() else { return };
        let rise = objective - before;
        self.total_rise += rise;
        let has_paid = rise > LEAST_RISE.max(LEAST_PART_OF_THE_RISE * self.total_rise);
        self.fruitless_rounds = if has_paid { 0 } else { self.fruitless_rounds + 1 };
        if self.fruitless_rounds >= MOST_FRUITLESS_ROUNDS {
            self.next_round_at = 2 * work;
        }
    }
}

/// The search for the cuts of one solution.
struct Separation<'a> {
    columns: &'a Columns,
    rows: &'a [LinearRow],
    /// By column.
    values: &'a [f64],
    engine: &'a mut LearningEngine,
    sum: &'a mut RowSum,
    /// The family that is being tried, and the engine's work at which it is to stop.
    family: &'static str,
    until: u64,
    found: Vec<(&'static str, LinearRow)>,
}

impl Separation<'_> {
    fn begin(&mut self, family: &'static str, work: u64) {
        self.family = family;
        self.until = self.engine.budget.work() + work;
    }

    /// Counts some work, and returns whether the family may do more.
    fn affords(&mut self, work: usize) -> Propagated<bool> {
        self.engine.budget.spend(work)?;
        Ok(self.engine.budget.work() < self.until)
    }

    fn offer(&mut self, cut: Draft) {
        self.engine.budget.charge(40 * cut.terms.len());
        if let Some(row) = cut.finish(self.columns, &self.engine.trail) {
            self.found.push((self.family, row));
        }
    }

    /// The columns whose values are fractions, those nearest to a half first.
    fn fractional_columns(&self) -> Vec<usize> {
        let distance = |column: usize| (self.values[column] - self.values[column].round()).abs();
        let mut columns = Vec::from_iter(
            (0..self.values.len()).filter(|&column| distance(column) > INTEGER_TOLERANCE),
        );
        sort_by(&mut columns, |&one, &other| distance(other).total_cmp(&distance(one)));
        columns
    }

    /// Each side of a row that is not all 1 and -1, as a knapsack.
    fn separate_from_rows(
        &mut self,
        rows: &[usize],
        separate: fn(&mut Self, Knapsack),
    ) -> Propagated {
        for &number in rows {
            let row = &self.rows[number];
            if row.terms.iter().all(|term| term.weight.abs() == 1) {
                continue;
            }
            if !self.affords(40 * row.terms.len())? {
                break;
            }
            for (limit, sign) in [(row.upper, 1), (row.lower, -1)] {
                if let Some(limit) = limit {
                    let terms =
                        row.terms.iter().map(|term| (i128::from(sign * term.weight), term.column));
                    separate(self, self.knapsack_of(terms.collect(), (sign * limit).into()));
                }
            }
        }
        Ok(())
    }
}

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
