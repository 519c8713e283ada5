//! Searches that learn, each on a thread of its own. They trade solutions and nogoods.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::team::{AbortOnPanic, Sink, Team, join, locked};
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
    pub(crate) progress: Progress,
}

impl Learner {
    /// Learners that all follow the user's orders would only race for the same first solution of a list. But
    /// parts cannot start from a hint.
    pub(super) fn is_worth_a_race(&self) -> bool {
        self.plan.is_free() || self.plan.objective.is_some() || self.plan.hint.is_some()
    }
}

impl Team {
    /// A free search gives the learners every thread, and depth-first search takes turns with the first of
    /// them. They leave a list to its threads after the first solution. Any other search has one learner beside
    /// those.
    ///
    /// Without a depth-first `search`, the learners have every thread, and take a list in parts.
    pub(super) fn race(
        &self,
        learner: &Learner,
        mut search: Option<DepthFirst>,
        threads: usize,
        sink: Sink<'_>,
    ) {
        let is_list = learner.plan.objective.is_none();
        let has_every_thread = learner.plan.is_free() || search.is_none();
        let endings = std::thread::scope(|scope| {
            let start = |seat| {
                let decisions = self.take_decisions(self.decision_limit / threads as u64);
                scope.spawn(move || self.learn(learner, seat, decisions, sink))
            };
            let learners = if has_every_thread { threads } else { 1 };
            let running = Vec::from_iter(Seat::all(learners).map(start));
            if let Some(search) = search.take_if(|_| !has_every_thread) {
                let _dismissal = Dismissal(self);
                self.run(search, (threads - usize::from(!is_list)).max(1), Some(sink));
            }
            Vec::from_iter(running.into_iter().map(join))
        });
        let has_first = is_list && locked(&self.turn).count > 0;
        if endings.contains(&None) && !has_first {
            locked(&self.totals).stopped.take_if(|reason| *reason != StopReason::SolutionLimit);
            learner.progress.clone().complete();
        } else if has_first && has_every_thread && !self.abort.load(Relaxed) {
            match search {
                Some(search) => self.run(search, threads, Some(sink)),
                None => self.list_in_parts(learner, threads, Some(sink)),
            }
        } else if has_every_thread || endings.contains(&Some(StopReason::GapLimit)) {
            // The first to stop dismisses the others.
            let reasons = endings.into_iter().flatten();
            let reason = reasons.min_by_key(|&reason| reason == StopReason::Cancelled);
            let stopped = &mut locked(&self.totals).stopped;
            *stopped = stopped.filter(|&reason| reason != StopReason::Cancelled).or(reason);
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
        let Learner { problem, plan, clock, .. } = learner;
        let own = Plan { decision_limit: decisions, solution_limit: u64::MAX, ..plan.clone() };
        let mut clock = clock.clone();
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
            match self.deliver(&mut handed, cost, || sink(solution)) {
                Ok(_) if cost.is_some() && handed.count < self.solution_limit => {}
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
