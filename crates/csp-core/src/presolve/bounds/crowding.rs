//! Whether more must be done than there is room for: on a machine or a resource, on a plane, in bins, or in vehicles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::intervals::Intervals;
use crate::domain::interval::Interval;
use crate::flat::{Global, Reification, Statement, fewest_bins};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::sorting;
use crate::store::IntVar;

/// A constraint with a larger number is passed over, so that no sum of products overflows.
const LARGEST: i128 = 1 << 44;

pub(super) fn is_too_crowded(
    intervals: &Intervals<'_>,
    budget: &mut Budget,
) -> Result<bool, StopReason> {
    for flat in intervals.model.constraints.iter() {
        budget.spend(1)?;
        let (Statement::Global(global), Reification::Required) =
            (&flat.statement, flat.reification)
        else {
            continue;
        };
        budget.spend(16 * flat.size())?;
        let is_tame = |&term: &IntVar| {
            Interval::new(-LARGEST, LARGEST).meet(intervals.of(term)) == intervals.of(term)
        };
        if global.terms().all(is_tame) && is_overfull(global, intervals) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_overfull(global: &Global<IntVar>, intervals: &Intervals<'_>) -> bool {
    match global {
        Global::Disjunctive { starts, durations } => {
            lacks_energy(starts, durations, &[], 1, intervals)
        }
        Global::Cumulative { starts, durations, demands, capacity } => {
            lacks_energy(starts, durations, demands, intervals.of(*capacity).high, intervals)
        }
        Global::NoOverlap { xs, ys, widths, heights } if !xs.is_empty() => {
            lacks_energy(xs, widths, heights, extent(ys, heights, intervals), intervals)
                || lacks_energy(ys, heights, widths, extent(xs, widths, intervals), intervals)
        }
        Global::BinPacking { bins, sizes, loads } => {
            let capacities = usable_capacities(bins, loads, intervals);
            let total: i128 = sizes.iter().map(|&size| i128::from(size)).sum();
            let needed = bins_needed(sizes, &capacities);
            needed
                .is_some_and(|needed| needed > capacities.len() || total > capacities.iter().sum())
        }
        Global::Routes { fleet, .. } => fleet.fewest_vehicles() > fleet.vehicles,
        _ => false,
    }
}

/// From the least start to the greatest end.
fn extent(starts: &[IntVar], lengths: &[IntVar], intervals: &Intervals<'_>) -> i128 {
    let mut covered = Interval::EMPTY;
    for (&start, &length) in starts.iter().zip(lengths) {
        let start = intervals.of(start);
        covered = covered.join(Interval::new(start.low, start.high + intervals.of(length).high));
    }
    covered.high - covered.low
}

/// The capacities of the bins from the first that an item may be in to the last.
pub(super) fn usable_capacities(
    bins: &[IntVar],
    loads: &[IntVar],
    intervals: &Intervals<'_>,
) -> Vec<i128> {
    let usable = bins.iter().map(|&bin| intervals.of(bin)).fold(Interval::EMPTY, Interval::join);
    let loads = (0..).zip(loads).filter(|&(bin, _)| usable.contains(bin));
    loads.map(|(_, &load)| intervals.of(load).high).collect()
}

/// How many bins have a load above 0, if all were as large as the largest. `None` if a size is negative.
pub(super) fn bins_needed(sizes: &[i64], capacities: &[i128]) -> Option<usize> {
    let largest = capacities.iter().max().map_or(0, |&largest| largest as i64);
    sizes.iter().all(|&size| size >= 0).then(|| fewest_bins(sizes, largest))
}

/// Whether some tasks need more *energy*, their durations times their demands, than the resource has between their first
/// start and their last end. That is so just if Jackson's (1955) schedule misses a deadline: it may interrupt tasks, and
/// always gives all of the resource to the one that is due first. Demands that are left out are 1.
fn lacks_energy(
    starts: &[IntVar],
    durations: &[IntVar],
    demands: &[IntVar],
    capacity: i128,
    intervals: &Intervals<'_>,
) -> bool {
    // Times are in units of the energy that the resource has had by then.
    let mut tasks = Vec::new();
    for (task, (&start, &duration)) in starts.iter().zip(durations).enumerate() {
        let start = intervals.of(start);
        let duration = intervals.of(duration).low.max(0);
        let energy =
            duration * demands.get(task).map_or(1, |&demand| intervals.of(demand).low.max(0));
        if energy > 0 {
            tasks.push((start.low * capacity, (start.high + duration) * capacity, energy));
        }
    }
    if capacity <= 0 {
        return !tasks.is_empty();
    }
    sorting::sort_by_key(&mut tasks, |&(release, ..)| release);

    let mut begun = BinaryHeap::new();
    for (position, &(mut now, deadline, energy)) in tasks.iter().enumerate() {
        begun.push(Reverse((deadline, energy)));
        let next_release = tasks.get(position + 1).map_or(i128::MAX / 2, |&(release, ..)| release);
        while let Some(Reverse((deadline, energy))) = begun.pop() {
            if now + energy > deadline {
                return true;
            }
            if now + energy > next_release {
                begun.push(Reverse((deadline, now + energy - next_release)));
                break;
            }
            now += energy;
        }
    }
    false
}
