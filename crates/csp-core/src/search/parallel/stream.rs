//! The solutions of a search on several threads, as they arrive.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::learner::Learner;
use super::team::{Sink, Team, Totals, locked};
use crate::propagation::limits::StopReason;
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;
use crate::search::{Solution, Statistics};

/// The threads wait once they are this many solutions ahead of the reader.
const MOST_AHEAD: usize = 256;

/// The searches that the threads run.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "there is one for a whole search")]
pub(crate) enum Job {
    DepthFirst(DepthFirst),
    Both(DepthFirst, Learner),
    Learners(Learner),
}

impl Job {
    /// Counts the solutions, and returns why it has stopped early, if it has.
    pub(crate) fn count(self, plan: &Plan, threads: usize) -> (Statistics, Option<StopReason>) {
        let team = Team::new(plan);
        self.run(&team, threads, None);
        let Totals { statistics, stopped } = *locked(&team.totals);
        (statistics, stopped)
    }

    fn run(self, team: &Team, threads: usize, sink: Option<Sink<'_>>) {
        let threads = if threads == 0 { rayon::current_num_threads() } else { threads };
        match (self, sink) {
            (Self::Both(search, learner), Some(sink)) => {
                team.race(&learner, Some(search), threads, sink);
            }
            (Self::DepthFirst(search) | Self::Both(search, _), _) => {
                team.run(search, threads, sink)
            }
            (Self::Learners(learner), Some(sink)) if learner.is_worth_a_race() => {
                team.race(&learner, None, threads, sink);
            }
            (Self::Learners(learner), _) => team.list_in_parts(&learner, threads, sink),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Stream {
    team: Arc<Team>,
    threads: usize,
    /// It is there until the first solution is asked for.
    unstarted: Option<Box<Job>>,
    /// The lock only makes it `Sync`.
    running: Option<(Mutex<Receiver<Solution>>, JoinHandle<()>)>,
    delivered: u64,
}

impl Stream {
    pub(crate) fn new(job: Job, plan: &Plan, threads: usize) -> Self {
        let team = Arc::new(Team::new(plan));
        Self { team, threads, unstarted: Some(Box::new(job)), running: None, delivered: 0 }
    }

    pub(crate) fn next(&mut self) -> Option<Solution> {
        if let Some(job) = self.unstarted.take() {
            let (sender, receiver) = sync_channel(MOST_AHEAD);
            let team = Arc::clone(&self.team);
            let threads = self.threads;
            let run = move || job.run(&team, threads, Some(&|found| sender.send(found).is_ok()));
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
