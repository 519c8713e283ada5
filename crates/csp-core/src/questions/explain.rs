//! Why there is no solution: a minimal set of constraints that conflict.
//!
//! The method is deletion, with refinement by cores. Starting from a set that conflicts, it asks the
//! oracle whether the set still conflicts without one of its constraints. If not, that constraint is
//! needed. If so, the oracle's core, which may be far smaller, becomes the set.

use std::fmt;
use std::sync::Arc;

use super::Solver;
use super::oracle::{Answer, Oracle};
use crate::propagation::limits::StopReason;
use crate::search::Solution;

/// The answer of [`Solver::explain`]. It prints as a sentence and a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Explanation {
    /// There is no solution, because of these.
    NoSolution(ConflictSet),
    /// There is nothing to explain: here is a solution.
    Solved(Solution),
    /// The search ended before it could tell whether there is a solution.
    Stopped(StopReason),
}

/// Constraints and assumptions that cannot all hold within the variables' domains.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConflictSet {
    names: Vec<String>,
    stopped: Option<StopReason>,
}

impl ConflictSet {
    /// Their names, or the text of any that has none: constraints in order, then assumptions.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// `None` if the set is minimal, so that without any one of them the others can hold.
    /// Otherwise, what stopped the work before that was so.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conflicting = match self {
            Self::NoSolution(conflicting) => conflicting,
            Self::Solved(_) => return f.write_str("There is a solution."),
            Self::Stopped(reason) => {
                return write!(f, "It is not known whether there is a solution: {reason}.");
            }
        };
        match conflicting.stopped {
            None => f.write_str("These cannot all hold:")?,
            Some(reason) => {
                write!(f, "These cannot all hold, and perhaps fewer cannot, but {reason}:")?
            }
        }
        for name in &conflicting.names {
            write!(f, "\n- {name}")?;
        }
        Ok(())
    }
}

impl Solver {
    /// Finds a minimal set of constraints and assumptions that leave no solution.
    ///
    /// Of several such sets, it prefers the one whose constraints came earlier, unless finding that
    /// one is far harder. The time limit is for all of its searches together. They use full
    /// propagation and orders of their own, and [learn](crate::Learning) unless that is `Never`.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let lunch = model.int("lunch", 11..=14);
    /// let talk = model.int("talk", 9..=17);
    /// model.require(lunch.less_than(talk)).named("the talk is after lunch");
    /// model.require(lunch.not_equals(14));
    ///
    /// let solver = model.solver()?.assuming([talk.at_most(10)])?;
    /// let expected = "These cannot all hold:\n- the talk is after lunch\n- talk <= 10";
    /// assert_eq!(solver.explain().to_string(), expected);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn explain(&self) -> Explanation {
        self.try_to_explain().unwrap_or_else(Explanation::Stopped)
    }

    /// A stop is an error only until a first conflict is known.
    fn try_to_explain(&self) -> Result<Explanation, StopReason> {
        let requirements = Arc::new(self.requirements());
        let all_positions = Vec::from_iter(0..requirements.len());
        let mut oracle = Oracle::new(self, &requirements)?;
        let mut conflicting = match oracle.ask(&all_positions, false)? {
            Answer::Conflict(core) => core,
            Answer::Solved(solution) => return Ok(Explanation::Solved(solution)),
            Answer::Unknown => unreachable!("only an impatient search gives up"),
        };
        let stopped = shrink(&mut oracle, all_positions, &mut conflicting).err();

        let mut names = Vec::new();
        for position in conflicting {
            if let Some(constraint) = requirements.at(position) {
                names.push(self.model().name_of(&constraint));
            }
        }
        Ok(Explanation::NoSolution(ConflictSet { names, stopped }))
    }
}

/// Makes a conflicting set minimal. It tries to do without the last of it that is not known to be
/// needed, with any earlier suspect in its place. Both lists ascend.
fn shrink(
    oracle: &mut Oracle<'_>,
    mut suspects: Vec<usize>,
    conflicting: &mut Vec<usize>,
) -> Result<(), StopReason> {
    let mut needed = Vec::new();
    // How many suspects to drop at once. It doubles for as long as the rest still conflict.
    let mut stride = 1;
    while let Some(&last) = conflicting.iter().rev().nth(needed.len()) {
        suspects.truncate(suspects.partition_point(|&suspect| suspect <= last));
        let kept = &suspects[..suspects.len().saturating_sub(stride)];

        // A question that is only a short cut, or a search for an earlier set, may be given up.
        let has_other_suspects = suspects.len() + needed.len() > conflicting.len();
        let is_impatient = has_other_suspects || stride > 1;
        match oracle.ask(&[kept, &needed].concat(), is_impatient)? {
            Answer::Conflict(core) => {
                *conflicting = core;
                stride *= 2;
            }
            Answer::Solved(_) | Answer::Unknown if stride > 1 => stride = 1,
            Answer::Solved(_) => needed.insert(0, last),
            Answer::Unknown => suspects.clone_from(conflicting),
        }
    }
    Ok(())
}
