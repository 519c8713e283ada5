//! Moves for a [schedule](crate::structure::schedule). Only orders and modes are searched. Each operation then takes
//! the earliest time that they allow, unless a rule that the schedule does not know has given it a *delay*.
//!
//! | Source | Searches | Suits |
//! |---|---|---|
//! | [`lists`] | One list of priorities, by operation or by job | Shared resources, and many jobs |
//! | [`machines`] | The order on each machine, along a critical path | Shops |

mod choices;
mod dispatch;
mod lists;
mod machines;
mod placement;
mod timeline;

use std::sync::Arc;

use super::MoveSource;
use crate::structure::schedule::Schedule;
use lists::{ListMoves, ListUnit};
use machines::{MachineMoves, Selection};

/// The sources that suit the schedule, the most promising first.
pub(crate) fn sources(schedule: Schedule, excess_variable: usize) -> Vec<Box<dyn MoveSource>> {
    let schedule = Arc::new(schedule);
    let on_machines = schedule.operations.iter().filter(|operation| {
        let mut first_usages = operation.modes.iter().filter_map(|mode| mode.usages.first());
        first_usages.any(|usage| schedule.resources[usage.resource].is_machine)
    });
    let is_shop = 2 * on_machines.count() >= schedule.operations.len();
    let has_shared = schedule.resources.iter().any(|resource| !resource.is_machine);
    let is_makespan = schedule.makespan.is_some_and(|makespan| makespan.is_whole_cost);

    let mut sources: Vec<Box<dyn MoveSource>> = Vec::new();
    let by_job = ListMoves::new(&schedule, ListUnit::Job, excess_variable);
    if is_shop && is_makespan {
        sources.push(Box::new(MachineMoves::new(&schedule, Selection::Tabu, excess_variable)));
    }
    if by_job.has_jobs() {
        sources.push(Box::new(by_job));
    }
    if is_shop {
        sources.push(Box::new(MachineMoves::new(&schedule, Selection::Polishing, excess_variable)));
        sources.push(Box::new(MachineMoves::new(&schedule, Selection::Roaming, excess_variable)));
    }
    if !is_shop || has_shared {
        sources.push(Box::new(ListMoves::new(&schedule, ListUnit::Operation, excess_variable)));
    }
    sources
}
