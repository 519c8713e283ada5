//! Tasks that share a machine or a resource.

use std::fmt::Debug;

use crate::flat::Global;
use crate::model::functions::item_at;
use crate::model::{Choice, Constraint, Expr, Model};

/// Something that runs from its start until just before its start plus its duration.
///
/// A task of duration 0 is never in the way. A constraint on a task with a negative duration or
/// demand is false.
#[derive(Clone, Debug)]
pub struct Task {
    pub(super) start: Expr,
    pub(super) duration: Expr,
}

impl Task {
    /// Either may be a constant, a variable or an expression.
    pub fn new(start: impl Into<Expr>, duration: impl Into<Expr>) -> Self {
        Self { start: start.into(), duration: duration.into() }
    }

    /// An optional task: it takes place only if the condition holds, and otherwise its duration is 0.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Constraint>) -> Self {
        Self { duration: item_at(vec![0.into(), self.duration], condition.into().into()), ..self }
    }

    /// When it starts.
    pub fn start(&self) -> Expr {
        self.start.clone()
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

/// A task that any one of several machines can do, each in its own time.
///
/// ```
/// use csp_core::{Model, disjunctive, max};
///
/// let mut model = Model::new();
/// let start = model.ints("start", 3, 0..=20);
/// let tasks = Vec::from_iter(start.iter().map(|it| model.flexible_task("oven", it, [("gas", 4), ("wood", 7)])));
/// for oven in ["gas", "wood"] {
///     model.require(disjunctive(tasks.iter().filter_map(|it| it.on(&oven))));
/// }
/// let finish = max(tasks.iter().map(|it| it.task().end()));
/// assert_eq!(model.solver()?.minimize(&finish)?.last().unwrap().value(&finish), 8);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlexibleTask<M> {
    machine: Choice<M>,
    task: Task,
    /// One for each of the machine's options.
    ways: Vec<Task>,
}

impl Model {
    /// Adds a choice among machines, each given with the task's duration there. Of a machine that is given twice, the first
    /// duration counts.
    pub fn flexible_task<M: Clone + Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        start: impl Into<Expr>,
        durations: impl IntoIterator<Item = (M, i64)>,
    ) -> FlexibleTask<M> {
        let (start, given): (Expr, _) = (start.into(), Vec::from_iter(durations));
        let machine = self.choice(name, given.iter().map(|it| it.0.clone()));
        let duration = |own: &M| given.iter().find(|it| it.0 == *own).map_or(0, |it| it.1);
        let way = |own: &M| {
            Task::new(&start, machine.map(|it| if it == own { duration(own) } else { 0 }))
        };
        let ways = machine.options().iter().map(way).collect();
        FlexibleTask { task: Task::new(&start, machine.map(duration)), ways, machine }
    }
}

impl<M: PartialEq> FlexibleTask<M> {
    /// Which machine does it.
    pub fn machine(&self) -> &Choice<M> {
        &self.machine
    }

    /// The task, wherever it is done.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The task as an [optional](Task::only_if) one of a machine, if that can do it.
    pub fn on(&self, machine: &M) -> Option<&Task> {
        self.machine.options().iter().position(|it| it == machine).map(|it| &self.ways[it])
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
