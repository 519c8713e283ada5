//! Why there is no solution: a minimal set of constraints that conflict.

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
        conflicting.names.iter().try_for_each(|name| write!(f, "\n- {name}"))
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
    /// let (lunch, talk) = (model.int("lunch", 11..=14), model.int("talk", 9..=17));
    /// model.require(lunch.less_than(talk)).named("the talk is after lunch");
    /// model.require(lunch.not_equals(14));
    ///
    /// let solver = model.solver()?.assuming([talk.at_most(10)])?;
    /// let expected = "These cannot all hold:\n- the talk is after lunch\n- talk <= 10";
    /// assert_eq!(solver.explain().to_string(), expected);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn explain(&self) -> Explanation {
        let all = Arc::new(self.requirements());
        let everything = Vec::from_iter(0..all.len());
        let asked =
            Oracle::new(self, &all).and_then(|mut it| Ok((it.ask(&everything, false)?, it)));
        let (mut conflicting, mut oracle) = match asked {
            Ok((Answer::Conflict(core), oracle)) => (core, oracle),
            Ok((Answer::Solved(solution), _)) => return Explanation::Solved(solution),
            Ok((Answer::Unknown, _)) => unreachable!("only an impatient search gives up"),
            Err(reason) => return Explanation::Stopped(reason),
        };
        let stopped = shrink(&mut oracle, everything, &mut conflicting).err();
        let constraints = conflicting.into_iter().filter_map(|position| all.at(position));
        let names = constraints.map(|it| self.model().name_of(&it)).collect();
        Explanation::NoSolution(ConflictSet { names, stopped })
    }
}

/// Makes a conflicting set minimal. It tries to do without the last of it that is not known to be
/// needed, with any earlier suspect in its place. Both lists ascend.
fn shrink(
    oracle: &mut Oracle<'_>,
    mut suspects: Vec<usize>,
    conflicting: &mut Vec<usize>,
) -> Result<(), StopReason> {
    let (mut needed, mut stride) = (Vec::new(), 1);
    while let Some(&last) = conflicting.iter().rev().nth(needed.len()) {
        suspects.truncate(suspects.partition_point(|&it| it <= last));
        let has_others = suspects.len() + needed.len() > conflicting.len();
        let kept = &suspects[..suspects.len().saturating_sub(stride)];
        match oracle.ask(&[kept, &needed].concat(), has_others || stride > 1)? {
            Answer::Conflict(core) => (*conflicting, stride) = (core, 2 * stride),
            _ if stride > 1 => stride = 1,
            Answer::Solved(_) => needed.insert(0, last),
            Answer::Unknown => suspects.clone_from(conflicting),
        }
    }
    Ok(())
}
