//! Tasks that share a machine or a resource.

use crate::flat::Global;
use crate::model::{Constraint, Expr};

/// Something that runs from its start until just before its start plus its duration.
///
/// A task of duration 0 is never in the way. A constraint on a task with a negative duration or
/// demand is false.
#[derive(Clone, Debug)]
pub struct Task {
    start: Expr,
    duration: Expr,
}

impl Task {
    /// Either may be a constant, a variable or an expression.
    pub fn new(start: impl Into<Expr>, duration: impl Into<Expr>) -> Self {
        Self { start: start.into(), duration: duration.into() }
    }

    /// The start plus the duration.
    pub fn end(&self) -> Expr {
        &self.start + &self.duration
    }
}

impl From<&Task> for Task {
    fn from(task: &Task) -> Self {
        task.clone()
    }
}

/// No two of the tasks overlap. It prunes bounds, by ordering pairs and by edge finding.
///
/// ```
/// use csp_core::{Model, Task, disjunctive};
///
/// let mut model = Model::new();
/// let tasks = [2, 3, 4].map(|hours| Task::new(model.int("start", 8..=17 - hours), hours));
/// model.require(disjunctive(&tasks));
/// assert_eq!(model.solver()?.count().exact(), Some(6));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = impl Into<Task>>) -> Constraint {
    let tasks = tasks.into_iter().map(Into::into);
    let (starts, durations) = tasks.map(|task: Task| (task.start, task.duration)).unzip();
    Constraint::global("disjunctive", Global::Disjunctive, [starts, durations])
}

/// Each task comes with its demand, and those running at any time need at most the capacity,
/// which is never negative. It prunes bounds, by a timetable and a check of the total energy.
///
/// ```
/// use csp_core::{Model, Task, cumulative};
///
/// let mut model = Model::new();
/// let start = model.ints("start", 3, 0..=2);
/// model.require(cumulative(start.iter().map(|start| (Task::new(start, 2), 1)), 2));
/// assert_eq!(model.solver()?.count().exact(), Some(12));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn cumulative(
    demands: impl IntoIterator<Item = (impl Into<Task>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Constraint {
    let parts = |task: Task, demand| (task.start, task.duration, demand);
    let (starts, durations, demands) =
        demands.into_iter().map(|(task, demand)| parts(task.into(), demand.into())).collect();
    let lists = [starts, durations, demands, vec![capacity.into()]];
    Constraint::global("cumulative", Global::Cumulative, lists)
}
