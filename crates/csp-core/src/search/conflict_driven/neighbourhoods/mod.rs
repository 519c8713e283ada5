//! Adaptive large neighbourhood search (Shaw, 1998; Ropke and Pisinger, 2006).
//!
//! 1. A *generator* frees some variables.
//! 2. The others are assumed to stay as they are in the best solution. Of a variable that is
//!    ordered against others, as the start of a task is, only that order stays.
//! 3. The learner gets a few conflicts to find a better solution.
//! 4. The generator frees more next time if that was easy, and fewer if the conflicts ran out. It
//!    gets work by what it has lately gained.

mod generators;

use generators::{FEWEST_VARIABLES, Generator, Generators};

use super::strategy::{Candidate, Strategy, Turn, obstacle_to_optimizing};
use crate::learning::{Fact, Representation, Side};
use crate::propagation::limits::StopReason;
use crate::scheduler::Scheduler;
use crate::search::conflict_driven::objective_branching::ObjectiveBrancher;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::plan::Plan;
use crate::search::{Solution, Verdict};

pub(super) const CANDIDATE: Candidate = Candidate {
    name: "neighbourhoods",
    weights: |tuning| tuning.neighbourhoods,
    obstacle: |model, plan, _| {
        let is_too_small =
            model.variables().count() < FEWEST_VARIABLES && plan.neighbourhoods.is_empty();
        obstacle_to_optimizing(plan).or(is_too_small.then_some("the model has too few variables"))
    },
    build: |learner, plan| Some(Box::new(Neighbourhoods::new(learner, plan)?)),
};

/// Many quick tries gain more than a few thorough ones. One that takes under a quarter of these is
/// easy.
const CONFLICTS_FOR_A_TRY: u64 = 100;
const CONFLICTS_OF_AN_EASY_TRY: u64 = CONFLICTS_FOR_A_TRY / 4;
/// The share of the variables that is freed starts at the first, and grows or shrinks by the
/// factor, so it settles where half the tries are easy. Some always stay, and at least two are
/// freed.
const FIRST_SHARE: f64 = 0.15;
const GROWTH: f64 = 1.1;
const GREATEST_SHARE: f64 = 0.9;
const FEWEST_FREED: f64 = 2.0;
/// An arm keeps this much of its record at each try, so it is judged by about its last ten.
const MEMORY: f64 = 0.9;
/// This part of the work is spread evenly, so that an arm can recover. The rest goes by gain for
/// work.
const EVENLY: f64 = 0.3;
/// The work of choosing the variables and assuming their values, for each of either.
const WORK_FOR_A_VARIABLE: usize = 16;

/// A generator, and how its neighbourhoods are searched.
#[derive(Clone, Copy, Debug)]
struct NeighbourhoodArm {
    generator: Generator,
    /// Whether the terms of the objective are decided first. Otherwise the search follows the best
    /// solution.
    branches_on_objective: bool,
    share_freed: f64,
    recent_gain: f64,
    recent_work: f64,
}

impl NeighbourhoodArm {
    fn new(generator: Generator, branches_on_objective: bool) -> Self {
        Self {
            generator,
            branches_on_objective,
            share_freed: FIRST_SHARE,
            recent_gain: 0.0,
            recent_work: 1.0,
        }
    }

    fn rate(&self) -> f64 {
        self.recent_gain / self.recent_work
    }
}

#[derive(Debug)]
struct Neighbourhoods {
    generators: Generators,
    arms: Vec<NeighbourhoodArm>,
    scheduler: Scheduler,
    brancher: Option<ObjectiveBrancher>,
}

impl Strategy for Neighbourhoods {
    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        let Some(best) = turn.best else { return learner.search(turn.steering()) };
        while learner.work() < turn.pause_at {
            let verdict = self.try_one(learner, best)?;
            if verdict == Verdict::Solution || learner.engine.is_refuted {
                return Ok(verdict);
            }
        }
        Ok(Verdict::Paused)
    }
}

impl Neighbourhoods {
    /// `None` if no generator suits the variables that are open.
    fn new(learner: &Learner, plan: &Plan) -> Option<Self> {
        let generators = Generators::new(learner, plan);
        let brancher = match (&learner.cost_terms, learner.cost_side()) {
            (Some(cost_terms), Some(cost)) => ObjectiveBrancher::new(cost_terms, cost),
            _ => None,
        };
        let mut arms = Vec::new();
        if brancher.is_some() {
            arms.extend(
                generators
                    .all()
                    .into_iter()
                    .map(|generator| NeighbourhoodArm::new(generator, true)),
            );
        }
        arms.extend(
            generators.all().into_iter().map(|generator| NeighbourhoodArm::new(generator, false)),
        );
        if arms.is_empty() {
            return None;
        }
        Some(Self { generators, scheduler: Scheduler::new(vec![1.0; arms.len()]), arms, brancher })
    }

