//! Sifting (Bixby and others, 1992). Where the columns far outnumber the active rows, most are too dear to enter the
//! basis. Those are left *asleep*: no iteration looks at them, or keeps their reduced costs.
//!
//! 1. Whenever the reduced costs are computed afresh, all columns but the cheapest go to sleep.
//! 2. Before a run claims an optimum or a cutoff, it prices the sleepers, and wakes those that are at the wrong bound.
//! 3. Before it claims infeasibility, it wakes the cheapest that could mend the infeasible row.

use crate::basis::LARGEST_DUAL_ERROR;
use crate::pivot::SMALLEST_PIVOT;
use crate::program::Program;
use crate::sparse::Entry;

/// So many columns stay awake for each active row, and at least the second number. More make each iteration slower, and
/// fewer make more of steps 2 and 3.
const AWAKE_FOR_A_ROW: usize = 2;
const FEWEST_AWAKE: usize = 300;
/// Sifting pays only if a pivot row usually comes from this many terms for each column that would stay awake. The usual is over
/// about so many pivots.
const TERMS_FOR_AN_AWAKE_COLUMN: usize = 2;
const USUAL_PIVOTS: f64 = 50.0;
/// Step 3 wakes at most so many.
const MOST_TO_MEND: usize = 20;
/// A column that has been needed stays awake for so many pivots, and two more for each active row, so that no run cycles.
const WAKEFUL_PIVOTS: u64 = 500;

#[derive(Clone, Debug)]
pub(crate) struct Sifting {
    pub(crate) sleepers: Vec<u32>,
    is_asleep: Vec<bool>,
    /// By column, the pivots when it was last woken.
    woken_at: Vec<Option<u64>>,
    /// By row, its terms that are awake. It is kept only for the active rows, and only if there are sleepers.
    pub(crate) awake_terms: Vec<Vec<Entry>>,
    usual_terms: f64,
}

impl Sifting {
    pub(crate) fn new(column_count: usize) -> Self {
        Self {
            sleepers: Vec::new(),
            is_asleep: vec![false; column_count],
            woken_at: vec![None; column_count],
            awake_terms: Vec::new(),
            usual_terms: 0.0,
        }
    }

    /// A pivot row has come from rows with so many terms, asleep or not.
    pub(crate) fn note_terms(&mut self, terms: usize) {
        self.usual_terms += (terms as f64 - self.usual_terms) / USUAL_PIVOTS;
    }
}

impl Program {
    /// Step 1.
    pub(crate) fn sift(&mut self) {
        self.sifting.sleepers.clear();
        self.sifting.is_asleep.fill(false);
        let awake_count = FEWEST_AWAKE.max(AWAKE_FOR_A_ROW * self.matrix.active.len());
        if self.stated.len() < 2 * awake_count
            || self.sifting.usual_terms < (TERMS_FOR_AN_AWAKE_COLUMN * awake_count) as f64
        {
            return;
        }

        let patience = WAKEFUL_PIVOTS + 2 * self.matrix.active.len() as u64;
        let mut candidates = Vec::new();
        for column in 0..self.stated.len() {
            let is_needed =
                self.sifting.woken_at[column].is_some_and(|then| self.pivots < then + patience);
            if !self.variables[column].is_basic && !is_needed {
                candidates.push(Entry::new(column, self.reduced_costs[column].abs()));
            }
        }
        // A fixed column is as likely to be needed as any, once its bounds are restored.
        keep_dearest(&mut candidates, awake_count);
        for column in candidates {
            self.sifting.is_asleep[column.index()] = true;
        }
        let Sifting { sleepers, is_asleep, awake_terms, .. } = &mut self.sifting;
        sleepers.extend((0..self.stated.len() as u32).filter(|&column| is_asleep[column as usize]));

        awake_terms.resize(self.matrix.rows.len(), Vec::new());
        for &row in &self.matrix.active {
            awake_terms[row].clear();
            awake_terms[row]
                .extend(self.matrix.rows[row].iter().filter(|term| !is_asleep[term.index()]));
            self.operations += 2 * self.matrix.rows[row].len();
        }
        self.operations += 12 * self.stated.len();
    }

    /// Step 2. Returns whether it has woken any.
    pub(crate) fn price_sleepers(&mut self) -> bool {
        if self.sifting.sleepers.is_empty() {
            return false;
        }
        let misplaced = self.reprice();
        for &column in &misplaced {
            self.move_to_cheaper_bound(column);
        }
        self.wake(&misplaced);
        self.follow_moves();
        self.compute_objective();
        !misplaced.is_empty()
    }

    /// Brings the sleepers' reduced costs up to date, and returns those that are at the wrong bound.
    fn reprice(&mut self) -> Vec<usize> {
        let mut misplaced = Vec::new();
        let (of_columns, duals) = self.reduced_costs.split_at_mut(self.stated.len());
        for &column in &self.sifting.sleepers {
            let column = column as usize;
            let entries = &self.matrix.columns[column];
            let price: f64 = entries.iter().map(|entry| duals[entry.index()] * entry.weight).sum();
            of_columns[column] = self.perturbed_costs[column] - price;
            if of_columns[column] * self.directions[column] < -LARGEST_DUAL_ERROR {
                misplaced.push(column);
            }
            self.operations += 4 + entries.len();
        }
        misplaced
    }

    /// Step 3, for the latest row of the inverse. The sign is that of the ratio test. Returns whether it has woken any.
    pub(crate) fn wake_to_mend(&mut self, sign: f64) -> bool {
        if self.price_sleepers() {
            return true;
        }
        let mut menders = Vec::new();
        for &column in &self.sifting.sleepers {
            let column = column as usize;
            let times = |entry: &Entry| {
                self.workspace.inverse_row.values[self.factors.rank_of_row(entry.index())]
            };
            let entries = &self.matrix.columns[column];
            let weight = sign
                * self.directions[column]
                * entries.iter().map(|entry| times(entry) * entry.weight).sum::<f64>();
            if weight > SMALLEST_PIVOT {
                menders.push(Entry::new(column, -self.reduced_costs[column].abs() / weight));
            }
            self.operations += 4 + 2 * entries.len();
        }
        let passed_over = menders.len().saturating_sub(MOST_TO_MEND);
        keep_dearest(&mut menders, passed_over);
        let mut columns = Vec::from_iter(menders.iter().map(|mender| mender.index()));
        columns.sort_unstable();
        self.wake(&columns);
        !columns.is_empty()
    }

    fn wake(&mut self, columns: &[usize]) {
        let sifting = &mut self.sifting;
        for &column in columns {
            sifting.is_asleep[column] = false;
            sifting.woken_at[column] = Some(self.pivots);
            for entry in &self.matrix.columns[column] {
                sifting.awake_terms[entry.index()].push(Entry::new(column, entry.weight));
            }
        }
        if !columns.is_empty() {
            sifting.sleepers.retain(|&column| sifting.is_asleep[column as usize]);
        }
    }
}

/// Drops so many of the entries with the least weights, and leaves the rest in any order.
fn keep_dearest(entries: &mut Vec<Entry>, dropped: usize) {
    if dropped < entries.len() {
        entries.select_nth_unstable_by(dropped, |one, other| {
            one.weight.total_cmp(&other.weight).then(one.index().cmp(&other.index()))
        });
    }
    entries.drain(..dropped.min(entries.len()));
}
