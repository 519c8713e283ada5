//! Where a search goes from a dead end.

use std::fmt;
use std::str::FromStr;

/// Where a search goes from a dead end. Each finds the same solutions, under any orders.
///
/// The last two run on one thread, and take no [restarts](crate::Restarts). It parses from, and
/// prints as, `depth-first`, `backjumping` or `discrepancy`, and also parses from `dfs`, `cbj` and
/// `lds`.
///
/// ```
/// use csp_core::heuristics::InputOrder;
/// use csp_core::{Model, Propagation, Traversal};
///
/// let mut model = Model::new();
/// let first = model.int("first", 0..2);
/// model.ints("idle", 5, 0..3);
/// let last = model.int("last", 0..1);
/// model.require(first.not_equals(last));
///
/// let solver = model.solver()?.propagation(Propagation::Backtracking).variable_order(InputOrder);
/// let decisions = |traversal| {
///     solver.clone().traversal(traversal).solution_limit(1).count().statistics().decisions
/// };
/// assert_eq!(decisions(Traversal::DepthFirst), 614);
/// assert_eq!(decisions(Traversal::Backjumping), 14);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Traversal {
    /// Back to the latest decision that has an alternative: chronological backtracking.
    #[default]
    DepthFirst,
    /// Back to the latest decision that had a part in the dead end: conflict-directed backjumping
    /// (Prosser, 1993), known as CBJ, or with forward checking as FC-CBJ.
    ///
    /// At full strength only the [learner](crate::Learning) knows which decisions had a part, so it
    /// runs the search, unless learning is set to `Never`.
    Backjumping,
    /// Limited discrepancy search (Harvey and Ginsberg, 1995), or LDS: depth first, along the paths
    /// that go against the value order at most 0 times, then from the root again at most once, and
    /// so on until no branch is left out. It keeps its solutions, so that it repeats none.
    LimitedDiscrepancy,
}

/// The text is not a [`Traversal`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a traversal; write depth-first, backjumping or discrepancy")]
pub struct ParseTraversalError(String);

impl FromStr for Traversal {
    type Err = ParseTraversalError;

    fn from_str(text: &str) -> Result<Self, ParseTraversalError> {
        match &*text.trim().to_ascii_lowercase().replace('_', "-") {
            "depth-first" | "dfs" => Ok(Self::DepthFirst),
            "backjumping" | "cbj" => Ok(Self::Backjumping),
            "discrepancy" | "lds" => Ok(Self::LimitedDiscrepancy),
            _ => Err(ParseTraversalError(text.into())),
        }
    }
}

impl fmt::Display for Traversal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DepthFirst => "depth-first",
            Self::Backjumping => "backjumping",
            Self::LimitedDiscrepancy => "discrepancy",
        })
    }
}
