//! [Neighbourhood search](crate::search::conflict_driven::neighbourhoods) as a worker.
//!
//! It goes on from each new best solution of any worker. When a descent stalls, its solution joins the shared *elite*.
//! The work is then divided between further descents from the best, and descents that first leave one of the elite.

use std::sync::Arc;

use crate::portfolio::Job;
use crate::portfolio::payoffs::Payoff;
use crate::portfolio::presets::Thread;
use crate::portfolio::shared::{Find, Incumbent, Shared};
use crate::portfolio::worker::{Recipe, Step, Worker};
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::Statistics;
use crate::search::conflict_driven::neighbourhoods::{
    FEWEST_VARIABLES, NeighbourhoodSearch, Progress, Surroundings,
};
use crate::search::plan::Plan;
use crate::structure::Obstacle;

const NAME: &str = "neighbourhoods";
const TOO_FEW_VARIABLES: &str = "the model has too few variables";

pub(super) const RECIPE: Recipe = Recipe {
    name: NAME,
    obstacle,
    delay,
    needs_a_solution: true,
    build,
    survey: |_| Ok(Vec::new()),
};

fn obstacle(job: &Job) -> Option<&'static str> {
    let is_too_small = job.problem.model.variables().count() < FEWEST_VARIABLES
        && job.plan.neighbourhoods.is_empty();
    job.plan
        .obstacle_to_optimizing()
        .or((super::learner::RECIPE.obstacle)(job))
        .or(is_too_small.then_some(TOO_FEW_VARIABLES))
}

/// The learner has its first turns before this.
fn delay(job: &Job) -> u64 {
    (super::learner::RECIPE.delay)(job) + job.problem.tuning.wait_for_neighbourhoods
}

fn build(job: &Arc<Job>, thread: Thread, shared: &Shared) -> Result<Box<dyn Worker>, Obstacle> {
    let plan = Plan { seed: thread.seed, ..job.plan.clone() };
    let search = NeighbourhoodSearch::new(&job.problem, &plan, shared.encode(false)?)?;
    Ok(Box::new(NeighbourhoodWorker {
        job: Arc::clone(job),
        search: search.ok_or(Obstacle::Because(TOO_FEW_VARIABLES))?,
        surroundings: Surroundings::default(),
        known_cost: None,
        rng: Rng::with_seed(thread.seed),
        is_exploring: false,
        lead_of_exploring: 0,
    }))
}

#[derive(Debug)]
struct NeighbourhoodWorker {
    job: Arc<Job>,
    search: NeighbourhoodSearch,
    surroundings: Surroundings,
    /// The cost of the best solution that it knows of.
    known_cost: Option<i64>,
    rng: Rng,
    /// Whether the current descent began by leaving a solution, and how much more work such descents have had than others.
    is_exploring: bool,
    lead_of_exploring: i64,
}

impl Worker for NeighbourhoodWorker {
    fn step(&mut self, work: u64, shared: &Shared) -> Result<Step, StopReason> {
        let work_before = self.work();
        if !self.search.is_midway() {
            if let Some(Incumbent { solution, cost }) = shared.incumbent_below(self.known_cost) {
                self.known_cost = Some(cost);
                self.is_exploring = false;
                self.search.go_on_from(&solution, cost, false)?;
                self.search.tighten()?;
                self.offer_if_best(shared);
            }
            self.surroundings.leanings = shared.leanings();
        }

        match self.search.step(work_before + work, &self.surroundings)? {
            Progress::None => {}
            Progress::Moved => {
                if self.has_the_best() {
                    self.search.tighten()?;
                }
                self.offer_if_best(shared);
            }
            Progress::Stalled => self.start_again(shared)?,
        }
        let spent = (self.work() - work_before) as i64;
        self.lead_of_exploring += if self.is_exploring { spent } else { -spent };
        Ok(Step::Worked)
    }

    fn work(&self) -> u64 {
        self.search.learner().work()
    }

    fn share(&self, payoff: Payoff) -> f64 {
        let tuning = &self.job.problem.tuning;
        let earned = tuning.fresh_neighbourhoods_share + tuning.share_for_gains * payoff.part;
        tuning.least_neighbourhoods_share + payoff.freshness * earned
    }

    fn statistics(&self) -> Statistics {
        self.search.learner().statistics()
    }
}

impl NeighbourhoodWorker {
    /// Whether the current solution beats all that it knows of.
    fn has_the_best(&self) -> bool {
        let current = self.search.current();
        current.is_some_and(|current| self.known_cost.is_none_or(|known| current.cost < known))
    }

    fn offer_if_best(&mut self, shared: &Shared) {
        if let Some(current) = self.search.current()
            && self.has_the_best()
        {
            self.known_cost = Some(current.cost);
            self.lead_of_exploring = 0;
            shared.offer(Find::new(current.solution.clone(), Some(current.cost), NAME));
        }
    }

    fn start_again(&mut self, shared: &Shared) -> Result<(), StopReason> {
        let Some(current) = self.search.current() else { return Ok(()) };
        let elite = shared
            .add_to_elite(Incumbent { solution: current.solution.clone(), cost: current.cost });
        self.is_exploring = self.lead_of_exploring < 0;
        // The better of two is the likelier to be good, and still any may be drawn.
        let drawn = self.rng.usize(..elite.len()).min(self.rng.usize(..elite.len()));
        let start = if self.is_exploring { drawn } else { 0 };
        let others = Vec::from_iter((0..elite.len()).filter(|&place| place != start));
        self.surroundings.partner =
            self.rng.one_of(&others).map(|place| elite[place].solution.clone());
        self.search.go_on_from(&elite[start].solution, elite[start].cost, self.is_exploring)
    }
}
