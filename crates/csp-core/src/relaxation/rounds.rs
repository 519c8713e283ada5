//! The record of a relaxation's rounds of cuts.

use super::probes::Implications;
use super::row::LinearRow;

/// A round has paid if it has raised the bound by this part of all that rounds have, and more than the perturbation could.
const LEAST_PART_OF_THE_RISE: f64 = 0.01;
const LEAST_RISE: f64 = 1e-3;
/// The first rounds end after this many in a row that have not paid. Ties can hide the worth of one or two.
pub(super) const MOST_FRUITLESS_ROUNDS: u32 = 3;
/// A family gets this much work in a round, and more for each term of the model's rows.
const WORK_FOR_A_FAMILY: u64 = 200_000;
const WORK_FOR_EACH_TERM: u64 = 20;

/// What a relaxation keeps from one round to the next.
#[derive(Debug)]
pub(super) struct Cutting {
    /// The rows from this one on are cuts.
    pub(super) first_cut: usize,
    pub(super) work_for_a_family: u64,
    /// By cut, the removals that have found it inactive. `None` if it has been removed.
    pub(super) ages: Vec<Option<u8>>,
    pub(super) cuts_since_removal: usize,
    pub(super) implications: Implications,
    pub(super) is_round_wanted: bool,
    /// There until the latest round has been judged.
    pub(super) objective_before_round: Option<f64>,
    pub(super) total_rise: f64,
    pub(super) fruitless_rounds: u32,
    pub(super) next_round_at: u64,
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
    pub(super) fn judge(&mut self, objective: f64, work: u64) {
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
