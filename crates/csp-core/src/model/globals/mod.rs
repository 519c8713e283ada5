//! The global constraints, as users state them. Their arguments may be any expressions.

mod counting;
mod distinct;
mod meaning;
mod relations;
mod scheduling;
mod sequences;

pub use counting::{Occurrences, global_cardinality};
pub use distinct::{all_different, all_different_except, all_different_with, circuit, inverse};
pub(crate) use meaning::{Meaning, Tuples};
pub use relations::{predicate, slice_predicate, table, table_forbidding};
pub use scheduling::{Task, cumulative, disjunctive};
pub use sequences::{lex_at_most, lex_less_than, regular};

use super::logic::Built;
use crate::propagation::Propagator;

fn just(propagator: impl Propagator) -> Built {
    Ok(vec![Box::new(propagator)])
}
