//! The log of an optimisation.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use csp_core::{Improvement, Solver};

/// The statistics have no more than the latest so many.
const MOST_ENTRIES: usize = 1000;

#[derive(Clone)]
pub(super) struct Listener(pub(super) Arc<dyn Fn(&Improvement) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// A search that is not of the whole problem proves no bound for it, and so has no gap to stop at.
pub(super) fn logged(
    solver: Solver,
    log: Arc<Mutex<Vec<Improvement>>>,
    listener: Option<Listener>,
    is_whole: bool,
) -> Solver {
    let solver = if is_whole { solver } else { solver.gap_limit(0.0) };
    solver.on_improvement(move |&(mut entry)| {
        entry.bound.take_if(|_| !is_whole);
        if is_whole || entry.is_solution {
            listener.iter().for_each(|it| it.0(&entry));
            let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
            if log.len() == MOST_ENTRIES {
                log.remove(0);
            }
            log.push(entry);
        }
    })
}
