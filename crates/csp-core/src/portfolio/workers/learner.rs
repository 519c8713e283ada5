//! The [learner](crate::search::conflict_driven) as a worker.
//!
//! In an optimisation it searches the whole problem to the end, and takes up the better solutions of
//! other workers.
//!
//! When solutions are to be listed, even just one, the workers first *race*: each searches the whole
//! problem, and the learner excludes every solution that is found. Once the race is over, it leaves the rest
//! to depth-first search. If there is no such worker, the problem is cut into *parts*, and each thread's
//! learner lists the solutions of one part after another.

use std::sync::Arc;

use crate::portfolio::Job;
use crate::portfolio::payoffs::Payoff;
use crate::portfolio::presets::Thread;
use crate::portfolio::shared::{Bookmark, Find, Incumbent, Piece, Reader, Shared};
use crate::portfolio::worker::{Method, Recipe, Step, Worker};
use crate::propagation::limits::StopReason;
use crate::search::conflict_driven::strategies::{self, Mix, Strategies};
use crate::search::conflict_driven::{HintRepair, Learner, SearchPart};
use crate::search::plan::{LearnerRole, Plan};
use crate::search::{Statistics, Verdict};
use crate::structure::{CostStructure, Obstacle};

pub(super) const RECIPE: Recipe =
    Recipe { name: "learner", obstacle, delay, needs_a_solution: false, build, survey };

/// Parts differ widely in their work, so the threads end together only if each takes many.
const PARTS_PER_THREAD: usize = 32;

fn obstacle(job: &Job) -> Option<&'static str> {
    match job.learner_role() {
        LearnerRole::LeftOut(reason) => Some(reason),
        LearnerRole::InTurns | LearnerRole::WithoutDepthFirst => None,
    }
}

/// The learner repairs a *hint*, the values that the user wants a solution to be near, and depth-first search
/// cannot. So with one it does not wait.
fn delay(job: &Job) -> u64 {
    if job.plan.hint.is_some() {
        return 0;
    }
    // Asking a closure about a tuple is about a unit of work.
    job.problem.tuning.wait_for_learner(job.problem.constraints.len()) + job.problem.size().tuples
}

fn build(job: &Arc<Job>, thread: Thread, shared: &Shared) -> Result<Box<dyn Worker>, Obstacle> {
    if shared.is_race_over() && job.learner_role() == LearnerRole::InTurns {
        return Err(Obstacle::Because("the rest of a list is left to depth-first search"));
    }

    let plan = Plan { seed: thread.seed, ..job.plan.clone() };
    let encoded = shared.encode(job.has_neighbourhoods())?;
    let switch = encoded.switch;
    let mut learner = Learner::new(&job.problem, &plan, encoded);
    let keeps_to_representatives = switch.is_some() && shared.raced_count() == 0;
    if let Some(switch) = switch {
        learner.set_switch(switch, keeps_to_representatives);
    }
    // A nogood that rests on the switch would cost this learner solutions.
    let has_peers = job.has_several_learners() && (switch.is_none() || keeps_to_representatives);
    if has_peers {
        learner.start_sharing();
    }
    // Each thread's preset varies the learner, so that they do not all make the same search.
    learner.set_style(thread.style, thread.seed);
    let mix = Mix { runs: &|name| thread.runs(name), favourite: thread.preset.favourite };
    // A repair makes decisions that are not the user's, which would puzzle an observer.
    let hint = plan.hint.as_deref().filter(|_| plan.observer.is_none());
    Ok(Box::new(LearnerWorker {
        job: Arc::clone(job),
        hint_repair: hint.map(|hint| HintRepair::new(&mut learner, hint, thread.seed)),
        strategies: Strategies::new(&mut learner, &plan, mix),
        learner,
        keeps_to_representatives,
        has_peers,
        incumbent: None,
        raced_count: 0,
        part: None,
        bookmark: Bookmark::default(),
        next_exchange_at: 0,
        is_repairing_draft: false,
        work_on_drafts: 0,
        share_of_drafts: job.problem.tuning.share_of_drafts,
    }))
}

/// For the list of workers that users read: which strategies would run. Some need a structure in the
/// objective, so this reads the model, but it builds no engine.
fn survey(job: &Job) -> Result<Vec<Method>, Obstacle> {
    let Job { problem, plan, .. } = job;
    let mut structure = CostStructure::default();
    if job.is_optimizing() {
        let mut budget = job.budget.clone();
        let request = plan.request(None);
        let model = problem.presolved(&request.premises, request.goal, &mut budget)?;
        structure = CostStructure::of(&model);
    }
    let strategies = strategies::survey(&problem.model, plan, &structure);
    Ok(strategies.map(|(name, obstacle)| Method { name, obstacle }).collect())
}

