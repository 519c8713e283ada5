//! Why there is no solution: a minimal set of constraints that conflict.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::Solver;
use crate::compile::Problem;
use crate::heuristics::RecentFailures;
use crate::model::{Constraint, Model};
use crate::propagation::limits::{Clock, StopReason};
use crate::search::Solution;
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::search::progress::Progress;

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
    /// Of several such sets, it prefers the one whose constraints came earlier. The time limit is
    /// for all of its searches together. They use full propagation and [`RecentFailures`],
    /// whatever else is set.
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
        let all = Vec::from_iter(self.requirements().iter().map(Cow::into_owned));
        let mut plan = Plan { decision_limit: self.plan.decision_limit, ..Plan::new() };
        plan.own_orders().variable = Box::new(RecentFailures::default());
        let mut shrinker = Shrinker {
            model: self.model(),
            all: &all,
            plan,
            clock: self.start_clock(),
            smallest: None,
        };
        let everything: Vec<usize> = (0..all.len()).collect();
        let stopped = match shrinker.solve(&everything) {
            Ok(Some(solution)) => return Explanation::Solved(solution),
            Err(reason) => return Explanation::Stopped(reason),
            Ok(None) => match shrinker.needed(&mut Vec::new(), &everything) {
                Ok(minimal) => {
                    shrinker.smallest = Some(minimal);
                    None
                }
                Err(reason) => Some(reason),
            },
        };
        let mut positions = shrinker.smallest.unwrap_or(everything);
        positions.sort_unstable();
        let names =
            positions.into_iter().map(|position| self.model().name_of(&all[position])).collect();
        Explanation::NoSolution(ConflictSet { names, stopped })
    }
}

/// Junker's QuickXplain (2004), over positions in `all`.
struct Shrinker<'a> {
    model: &'a Model,
    all: &'a [Constraint],
    plan: Plan,
    clock: Clock,
    /// The smallest set that is known to conflict.
    smallest: Option<Vec<usize>>,
}

impl Shrinker<'_> {
    fn solve(&mut self, positions: &[usize]) -> Result<Option<Solution>, StopReason> {
        let constraints: Vec<Constraint> =
            positions.iter().map(|&it| self.all[it].clone()).collect();
        let problem = Arc::new(Problem::trusted(self.model, Arc::new(constraints.into())));
        let (plan, clock) = (self.plan.clone(), self.clock.clone());
        let mut search =
            DepthFirst::new(&problem, plan, clock, Progress::new(None)).map_err(|it| it.0)?;
        if search.next_solution() {
            return Ok(Some(search.solution()));
        }
        search.stopped().map_or(Ok(()), Err)?;
        if self.smallest.as_ref().is_none_or(|smallest| positions.len() < smallest.len()) {
            self.smallest = Some(positions.to_vec());
        }
        Ok(None)
    }

    /// A minimal part of `suspects` that conflicts together with `kept`. All of them do, and
    /// `kept` alone does not.
    fn needed(
        &mut self,
        kept: &mut Vec<usize>,
        suspects: &[usize],
    ) -> Result<Vec<usize>, StopReason> {
        if suspects.len() <= 1 {
            return Ok(suspects.to_vec());
        }
        let (earlier, later) = suspects.split_at(suspects.len() / 2);
        let from_later = self.needed_beside(kept, earlier, later)?;
        let from_earlier = self.needed_beside(kept, &from_later, earlier)?;
        Ok([from_earlier, from_later].concat())
    }

    /// The same with `added` kept too, which may leave no suspect needed.
    fn needed_beside(
        &mut self,
        kept: &mut Vec<usize>,
        added: &[usize],
        suspects: &[usize],
    ) -> Result<Vec<usize>, StopReason> {
        kept.extend(added);
        let conflicts = !added.is_empty() && self.solve(kept)?.is_none();
        let needed = if conflicts { Vec::new() } else { self.needed(kept, suspects)? };
        kept.truncate(kept.len() - added.len());
        Ok(needed)
    }
}
