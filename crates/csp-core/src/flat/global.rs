//! The global constraints, and what each means. This is their one evaluator.

use std::fmt;
use std::sync::Arc;

use super::automaton::Automaton;
use super::fleet::Fleet;
use super::measures::{self, Measure};
use super::topology::Topology;
use super::tuples::Tuples;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// Each comes with lists of terms, which are named here.
#[derive(Clone, Debug)]
pub(crate) enum Global {
    /// The terms; and the exception, if there is one. With no level, the compiler chooses.
    AllDifferent { level: Option<Consistency>, exception: Option<i64> },
    /// Forward, backward.
    Inverse,
    /// The successors.
    Circuit,
    /// The successors. A node that is its own is left out.
    Subcircuit,
    /// The place after each stop, and whether each is a first.
    Routes(Arc<Fleet>),
    /// A literal for each node, and one for each edge.
    Connected(Arc<Topology>),
    /// The terms, the counted values, their least counts. Here is each value again, with the most
    /// times that it may occur unless its count is exact.
    Cardinality(Arc<[(i64, Option<i64>)]>),
    /// The terms.
    Table { rows: Tuples, allows: bool },
    /// The terms.
    Predicate(Test),
    /// First, second.
    Lexicographic { is_strict: bool },
    /// The word.
    Regular(Automaton),
    /// Starts, durations.
    Disjunctive,
    /// Starts, durations, demands, the capacity.
    Cumulative,
}

impl Global {
    /// 0 if it holds, and otherwise how far it is from that. `values` are those of its lists, end to
    /// end. The positions of those that are to blame are added to `blamed`, where that can be told.
    pub(crate) fn violation(
        &self,
        values: &[i64],
        blamed: &mut Vec<usize>,
        budget: &mut Budget,
    ) -> Measure {
        match self {
            Self::Predicate(_) => budget.tick_users_code()?,
            _ => budget.spend(values.len())?,
        }
        Ok(match self {
            Self::AllDifferent { exception, .. } => {
                let counted = values.iter().copied().filter(|&it| Some(it) != *exception);
                measures::repeats(counted.collect(), budget)?
            }
            Self::Inverse => measures::unanswered(values, blamed),
            Self::Circuit => measures::short_rounds(values, false, blamed, budget)?,
            Self::Subcircuit => measures::short_rounds(values, true, blamed, budget)?,
            Self::Routes(fleet) => fleet.violation(values),
            Self::Connected(topology) => topology.violation(values),
            Self::Cardinality(quotas) => measures::miscounts(quotas, values, budget)?,
            Self::Table { rows, allows } if rows.contains(values) => (!allows).into(),
            Self::Table { rows, allows: true } => measures::changes_to_a_row(rows, values, budget)?,
            Self::Table { .. } => 0,
            Self::Predicate(test) => (!test.0(values)).into(),
            Self::Lexicographic { is_strict } => measures::disorder(values, *is_strict, blamed),
            Self::Regular(automaton) => measures::changes_to_a_word(automaton, values, budget)?,
            Self::Disjunctive => measures::overload(values, values.len() / 2, blamed, budget)?,
            Self::Cumulative => measures::overload(values, values.len() / 3, blamed, budget)?,
        })
    }

    pub(crate) fn holds(&self, values: &[i64], budget: &mut Budget) -> Result<bool, StopReason> {
        match self {
            // The distance to the nearest row would take a pass over them all.
            Self::Table { rows, allows } => Ok(rows.contains(values) == *allows),
            _ => self.violation(values, &mut Vec::new(), budget).map(|it| it == 0),
        }
    }
}

/// A user's closure.
#[derive(Clone)]
pub(crate) struct Test(pub(crate) Arc<Accepts>);

type Accepts = dyn Fn(&[i64]) -> bool + Send + Sync;

impl fmt::Debug for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Test")
    }
}

/// How much a constraint prunes at full strength. More pruning takes longer at each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Consistency {
    /// A fixed variable's value is left in no other domain: the basic level of all-different.
    Value,
    /// Each variable's least and greatest values extend to a solution of the constraint in which
    /// the others are within their bounds, holes ignored.
    Bounds,
    /// Every value left is in a solution of the constraint.
    Domain,
}