#[derive(Debug)]
struct LearnerWorker {
    job: Arc<Job>,
    learner: Learner,
    strategies: Strategies,
    /// Whether it breaks symmetry, and so is of no use for a second solution.
    keeps_to_representatives: bool,
    /// Whether it exchanges nogoods with the learners of other threads.
    has_peers: bool,
    /// There until the hint has led to a solution, or has been given up.
    hint_repair: Option<HintRepair>,
    /// Whether that repairs a draft of another worker's instead.
    is_repairing_draft: bool,
    work_on_drafts: u64,
    /// The part of its work that drafts may take.
    share_of_drafts: f64,
    /// The best solution that the learner has been told to beat.
    incumbent: Option<Incumbent>,
    /// How many of the race's solutions it has excluded.
    raced_count: usize,
    /// The part that it is listing, once the race is over.
    part: Option<SearchPart>,
    /// How far it has read in the nogoods that the learners share.
    bookmark: Bookmark,
    /// The work at which it next exchanges clauses, if there are other learners.
    next_exchange_at: u64,
}

impl Worker for LearnerWorker {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        if self.job.learner_role() == LearnerRole::InTurns {
            if shared.is_race_over() {
                return Ok(Step::Retired);
            }
        } else if !self.job.is_optimizing() && self.raced_count == self.job.race_quota() {
            return self.list_part(work, shared);
        }

        let has_new_solution = self.hear_from_others(shared)?;
        if has_new_solution {
            return Ok(if self.keeps_to_representatives { Step::Outdated } else { Step::Worked });
        }
        self.search_whole_problem(work, shared)
    }

    fn work(&self) -> u64 {
        self.learner.work()
    }

    /// A decision is *idle* if it has no part in a conflict below it. The learner jumps over those, and
    /// depth-first search would try their alternatives for nothing. So the more of them recent conflicts
    /// have had on average, the larger is the learner's share. It is smaller in a *guided* search, where
    /// both must follow the user's orders, than in a free one, where it also has its strategies.
    fn share(&self, _: Payoff) -> f64 {
        let tuning = &self.job.problem.tuning;
        let is_free = self.job.plan.is_free();
        match self.learner.idle_decisions {
            ..1.0 if is_free => tuning.learner_share_without_jumps,
            ..1.0 => tuning.guided_share_without_jumps,
            ..2.0 if !is_free => tuning.guided_share_with_short_jumps,
            _ => tuning.learner_share,
        }
    }

    fn statistics(&self) -> Statistics {
        self.learner.statistics()
    }

    fn finish(&mut self) {
        self.learner.finish();
    }
}

impl LearnerWorker {
    /// Takes in solutions and nogoods. Returns whether there was a new solution of a list, which may end the race.
    fn hear_from_others(&mut self, shared: &Shared) -> Result<bool, StopReason> {
        let is_exchange_due = self.has_peers && self.learner.work() >= self.next_exchange_at;
        // Another learner's nogood may hold only once some solution is excluded or beaten. So nogoods are
        // fetched before the solutions, and added after them: then no solution that they rely on is missing.
        let mut nogoods = Vec::new();
        if is_exchange_due {
            nogoods = shared.exchange_nogoods(self.learner.export(), &mut self.bookmark);
            self.next_exchange_at = self.learner.work() + self.job.problem.tuning.between_exchanges;
        }

        let raced = shared.race_solutions_from(self.raced_count);
        for solution in &raced {
            self.learner.exclude(&solution.values, self.job.plan.projection.as_deref());
            self.raced_count += 1;
            self.hint_repair = None;
        }
        // Adopting a solution is a restart, and another thread may find them in quick succession. So
        // beside other learners it adopts only the latest, at each exchange.
        if is_exchange_due || !self.has_peers {
            self.adopt_incumbent(shared)?;
        }

        self.learner.import(nogoods);
        Ok(!raced.is_empty())
    }

    fn adopt_incumbent(&mut self, shared: &Shared) -> Result<(), StopReason> {
        let known = self.incumbent.as_ref().map(|incumbent| incumbent.cost);
        if let Some(incumbent) = shared.incumbent_below(known) {
            self.learner.adopt(incumbent.cost, &incumbent.solution)?;
            self.incumbent = Some(incumbent);
        }
        Ok(())
    }

    fn has_work_for_drafts(&self) -> bool {
        self.work_on_drafts as f64 <= self.share_of_drafts * self.learner.work() as f64
    }

    /// Between two strategies' turns.
    fn take_draft(&mut self, shared: &Shared) {
        if self.hint_repair.is_none()
            && self.has_work_for_drafts()
            && self.strategies.is_turn_over(&self.learner)
            && let Some(draft) = shared.take_draft(Reader::Learner)
        {
            let seed = self.job.plan.seed.wrapping_add(self.learner.work());
            self.learner.return_to_root();
            self.hint_repair = Some(HintRepair::of_draft(&mut self.learner, &draft, seed));
            self.is_repairing_draft = true;
        }
    }

