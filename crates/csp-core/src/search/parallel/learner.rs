//! Searches that learn, each on a thread of its own. They trade solutions and nogoods.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{AbortOnPanic, Sink, Team, locked};
use crate::compile::Problem;
use crate::propagation::limits::{Clock, StopReason};
use crate::search::depth_first::DepthFirst;
use crate::search::exchange::Seat;
use crate::search::plan::Plan;
use crate::search::portfolio::Portfolio;
use crate::search::progress::Progress;

/// What each is built from, on its own thread.
#[derive(Debug)]
pub(crate) struct Learner {
    pub(crate) problem: Arc<Problem>,
    pub(crate) plan: Plan,
    pub(crate) clock: Clock,
}

impl Team {
    /// A free search gives the learners every thread, and depth-first search takes turns with the first of
    /// them. They leave a list to its threads after the first solution. Any other search has one learner beside
    /// those.
    pub(super) fn run_beside(
        &self,
        learner: Learner,
        search: DepthFirst,
        threads: usize,
        sink: Sink<'_>,
    ) {
        let threads = if threads == 0 { rayon::current_num_threads() } else { threads };
        let (is_free, is_list) = (learner.plan.is_free(), learner.plan.objective.is_none());
        let (mut progress, learners) = (search.progress(), if is_free { threads } else { 1 });
        let mut search = Some(search);
        let endings = std::thread::scope(|scope| {
            let share = learner.plan.decision_limit / threads as u64;
            let start = |seat| {
                let (learner, decisions) =
                    (&learner, self.take_decisions(share, learner.plan.decision_limit));
                scope.spawn(move || self.learn(learner, seat, decisions, sink))
            };
            let running = Vec::from_iter(Seat::all(learners).map(start));
            if let Some(search) = search.take_if(|_| !is_free) {
                let _dismissal = Dismissal(self);
                self.run(search, (threads - usize::from(!is_list)).max(1), Some(sink));
            }
            let join = |it: std::thread::ScopedJoinHandle<'_, _>| {
                it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            Vec::from_iter(running.into_iter().map(join))
        });
        let has_first = is_list && locked(&self.turn).count > 0;
        if endings.contains(&None) && !has_first {
            locked(&self.totals).stopped.take_if(|it| *it != StopReason::SolutionLimit);
            progress.complete();
        } else if let Some(search) = search.take_if(|_| has_first && !self.abort.load(Relaxed)) {
            self.run(search, threads, Some(sink));
        } else if is_free || endings.contains(&Some(StopReason::GapLimit)) {
            // The first to stop dismisses the others.
            let reason =
                endings.into_iter().flatten().min_by_key(|&it| it == StopReason::Cancelled);
            let stopped = &mut locked(&self.totals).stopped;
            *stopped = stopped.filter(|&it| it != StopReason::Cancelled).or(reason);
        }
    }

    /// Returns why it has stopped, unless it has shown that no solution is left.
    fn learn(
        &self,
        learner: &Learner,
        seat: Seat,
        decisions: u64,
        sink: Sink<'_>,
    ) -> Option<StopReason> {
        let _guards = [AbortOnPanic(&self.abort), AbortOnPanic(&self.dismissal)];
        let (Learner { problem, plan, clock }, limit) = (learner, learner.plan.solution_limit);
        let (mut clock, own) = (
            clock.clone(),
            Plan { decision_limit: decisions, solution_limit: u64::MAX, ..plan.clone() },
        );
        clock.abort = Some(Arc::clone(&self.dismissal));
        let mut search = Portfolio::new(problem, own, clock, Progress::new(None), 1)
            .seated(seat, plan.is_free());
        let stopped = loop {
            let Some(solution) = search.next_solution() else { break search.stopped() };
            let (mut handed, cost) = (locked(&self.turn), search.cost_handed());
            if cost.is_none() && handed.count > 0 {
                break Some(StopReason::Cancelled);
            }
            handed.learnt = cost.is_none().then(|| (solution.clone(), plan.projection.clone()));
            match self.deliver(&mut handed, cost, limit, || sink(solution)) {
                Ok(_) if cost.is_some() && handed.count < limit => {}
                ended => break Some(ended.err().unwrap_or(StopReason::Cancelled)),
            }
        };
        // One that has used up its share of the decisions leaves the others theirs.
        self.dismissal.fetch_or(stopped != Some(StopReason::DecisionLimit), Relaxed);
        self.abort.fetch_or(matches!(stopped, None | Some(StopReason::GapLimit)), Relaxed);
        let (work, total) = (search.statistics(), &mut locked(&self.totals).statistics);
        total.add_work(&work);
        total.elapsed = total.elapsed.max(work.elapsed);
        if plan.decision_limit < u64::MAX {
            self.decisions_left.fetch_add(decisions - work.decisions, Relaxed);
        }
        stopped
    }
}

/// Stops the learner when the others have ended, even by a panic.
struct Dismissal<'a>(&'a Team);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.dismissal.store(true, Relaxed);
    }
}
