//! The arcs of some routes or of a circuit, for the searches and the cuts that know what those are.

use crate::flat::Fleet;
use crate::learning::Lit;

/// A constraint that always holds, and whose arcs have a part in the cost. In a circuit, the first
/// node is the depot.
#[derive(Clone, Debug)]
pub(crate) struct RouteArcs {
    pub(crate) fleet: Fleet,
    /// From each place to each. An arc that could never be taken is `Lit::FALSE`.
    pub(crate) arcs: Vec<Vec<Lit>>,
    /// What each arc adds to the cost, as far as that could be told.
    pub(crate) prices: Vec<Vec<i64>>,
}
