//! Tasks on a timeline.

mod cumulative;
mod disjunctive;
mod theta_tree;

pub(crate) use cumulative::CumulativePropagator;
pub(crate) use disjunctive::Disjunctive;

use crate::store::{Domains, IntVar};

#[derive(Clone, Copy, Debug)]
pub(crate) struct TaskVars {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) demand: IntVar,
}

/// A time of some task, with the task's position in a list.
#[derive(Clone, Copy, Debug)]
struct TaskTime<N> {
    time: N,
    position: usize,
}

/// Fills `sorted` with some times and their positions, ascending by time.
#[inline]
fn sort_times<N: Copy + Ord>(sorted: &mut Vec<TaskTime<N>>, times: impl Iterator<Item = N>) {
    sorted.clear();
    sorted.extend(times.enumerate().map(|(position, time)| TaskTime { time, position }));
    sort_by_time(sorted);
}

/// A function of its own, so that the sort is not compiled again for each iterator.
fn sort_by_time<N: Copy + Ord>(times: &mut [TaskTime<N>]) {
    times.sort_unstable_by_key(|entry| entry.time);
}

/// Up to this, products of times and demands can be added up in 64 bits.
const SMALL: u64 = 1 << 30;

fn magnitude(var: IntVar, domains: &Domains) -> u64 {
    domains.min(var).unsigned_abs().max(domains.max(var).unsigned_abs())
}

/// Whether every start is small, and so are the sums of the durations and of the demands.
fn are_small(tasks: &[TaskVars], domains: &Domains) -> bool {
    let mut durations: u64 = 0;
    let mut demands: u64 = 0;
    for task in tasks {
        if magnitude(task.start, domains) > SMALL {
            return false;
        }
        durations = durations.saturating_add(magnitude(task.duration, domains));
        demands = demands.saturating_add(magnitude(task.demand, domains));
    }
    durations <= SMALL && demands <= SMALL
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
