//! The measure of a search.

use std::fmt;
use std::time::Duration;

/// How much work a search has done. It prints as one line, for people to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The nodes of the tree below its root: each value tried, and at full strength each opposite
    /// branch too.
    pub decisions: u64,
    /// The nodes at which a constraint failed.
    pub failures: u64,
    /// The solutions found.
    pub solutions: u64,
    /// The times that the search [started again](crate::Restarts) from its root.
    pub restarts: u64,
    /// The failures that were the [learner](crate::Learning)'s.
    pub conflicts: u64,
    /// The clauses that the learner has made from its conflicts. It keeps only the most useful.
    pub learnt_clauses: u64,
    /// The times that the search jumped back over more than one decision.
    pub backjumps: u64,
    /// The calls to propagators. They leave out the constraints on pairs that the engine runs itself, and
    /// the values that backtracking knows to clash before it tries them.
    pub propagations: u64,
    /// The greatest number of decisions that were waiting for their alternative at one time.
    pub peak_depth: usize,
    /// Wall-clock time from the start of the search.
    pub elapsed: Duration,
}

impl Statistics {
    /// Adds the work of another search of the same question, but not its solutions or its time.
    pub fn add_work(&mut self, other: &Self) {
        self.decisions += other.decisions;
        self.failures += other.failures;
        self.restarts += other.restarts;
        self.conflicts += other.conflicts;
        self.learnt_clauses += other.learnt_clauses;
        self.backjumps += other.backjumps;
        self.propagations += other.propagations;
        self.peak_depth = self.peak_depth.max(other.peak_depth);
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solutions, decisions, failures, restarts, elapsed, .. } = self;
        write!(f, "solutions: {solutions}, decisions: {decisions}, failures: {failures}, ")?;
        let Self { conflicts, learnt_clauses, backjumps, .. } = *self;
        if conflicts > 0 {
            write!(
                f,
                "conflicts: {conflicts}, learnt clauses: {learnt_clauses}, backjumps: {backjumps}, "
            )?;
        }
        write!(f, "restarts: {restarts}, time: {elapsed:.1?}")
    }
}
