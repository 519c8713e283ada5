//! Tasks that share a machine or a resource.

use std::fmt::Debug;

use crate::flat::Global;
use crate::model::functions::item_at;
use crate::model::{Choice, Constraint, Expr, Model, Truth};

/// Something that runs from its start until just before its start plus its duration.
///
/// A task of duration 0 is never in the way. A constraint on a task with a negative duration or
/// demand is false.
#[derive(Clone, Debug)]
pub struct Task {
    pub(super) start: Expr,
    pub(super) duration: Expr,
    /// `None` unless the task is optional.
    presence: Option<Constraint>,
}

impl Task {
    /// Either argument may be a constant, a variable or an expression.
    pub fn new(start: impl Into<Expr>, duration: impl Into<Expr>) -> Self {
        Self { start: start.into(), duration: duration.into(), presence: None }
    }

    /// An optional task: it takes place only if the condition holds, and otherwise its duration is 0.
    #[must_use]
    pub fn only_if(self, condition: impl Truth) -> Self {
        let takes_place = condition.into_constraint();
        let duration = item_at(vec![0.into(), self.duration], (&takes_place).into());
        let presence = match self.presence {
            Some(earlier_condition) => earlier_condition & takes_place,
            None => takes_place,
        };
        Self { start: self.start, duration, presence: Some(presence) }
    }

    /// When the task starts.
    pub fn start(&self) -> Expr {
        self.start.clone()
    }

    /// The start plus the duration. For an absent task that is its start, so take
    /// [`end_or`](Self::end_or) where such a task must not count.
    pub fn end(&self) -> Expr {
        &self.start + &self.duration
    }

    /// The end if the task takes place, and otherwise a value of your choice.
    ///
    /// ```
    /// use csp_core::{Model, Task, max};
    ///
    /// let mut model = Model::new();
    /// let baking = Task::new(2, 8);
    /// let cleaning = Task::new(model.int("start", 50..=99), 5).only_if(model.bool("is cleaned"));
    ///
    /// let finish = max([baking.end_or(0), cleaning.end_or(0)]);
    /// let best = model.solver()?.minimize(&finish)?.last().unwrap();
    /// assert_eq!(best.value(&finish), 10);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn end_or(&self, if_absent: impl Into<Expr>) -> Expr {
        match &self.presence {
            Some(presence) => item_at(vec![if_absent.into(), self.end()], presence.into()),
            None => self.end(),
        }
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
///
/// // Each of three loaves takes 4 hours in the gas oven, or 7 in the wood oven.
/// let mut loaves = Vec::new();
/// for start in model.ints("start", 3, 0..=20) {
///     loaves.push(model.flexible_task("oven", start, [("gas", 4), ("wood", 7)]));
/// }
///
/// // An oven holds one loaf at a time.
/// for oven in ["gas", "wood"] {
///     let in_this_oven = loaves.iter().filter_map(|loaf| loaf.on(&oven));
///     model.require(disjunctive(in_this_oven));
/// }
///
/// let finish = max(loaves.iter().map(|loaf| loaf.task().end()));
/// let best = model.solver()?.minimize(&finish)?.last().unwrap();
/// assert_eq!(best.value(&finish), 8);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct FlexibleTask<M> {
    machine: Choice<M>,
    task: Task,
    /// For each of the options of `machine`, the task with a duration of 0 unless it is done there.
    optional_tasks: Vec<Task>,
}

impl Model {
    /// Adds a choice among machines, each given with the task's duration there. Of a machine that
    /// is given twice, the first duration counts.
    pub fn flexible_task<M: Clone + Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        start: impl Into<Expr>,
        durations: impl IntoIterator<Item = (M, i64)>,
    ) -> FlexibleTask<M> {
        let start: Expr = start.into();
        let durations = Vec::from_iter(durations);
        let duration_on = |wanted: &M| {
            let entry = durations.iter().find(|(machine, _)| machine == wanted);
            entry.map_or(0, |&(_, duration)| duration)
        };

        let machine = self.choice(name, durations.iter().map(|(machine, _)| machine.clone()));
        let mut optional_tasks = Vec::new();
        for option in machine.options() {
            let duration =
                machine.map(|chosen| if chosen == option { duration_on(option) } else { 0 });
            let presence = Some(machine.satisfies(|chosen| chosen == option));
            optional_tasks.push(Task { start: start.clone(), duration, presence });
        }

        let task = Task::new(&start, machine.map(duration_on));
        FlexibleTask { machine, task, optional_tasks }
    }
}

impl<M: PartialEq> FlexibleTask<M> {
    /// Which machine does the task.
    pub fn machine(&self) -> &Choice<M> {
        &self.machine
    }

    /// The task, wherever it is done.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The task as an [optional](Task::only_if) one of a machine, if that can do it.
    pub fn on(&self, machine: &M) -> Option<&Task> {
        let position = self.machine.options().iter().position(|option| option == machine)?;
        Some(&self.optional_tasks[position])
    }
}

/// No two of the tasks overlap. It prunes bounds, by ordering pairs and by edge finding.
///
/// ```
/// use csp_core::{Model, Task, disjunctive};
///
/// let mut model = Model::new();
///
/// // Three meetings share a room between 8 and 17 o'clock.
/// let mut meetings = Vec::new();
/// for hours in [2, 3, 4] {
///     let start = model.int("start", 8..=17 - hours);
///     meetings.push(Task::new(start, hours));
/// }
/// model.require(disjunctive(&meetings));
///
/// assert_eq!(model.solver()?.count().exact(), Some(6));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = impl Into<Task>>) -> Constraint {
    let tasks = tasks.into_iter().map(Into::into);
    let (starts, durations) = tasks.map(|task: Task| (task.start, task.duration)).unzip();
    Constraint::global("disjunctive", Global::Disjunctive { starts, durations })
}

/// Each task comes with its demand, and those running at any time need at most the capacity,
/// which is never negative. It prunes bounds, by a timetable and a check of the total energy.
///
/// ```
/// use csp_core::{Model, Task, cumulative};
///
/// let mut model = Model::new();
/// let hours = 2;
/// let workers_needed = 1;
/// let workers = 2;
///
/// let mut jobs = Vec::new();
/// for start in model.ints("start", 3, 0..=2) {
///     jobs.push((Task::new(start, hours), workers_needed));
/// }
/// model.require(cumulative(jobs, workers));
///
/// assert_eq!(model.solver()?.count().exact(), Some(12));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn cumulative(
    demands: impl IntoIterator<Item = (impl Into<Task>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Constraint {
    let mut starts = Vec::new();
    let mut durations = Vec::new();
    let mut amounts = Vec::new();
    for (task, demand) in demands {
        let Task { start, duration, .. } = task.into();
        starts.push(start);
        durations.push(duration);
        amounts.push(demand.into());
    }
    let global =
        Global::Cumulative { starts, durations, demands: amounts, capacity: capacity.into() };
    Constraint::global("cumulative", global)
}
