//! Adaptive large neighbourhood search (Shaw, 1998; Ropke and Pisinger, 2006), on a learner of its own. That is never
//! told to beat a cost for good, so it can also move sideways and uphill.
//!
//! 1. The `course` sets the *aim* of a try: a better solution than the current one, another as good, or any other.
//! 2. A *generator* frees some variables (`generators`), and the others are assumed to stay as they are (`keeping`).
//! 3. What is left is searched briefly: in place within an `allowance`, or as a small model of its own, with a linear relaxation (`subproblem`).
//! 4. The generator frees more next time if that was easy, and fewer if it was not finished. It gets work by what it has
//!    lately gained (`arms`).

mod allowance;
mod arms;
mod course;
mod generators;
mod keeping;
mod point;
mod subproblem;
#[cfg(test)]
mod tests;
mod tightening;

use std::sync::Arc;

use allowance::Allowance;
use arms::{Arms, Choice, Difficulty, Method};
use course::{Aim, Course};
use generators::Generators;
pub(crate) use generators::{FEWEST_VARIABLES, Surroundings};
use point::Point;
use subproblem::Subproblem;
use tightening::Tightener;

use super::objective_branching::ObjectiveBrancher;
use super::{Learner, Steering};
use crate::compile::Problem;
use crate::compile::learning::{Encoded, Source};
use crate::learning::Fact;
use crate::propagation::limits::StopReason;
use crate::search::plan::Plan;
use crate::search::{Solution, Verdict};

/// A try that frees what is to blame does so this often, for up to so many assumptions at a time.
const MOST_RETRIES: u32 = 6;
const MOST_BLAMED: usize = 16;
/// The work of choosing the variables and assuming their values, for each of either.
const WORK_FOR_A_VARIABLE: usize = 16;

/// What a step has led to.
#[derive(Debug)]
pub(crate) enum Progress {
    None,
    /// The current solution has changed.
    Moved,
    /// The current solution is a local optimum, and the search wants to be told where to go on from.
    Stalled,
}

#[derive(Debug)]
pub(crate) struct NeighbourhoodSearch {
    learner: Learner,
    source: Arc<Source>,
    generators: Generators,
    arms: Arms,
    brancher: Option<ObjectiveBrancher>,
    tightener: Option<Tightener>,
    course: Course,
    current: Option<Point>,
    /// A try that is not over.
    unfinished: Option<(Attempt, Box<Subproblem>)>,
}

#[derive(Clone, Copy, Debug)]
struct Attempt {
    choice: Choice,
    aim: Aim,
    /// The relaxation's.
    promise: f64,
    began_at: u64,
}

impl NeighbourhoodSearch {
    /// `None` if no generator suits the variables that are open.
    pub(crate) fn new(
        problem: &Arc<Problem>,
        plan: &Plan,
        encoded: Encoded,
    ) -> Result<Option<Self>, StopReason> {
        let Some(source) = encoded.source.clone() else { return Ok(None) };
        let without_suggestions =
            Plan { objective: plan.objective, seed: plan.seed, ..Plan::new() };
        let switch = encoded.switch;
        let mut learner = Learner::new(problem, &without_suggestions, encoded);
        if let Some(switch) = switch {
            learner.set_switch(switch, false);
        }
        let generators = Generators::new(&learner, plan, &source);
        let brancher = match (&learner.cost_terms, learner.cost_side()) {
            (Some(cost_terms), Some(cost)) => ObjectiveBrancher::new(cost_terms, cost),
            _ => None,
        };
        let arms =
            Arms::new(generators.all(&learner), brancher.is_some(), generators.variables.len());
        let Some(arms) = arms else { return Ok(None) };
        Ok(Some(Self {
            arms,
            tightener: Tightener::new(&mut learner, &source)?,
            course: Course::default(),
            current: None,
            unfinished: None,
            learner,
            source,
            generators,
            brancher,
        }))
    }

    pub(crate) fn learner(&self) -> &Learner {
        &self.learner
    }

    pub(crate) fn current(&self) -> Option<&Point> {
        self.current.as_ref()
    }

