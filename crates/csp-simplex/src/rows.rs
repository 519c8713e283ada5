//! The rows, and the search for a violated one, by partial pricing.
//!
//! 1. Each iteration looks only at the *watched* rows, which have lately been violated or tight.
//! 2. When nothing that is watched is violated, a *scan* looks at all rows, and watches the most
//!    violated.
//! 3. A row that stays slack for some scans is dropped from the watched ones.

/// A scan watches at most so many more rows, so that an iteration has few to look at.
const MOST_WATCHED_BY_A_SCAN: usize = 200;
/// A row stays watched for so many scans, since one that has bound is likely to bind again.
const SCANS_WATCHED: u8 = 12;

/// Keeps the scale of a row without terms finite.
const SMALLEST_NORM: f64 = 1e-9;
/// The excess that is no violation, in the row's units before it was scaled. Both tolerances are ten
/// times those within which a tight row is held, so that a row just released does not seem violated.
const ABSOLUTE_TOLERANCE: f64 = 1e-6;
/// The further excess that is no violation, as a part of the limit.
const RELATIVE_TOLERANCE: f64 = 1e-9;

/// An entry of a sparse vector over the columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nonzero {
    pub(crate) column: usize,
    pub(crate) weight: f64,
}

/// `terms · x <= limit`, scaled so that its weights have length 1. Its excess is then a distance, and
/// can be compared with another row's.
#[derive(Clone, Debug)]
pub(crate) struct ScaledRow {
    /// By column, ascending.
    pub(crate) terms: Box<[Nonzero]>,
    pub(crate) limit: f64,
    /// What the caller's row was multiplied by.
    pub(crate) scale: f64,
    pub(crate) is_tight: bool,
    /// The scans for which the row is still watched.
    scans_left: u8,
}

impl ScaledRow {
    pub(crate) fn new(mut terms: Vec<Nonzero>, limit: f64) -> Self {
        let norm = terms.iter().map(|term| term.weight * term.weight).sum::<f64>().sqrt();
        let scale = 1.0 / norm.max(SMALLEST_NORM);

        terms.sort_by_key(|term| term.column);
        for term in &mut terms {
            term.weight *= scale;
        }
        Self { terms: terms.into(), limit: limit * scale, scale, is_tight: false, scans_left: 0 }
    }

    /// How far the row's sum is above its limit.
    #[inline]
    pub(crate) fn excess(&self, values: &[f64]) -> f64 {
        let mut excess = -self.limit;
        for term in &self.terms {
            excess += term.weight * values[term.column];
        }
        excess
    }

    /// The work of computing the [`excess`](Self::excess).
    #[inline]
    pub(crate) fn work_of_excess(&self) -> u64 {
        2 + self.terms.len() as u64 / 2
    }

    pub(crate) fn weight_of(&self, column: usize) -> f64 {
        match self.terms.binary_search_by_key(&column, |term| term.column) {
            Ok(position) => self.terms[position].weight,
            Err(_) => 0.0,
        }
    }

    /// The excess, unless the row is tight or holds within the tolerance.
    #[inline]
    fn violation(&self, values: &[f64]) -> Option<f64> {
        if self.is_tight {
            return None;
        }
        let tolerance =
            ABSOLUTE_TOLERANCE * self.scale + RELATIVE_TOLERANCE * (1.0 + self.limit.abs());
        let excess = self.excess(values);
        (excess > tolerance).then_some(excess)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ViolatedRow {
    pub(crate) number: usize,
    pub(crate) excess: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RowPool {
    pub(crate) all: Vec<ScaledRow>,
    watched: Vec<usize>,
}

impl RowPool {
    /// The watched row that is most violated. Of equals, the last.
    pub(crate) fn most_violated(&self, values: &[f64], work: &mut u64) -> Option<ViolatedRow> {
        let mut worst: Option<ViolatedRow> = None;
        for &number in &self.watched {
            let row = &self.all[number];
            *work += row.work_of_excess();
            if let Some(excess) = row.violation(values)
                && worst.is_none_or(|worst| excess >= worst.excess)
            {
                worst = Some(ViolatedRow { number, excess });
            }
        }
        worst
    }

    /// Looks at all rows, and watches the most violated. Returns whether any is violated.
    pub(crate) fn scan(&mut self, values: &[f64], work: &mut u64) -> bool {
        let mut violated = Vec::new();
        for (number, row) in self.all.iter_mut().enumerate() {
            *work += row.work_of_excess();
            if let Some(excess) = row.violation(values) {
                violated.push(ViolatedRow { number, excess });
            }
            row.scans_left =
                if row.is_tight { SCANS_WATCHED } else { row.scans_left.saturating_sub(1) };
        }
        self.watched.retain(|&number| self.all[number].scans_left > 0);

        violated.sort_by(|one, other| other.excess.total_cmp(&one.excess));
        for &ViolatedRow { number, .. } in violated.iter().take(MOST_WATCHED_BY_A_SCAN) {
            let row = &mut self.all[number];
            if row.scans_left == 0 {
                self.watched.push(number);
            }
            row.scans_left = SCANS_WATCHED;
        }
        !violated.is_empty()
    }
}
