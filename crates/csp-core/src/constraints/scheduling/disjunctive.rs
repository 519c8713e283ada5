//! No two tasks overlap: pairwise ordering, and edge finding in quadratic time (Nuijten, 1994).
//!
//! Each rule is written for earliest starts, and run again on the mirrored timeline for latest ends.

use super::Task;
use crate::constraints::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};

#[derive(Clone, Debug)]
pub(crate) struct Disjunctive {
    tasks: Vec<Task>,
    windows: Vec<Window>,
    /// For each window, the earliest that the chosen ones from it on can all be done.
    completions: Vec<i128>,
}

impl Disjunctive {
    pub(crate) fn new(tasks: Vec<Task>) -> Self {
        Self { tasks, windows: Vec::new(), completions: Vec::new() }
    }

    /// A task that cannot end before another must start has to follow it.
    fn order_pairs(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        for (position, later) in self.windows.iter().enumerate() {
            for (other, earlier) in self.windows.iter().enumerate() {
                if other != position && later.earliest_end() > earlier.latest_start() {
                    later.start_no_earlier(context, earlier.earliest_end())?;
                    if later.sign > 0 {
                        let room = later.latest_start() - earlier.earliest_start;
                        Interval::new(0, room).confine(context, earlier.task.duration)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Chooses the tasks due by `deadline`. Another that cannot also fit by then follows them.
    fn find_edges(&mut self, context: &mut Context<'_>, deadline: i128) -> Result<(), Conflict> {
        let (mut work, mut completion) = (0, i128::MIN);
        self.completions.resize(self.windows.len(), 0);
        for (window, from_here) in self.windows.iter().zip(&mut self.completions).rev() {
            if window.latest_end <= deadline {
                work += window.length;
                completion = completion.max(window.earliest_start + work);
            }
            *from_here = completion;
        }
        if completion > deadline {
            return Err(context.conflict());
        }

        let mut from_earlier = i128::MIN;
        for (window, &from_here) in self.windows.iter().zip(&self.completions) {
            if window.latest_end <= deadline {
                from_earlier = from_earlier.max(window.earliest_start + work);
                work -= window.length;
            } else if from_earlier + window.length > deadline {
                window.start_no_earlier(context, completion)?;
            } else if window.earliest_end() + work > deadline {
                window.start_no_earlier(context, from_here)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Disjunctive {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.tasks.iter().flat_map(|it| [it.start, it.duration]), Event::Bounds);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for sign in [1, -1] {
            Window::list(context, &self.tasks, sign, &mut self.windows)?;
            self.order_pairs(context)?;
            for position in 0..self.windows.len() {
                self.find_edges(context, self.windows[position].latest_end)?;
            }
        }
        Ok(Status::Active)
    }
}

/// A task at its least duration. Whatever rules that out rules out a longer task too.
#[derive(Clone, Copy, Debug)]
struct Window {
    task: Task,
    /// 1, or -1 on the mirrored timeline.
    sign: i128,
    earliest_start: i128,
    latest_end: i128,
    length: i128,
}

impl Window {
    /// Lists the tasks that surely take time, by their earliest starts.
    fn list(
        context: &mut Context<'_>,
        tasks: &[Task],
        sign: i128,
        windows: &mut Vec<Self>,
    ) -> Result<(), Conflict> {
        windows.clear();
        for &task in tasks {
            context.set_min(task.duration, 0)?;
            let length = context.min(task.duration).into();
            let start = Interval::of(context, task.start);
            let span = Interval::new(start.low, start.high + length).times(sign);
            if length > 0 {
                windows.push(Self {
                    task,
                    sign,
                    earliest_start: span.low,
                    latest_end: span.high,
                    length,
                });
            }
        }
        windows.sort_unstable_by_key(|window| window.earliest_start);
        Ok(())
    }

    fn earliest_end(&self) -> i128 {
        self.earliest_start + self.length
    }

    fn latest_start(&self) -> i128 {
        self.latest_end - self.length
    }

    fn start_no_earlier(&self, context: &mut Context<'_>, time: i128) -> Result<(), Conflict> {
        if time <= self.earliest_start {
            return Ok(());
        }
        let span = Interval::new(time, self.latest_end).times(self.sign);
        Interval::new(span.low, span.high - self.length).confine(context, self.task.start)
    }
}
