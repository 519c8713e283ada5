//! The propagation before any decision, in which every propagator runs.
//!
//! A chain of constraints that is run against its direction moves each bound one link a pass. So an
//! attempt that takes long is followed by one from the other end of the model, which is given twice
//! as long.

use super::engine::{Engine, Propagated};
use crate::store::Domains;

/// The first attempt may run each propagator this many times, and some more. A chain that is run in
/// its direction needs about two.
const FIRST_RUNS_FOR_EACH: u64 = 4;
const FIRST_SPARE_RUNS: u64 = 1000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstFixpoint {
    is_reversed: bool,
    /// How many runs this attempt may take.
    runs: u64,
    /// The engine's count of runs at which this attempt is over.
    ends_at: u64,
}

impl FirstFixpoint {
    pub(crate) fn begin(engine: &mut Engine, domains: &mut Domains) -> Self {
        let runs = FIRST_RUNS_FOR_EACH * engine.propagators.len() as u64 + FIRST_SPARE_RUNS;
        Self::attempt(false, runs, engine, domains)
    }

    fn attempt(is_reversed: bool, runs: u64, engine: &mut Engine, domains: &mut Domains) -> Self {
        let mut entries =
            Vec::from_iter(engine.network.profiles.iter().map(|profile| profile.entry));
        if is_reversed {
            entries.reverse();
        }
        for entry in entries {
            engine.queue.push(entry, &mut domains.trail);
        }
        domains.changes.shrunk = u64::MAX;
        Self { is_reversed, runs, ends_at: engine.propagations + runs }
    }

    /// As the engine's own [`propagate_until`](Engine::propagate_until).
    pub(crate) fn propagate_until(
        &mut self,
        engine: &mut Engine,
        domains: &mut Domains,
        until: u64,
    ) -> Propagated<bool> {
        loop {
            let is_done = engine.propagate_while(domains, |engine| {
                engine.propagations < self.ends_at && engine.budget.work() < until
            })?;
            if is_done || engine.propagations < self.ends_at {
                return Ok(is_done);
            }
            engine.queue.clear(&mut domains.trail);
            *self = Self::attempt(!self.is_reversed, 2 * self.runs, engine, domains);
        }
    }
}
