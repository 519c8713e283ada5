//! The arcs of some routes or of a circuit, for the cuts that know what those are.

use crate::flat::Fleet;
use crate::learning::Lit;

/// A constraint that always holds, in an optimisation. In a circuit, the first
/// node is the depot.
#[derive(Clone, Debug)]
pub(crate) struct RouteArcs {
    pub(crate) fleet: Fleet,
    /// From each place to each. An arc that could never be taken is `Lit::FALSE`.
    pub(crate) arcs: Vec<Vec<Lit>>,
}