    pub(crate) fn is_midway(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Descends from a solution. With `is_leaving`, the first move is away from it, whatever that costs.
    pub(crate) fn go_on_from(
        &mut self,
        solution: &Solution,
        cost: i64,
        is_leaving: bool,
    ) -> Result<(), StopReason> {
        let found = self.find_again(&solution.values)?;
        self.current = Some(found.unwrap_or_else(|| Point {
            solution: solution.clone(),
            cost,
            excesses: Vec::new(),
        }));
        self.course.start(is_leaving);
        Ok(())
    }

    /// Takes any [waste](tightening) out of the current solution.
    pub(crate) fn tighten(&mut self) -> Result<(), StopReason> {
        if let (Some(tightener), Some(current)) = (&mut self.tightener, &self.current)
            && tightener.tighten(&mut self.learner, current)?
        {
            self.current = Some(self.point_reached());
        }
        Ok(())
    }

    /// The learner finds a solution for itself, to be guided by it.
    fn find_again(&mut self, values: &[i64]) -> Result<Option<Point>, StopReason> {
        let is_found = self.learner.find_again(values)?;
        Ok(is_found.then(|| self.point_reached()))
    }

    fn point_reached(&mut self) -> Point {
        self.learner.engine.budget.charge(2 * self.learner.variables.len());
        Point {
            solution: self.learner.solution(),
            cost: self.learner.costs().expect("there is an objective").least,
            excesses: self.generators.excesses(&self.learner, &self.source),
        }
    }

    /// Makes a try, or goes on with one until about that work. There must be a current solution.
    pub(crate) fn step(
        &mut self,
        until: u64,
        surroundings: &Surroundings,
    ) -> Result<Progress, StopReason> {
        if let Some((attempt, subproblem)) = self.unfinished.take() {
            return self.go_on_with(attempt, subproblem, until);
        }
        if !self.learner.propagate_root_until(until)? {
            return Ok(Progress::None);
        }
        let aim = self.course.aim(&mut self.generators.rng);
        let attempt = Attempt {
            choice: self.arms.choose(aim, surroundings, &mut self.generators.rng),
            aim,
            promise: surroundings.leanings.as_ref().map_or(0.0, |leanings| leanings.promise),
            began_at: self.learner.work(),
        };
        let assumptions = self.assumptions(attempt, surroundings);

        let method = attempt.choice.method;
        if method.is_in_place() {
            let (found, difficulty) = self.search_in_place(assumptions, attempt)?;
            return Ok(self.conclude(attempt, found, difficulty));
        }
        if self.assume(&assumptions)? == Verdict::Refuted {
            return Ok(self.conclude(attempt, None, Difficulty::Easy));
        }
        // Where the relaxation promises much, its branch and bound gains more from a large neighbourhood than from many small.
        let promise = if method == Method::Rins { attempt.promise } else { 0.0 };
        let effort = self.course.effort()
            + (promise * self.learner.problem.tuning.effort_of_promising_rins) as u64;
        let subproblem =
            Subproblem::of(&mut self.learner, &self.source, effort, self.generators.rng.u64(..))?;
        self.unfinished = Some((attempt, Box::new(subproblem)));
        Ok(Progress::None)
    }

    /// Step 2. The aim comes first, since any assumption that is false by its turn is passed over.
    fn assumptions(&mut self, attempt: Attempt, surroundings: &Surroundings) -> Vec<Fact> {
        let current = self.current.as_ref().expect("a search has somewhere to start");
        let learner = &mut self.learner;
        learner.return_to_root();
        let share = match attempt.aim {
            Aim::Leave => self.course.share_to_leave(&mut self.generators.rng),
            _ => attempt.choice.share_freed,
        };
        let is_freed = self.generators.generate(
            attempt.choice.generator,
            share,
            current,
            surroundings,
            learner,
        );

        let mut assumptions = match attempt.aim {
            Aim::Improve => vec![learner.costing_less_than(current.cost)],
            Aim::Sidestep => vec![learner.costing_at_most(current.cost)],
            Aim::Leave => Vec::new(),
        };
        let values = &current.solution.values;
        if attempt.aim != Aim::Improve {
            assumptions.extend(self.generators.a_change(learner, &is_freed, values));
        }
        assumptions.extend(self.generators.facts_to_keep(learner, &is_freed, values));
        learner
            .engine
            .budget
            .charge(WORK_FOR_A_VARIABLE * (assumptions.len() + self.generators.variables.len()));
        assumptions
    }

    /// Step 3, in place.
    fn search_in_place(
        &mut self,
        mut assumptions: Vec<Fact>,
        attempt: Attempt,
    ) -> Result<(Option<Point>, Difficulty), StopReason> {
        let Attempt { choice: Choice { method, .. }, aim, .. } = attempt;
        if let (Method::Greedy, Some(brancher)) = (method, &mut self.brancher) {
            brancher.shuffle(&mut self.generators.rng);
        }
        if aim == Aim::Leave {
            self.learner.scatter(self.generators.rng.u64(..));
        }

        let began_at = self.learner.work();
        let mut verdict = self.assume(&assumptions)?;
        let allowance = Allowance::new(&self.learner, began_at, self.course.effort());
        if verdict == Verdict::Paused {
            verdict = self.search_within(allowance, &assumptions, attempt)?;
        }
        let retries = if method == Method::Blaming { MOST_RETRIES } else { 0 };
        for _ in 0..retries {
            let is_worth_retrying =
                verdict == Verdict::Refuted && allowance.has_much_left(&self.learner);
            if !is_worth_retrying || !self.drop_from_core(&mut assumptions, aim) {
                break;
            }
            verdict = self.search_within(allowance, &assumptions, attempt)?;
        }

        match verdict {
            Verdict::Paused => Ok((None, Difficulty::Hard)),
            Verdict::Refuted => Ok((None, Difficulty::Easy)),
            Verdict::Solution => {
                let best = match aim {
                    Aim::Leave => self.point_reached(),
                    _ => self.improve_further(allowance, assumptions, attempt)?,
                };
                Ok((Some(best), allowance.difficulty(&self.learner)))
            }
        }
    }

    /// With no conflict allowed, the search only propagates.
    fn assume(&mut self, assumptions: &[Fact]) -> Result<Verdict, StopReason> {
        self.learner.search(Steering::keeping(assumptions).for_conflicts(0))
    }

    fn search_within(
        &mut self,
        allowance: Allowance,
        assumptions: &[Fact],
        attempt: Attempt,
    ) -> Result<Verdict, StopReason> {
        let is_greedy = attempt.choice.method == Method::Greedy && attempt.aim != Aim::Leave;
        let steering = Steering::keeping(assumptions)
            .for_conflicts(allowance.conflicts_left(&self.learner))
            .until(allowance.ends_at())
            .branching_by(self.brancher.as_mut().filter(|_| is_greedy));
        self.learner.search(steering)
    }

    /// From the learner's solution on, it asks for a better one, by a gain that doubles. Returns the last.
    fn improve_further(
        &mut self,
        allowance: Allowance,
        mut assumptions: Vec<Fact>,
        attempt: Attempt,
    ) -> Result<Point, StopReason> {
        let mut best = self.point_reached();
        let mut gain = 1_i64;
        loop {
            let wanted = self.learner.costing_at_most(best.cost.saturating_sub(gain));
            if !self.learner.assume_also(wanted) {
                break;
            }
            assumptions.push(wanted);
            if let Some(brancher) = &mut self.brancher {
                brancher.note_backjump();
            }
            if self.search_within(allowance, &assumptions, attempt)? != Verdict::Solution {
                break;
            }
            let found = self.point_reached();
            // An assumption that is false by its turn is passed over.
            if found.cost >= best.cost {
                break;
            }
            best = found;
            gain = gain.saturating_mul(2);
        }
        Ok(best)
    }

    /// Drops some of the assumptions that the last refutation needed, but for the aim. Returns whether there were any.
    fn drop_from_core(&mut self, assumptions: &mut Vec<Fact>, aim: Aim) -> bool {
        let trail = &self.learner.engine.trail;
        let mut core =
            Vec::from_iter(self.learner.core().iter().map(|&fact| trail.meaning_of(fact)));
        self.generators.rng.shuffle(&mut core);
        core.truncate(MOST_BLAMED);

        let count_before = assumptions.len();
        let mut kept =
            assumptions.split_off(count_before.min(if aim == Aim::Improve { 1 } else { 2 }));
        kept.retain(|&fact| !core.iter().any(|&blamed| trail.meaning_of(fact).implies(blamed)));
        assumptions.extend(kept);
        self.learner.engine.budget.charge(count_before * core.len());
        assumptions.len() < count_before
    }

    fn go_on_with(
        &mut self,
        attempt: Attempt,
        mut subproblem: Box<Subproblem>,
        until: u64,
    ) -> Result<Progress, StopReason> {
        let Some(difficulty) = subproblem.advance(&mut self.learner, until)? else {
            self.unfinished = Some((attempt, subproblem));
            return Ok(Progress::None);
        };
        let found = match subproblem.best() {
            Some(values) => self.find_again(values)?,
            None => None,
        };
        Ok(self.conclude(attempt, found, difficulty))
    }

    /// Step 4.
    fn conclude(
        &mut self,
        attempt: Attempt,
        found: Option<Point>,
        difficulty: Difficulty,
    ) -> Progress {
        let cost_before = self.current.as_ref().map_or(i64::MAX, |current| current.cost);
        let found = found.filter(|found| found.cost <= cost_before || attempt.aim == Aim::Leave);
        let gain = found.as_ref().map_or(0, |found| cost_before.saturating_sub(found.cost).max(0));
        if attempt.aim != Aim::Leave {
            self.arms.record(
                attempt.choice,
                gain as f64,
                self.learner.work() - attempt.began_at,
                difficulty,
                attempt.promise,
            );
        }
        self.course.record(attempt.aim, found.is_some(), gain > 0);
        if found.is_some() {
            self.current = found;
        }
        match gain {
            0 if self.course.is_stalled() => Progress::Stalled,
            0 if attempt.aim == Aim::Improve => Progress::None,
            _ => Progress::Moved,
        }
    }
}
