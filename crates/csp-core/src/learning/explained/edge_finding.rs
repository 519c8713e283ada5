//! Tasks that never overlap, each at its least duration, after Martin and Shmoys (1996). Other constraints keep them apart,
//! so this may sit out its turns.
//!
//! 1. It fails, because the tasks within some window are longer than that.
//! 2. A task starts after those of a window end, because it starts in the window and does not fit there too.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, View};
use crate::propagation::Cost;

/// After each run that finds nothing it sits out twice as many turns, up to this.
const LONGEST_REST: u32 = 256;

#[derive(Clone, Copy, Debug)]
struct Window {
    /// On the mirrored timeline it is the task's start that is mirrored, less its length.
    start: View,
    duration: View,
    length: i64,
    earliest_start: i64,
    latest_end: i64,
    /// For one deadline: the earliest that the tasks from this one on that are due by then can be done, if they start
    /// with this one; and which of them makes that latest.
    done: i64,
    latest: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct EdgeFinding {
    /// Each one's start and duration.
    tasks: Vec<[View; 2]>,
    /// By earliest start.
    windows: Vec<Window>,
    rest: u32,
    last_rest: u32,
}

impl EdgeFinding {
    pub(crate) fn new(tasks: Vec<[View; 2]>) -> Self {
        Self { tasks, windows: Vec::new(), rest: 0, last_rest: 0 }
    }

    /// Why the tasks from a position on that are due by the deadline start no earlier than the one there, and end by `end`.
    fn explain_window(&self, from: usize, deadline: i64, end: i64, premises: &mut Vec<Fact>) {
        for it in self.windows[from..].iter().filter(|it| it.latest_end <= deadline) {
            let bounds = [
                it.start.at_least(self.windows[from].earliest_start),
                it.start.at_most(end - it.length),
            ];
            premises.extend(bounds.into_iter().chain([it.duration.at_least(it.length)]));
        }
    }

    /// Returns whether it has found anything.
    fn prune_by(&mut self, context: &mut Deducer<'_>, deadline: i64) -> Deduced<bool> {
        let (mut work, mut latest, mut has_found) = (0, None::<usize>, false);
        for at in (0..self.windows.len()).rev() {
            let Window { earliest_start, latest_end, length, .. } = self.windows[at];
            work += if latest_end <= deadline { length } else { 0 };
            let done = earliest_start + work;
            if latest_end <= deadline && latest.is_none_or(|it| self.windows[it].done < done) {
                latest = Some(at);
            }
            (self.windows[at].done, self.windows[at].latest) = (done, latest);
            if latest == Some(at) && done > deadline {
                context
                    .deduce(Fact::NEVER, |_, it| self.explain_window(at, deadline, done - 1, it))?;
            }
        }
        let mut fullest = 0;
        for (at, own) in self.windows.iter().enumerate() {
            fullest = if own.done >= self.windows[fullest].done { at } else { fullest };
            let (window, end) =
                (self.windows[fullest], self.windows[fullest].done + own.length - 1);
            let Some(last) = window.latest.filter(|_| own.latest_end > deadline && end >= deadline)
            else {
                continue;
            };
            let fact = own.start.at_least(self.windows[last].done);
            has_found |= !context.holds(fact);
            context.deduce(fact, |_, premises| {
                self.explain_window(fullest, deadline, end, premises);
                self.explain_window(last, deadline, end, premises);
                premises.extend([
                    own.start.at_least(window.earliest_start),
                    own.duration.at_least(own.length),
                ]);
            })?;
        }
        Ok(has_found)
    }
}

impl Explained for EdgeFinding {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.sides.extend(
            self.tasks
                .iter()
                .flat_map(|[start, duration]| [start.side, !start.side, duration.side]),
        );
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        if self.rest > 0 && context.level() > 0 {
            self.rest -= 1;
            return Ok(());
        }
        let (last_rest, mut has_found) = (std::mem::take(&mut self.last_rest), false);
        for is_mirrored in [false, true] {
            self.windows.clear();
            for &[start, duration] in self.tasks.iter().filter(|it| context.min(it[1]) > 0) {
                let length = context.min(duration);
                let start = if is_mirrored { -(start + length) } else { start };
                let (earliest_start, latest_end) =
                    (context.min(start), context.max(start) + length);
                self.windows.push(Window {
                    start,
                    duration,
                    length,
                    earliest_start,
                    latest_end,
                    done: 0,
                    latest: None,
                });
            }
            self.windows.sort_unstable_by_key(|it| it.earliest_start);
            for at in 0..self.windows.len() {
                context.spend(12 + 3 * self.windows.len())?;
                has_found |= self.prune_by(context, self.windows[at].latest_end)?;
            }
        }
        self.last_rest =
            if has_found { last_rest / 2 } else { (2 * last_rest + 1).min(LONGEST_REST) };
        self.rest = self.last_rest;
        Ok(())
    }
}
