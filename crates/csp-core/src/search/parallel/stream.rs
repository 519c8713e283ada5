//! The solutions of a search on several threads, as they arrive.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::learner::Learner;
use super::{Team, locked};
use crate::propagation::limits::StopReason;
use crate::search::depth_first::DepthFirst;
use crate::search::{Solution, Statistics};

/// The threads wait once they are this many solutions ahead of the reader.
const MOST_AHEAD: usize = 256;

#[derive(Debug)]
pub(crate) struct Stream {
    team: Arc<Team>,
    /// With its number of threads and any learner, until the first solution is asked for.
    unstarted: Option<Box<(DepthFirst, usize, Option<Learner>)>>,
    /// The lock only makes it `Sync`.
    running: Option<(Mutex<Receiver<Solution>>, JoinHandle<()>)>,
    delivered: u64,
}

impl Stream {
    pub(crate) fn new(search: DepthFirst, threads: usize, learner: Option<Learner>) -> Self {
        let (team, unstarted) =
            (Arc::new(Team::new(&search)), Some(Box::new((search, threads, learner))));
        Self { team, unstarted, running: None, delivered: 0 }
    }

    pub(crate) fn next(&mut self) -> Option<Solution> {
        if let Some((search, threads, learner)) = self.unstarted.take().map(|it| *it) {
            let ((sender, receiver), team) = (sync_channel(MOST_AHEAD), Arc::clone(&self.team));
            let run = move || {
                let sink = &|it| sender.send(it).is_ok();
                match learner {
                    Some(learner) => team.run_beside(learner, search, threads, sink),
                    None => team.run(search, threads, Some(sink)),
                }
            };
            self.running = Some((Mutex::new(receiver), std::thread::spawn(run)));
        }
        let solution = locked(&self.running.as_ref()?.0).recv().ok();
        match solution {
            Some(_) => self.delivered += 1,
            None => self.finish(),
        }
        solution
    }

    /// Waits for the threads, and passes on any panic of theirs.
    fn finish(&mut self) {
        let Some((receiver, leader)) = self.running.take() else { return };
        self.team.abort.store(true, Relaxed);
        self.team.dismissal.store(true, Relaxed);
        drop(receiver);
        if let Err(panic) = leader.join()
            && !std::thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }

    pub(crate) fn stopped(&self) -> Option<StopReason> {
        locked(&self.team.totals).stopped.filter(|_| self.running.is_none())
    }

    pub(crate) fn statistics(&self) -> Statistics {
        Statistics { solutions: self.delivered, ..locked(&self.team.totals).statistics }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.finish();
    }
}
