//! The log of an optimisation.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use csp_core::{Improvement, Solver};

/// The log keeps only the latest so many entries, since the statistics print it as one line.
const MOST_ENTRIES: usize = 1000;

/// Whoever is told of each entry as it is made.
#[derive(Clone)]
pub(super) struct Listener {
    pub(super) callback: Arc<dyn Fn(&Improvement) + Send + Sync>,
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// The better solutions and bounds of all the searches of a run. Clones share their entries.
#[derive(Clone, Debug)]
pub(super) struct ImprovementLog {
    entries: Arc<Mutex<Vec<Improvement>>>,
    listener: Option<Listener>,
}

impl ImprovementLog {
    pub(super) fn new(listener: Option<Listener>) -> Self {
        Self { entries: Arc::default(), listener }
    }

    /// Has the solver write to this log. A search that is not of the whole problem proves no bound
    /// for it, and so has no gap to stop at.
    pub(super) fn attach(&self, solver: Solver, is_whole_problem: bool) -> Solver {
        let solver = if is_whole_problem { solver } else { solver.gap_limit(0.0) };
        let log = self.clone();
        solver.on_improvement(move |improvement| {
            let mut entry = *improvement;
            if is_whole_problem {
                log.add(entry);
            } else if entry.is_solution {
                entry.bound = None;
                log.add(entry);
            }
        })
    }

    pub(super) fn entries(&self) -> MutexGuard<'_, Vec<Improvement>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, entry: Improvement) {
        if let Some(listener) = &self.listener {
            (listener.callback)(&entry);
        }
        let mut entries = self.entries();
        if entries.len() == MOST_ENTRIES {
            entries.remove(0);
        }
        entries.push(entry);
    }
}
