//! The way of a solution from a worker to the caller.
//!
//! 1. A worker *offers* it. It is dropped if it does not beat the incumbent, or if the race has found it already.
//! 2. Otherwise it is counted, logged and queued, and other workers can hear of it.
//! 3. When the caller takes it from the queue, it is checked on the model as that was written. A
//!    proposal, or a solution of a list on several threads, is checked before it is queued instead.

use super::solution_pool::{Checking, Find, Incumbent};
use super::{Ending, Results, Shared};
use crate::locks::locked;
use crate::portfolio::{Job, Question};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::Solution;

/// More of the elite would be more varied, but each would be searched around less.
const LARGEST_ELITE: usize = 6;

impl Shared {
    /// Steps 1 and 2.
    pub(crate) fn offer(&self, mut find: Find) {
        if self.job.question == Question::Count {
            find.check(&self.job);
            return self.count_solutions(1, find.is_last);
        }
        // Many solutions of a list can wait in the queue. If the reader had to check them all, it would
        // fall behind the threads, and overrun a limit.
        if self.job.threads > 1 && !self.job.is_optimizing() {
            find.check(&self.job);
            find.checking = Checking::Waived;
        }
        self.accept(&mut locked(&self.results), find, true);
    }

    /// As [`offer`](Self::offer), for a worker that searches everywhere. Once the race is over the solution is
    /// dropped, since it belongs to whoever has that piece of the search.
    pub(crate) fn offer_in_race(&self, find: Find) {
        let results = &mut *locked(&self.results);
        if !results.pool.race.is_over(&self.job) {
            self.accept(results, find, false);
        }
    }

    /// Offers values that may be no solution, or no better one. They are checked first. Returns whether they pass.
    pub(crate) fn propose(
        &self,
        proposal: Solution,
        finder: &'static str,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let Job { problem, plan, .. } = &*self.job;
        if !proposal.is_within_domains(problem, plan) {
            return Ok(false);
        }
        let cost = plan.objective.and_then(|objective| proposal.cost(problem, objective));
        let is_better = cost.is_some_and(|cost| self.best_cost().is_none_or(|best| cost < best));
        if (self.job.is_optimizing() && !is_better)
            || !proposal.satisfies(&problem.constraints, budget)?
        {
            return Ok(false);
        }
        let find = Find { checking: Checking::Waived, ..Find::new(proposal, cost, finder) };
        if self.job.is_optimizing() {
            self.offer(find)
        } else {
            self.offer_in_race(find)
        }
        Ok(true)
    }

    /// Whether the workers of a list have found all the solutions that they race for.
    pub(crate) fn is_race_over(&self) -> bool {
        !self.job.is_optimizing() && locked(&self.results).pool.race.is_over(&self.job)
    }

    fn accept(&self, results: &mut Results, find: Find, is_listed: bool) {
        if results.ending.is_some() {
            return;
        }
        let is_new = match find.cost {
            Some(cost) => self.record_improvement(results, &find, cost),
            None => results.pool.race.record(&find.solution, is_listed, &self.job),
        };
        if !is_new {
            return;
        }

        // In a large model, a better solution takes the place of one that waits, which saves a check.
        let pool = &mut results.pool;
        if self.work_between_solutions() > 0 && pool.unread.pop_back().is_some() {
            pool.count -= 1;
        }
        let is_last = find.is_last;
        pool.unread.push_back(find);
        pool.count += 1;
        self.end_if_at_solution_limit(results, is_last);
        self.end_if_good_enough(results);
    }

    /// Returns whether the solution is the new incumbent.
    fn record_improvement(&self, results: &mut Results, find: &Find, cost: i64) -> bool {
        let scoreboard = results.scoreboard.as_mut().expect("only an optimisation has costs");
        if !scoreboard.is_improved_by(cost) {
            return false;
        }
        scoreboard.note_solution(cost, find.finder);
        results.pool.incumbent = Some(Incumbent { solution: find.solution.clone(), cost });
        let plan = &self.job.plan;
        if let (Some(observer), Some(objective)) = (&plan.observer, plan.objective) {
            observer.lock().on_improvement(objective.turned(cost));
        }
        true
    }

    /// For a count, which stores none. Under a limit on solutions they must come one at a time.
    pub(crate) fn count_solutions(&self, count: u64, is_last: bool) {
        let results = &mut *locked(&self.results);
        if self.job.limits.solutions != Some(results.pool.count) {
            results.pool.count += count;
            self.end_if_at_solution_limit(results, is_last);
        }
    }

    fn end_if_at_solution_limit(&self, results: &mut Results, is_last: bool) {
        if self.job.limits.solutions == Some(results.pool.count) {
            let ending =
                if is_last { Ending::Complete } else { Ending::Stopped(StopReason::SolutionLimit) };
            self.record_ending(results, ending);
        }
    }

    /// Step 3. It panics if the solution breaks the model, since a wrong answer is worse than none.
    pub(crate) fn next_solution(&self) -> Option<Solution> {
        let find = locked(&self.results).pool.unread.pop_front()?;
        find.check(&self.job);
        Some(find.solution)
    }

    /// After a solution, the next should wait for so much work, in case a better one takes its place.
    pub(crate) fn work_between_solutions(&self) -> u64 {
        let problem = &self.job.problem;
        let is_large = problem.constraints.len() > problem.tuning.few_constraints;
        if is_large && self.job.is_optimizing() { self.job.work_to_check() } else { 0 }
    }

    #[cfg(any(test, feature = "parallel"))]
    pub(crate) fn unread_count(&self) -> usize {
        locked(&self.results).pool.unread.len()
    }

    pub(crate) fn solution_count(&self) -> u64 {
        locked(&self.results).pool.count
    }

    pub(crate) fn best_cost(&self) -> Option<i64> {
        locked(&self.results).pool.incumbent.as_ref().map(|incumbent| incumbent.cost)
    }

    /// The incumbent, if it is better than the best that a worker knows of.
    pub(crate) fn incumbent_below(&self, known: Option<i64>) -> Option<Incumbent> {
        let results = locked(&self.results);
        let incumbent = results.pool.incumbent.as_ref()?;
        known.is_none_or(|known| incumbent.cost < known).then(|| incumbent.clone())
    }

    /// Adds a solution that a worker cannot improve. It takes the place of any with the same cost. Returns the elite.
    pub(crate) fn add_to_elite(&self, newcomer: Incumbent) -> Vec<Incumbent> {
        let elite = &mut locked(&self.results).pool.elite;
        match elite.binary_search_by_key(&newcomer.cost, |member| member.cost) {
            Ok(place) => elite[place] = newcomer,
            Err(place) => elite.insert(place, newcomer),
        }
        elite.truncate(LARGEST_ELITE);
        elite.clone()
    }

    /// The solutions of the race, but for the first `known`.
    pub(crate) fn race_solutions_from(&self, known: usize) -> Vec<Solution> {
        locked(&self.results).pool.race.solutions[known..].to_vec()
    }

    pub(crate) fn raced_count(&self) -> usize {
        locked(&self.results).pool.race.solutions.len()
    }
}
