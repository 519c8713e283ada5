//! The variables match one of some rows, or none of them. Both are domain consistent.
//!
//! This is compact-table (Demeulenaere and others, 2016): a bit for each row that the domains
//! still allow, and for each value a mask of its rows.

mod dense;
mod small;
mod sparse;

use std::sync::Arc;

use crate::propagation::Propagator;
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

/// Rows, prepared for any number of propagators.
#[derive(Clone)]
pub(crate) struct Table(Arc<dyn Fn(Vec<IntVar>) -> BoxedPropagator + Send + Sync>);

impl Table {
    pub(crate) fn new(width: usize, mut rows: Vec<Vec<i64>>, allows: bool) -> Self {
        rows.sort_unstable();
        rows.dedup();
        let allowed = || {
            (Self::small::<1>(width, &rows).or_else(|| Self::small::<2>(width, &rows)))
                .or_else(|| {
                    Self::small::<4>(width, &rows).or_else(|| Self::small::<8>(width, &rows))
                })
                .or_else(|| Self::dense(width, &rows))
        };
        allows.then(allowed).flatten().unwrap_or_else(|| {
            let rows = Arc::new(sparse::Rows::new(width, &rows));
            Self::making(move |vars| sparse::SparseTable::new(vars, Arc::clone(&rows), allows))
        })
    }

    fn small<const W: usize>(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        small::SmallTable::<W>::new(width, rows)
            .map(|table| Self::making(move |vars| table.on(vars)))
    }

    fn dense(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        let masks = Arc::new(dense::Masks::new(width, rows)?);
        Some(Self::making(move |vars| dense::DenseTable::new(vars, Arc::clone(&masks))))
    }

    fn making<P: Propagator>(make: impl Fn(Vec<IntVar>) -> P + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |vars| Box::new(make(vars))))
    }

    pub(crate) fn on(&self, vars: Vec<IntVar>) -> BoxedPropagator {
        self.0(vars)
    }
}
