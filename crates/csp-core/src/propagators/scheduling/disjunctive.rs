//! No two tasks overlap. Both rules take n log n time:
//!
//! 1. A task that cannot end before another must start follows it.
//! 2. Edge finding, on the Θ-Λ-tree of Vilím (2004): a task that cannot fit with a set of tasks by
//!    their deadline follows them all.
//!
//! Each is written for earliest starts, and run again on the mirrored timeline for latest ends.

use super::theta_tree::{Load, ThetaLambdaTree};
use super::{TaskTime, TaskVars, are_small, sort_times};
use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::propagators::linear::Number;

#[derive(Clone, Debug)]
pub(crate) struct Disjunctive {
    tasks: Vec<TaskVars>,
    timeline: SizedTimeline,
}

/// A timeline in the narrowest numbers that cannot overflow.
#[derive(Clone, Debug)]
enum SizedTimeline {
    Small(Timeline<i64>),
    Large(Timeline<i128>),
}

impl Disjunctive {
    pub(crate) fn new(tasks: Vec<TaskVars>) -> Self {
        Self { tasks, timeline: SizedTimeline::Large(Timeline::default()) }
    }
}

impl Propagator for Disjunctive {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(
            self.tasks.iter().flat_map(|task| [task.start, task.duration]),
            Event::Bounds,
        );
        setup.cost(Cost::High);
        if are_small(&self.tasks, setup) {
            self.timeline = SizedTimeline::Small(Timeline::default());
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for is_mirrored in [false, true] {
            match &mut self.timeline {
                SizedTimeline::Small(timeline) => timeline.prune(context, &self.tasks, is_mirrored),
                SizedTimeline::Large(timeline) => timeline.prune(context, &self.tasks, is_mirrored),
            }?;
        }
        Ok(Status::Active)
    }
}

/// A task at its least duration. Whatever rules that out rules out a longer task too.
#[derive(Clone, Copy, Debug)]
struct TaskWindow<N> {
    task: usize,
    earliest_start: N,
    latest_end: N,
    length: N,
}

impl<N: Number> TaskWindow<N> {
    fn earliest_end(&self) -> N {
        self.earliest_start + self.length
    }

    fn latest_start(&self) -> N {
        self.latest_end - self.length
    }
}

#[derive(Clone, Debug, Default)]
struct Timeline<N> {
    is_mirrored: bool,
    /// The tasks that surely take time.
    windows: Vec<TaskWindow<N>>,
    /// The windows' positions, ascending by whichever time the current rule needs.
    sorted: Vec<TaskTime<N>>,
    tree: ThetaLambdaTree<N>,
}

impl<N: Number> Timeline<N> {
    fn prune(
        &mut self,
        context: &mut Context<'_>,
        tasks: &[TaskVars],
        is_mirrored: bool,
    ) -> Result<(), Conflict> {
        self.is_mirrored = is_mirrored;
        self.windows.clear();
        for (task, &TaskVars { start, duration, .. }) in tasks.iter().enumerate() {
            context.set_min(duration, 0)?;
            let length = N::from(context.min(duration));
            let from = N::from(context.min(start));
            let until = N::from(context.max(start)) + length;
            let (earliest_start, latest_end) =
                if is_mirrored { (-until, -from) } else { (from, until) };
            if length > N::default() {
                self.windows.push(TaskWindow { task, earliest_start, latest_end, length });
            }
        }

        self.order_pairs(context, tasks)?;
        self.find_edges(context, tasks)
    }

    /// Sorts `windows` by one time, and then fills `sorted` by another.
    fn sort(
        &mut self,
        context: &mut Context<'_>,
        windows_by: impl Fn(&TaskWindow<N>) -> N,
        positions_by: impl Fn(&TaskWindow<N>) -> N,
    ) -> Result<(), Conflict> {
        context.spend(16 * self.windows.len())?;
        self.windows.sort_unstable_by_key(windows_by);
        context.spend(16 * self.windows.len())?;
        sort_times(&mut self.sorted, self.windows.iter().map(positions_by));
        Ok(())
    }

    /// Rule 1. As the tasks end later, more must start before that end, and the last to end counts.
    fn order_pairs(
        &mut self,
        context: &mut Context<'_>,
        tasks: &[TaskVars],
    ) -> Result<(), Conflict> {
        self.sort(context, TaskWindow::earliest_end, TaskWindow::latest_start)?;
        let mut others = self.sorted.iter().peekable();
        // Of the tasks that must start before the current end, the two that end last. It takes two,
        // since a task does not follow itself.
        let mut last = None;
        let mut runner_up = None;
        for (position, window) in self.windows.iter().enumerate() {
            while let Some(other) = others.next_if(|other| other.time < window.earliest_end()) {
                let other = Some(other.position);
                runner_up = runner_up.max(last.min(other));
                last = last.max(other);
            }
            let earlier = if last == Some(position) { runner_up } else { last };
            let Some(earlier) = earlier else { continue };

            let time = self.windows[earlier].earliest_end();
            self.start_no_earlier(context, tasks, window, time)?;
            let duration = tasks[window.task].duration;
            if self.is_mirrored && !duration.is_constant() {
                Interval::new(0, window.latest_end - time).confine(context, duration)?;
            }
        }
        Ok(())
    }

    /// Rule 2. The chosen tasks are those due by a deadline, which falls.
    fn find_edges(
        &mut self,
        context: &mut Context<'_>,
        tasks: &[TaskVars],
    ) -> Result<(), Conflict> {
        // Rule 1 has checked the fixed tasks, and those outside all the open ones add nothing.
        let mut open =
            self.windows.iter().filter(|window| window.earliest_end() < window.latest_end);
        let Some(first) = open.next() else { return Ok(()) };
        let mut from = first.earliest_start;
        let mut until = first.latest_end;
        for window in open {
            from = from.min(window.earliest_start);
            until = until.max(window.latest_end);
        }
        self.windows.retain(|window| from < window.latest_end && window.earliest_start < until);

        self.sort(context, |window| window.earliest_start, |window| window.latest_end)?;
        let loads = self
            .windows
            .iter()
            .map(|window| Load { work: window.length, done: window.earliest_end() });
        self.tree.reset(loads, self.windows[0].earliest_start);

        for &TaskTime { time: deadline, position } in self.sorted.iter().rev() {
            if self.tree.done() > deadline {
                return Err(context.conflict());
            }
            while self.tree.done_with_one() > deadline {
                let window = &self.windows[self.tree.take_worst()];
                self.start_no_earlier(context, tasks, window, self.tree.done())?;
                context.spend(32)?;
            }
            if self.tree.done_with_one() <= self.sorted[0].time {
                break;
            }
            self.tree.make_candidate(position);
            context.spend(32)?;
        }
        Ok(())
    }

    /// Keeps a task from starting before a time on the current timeline, which may be mirrored.
    #[inline]
    fn start_no_earlier(
        &self,
        context: &mut Context<'_>,
        tasks: &[TaskVars],
        window: &TaskWindow<N>,
        time: N,
    ) -> Result<(), Conflict> {
        if time <= window.earliest_start {
            return Ok(());
        }
        let sign = if self.is_mirrored { -1 } else { 1 };
        let span = Interval::new(time, window.latest_end).times(sign);
        let starts = Interval::new(span.low, span.high - window.length.into());
        starts.confine(context, tasks[window.task].start)
    }
}
