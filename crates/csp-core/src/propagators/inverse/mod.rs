//! `forward[i] == j` exactly when `backward[j] == i`. Each such pair is domain consistent.
//!
//! A variable that loses the value `j` has its *partner* `j` lose its own position, and one that
//! is fixed to `j` fixes that partner.

mod long;
mod short;

use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

/// Up to this length, a bit for each pair is the quickest way to find what has been lost.
const LONGEST_BY_BITS: usize = 256;

/// The lists are of one length.
pub(crate) fn inverse(forward: Vec<IntVar>, backward: Vec<IntVar>) -> BoxedPropagator {
    let is_short = forward.len() <= LONGEST_BY_BITS;
    let vars = [forward, backward].concat();
    if is_short {
        Box::new(short::ShortInverse::new(vars))
    } else {
        Box::new(long::LongInverse::new(vars))
    }
}
