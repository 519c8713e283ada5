//! Listing and counting with learners alone. The search is cut into many parts, and each thread's learner
//! assumes one after another, and keeps its clauses.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use super::learner::Learner;
use super::team::{AbortOnPanic, SLICE, Sink, Team, join, locked};
use crate::compile::learning::Request;
use crate::propagation::limits::StopReason;
use crate::search::conflict_driven::{ConflictDriven, Optimizer, Part, Verdict};
use crate::search::plan::Plan;

/// Parts differ widely in their work, so the threads end together only if each takes many.
const PARTS_FOR_EACH_THREAD: usize = 32;

struct Listing<'a> {
    team: &'a Team,
    learner: &'a Learner,
    threads: usize,
    sink: Option<Sink<'a>>,
    /// Those that no thread has taken, last first. The first learner to be built cuts them.
    parts: OnceLock<Result<Mutex<Vec<Part>>, StopReason>>,
}

impl Team {
    pub(super) fn list_in_parts(&self, learner: &Learner, threads: usize, sink: Option<Sink<'_>>) {
        let listing = Listing { team: self, learner, threads, sink, parts: OnceLock::new() };
        std::thread::scope(|scope| {
            let running = Vec::from_iter((0..threads).map(|_| scope.spawn(|| listing.work())));
            for thread in running {
                join(thread);
            }
        });
        let mut totals = locked(&self.totals);
        totals.statistics.elapsed = learner.clock.elapsed();
        if totals.stopped.is_none() {
            learner.progress.clone().complete();
        }
    }
}

impl Listing<'_> {
    fn work(&self) {
        let _guard = AbortOnPanic(&self.team.abort);
        let mut optimizer = match self.build() {
            Ok(optimizer) => optimizer,
            Err(reason) => return self.team.stop(reason),
        };
        let mut solutions = 0;
        if let Err(reason) = self.list_parts(&mut optimizer, &mut solutions) {
            self.team.stop(reason);
        }
        let work = optimizer.learner.statistics();
        if self.learner.plan.decision_limit < u64::MAX {
            let unused = optimizer.learner.decision_limit - work.decisions;
            self.team.decisions_left.fetch_add(unused, Relaxed);
        }
        let total = &mut locked(&self.team.totals).statistics;
        total.add_work(&work);
        total.solutions += solutions;
    }

    fn build(&self) -> Result<Optimizer, StopReason> {
        let Learner { problem, plan, clock, .. } = self.learner;
        let mut clock = clock.clone();
        clock.abort = Some(Arc::clone(&self.team.abort));
        // A limit on decisions is dealt out in slices. A hint would take the place of a part's assumptions.
        let decision_limit = if plan.decision_limit == u64::MAX { u64::MAX } else { 0 };
        let plan = Plan { decision_limit, hint: None, ..plan.clone() };
        let learner = ConflictDriven::new(problem, &plan, Request::default(), clock)?;
        Ok(Optimizer::new(learner, &plan))
    }

    fn next_part(&self, learner: &mut ConflictDriven) -> Result<Option<Part>, StopReason> {
        let parts = self.parts.get_or_init(|| {
            let wanted = PARTS_FOR_EACH_THREAD * self.threads;
            let mut parts = learner.cut_into_parts(&self.learner.plan, wanted)?;
            parts.reverse();
            Ok(Mutex::new(parts))
        });
        match parts {
            Ok(parts) => Ok(locked(parts).pop()),
            Err(reason) => Err(*reason),
        }
    }

    fn list_parts(&self, optimizer: &mut Optimizer, solutions: &mut u64) -> Result<(), StopReason> {
        let Learner { problem, plan, .. } = self.learner;
        while let Some(part) = self.next_part(&mut optimizer.learner)? {
            optimizer.learner.assume(part);
            while self.find_solution(optimizer)? {
                let solution = optimizer.learner.solution();
                solution.check(problem, plan, None);
                optimizer.learner.exclude(&solution.values, plan.projection.as_deref());
                let counts = self.team.hand_on(|| solution.clone(), None, self.sink)?;
                *solutions += u64::from(counts);
            }
        }
        Ok(())
    }

    /// Returns whether the current part has one more.
    fn find_solution(&self, optimizer: &mut Optimizer) -> Result<bool, StopReason> {
        loop {
            match optimizer.advance(u64::MAX) {
                Err(StopReason::DecisionLimit) => match self.team.take_decisions(SLICE) {
                    0 => return Err(StopReason::DecisionLimit),
                    taken => optimizer.learner.decision_limit += taken,
                },
                verdict => return Ok(verdict? == Verdict::Solution),
            }
        }
    }
}
