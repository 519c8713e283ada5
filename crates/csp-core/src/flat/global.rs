//! What each global constraint says, for local search, which has no use for its propagators.

use std::sync::Arc;

use crate::constraints::{Automaton, Test};
use crate::propagation::propagator::BoxedPropagator;

#[derive(Clone)]
pub(crate) enum Meaning {
    /// The first list has no value twice, apart from this one.
    Distinct(Option<i64>),
    Inverse,
    Circuit,
    /// Each counted value, and the most times that it may occur unless its count is exact.
    Cardinality(Arc<[(i64, Option<i64>)]>),
    Table {
        rows: Tuples,
        allows: bool,
    },
    Predicate(Test),
    Lexicographic {
        is_strict: bool,
    },
    Regular(Automaton),
    Disjunctive,
    Cumulative,
    /// A user's own, which can only be asked.
    Propagator(BoxedPropagator),
}

/// Rows of one length, in order, end to end.
#[derive(Clone, Debug)]
pub(crate) struct Tuples {
    cells: Arc<[i64]>,
    count: usize,
}

impl Tuples {
    pub(super) fn new(rows: &mut [Vec<i64>]) -> Self {
        rows.sort_unstable();
        Self { cells: rows.concat().into(), count: rows.len() }
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn row(&self, number: usize) -> &[i64] {
        let width = self.cells.len() / self.count;
        &self.cells[number * width..][..width]
    }

    pub(crate) fn contains(&self, tuple: &[i64]) -> bool {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.row(middle).cmp(tuple) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return true,
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        false
    }
}
