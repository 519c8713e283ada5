//! Tasks on a timeline. Each rule is written for earliest starts, and run again on the mirrored
//! timeline for latest ends.

mod cumulative;
mod disjunctive;

pub(crate) use cumulative::Cumulative;
pub(crate) use disjunctive::Disjunctive;

use super::interval::Interval;
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) demand: IntVar,
}

/// A task at its least duration and demand. Whatever rules that out rules out a larger task too.
#[derive(Clone, Copy, Debug)]
struct Window {
    task: Task,
    /// 1, or -1 on the mirrored timeline.
    sign: i128,
    earliest_start: i128,
    latest_end: i128,
    length: i128,
    demand: i128,
}

impl Window {
    /// Lists the tasks that surely take time and room, by their earliest starts.
    fn list(
        context: &mut Context<'_>,
        tasks: &[Task],
        sign: i128,
        windows: &mut Vec<Self>,
    ) -> Result<(), Conflict> {
        windows.clear();
        for &task in tasks {
            context.set_min(task.duration, 0)?;
            context.set_min(task.demand, 0)?;
            let (length, demand) =
                (context.min(task.duration).into(), context.min(task.demand).into());
            let start = Interval::of(context, task.start);
            let span = Interval::new(start.low, start.high + length).times(sign);
            if length > 0 && demand > 0 {
                windows.push(Self {
                    task,
                    sign,
                    earliest_start: span.low,
                    latest_end: span.high,
                    length,
                    demand,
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
