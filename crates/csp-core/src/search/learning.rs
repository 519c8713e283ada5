//! Whether a search learns from its failures.

use std::fmt;
use std::str::FromStr;

/// Whether a search learns from its failures, by lazy clause generation.
///
/// The *learner* works out which of its decisions caused each failure, keeps that as a clause, and
/// jumps back over the decisions that had no part in it. Its nodes cost more than those of plain
/// depth-first search, and on a hard problem it needs far fewer. No setting changes the answer, and
/// the two textbook [strengths](crate::Propagation) never learn.
///
/// It parses from, and prints as, `auto`, `in-turns`, `always` or `never`.
///
/// ```
/// use csp_core::{Learning, Model, Outcome};
///
/// let mut model = Model::new();
/// model.ints("idle", 40, 0..3);
/// let corner = model.ints("corner", 3, 0..2);
/// for (one, other) in [(0, 1), (1, 2), (2, 0)] {
///     model.require(corner[one].not_equals(corner[other]));
/// }
///
/// // In input order, a search that did not learn would fail for each of the 3⁴⁰ idle assignments.
/// let solver = model.solver()?.variable_order(csp_core::heuristics::InputOrder);
/// let mut search = solver.learning(Learning::Always).solutions();
/// assert_eq!(search.next_outcome(), Outcome::NoSolution);
/// assert_eq!(search.statistics().conflicts, 2);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Learning {
    /// As `InTurns`, unless you have set an order, a phase or restarts. Then it is as `Never`, so
    /// that the search is just the one that you asked for.
    #[default]
    Auto,
    /// Depth-first search starts, and is all that an easy problem gets. Then it takes turns with
    /// the learner, and both follow your orders and phases. Counts and observed searches are left
    /// to depth-first search, and so is the rest of a list once that has found a few of its solutions.
    InTurns,
    /// The learner answers every question alone, and follows your orders and phases. To list or
    /// count, it keeps a clause against each solution. On several threads, each has a learner.
    Always,
    /// Depth-first search answers every question alone.
    Never,
}

/// The text is not a setting of [`Learning`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a setting of learning; write auto, in-turns, always or never")]
pub struct ParseLearningError(String);

impl FromStr for Learning {
    type Err = ParseLearningError;

    fn from_str(text: &str) -> Result<Self, ParseLearningError> {
        match &*text.trim().to_ascii_lowercase().replace('_', "-") {
            "auto" => Ok(Self::Auto),
            "in-turns" => Ok(Self::InTurns),
            "always" => Ok(Self::Always),
            "never" => Ok(Self::Never),
            _ => Err(ParseLearningError(text.into())),
        }
    }
}

impl fmt::Display for Learning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::InTurns => "in-turns",
            Self::Always => "always",
            Self::Never => "never",
        })
    }
}
