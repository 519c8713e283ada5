//! What accumulates along a path, such as a time, a load or a vehicle's number. Each node has a value, which is
//! at least that of the node before plus the *step* of the arc between them.

use super::matrix::{BARRED, LARGEST, Matrix};
use crate::domain::Domain;
use crate::flat::Fleet;
use crate::store::IntVar;

/// The step of an arc that asks nothing of the quantity.
pub(crate) const NO_STEP: i64 = -(1 << 56);

#[derive(Debug)]
pub(crate) struct TourQuantity {
    /// By node. One with no variable has the value 0.
    pub(crate) views: Vec<Option<IntVar>>,
    /// By node, the values that it may have.
    pub(crate) windows: Vec<Domain>,
    /// `None` if each step is just what its two nodes add.
    pub(crate) steps: Option<Matrix>,
    /// By node. No step is less than what its first node adds on leaving, and its second on arriving.
    pub(crate) on_leaving: Vec<i64>,
    pub(crate) on_arriving: Vec<i64>,
    /// By node, whether any arc into it has a step.
    pub(crate) is_arrived_at: Vec<bool>,
    /// By anchor, the most by which the quantity may grow on a path from there, such as the length of a shift.
    pub(crate) spans: Vec<Option<i64>>,
    /// 1 for each arc whose step allows no slack. `None` if all do.
    pub(crate) is_exact: Option<Matrix>,
}

impl TourQuantity {
    #[inline]
    pub(crate) fn step(&self, from: usize, to: usize) -> i64 {
        match &self.steps {
            Some(steps) => steps.at(from, to),
            None => self.on_leaving[from] + self.on_arriving[to],
        }
    }

    /// The load of `routes` has none.
    pub(crate) fn has_variables(&self) -> bool {
        self.steps.is_some()
    }

    pub(super) fn load_of(fleet: &Fleet) -> Self {
        let on_arriving = Vec::from_iter(fleet.demands.iter().copied().chain([0]));
        let nodes = on_arriving.len();
        Self {
            views: vec![None; nodes],
            windows: vec![(0..=fleet.capacity.min(LARGEST)).into(); nodes],
            steps: None,
            on_leaving: vec![0; nodes],
            on_arriving,
            is_arrived_at: vec![true; nodes],
            spans: vec![None; nodes],
            is_exact: None,
        }
    }

    /// An arc with no step counts as having the greatest that would ask nothing.
    pub(super) fn find_least_steps(&mut self, prices: &Matrix) {
        let Some(steps) = &self.steps else { return };
        let nodes = self.views.len();
        let bounds = Vec::from_iter(self.windows.iter().map(Domain::bounds));
        let step = |from: usize, to: usize| {
            let ((_, latest), (earliest, _)) = (bounds[from], bounds[to]);
            steps.at(from, to).max(earliest - latest)
        };
        let targets =
            |from: usize| (0..nodes).filter(move |&to| to != from && prices.at(from, to) < BARRED);

        self.on_arriving = vec![4 * LARGEST; nodes];
        for from in 0..nodes {
            for to in targets(from) {
                self.on_arriving[to] = self.on_arriving[to].min(step(from, to));
            }
        }
        for from in 0..nodes {
            let rests = targets(from).map(|to| step(from, to) - self.on_arriving[to]);
            self.on_leaving[from] = rests.min().unwrap_or(0);
        }
    }
}