    /// A try takes as long as it needs. Until there is a solution, the repair of the user's hint keeps the turn.
    fn repair(
        &mut self,
        mut repair: HintRepair,
        work: u64,
        shared: &Shared,
    ) -> Result<Step, StopReason> {
        let began_at = self.learner.work();
        let mut verdict = Verdict::Paused;
        if self.learner.propagate_root_until(began_at + work)? {
            verdict = repair.step(&mut self.learner)?;
        }
        let mut has_given_up = repair.has_given_up();
        if self.is_repairing_draft {
            self.work_on_drafts += self.learner.work() - began_at;
            // One that has begun may run to twice the share.
            has_given_up |= self.work_on_drafts as f64
                > 2.0 * self.share_of_drafts * self.learner.work() as f64;
            if verdict == Verdict::Solution {
                self.share_of_drafts = self.job.problem.tuning.share_of_drafts;
            } else if has_given_up {
                self.share_of_drafts /= 2.0;
            }
        }

        if verdict == Verdict::Paused && !has_given_up {
            self.hint_repair = Some(repair);
            let is_urgent = self.incumbent.is_none() && !self.is_repairing_draft;
            return Ok(if is_urgent { Step::Midway } else { Step::Worked });
        }
        let finder = if self.is_repairing_draft { "a draft" } else { "the hint" };
        Ok(self.report(verdict, finder, shared))
    }

    fn search_whole_problem(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        self.take_draft(shared);
        if let Some(repair) = self.hint_repair.take() {
            return self.repair(repair, work, shared);
        }

        let until = self.learner.work() + work;
        let no_assumptions = &[];
        let verdict = self.strategies.advance(&mut self.learner, no_assumptions, until)?;
        if let Some(leanings) = self.learner.leanings.take() {
            shared.note_leanings(leanings);
        }
        let strategy = self.strategies.current();
        // The bound is told only when the learner changes strategy, which keeps the log short.
        if verdict == Verdict::Paused
            && self.strategies.is_turn_over(&self.learner)
            && let Some(costs) = self.learner.root_costs()
        {
            shared.note_bound(costs.least, strategy);
        }
        Ok(self.report(verdict, strategy, shared))
    }

    /// Passes on the verdict of a search of the whole problem.
    fn report(&mut self, verdict: Verdict, finder: &'static str, shared: &Shared) -> Step {
        match verdict {
            Verdict::Paused => return Step::Worked,
            Verdict::Refuted => return Step::Exhausted,
            Verdict::Solution => {}
        }
        let solution = self.learner.solution();
        match self.learner.costs() {
            Some(costs) => {
                // At a solution, only one cost is left.
                let cost = costs.least;
                shared.offer(Find::new(solution.clone(), Some(cost), finder));
                self.learner.beat(cost);
                self.incumbent = Some(Incumbent { solution, cost });
            }
            // The next step excludes it with the race's other solutions, if it has come in time to be one.
            None => shared.offer_in_race(Find::new(solution, None, finder)),
        }
        Step::Worked
    }

    fn list_part(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        let Some(part) = &self.part else { return self.take_part(shared) };
        let until = self.learner.work() + work;
        match self.strategies.advance(&mut self.learner, part, until)? {
            Verdict::Paused => Ok(Step::Worked),
            Verdict::Solution => {
                let solution = self.learner.solution();
                self.learner.exclude(&solution.values, self.job.plan.projection.as_deref());
                shared.offer(Find::new(solution, None, self.strategies.current()));
                Ok(Step::Worked)
            }
            Verdict::Refuted => Ok(self.finish_part(shared)),
        }
    }

    /// Waits for a part. The first learner to ask gets the whole search, and cuts it up if there are others.
    fn take_part(&mut self, shared: &Shared) -> Result<Step, StopReason> {
        // From here on its clauses exclude solutions that the other learners have not heard of.
        self.learner.stop_sharing();
        match shared.parts.take().ok_or(StopReason::Cancelled)? {
            Piece::Given(part) => {
                // It may still stand under some of a hint, and must not take that for the part.
                self.learner.return_to_root();
                self.part = Some(part);
            }
            Piece::Whole if self.job.threads == 1 => self.part = Some(SearchPart::new()),
            Piece::Whole => {
                for part in self
                    .learner
                    .cut_into_parts(&self.job.plan, PARTS_PER_THREAD * self.job.threads)?
                {
                    shared.parts.give(part);
                }
                // The whole counts as one part, which these have replaced.
                return Ok(self.finish_part(shared));
            }
        }
        Ok(Step::Worked)
    }

    fn finish_part(&mut self, shared: &Shared) -> Step {
        self.part = None;
        let was_last = shared.parts.finish_one();
        if was_last { Step::Exhausted } else { Step::Worked }
    }
}
