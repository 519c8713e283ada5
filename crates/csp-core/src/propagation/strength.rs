//! How much is deduced after each decision.

/// How much the search deduces after each decision. Every strength finds the same solutions.
///
/// The two weaker strengths are the textbook's. They try each remaining value of every variable in
/// turn, a lone value too, and only such a decision wakes constraints: a variable that merely has
/// one value left is not yet *decided*. How a constraint is written makes no difference to them,
/// except that `&` and [`all`](crate::all) are lists of constraints, and all-different is one for
/// each pair. A propagator of your own, or another global constraint that is no table, runs once
/// after each decision on its variables under forward checking. At both, a constraint on one
/// variable prunes before the search.
///
/// ```
/// use csp_core::{Model, Propagation, all_different};
///
/// let mut model = Model::new();
/// let seat = model.ints("seat", 3, 0..3);
/// model.require(all_different(&seat));
///
/// let solver = model.solver()?;
/// let decisions = |strength| solver.clone().propagation(strength).count().statistics().decisions;
/// assert_eq!(decisions(Propagation::Backtracking), 30);
/// assert_eq!(decisions(Propagation::ForwardChecking), 15);
/// assert_eq!(decisions(Propagation::Full), 10);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Propagation {
    /// No decision prunes anything. A constraint is checked once all its variables are decided.
    Backtracking,
    /// Each constraint on the decided variable that has one undecided variable left removes the
    /// values of that one which would break it. An emptied domain fails at once.
    ForwardChecking,
    /// Constraints prune until none can prune more. The search branches two ways, `x = v` and then
    /// `x ≠ v`, and a variable with one value left counts as decided.
    #[default]
    Full,
}

/// As `backtracking`, `forward checking` or `full`.
impl std::fmt::Display for Propagation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Backtracking => "backtracking",
            Self::ForwardChecking => "forward checking",
            Self::Full => "full",
        })
    }
}

/// The text is not a [`Propagation`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a strength; write backtracking, forward or full")]
pub struct ParsePropagationError(String);

/// From `backtracking`, `forward` or `full`, from what it prints as, or from `bt`, `fc` or `mac`.
impl std::str::FromStr for Propagation {
    type Err = ParsePropagationError;

    fn from_str(text: &str) -> Result<Self, ParsePropagationError> {
        match &*text.trim().to_ascii_lowercase().replace(['_', '-'], " ") {
            "backtracking" | "bt" => Ok(Self::Backtracking),
            "forward" | "forward checking" | "fc" => Ok(Self::ForwardChecking),
            "full" | "mac" => Ok(Self::Full),
            _ => Err(ParsePropagationError(text.into())),
        }
    }
}
