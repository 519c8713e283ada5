//! Edge finding for tasks that never overlap (Carlier and Pinson, 1989), in the quadratic form of
//! Martin and Shmoys (1996). Each task counts at its least duration.
//!
//! It sorts the tasks by their earliest starts, and takes each latest end in turn as the
//! *deadline*. The tasks that must end by then are *due*. The *window* at a task runs from its
//! earliest start to the deadline, and holds the due tasks from that one on.
//!
//! 1. From the last task to the first, work out each window's *completion*: its start, plus the
//!    lengths of the tasks that it holds.
//! 2. If a completion is past the deadline, fail, because those tasks lie within too short a time.
//! 3. From the first task to the last, try each one that is not due in the fullest window that
//!    opens no later than it can start. If it does not fit there too, it comes after all the
//!    window's tasks, and so starts no earlier than they can be done.
//!
//! The same steps on the mirrored timeline bound the ends. Other constraints keep the tasks apart,
//! so this propagator may *rest*, and does so for longer after each run that finds nothing.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, View};
use crate::learning::trail::Trail;
use crate::propagation::Cost;

/// The most turns that it rests in a row. More would save time where it finds nothing, and be
/// slower to notice when it could.
const LONGEST_REST: u32 = 256;

/// A task, and the window that opens at its earliest start.
#[derive(Clone, Copy, Debug)]
struct DeadlineWindow {
    /// On the mirrored timeline, this is the negation of the task's end.
    start: View,
    duration: View,
    /// The least duration.
    length: i64,
    earliest_start: i64,
    latest_end: i64,

    /// For the current deadline: `earliest_start`, plus the lengths of the due tasks from this one
    /// on.
    completion: i64,
    /// Of the due tasks from this one on, the one whose window has the latest completion. Those
    /// tasks cannot all be done before that.
    critical: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct EdgeFinding {
    /// The start and the duration of each task.
    tasks: Vec<[View; 2]>,
    /// Sorted by earliest start.
    windows: Vec<DeadlineWindow>,
    /// The turns that are left of the current rest, and the length of the whole of it.
    rest: u32,
    last_rest: u32,
}

impl EdgeFinding {
    pub(crate) fn new(tasks: Vec<[View; 2]>) -> Self {
        Self { tasks, windows: Vec::new(), rest: 0, last_rest: 0 }
    }

    /// Reads the bounds of the tasks, without those that may take no time.
    fn load_windows(&mut self, trail: &Trail, is_mirrored: bool) {
        self.windows.clear();
        for &[start, duration] in &self.tasks {
            let length = trail.min(duration);
            if length <= 0 {
                continue;
            }
            let start = if is_mirrored { -(start + length) } else { start };
            self.windows.push(DeadlineWindow {
                start,
                duration,
                length,
                earliest_start: trail.min(start),
                latest_end: trail.max(start) + length,
                completion: 0,
                critical: None,
            });
        }
        self.windows.sort_unstable_by_key(|window| window.earliest_start);
    }

    /// Steps 1 and 2.
    fn check_overload(&mut self, context: &mut Deducer<'_>, deadline: i64) -> Deduced {
        let mut due_length = 0;
        let mut critical: Option<usize> = None;
        for index in (0..self.windows.len()).rev() {
            let DeadlineWindow { earliest_start, latest_end, length, .. } = self.windows[index];
            let is_due = latest_end <= deadline;
            due_length += if is_due { length } else { 0 };

            let completion = earliest_start + due_length;
            let is_critical =
                is_due && critical.is_none_or(|later| self.windows[later].completion < completion);
            if is_critical {
                critical = Some(index);
            }
            self.windows[index].completion = completion;
            self.windows[index].critical = critical;

            if is_critical && completion > deadline {
                context.deduce(Fact::NEVER, |_, premises| {
                    self.explain_window(index, deadline, completion - 1, premises);
                })?;
            }
        }
        Ok(())
    }

    /// Step 3. Returns whether it has raised any start.
    fn find_edges(&self, context: &mut Deducer<'_>, deadline: i64) -> Deduced<bool> {
        let mut has_found = false;
        let mut fullest = 0;
        for (index, task) in self.windows.iter().enumerate() {
            if task.completion >= self.windows[fullest].completion {
                fullest = index;
            }
            let window = self.windows[fullest];
            let completion_with_task = window.completion + task.length;
            if task.latest_end <= deadline || completion_with_task <= deadline {
                continue;
            }
            let Some(critical) = window.critical else { continue };

            let starts_after = task.start.at_least(self.windows[critical].completion);
            has_found |= !context.holds(starts_after);
            context.deduce(starts_after, |_, premises| {
                // Why the task does not fit, and then why the others take until its new start.
                self.explain_window(fullest, deadline, completion_with_task - 1, premises);
                self.explain_window(critical, deadline, completion_with_task - 1, premises);
                premises.push(task.start.at_least(window.earliest_start));
                premises.push(task.duration.at_least(task.length));
            })?;
        }
        Ok(has_found)
    }

    /// Adds why the due tasks from `first` on lie between that one's earliest start and `end`. The
    /// end is the latest at which the deduction still holds, which is more general than the
    /// deadline.
    fn explain_window(&self, first: usize, deadline: i64, end: i64, premises: &mut Vec<Fact>) {
        let opening = self.windows[first].earliest_start;
        for task in &self.windows[first..] {
            if task.latest_end <= deadline {
                premises.extend([
                    task.start.at_least(opening),
                    task.start.at_most(end - task.length),
                    task.duration.at_least(task.length),
                ]);
            }
        }
    }
}

impl Explained for EdgeFinding {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for [start, duration] in &self.tasks {
            wakers.sides.extend([start.side, !start.side, duration.side]);
        }
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        if self.rest > 0 && context.level() > 0 {
            self.rest -= 1;
            return Ok(());
        }
        // A conflict returns early, and so leaves this at 0.
        let last_rest = std::mem::take(&mut self.last_rest);

        let mut has_found = false;
        for is_mirrored in [false, true] {
            self.load_windows(context, is_mirrored);
            for index in 0..self.windows.len() {
                context.spend(12 + 3 * self.windows.len())?;
                let deadline = self.windows[index].latest_end;
                self.check_overload(context, deadline)?;
                has_found |= self.find_edges(context, deadline)?;
            }
        }

        self.last_rest =
            if has_found { last_rest / 2 } else { (2 * last_rest + 1).min(LONGEST_REST) };
        self.rest = self.last_rest;
        Ok(())
    }
}
