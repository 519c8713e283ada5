//! For this crate's tests: watches a known solution, after SCIP's debug solution.
//!
//! Nothing that a search deduces may exclude that solution, until the search has found it or a
//! better one. Each worker shows the watch what it deduces, and the first thing that excludes the
//! solution is named in a panic. The watch also counts what it has seen, so that a test can assert
//! that a part really ran.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

/// What the watch is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sight {
    Compilation,
    RootFact,
    LearntClause,
    /// Assumptions that are refuted together.
    Core,
    /// A clause or a sum that a search adds for good.
    AddedConstraint,
    Row,
    /// A cut, with its family.
    Cut(&'static str),
    /// The exact sum of the rows of a relaxation.
    SumOfRows,
    SharedClause,
    SharedFact,
    /// A bound on the cost, with the worker that reports it.
    Bound(&'static str),
    /// A node of depth-first search.
    Node,
    Restart,
    // The rest exclude nothing, and are only counted.
    Turn(&'static str),
    /// A better solution, with the worker that has found it.
    Solution(&'static str),
    Conflict,
    Deletion,
    LiteralsSetAside,
}

impl Sight {
    pub(crate) const OF_NO_ONE_WORKER: [Self; 14] = [
        Self::Compilation,
        Self::RootFact,
        Self::LearntClause,
        Self::Core,
        Self::AddedConstraint,
        Self::Row,
        Self::SumOfRows,
        Self::SharedClause,
        Self::SharedFact,
        Self::Node,
        Self::Restart,
        Self::Conflict,
        Self::Deletion,
        Self::LiteralsSetAside,
    ];
}

/// A fault that a test puts in, to show that the watch catches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlantedFault {
    RowTooTight,
    CutTooDeep,
    SharedClauseTooShort,
}

#[derive(Debug)]
pub(crate) struct SolutionWatch {
    /// Each of the user's variables' values, at its index.
    pub(crate) values: Box<[i64]>,
    /// Turns, runs and the lives of clauses are shorter by this factor.
    pub(crate) haste: u64,
    pub(crate) fault: Option<PlantedFault>,
    counts: Mutex<BTreeMap<Sight, u64>>,
    first_culprit: OnceLock<(Sight, String)>,
}

impl SolutionWatch {
    pub(crate) fn new(values: Box<[i64]>, haste: u64, fault: Option<PlantedFault>) -> Self {
        Self { values, haste, fault, counts: Mutex::default(), first_culprit: OnceLock::new() }
    }

    pub(crate) fn count(&self, sight: Sight) {
        *self.counts.lock().unwrap().entry(sight).or_default() += 1;
    }

    /// Panics unless the sight admits the solution. Every thread then names the first that did not.
    pub(crate) fn check(&self, sight: Sight, admits: bool, describe: impl FnOnce() -> String) {
        self.count(sight);
        if !admits {
            let (sight, details) = self.first_culprit.get_or_init(|| (sight, describe()));
            panic!("the watched solution {:?} is excluded. {sight:?}: {details}", self.values);
        }
    }

    pub(crate) fn counts(&self) -> BTreeMap<Sight, u64> {
        self.counts.lock().unwrap().clone()
    }

    pub(crate) fn first_culprit(&self) -> Option<&(Sight, String)> {
        self.first_culprit.get()
    }
}
