//! Tasks on a timeline.

mod cumulative;
mod disjunctive;
mod theta_tree;

pub(crate) use cumulative::Cumulative;
pub(crate) use disjunctive::Disjunctive;

use crate::store::{Domains, IntVar};

#[derive(Clone, Copy, Debug)]
pub(crate) struct TaskVars {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) demand: IntVar,
}

/// Up to this, products of times and demands can be added up in 64 bits.
const SMALL: u64 = 1 << 30;

fn magnitude(var: IntVar, domains: &Domains) -> u64 {
    domains.min(var).unsigned_abs().max(domains.max(var).unsigned_abs())
}

/// Whether every start is small, and so are the sums of the durations and of the demands.
fn are_small(tasks: &[TaskVars], domains: &Domains) -> bool {
    let total = |part: fn(&TaskVars) -> IntVar| {
        tasks.iter().map(|it| magnitude(part(it), domains)).fold(0, u64::saturating_add)
    };
    let starts = tasks.iter().map(|task| magnitude(task.start, domains));
    starts.chain([total(|it| it.duration), total(|it| it.demand)]).all(|it| it <= SMALL)
}

/// Demands that are left out are 1.
pub(super) fn tasks(
    starts: Vec<IntVar>,
    durations: Vec<IntVar>,
    demands: Vec<IntVar>,
) -> Vec<TaskVars> {
    let demands = demands.into_iter().chain(std::iter::repeat(1.into()));
    let parts = starts.into_iter().zip(durations).zip(demands);
    parts.map(|((start, duration), demand)| TaskVars { start, duration, demand }).collect()
}
