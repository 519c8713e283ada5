//! The arcs of some routes or of a circuit, for the cuts that know what those are.

use crate::flat::Fleet;
use crate::learning::Lit;

/// A constraint that always holds, in an optimisation. The depot of routes is the place 0.
#[derive(Clone, Debug)]
pub(crate) struct RouteArcs {
    pub(crate) fleet: Fleet,
    /// Whether it is a circuit, which may leave places out. Its depot is a place like any other.
    pub(crate) is_one_cycle: bool,
    /// From each place to each. An arc that could never be taken is `Lit::FALSE`.
    pub(crate) arcs: Vec<Vec<Lit>>,
}
