//! The [bounds of hand arithmetic](crate::presolve::bounds) as a worker. It has one turn.

use std::sync::Arc;

use crate::portfolio::Job;
use crate::portfolio::presets::Thread;
use crate::portfolio::shared::Shared;
use crate::portfolio::worker::{Recipe, Step, Worker};
use crate::presolve::bounds::{HandBound, arithmetic};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::Obstacle;

const NAME: &str = "arithmetic";

pub(super) const RECIPE: Recipe = Recipe {
    name: NAME,
    obstacle,
    delay,
    needs_a_solution: false,
    build,
    survey: |_| Ok(Vec::new()),
};

fn obstacle(job: &Job) -> Option<&'static str> {
    let has_plans = job.problem.size().of_plans > 0;
    let lack = (!has_plans).then_some("the model has no tasks, routes or packing");
    job.obstacle_to_proposing().or(lack)
}

/// A first solution comes before a bound.
fn delay(job: &Job) -> u64 {
    job.problem.tuning.head_start
}

fn build(job: &Arc<Job>, _: Thread, shared: &Shared) -> Result<Box<dyn Worker>, Obstacle> {
    Ok(Box::new(ArithmeticWorker { job: Arc::clone(job), budget: shared.budget() }))
}

#[derive(Debug)]
struct ArithmeticWorker {
    job: Arc<Job>,
    budget: Budget,
}

impl Worker for ArithmeticWorker {
    fn step(&mut self, _: u64, shared: &Shared) -> Result<Step, StopReason> {
        let model = self.job.whole_model(&mut self.budget)?;
        let HandBound::AtLeast(least) = arithmetic(&model, &mut self.budget)? else {
            return Ok(Step::Exhausted);
        };
        if let (Some(least), Some(cost), Some(objective)) = (least, model.cost(), model.objective) {
            let raw = if cost.is_negated() { -least } else { least };
            let value = i64::try_from(raw).ok().and_then(|raw| objective.try_show(raw));
            if let Some((value, objective)) = value.zip(self.job.plan.objective) {
                shared.settle_for(objective.turned(value), NAME);
            }
        }
        Ok(Step::Retired)
    }

    fn work(&self) -> u64 {
        self.budget.work()
    }
}