    /// Steps 1 to 4, for the arm whose turn it is.
    fn try_one(&mut self, learner: &mut Learner, best: &Solution) -> Result<Verdict, StopReason> {
        let number = self.scheduler.next().expect("every arm has some weight");
        let arm = self.arms[number];
        let work_before = learner.work();
        let conflicts_before = learner.statistics.conflicts;

        let is_freed = self.generators.generate(arm.generator, arm.share_freed, best, learner)?;
        learner.return_to_root();
        let kept = self.facts_to_keep(learner, &is_freed, &best.values);
        learner
            .engine
            .budget
            .charge(WORK_FOR_A_VARIABLE * (kept.len() + self.generators.variables.len()));
        let mut brancher = self.brancher.as_mut().filter(|_| arm.branches_on_objective);
        if let Some(brancher) = &mut brancher {
            brancher.shuffle(&mut self.generators.rng);
        }
        let steering =
            Steering::keeping(&kept).for_conflicts(CONFLICTS_FOR_A_TRY).branching_by(brancher);
        let verdict = learner.try_briefly(steering)?;

        let gain = match (verdict, learner.root_costs(), learner.costs()) {
            (Verdict::Solution, Some(allowed), Some(found)) => {
                1.0 + allowed.most.abs_diff(found.least) as f64
            }
            _ => 0.0,
        };
        self.record(number, gain, learner.work() - work_before);
        self.resize(number, verdict, learner.statistics.conflicts - conflicts_before);
        Ok(verdict)
    }

    fn record(&mut self, number: usize, gain: f64, work: u64) {
        let mean_rate =
            self.arms.iter().map(NeighbourhoodArm::rate).sum::<f64>() / self.arms.len() as f64;
        let arm = &mut self.arms[number];
        let weight =
            if mean_rate > 0.0 { EVENLY + (1.0 - EVENLY) * arm.rate() / mean_rate } else { 1.0 };
        self.scheduler.set_weight(number, weight);
        self.scheduler.charge(number, work);
        arm.recent_gain = MEMORY * arm.recent_gain + gain;
        arm.recent_work = MEMORY * arm.recent_work + work as f64;
    }

    fn resize(&mut self, number: usize, verdict: Verdict, conflicts: u64) {
        let share = &mut self.arms[number].share_freed;
        if verdict == Verdict::Refuted || conflicts < CONFLICTS_OF_AN_EASY_TRY {
            *share = (*share * GROWTH).min(GREATEST_SHARE);
        } else if verdict == Verdict::Paused {
            *share = (*share / GROWTH).max(FEWEST_FREED / self.generators.variables.len() as f64);
        }
    }

    /// Step 2. The facts come in a random order, since any that is false by its turn is passed
    /// over.
    fn facts_to_keep(&mut self, learner: &Learner, is_freed: &[bool], best: &[i64]) -> Vec<Fact> {
        let engine = &learner.engine;
        let mut staying = self.generators.variables.clone();
        staying.retain(|&index| !is_freed[index]);
        let mut staying_values = vec![None; engine.trail.integers()];
        for &index in &staying {
            if let Representation::Integer(side) = learner.variables[index] {
                staying_values[side.integer()] = Some(best[index]);
            }
        }
        self.generators.rng.shuffle(&mut staying);

        let mut kept = Vec::new();
        for index in staying {
            let kept_before = kept.len();
            let variable = learner.variables[index];
            // A variable whose values have literals is a choice among them, and no time.
            if let Representation::Integer(side) = variable
                && variable.inner_values(&engine.trail, &engine.values).len() < 2
            {
                keep_orders(learner, side, best[index], &staying_values, &mut kept);
            }
            if kept.len() == kept_before {
                kept.extend(learner.facts_for_value(index, best[index]));
            }
        }
        kept
    }
}

/// Denies each open order between an integer and another that stays, if their values break it.
/// `staying_values` has those values, by integer.
fn keep_orders(
    learner: &Learner,
    side: Side,
    value: i64,
    staying_values: &[Option<i64>],
    kept: &mut Vec<Fact>,
) {
    for (from, from_value) in [(side, value), (!side, !value)] {
        for (condition, to, gap) in learner.engine.conditional_edges(from) {
            let Some(other) = staying_values[to.integer()] else { continue };
            let to_value = if to.is_mirrored() { !other } else { other };
            if to_value < from_value + gap {
                kept.push((!condition).into());
            }
        }
    }
}
