//! The rows, and the search for one that is broken. Only those that have lately been broken are *watched*,
//! and the rest are looked at when none of those is.

/// So many of the most broken rows become watched at a time.
const BATCH: usize = 200;
/// A row stays watched for this many looks at them all.
const PATIENCE: u8 = 12;

/// Scaled so that its weights have length 1.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// By column, ascending.
    pub(crate) terms: Box<[(usize, f64)]>,
    pub(crate) limit: f64,
    pub(crate) scale: f64,
    pub(crate) is_tight: bool,
    /// The looks for which it is still watched.
    patience: u8,
}

impl Row {
    pub(crate) fn new(mut terms: Vec<(usize, f64)>, limit: f64) -> Self {
        let scale = 1.0 / terms.iter().map(|it| it.1 * it.1).sum::<f64>().sqrt().max(1e-9);
        terms.sort_by_key(|it| it.0);
        terms.iter_mut().for_each(|it| it.1 *= scale);
        Self { terms: terms.into(), limit: limit * scale, scale, is_tight: false, patience: 0 }
    }

    #[inline]
    pub(crate) fn excess(&self, values: &[f64]) -> f64 {
        self.terms.iter().fold(-self.limit, |sum, &(column, weight)| sum + weight * values[column])
    }

    pub(crate) fn weight_of(&self, column: usize) -> f64 {
        self.terms.binary_search_by_key(&column, |it| it.0).map_or(0.0, |at| self.terms[at].1)
    }

    /// By how much it is broken, unless that is within the tolerance.
    #[inline]
    fn breach(&self, values: &[f64]) -> Option<f64> {
        let tolerance = 1e-6 * self.scale + 1e-9 * (1.0 + self.limit.abs());
        (!self.is_tight).then(|| self.excess(values)).filter(|&it| it > tolerance)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub(crate) all: Vec<Row>,
    watched: Vec<usize>,
}

impl Rows {
    /// The watched row that is most broken, and by how much.
    pub(crate) fn most_broken(&self, values: &[f64], work: &mut u64) -> Option<(usize, f64)> {
        let breaches = self.watched.iter().filter_map(|&number| {
            *work += 2 + self.all[number].terms.len() as u64 / 2;
            Some((number, self.all[number].breach(values)?))
        });
        breaches.max_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// Looks at all rows. Returns whether any is broken.
    pub(crate) fn watch_more(&mut self, values: &[f64], work: &mut u64) -> bool {
        let mut broken = Vec::new();
        for (number, row) in self.all.iter_mut().enumerate() {
            *work += 2 + row.terms.len() as u64 / 2;
            broken.extend(row.breach(values).map(|it| (number, it)));
            row.patience = if row.is_tight { PATIENCE } else { row.patience.saturating_sub(1) };
        }
        self.watched.retain(|&number| self.all[number].patience > 0);
        broken.sort_by(|one, other| other.1.total_cmp(&one.1));
        for &(number, _) in broken.iter().take(BATCH) {
            if std::mem::replace(&mut self.all[number].patience, PATIENCE) == 0 {
                self.watched.push(number);
            }
        }
        !broken.is_empty()
    }
}
