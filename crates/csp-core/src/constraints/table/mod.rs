//! The variables match one of some rows, or none of them. Both are domain consistent.
//!
//! This is compact-table (Demeulenaere and others, 2016): a bit for each row that the domains
//! still allow, and for each value a mask of its rows.

mod dense;
mod sparse;

use std::sync::Arc;

use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

/// Rows, prepared for any number of propagators.
#[derive(Clone, Debug)]
pub(crate) struct Table(Form);

#[derive(Clone, Debug)]
enum Form {
    Dense(Arc<dense::Masks>),
    Sparse { rows: Arc<sparse::Rows>, allows: bool },
}

impl Table {
    pub(crate) fn new(width: usize, mut rows: Vec<Vec<i64>>, allows: bool) -> Self {
        rows.sort_unstable();
        rows.dedup();
        Self(match allows.then(|| dense::Masks::new(width, &rows)).flatten() {
            Some(masks) => Form::Dense(Arc::new(masks)),
            None => Form::Sparse { rows: Arc::new(sparse::Rows::new(width, &rows)), allows },
        })
    }

    pub(crate) fn on(self, vars: Vec<IntVar>) -> BoxedPropagator {
        match self.0 {
            Form::Dense(masks) => Box::new(dense::DenseTable::new(vars, masks)),
            Form::Sparse { rows, allows } => Box::new(sparse::SparseTable::new(vars, rows, allows)),
        }
    }
}
