//! The variables match one of some rows, or none of them. Both are domain consistent.
//!
//! This is compact-table (Demeulenaere and others, 2016). It keeps a bit for each row, and for each
//! value a mask of its rows.
//!
//! 1. A row is live while every variable has its value.
//! 2. A value stays if some live row has it. With forbidden rows, it stays if some tuple with it is
//!    no live row.
//!
//! Three narrow columns are a [cube] instead.

mod cube;
mod forbidden;
mod large;
mod masks;
mod small;
mod span;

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
            let rows = Arc::new(forbidden::ForbiddenRows::new(width, &rows));
            return Self::making(move |vars| {
                forbidden::ForbiddenTable::new(vars, Arc::clone(&rows))
            });
        }

        // The quickest come first: the fewer words, the better.
        let forms = [
            Self::cube::<8, 1>,
            Self::small::<1>,
            Self::cube::<16, 4>,
            Self::small::<2>,
            Self::small::<4>,
            Self::small::<8>,
        ];
        for make in forms {
            if let Some(table) = make(width, &rows) {
                return table;
            }
        }
        let columns = Arc::new(large::LargeColumns::new(width, &rows));
        Self::making(move |vars| large::LargeTable::new(vars, Arc::clone(&columns)))
    }

    /// `None` if the rows do not fit a cube with planes of that size.
    fn cube<const SIDE: usize, const W: usize>(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        let cube = cube::Cube::<SIDE, W>::new(width, rows)?;
        Some(Self::making(move |vars| cube.on(&vars)))
    }

    /// `None` if the rows do not fit a small table of `W` words.
    fn small<const W: usize>(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        let table = small::SmallTable::<W>::new(width, rows)?;
        Some(Self::making(move |vars| table.on(vars)))
    }

    fn making<P: Propagator>(make: impl Fn(Vec<IntVar>) -> P + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |vars| Box::new(make(vars))))
    }

    /// A propagator of the table on some variables.
    pub(crate) fn on(&self, vars: Vec<IntVar>) -> BoxedPropagator {
        self.0(vars)
    }
}
