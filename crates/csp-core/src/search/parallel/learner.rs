//! The learner, on a thread beside those of depth-first search.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{AbortOnPanic, NO_COST, SLICE, Sink, Team, locked};
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::propagation::limits::{Clock, StopReason};
use crate::search::conflict_driven::{ConflictDriven, Optimizer, Verdict};
use crate::search::depth_first::DepthFirst;
use crate::search::plan::Plan;

/// It looks for the others' solutions after this much work.
const STRETCH: u64 = 100_000;

/// What it is built from, on its own thread.
#[derive(Debug)]
pub(crate) struct Learner {
    pub(crate) problem: Arc<Problem>,
    pub(crate) plan: Plan,
    pub(crate) clock: Clock,
}

impl Team {
    /// In an optimisation it takes one of the threads. A list needs it only for the first solution.
    pub(super) fn run_beside(
        &self,
        learner: Learner,
        search: DepthFirst,
        threads: usize,
        sink: Sink<'_>,
    ) {
        let threads = if threads == 0 { rayon::current_num_threads() } else { threads };
        let others = (threads - usize::from(learner.plan.objective.is_some())).max(1);
        let mut progress = search.progress();
        let is_proved = std::thread::scope(|scope| {
            let learning = scope.spawn(|| self.learn(learner, sink));
            let dismissal = Dismissal(self);
            self.run(search, others, Some(sink));
            drop(dismissal);
            learning.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        if is_proved {
            locked(&self.totals).stopped = None;
            progress.complete();
        }
    }

    /// Returns whether it has shown that no solution is left. It leaves limits to the others.
    fn learn(&self, Learner { problem, plan, mut clock }: Learner, sink: Sink<'_>) -> bool {
        let _guard = AbortOnPanic(&self.abort);
        clock.abort = Some(Arc::clone(&self.dismissal));
        let Ok(search) = ConflictDriven::new(&problem, &plan, Request::default(), clock) else {
            return false;
        };
        let (mut optimizer, mut beaten) = (Optimizer::new(search, &plan), NO_COST);
        if plan.decision_limit < u64::MAX {
            optimizer.learner.decision_limit = 0;
        }
        let is_proved = loop {
            match optimizer.advance(optimizer.learner.engine.work + STRETCH) {
                Ok(Verdict::Refuted) => break true,
                Ok(Verdict::OutOfWork) => {}
                Ok(Verdict::Solution) => {
                    let search = &optimizer.learner;
                    let (mut handed, cost) = (locked(&self.turn), search.costs().map(|it| it.0));
                    if cost.is_none() && handed.count > 0 {
                        break false;
                    }
                    let delivered = self.deliver(&mut handed, cost, plan.solution_limit, || {
                        sink(search.solution())
                    });
                    handed.learnt =
                        cost.is_none().then(|| (search.solution(), plan.projection.clone()));
                    let Some(cost) = cost.filter(|_| delivered.is_ok()) else { break false };
                    optimizer.beat(cost, &search.solution());
                    beaten = beaten.min(cost);
                }
                Err(StopReason::DecisionLimit) => {
                    match self.take_decisions(SLICE, plan.decision_limit) {
                        0 => break false,
                        taken => optimizer.learner.decision_limit += taken,
                    }
                }
                Err(_) => break false,
            }
            if let best = self.best.load(Relaxed)
                && best < beaten
            {
                beaten = best;
                optimizer.learner.beat(best);
            }
        };
        self.abort.fetch_or(is_proved, Relaxed);
        locked(&self.totals).statistics.add_work(&optimizer.learner.statistics());
        is_proved
    }
}

/// Stops the learner when the others have ended, even by a panic.
struct Dismissal<'a>(&'a Team);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismissal.store(true, Relaxed);
    }
}
