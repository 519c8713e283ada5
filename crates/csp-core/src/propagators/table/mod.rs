//! The variables match one of some rows, or none of them. Both are domain consistent.
//!
//! 1. A row is live while every variable has its value.
//! 2. A value stays if some live row has it. With forbidden rows, it stays if some tuple with it is
//!    no live row.
//!
//! This is compact-table (Demeulenaere and others, 2016): a bit for each row that the domains
//! still allow, and for each value a mask of its rows.

mod forbidden;
mod large;
mod masks;
mod small;

use std::sync::Arc;

use crate::propagation::Propagator;
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

/// Rows, prepared for any number of propagators.
#[derive(Clone)]
pub(crate) struct PreparedTable(Arc<dyn Fn(Vec<IntVar>) -> BoxedPropagator + Send + Sync>);

impl PreparedTable {
    pub(crate) fn new(width: usize, mut rows: Vec<Vec<i64>>, allows: bool) -> Self {
        rows.sort_unstable();
        rows.dedup();
        if !allows {
            let rows = Arc::new(forbidden::Rows::new(width, &rows));
            return Self::making(move |vars| {
                forbidden::ForbiddenTable::new(vars, Arc::clone(&rows))
            });
        }
        let mut small =
            [Self::small::<1>, Self::small::<2>, Self::small::<4>, Self::small::<8>].into_iter();
        small.find_map(|make| make(width, &rows)).unwrap_or_else(|| {
            let columns = Arc::new(large::Columns::new(width, &rows));
            Self::making(move |vars| large::LargeTable::new(vars, Arc::clone(&columns)))
        })
    }

    fn small<const W: usize>(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        small::SmallTable::<W>::new(width, rows)
            .map(|table| Self::making(move |vars| table.on(vars)))
    }

    fn making<P: Propagator>(make: impl Fn(Vec<IntVar>) -> P + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |vars| Box::new(make(vars))))
    }

    pub(crate) fn on(&self, vars: Vec<IntVar>) -> BoxedPropagator {
        self.0(vars)
    }
}
