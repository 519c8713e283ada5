//! The loop on several threads. Each runs its own [`Turns`], and the caller's thread reads the solutions.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::shared::{Ending, Shared};
use super::turns::Turns;
use super::worker::Recipe;
use super::{Advance, Job};
use crate::locks::locked;
use crate::propagation::limits::StopReason;
use crate::search::Statistics;

/// The threads wait once they are this many solutions ahead of the reader, which bounds the memory.
const MOST_UNREAD: usize = 256;

#[derive(Debug)]
pub(super) struct Threads {
    gate: Arc<Gate>,
    handles: Vec<JoinHandle<()>>,
}

/// Where each thread reports after each step, and waits if it is not to go on.
#[derive(Debug)]
struct Gate {
    shared: Arc<Shared>,
    ledger: Mutex<Ledger>,
    wakes_threads: Condvar,
    wakes_reader: Condvar,
}

#[derive(Debug, Default)]
struct Ledger {
    /// The work of all the threads, and that at which they pause.
    work: u64,
    pause_at: u64,
    /// Each thread's, at its index.
    statistics: Vec<Statistics>,
    /// Waking takes a call to the system, so it is done only for one who waits.
    waiting_threads: usize,
    is_reader_waiting: bool,
}

impl Threads {
    /// They do no work until [`advance`](Self::advance) allows it.
    pub(super) fn start(job: &Arc<Job>, recipes: &'static [Recipe], shared: &Arc<Shared>) -> Self {
        let gate = Arc::new(Gate {
            shared: Arc::clone(shared),
            ledger: Mutex::default(),
            wakes_threads: Condvar::new(),
            wakes_reader: Condvar::new(),
        });
        let mut handles = Vec::new();
        for index in 0..job.threads {
            locked(&gate.ledger).statistics.push(Statistics::default());
            let turns = Turns::new(job, recipes, index);
            let gate = Arc::clone(&gate);
            match thread::Builder::new().spawn(move || gate.run(turns, index)) {
                Ok(handle) => handles.push(handle),
                // The first thread's search is complete by itself.
                Err(_) if index > 0 => break,
                Err(error) => panic!("no thread could be started: {error}"),
            }
        }
        Self { gate, handles }
    }

    /// Waits for a solution, or until the threads have done so much work between them. After a solution they go
    /// on with the rest of that work.
    pub(super) fn advance(&mut self, work: u64) -> Advance {
        let Gate { shared, ledger, wakes_threads, wakes_reader } = &*self.gate;
        let mut ledger = locked(ledger);
        ledger.pause_at = ledger.work.saturating_add(work);
        if ledger.waiting_threads > 0 && shared.unread_count() <= MOST_UNREAD / 2 {
            wakes_threads.notify_all();
        }
        while !self.gate.has_news(&ledger) {
            ledger.is_reader_waiting = true;
            ledger = wakes_reader.wait(ledger).unwrap_or_else(PoisonError::into_inner);
        }
        ledger.is_reader_waiting = false;
        drop(ledger);

        // No solution is added after the end, so the end is read first.
        let has_ended = shared.has_ended();
        match shared.next_solution() {
            Some(solution) => Advance::Solution(solution),
            None if has_ended => Advance::Ended,
            None => Advance::Paused,
        }
    }

    pub(super) fn statistics(&self) -> Statistics {
        let mut total = Statistics::default();
        for statistics in &locked(&self.gate.ledger).statistics {
            total.add_work(statistics);
        }
        total
    }

    /// Stops the threads, waits for them, and passes on any panic of theirs.
    pub(super) fn join(&mut self) {
        self.gate.close();
        let mut first_panic = None;
        for handle in self.handles.drain(..) {
            first_panic = first_panic.or(handle.join().err());
        }
        if let Some(panic) = first_panic
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.join();
    }
}

impl Gate {
    /// The life of one thread.
    fn run(&self, mut turns: Turns, index: usize) {
        // Even if this thread panics, the others stop, and the reader wakes to hear of it.
        let _closer = CloseOnDrop(self);
        let mut reported_work = 0;
        loop {
            let mut ledger = locked(&self.ledger);
            ledger.work += turns.work() - reported_work;
            reported_work = turns.work();
            ledger.statistics[index] = turns.statistics();
            if ledger.is_reader_waiting && self.has_news(&ledger) {
                ledger.is_reader_waiting = false;
                self.wakes_reader.notify_one();
            }

            self.wait_for_leave(ledger);
            if self.shared.has_ended() {
                break;
            }
            turns.step(&self.shared);
        }
        turns.finish();
    }

    fn has_news(&self, ledger: &Ledger) -> bool {
        self.shared.has_ended() || ledger.work >= ledger.pause_at || self.shared.unread_count() > 0
    }

    fn wait_for_leave(&self, mut ledger: MutexGuard<'_, Ledger>) {
        while !self.shared.has_ended()
            && (ledger.work >= ledger.pause_at || self.shared.unread_count() >= MOST_UNREAD)
        {
            ledger.waiting_threads += 1;
            ledger = self.wakes_threads.wait(ledger).unwrap_or_else(PoisonError::into_inner);
            ledger.waiting_threads -= 1;
        }
    }

    /// Ends the search unless it has ended, and wakes all who wait.
    fn close(&self) {
        self.shared.end(Ending::Stopped(StopReason::Cancelled));
        // With the lock, none is between its test of the end and its wait.
        let _ledger = locked(&self.ledger);
        self.wakes_threads.notify_all();
        self.wakes_reader.notify_one();
    }
}

struct CloseOnDrop<'a>(&'a Gate);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
