//! A column's *pseudo-cost* (Bénichou and others, 1971) is the rise of the bound for each unit by which earlier decisions
//! have moved it, down or up.

use csp_simplex::Column;

use crate::learning::Fact;

/// A rise counts as at least this part of the usual one, so that a product still tells of its other factor.
const LEAST_RISE: f64 = 1e-3;
/// A rise of less than this may be the perturbation's.
const NEGLIGIBLE_RISE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
struct MeanRise {
    total: f64,
    count: f64,
}

impl MeanRise {
    fn add(&mut self, rise: f64) {
        self.total += rise;
        self.count += 1.0;
    }

    /// With one more sample, of the usual rise.
    fn mean(self, usual: f64) -> f64 {
        (self.total + usual) / (self.count + 1.0)
    }
}

/// The latest decision, until the bound below it is known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub(super) column: usize,
    pub(super) is_up: bool,
    pub(super) distance: f64,
    pub(super) decision: Fact,
    pub(super) objective_before: f64,
}

#[derive(Debug)]
pub(super) struct PseudoCosts {
    /// By column: down, and then up.
    rises: Vec<[MeanRise; 2]>,
    /// By column, the rise that is expected before any is known, as a multiple of the usual one.
    priors: Vec<f64>,
    of_all: MeanRise,
    pub(super) latest: Option<Branch>,
}

impl PseudoCosts {
    /// A column that costs more than most is expected to matter more.
    pub(super) fn new(columns: &[Column]) -> Self {
        let column_count = columns.len();
        let sizes = columns.iter().map(|column| column.cost.abs());
        let mean_size = sizes.clone().sum::<f64>()
            / sizes.clone().filter(|&size| size > 0.0).count().max(1) as f64;
        let priors =
            sizes.map(|size| if size > mean_size { size / mean_size } else { 1.0 }).collect();
        Self {
            rises: vec![Default::default(); column_count],
            priors,
            of_all: MeanRise::default(),
            latest: None,
        }
    }

    pub(super) fn record(&mut self, branch: Branch, objective_after: f64) {
        let rise = objective_after - branch.objective_before;
        let rise = if rise > NEGLIGIBLE_RISE { rise / branch.distance } else { 0.0 };
        self.rises[branch.column][usize::from(branch.is_up)].add(rise);
        self.of_all.add(rise);
    }

    /// The rises that are expected of rounding down and up, as multiples of the usual one.
    pub(super) fn expected(&self, column: usize, fraction: f64) -> [f64; 2] {
        let usual = self.of_all.mean(NEGLIGIBLE_RISE);
        let [down, up] =
            self.rises[column].map(|rises| rises.mean(self.priors[column] * usual) / usual);
        [down * fraction, up * (1.0 - fraction)].map(|rise| rise.max(LEAST_RISE))
    }
}
