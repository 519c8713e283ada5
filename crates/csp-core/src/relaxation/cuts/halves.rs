//! Zero-half cuts (Caprara and Fischetti, 1996), found by elimination modulo 2 (Koster, Zymolka and Kutschka, 2009).
//!
//! If some tight rows add up to even weights and an odd limit, half of that can be rounded down. An odd cycle of
//! exclusions is the usual case. A column that is at a bound may have any weight.
//!
//! 1. Note for each tight row which of the other columns have an odd weight, and whether its limit is odd.
//! 2. Eliminate those columns, the one that is furthest from a bound first.
//! 3. A sum whose limit is odd, and whose odd columns are together less than 1 from their bounds, gives a cut.

use super::Separation;
use super::knapsack::{Origin, ROOM};
use super::rounding::Rounding;
use crate::propagation::engine::Propagated;
use crate::relaxation::columns::INTEGER_TOLERANCE;
use crate::sorting::sort_by;

/// A sum of more rows, or with more odd columns, is dropped. Its cut would be long.
const LONGEST: usize = 60;
/// The odd columns may be this far from their bounds in all. The cut is then violated by half of what is left of 1.
const GREATEST_DISTANCE: f64 = 0.9;
const MOST_CUTS: usize = 100;

#[derive(Clone, Debug, Default)]
struct OddSum {
    /// Both ascend.
    rows: Vec<usize>,
    odd_columns: Vec<usize>,
    is_limit_odd: bool,
}

impl Separation<'_> {
    pub(super) fn separate_halves(&mut self, rows: &[usize]) -> Propagated {
        let mut distances = vec![0.0; self.columns.len()];
        let mut sums = Vec::new();
        for &row in rows {
            self.engine.budget.spend(10 * self.rows[row].terms.len())?;
            sums.extend(self.odd_sum_of(row, &mut distances));
        }
        self.eliminate(&mut sums, &distances)?;

        let distance =
            |sum: &OddSum| sum.odd_columns.iter().map(|&column| distances[column]).sum::<f64>();
        sums.retain(|sum| sum.is_limit_odd && distance(sum) < GREATEST_DISTANCE);
        sort_by(&mut sums, |one, other| one.rows.len().cmp(&other.rows.len()));
        for sum in sums.iter().take(MOST_CUTS) {
            if sum.rows.iter().map(|&row| self.rows[row].magnitude).sum::<f64>() <= ROOM {
                let knapsack =
                    self.knapsack_of_sum(&Vec::from_iter(sum.rows.iter().map(|&row| (row, 1))));
                let rounding = Rounding::new(2, knapsack.limit);
                self.offer_rounded(knapsack, rounding);
            }
        }
        Ok(())
    }

    /// Step 1. It also notes each odd column's distance from its nearer bound.
    fn odd_sum_of(&self, number: usize, distances: &mut [f64]) -> Option<OddSum> {
        let row = &self.rows[number];
        let total = row.total(self.values);
        let is_upper =
            [true, false].into_iter().find(|&side| row.slack(total, side) < INTEGER_TOLERANCE)?;
        let terms = row.terms.iter().map(|term| (term.weight.into(), term.column));
        let knapsack = self.knapsack_of(terms.collect(), row.limit(is_upper)?.into());

        let mut odd_columns = Vec::new();
        for item in knapsack
            .items
            .iter()
            .filter(|item| item.weight % 2 != 0 && item.value > INTEGER_TOLERANCE)
        {
            if let Origin::Column { column, .. } = item.origin {
                distances[column] = item.value;
                odd_columns.push(column);
            }
        }
        let sum = OddSum { rows: vec![number], odd_columns, is_limit_odd: knapsack.limit % 2 != 0 };
        (sum.is_limit_odd || !sum.odd_columns.is_empty()).then_some(sum)
    }

    /// Step 2. The sum that eliminates a column from the others keeps it, and has no further part.
    fn eliminate(&mut self, sums: &mut [OddSum], distances: &[f64]) -> Propagated {
        // A sum stays on the list of a column that it has lost.
        let mut sums_of_columns = vec![Vec::new(); distances.len()];
        for (number, sum) in sums.iter().enumerate() {
            for &column in &sum.odd_columns {
                sums_of_columns[column].push(number);
            }
        }
        let mut order =
            Vec::from_iter((0..distances.len()).filter(|&column| distances[column] > 0.0));
        sort_by(&mut order, |&one, &other| distances[other].total_cmp(&distances[one]));

        let mut is_used = vec![false; sums.len()];
        for column in order {
            let mut holders = std::mem::take(&mut sums_of_columns[column]);
            holders.sort_unstable();
            holders.dedup();
            holders.retain(|&number| {
                !is_used[number] && sums[number].odd_columns.binary_search(&column).is_ok()
            });
            let Some(&shortest) = holders.iter().min_by_key(|&&number| sums[number].size()) else {
                continue;
            };
            is_used[shortest] = true;
            let pivot = sums[shortest].clone();
            if !self.affords(holders.len() * (40 + 4 * pivot.size()))? {
                break;
            }
            for number in holders.into_iter().filter(|&number| number != shortest) {
                sums[number].add(&pivot);
                for &gained in &pivot.odd_columns {
                    sums_of_columns[gained].push(number);
                }
            }
        }
        Ok(())
    }
}

impl OddSum {
    fn size(&self) -> usize {
        self.rows.len() + self.odd_columns.len()
    }

    fn add(&mut self, other: &Self) {
        self.rows = in_just_one(&self.rows, &other.rows);
        self.odd_columns = in_just_one(&self.odd_columns, &other.odd_columns);
        self.is_limit_odd ^= other.is_limit_odd;
        if self.rows.len().max(self.odd_columns.len()) > LONGEST {
            *self = Self::default();
        }
    }
}

fn in_just_one(one: &[usize], other: &[usize]) -> Vec<usize> {
    let mut both = [one, other].concat();
    both.sort_unstable();
    both.chunk_by(|a, b| a == b).filter(|copies| copies.len() == 1).map(|only| only[0]).collect()
}
