//! A model as a *shop*: operations that wait for one another and for machines, and of which the
//! last is to be early.
//!
//! Deadlines and the holes in a start's domain are left out, so a schedule for the shop must be
//! checked on the model.

mod reader;
mod time;

use smallvec::SmallVec;

pub(crate) use reader::read;

#[derive(Debug, Default)]
pub(crate) struct Shop {
    pub(crate) operations: Vec<Operation>,
    pub(crate) machines: usize,
    /// The operation whose start is the objective. Every task leads to it.
    pub(crate) last: usize,
}

/// A task, or a point in time such as the makespan, which takes no time and needs no machine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Operation {
    /// The index of the variable for the start.
    pub(crate) start: usize,
    /// The start less that variable. It is negative if the variable is the task's end.
    pub(crate) offset: i64,
    /// The index of the variable that chooses the mode. With none, there is one mode.
    pub(crate) selector: Option<usize>,
    /// The earliest start.
    pub(crate) release: i64,
    /// In the order of the selector's values.
    pub(crate) modes: Vec<OperationMode>,
    pub(crate) predecessors: SmallVec<[Precedence; 1]>,
    pub(crate) successors: SmallVec<[Precedence; 1]>,
}

impl Operation {
    /// The start in a solution. `None` for an auxiliary, which has no value there and starts no task.
    pub(crate) fn start_in(&self, values: &[i64]) -> Option<i64> {
        Some(values.get(self.start)? + self.offset)
    }

    /// The position of the mode that a solution chooses.
    pub(crate) fn mode_in(&self, values: &[i64]) -> usize {
        let Some(selector) = self.selector else { return 0 };
        let mode = self.modes.iter().position(|mode| mode.selector_value == values[selector]);
        mode.expect("each value of a selector has its mode")
    }
}

/// One way to do an operation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OperationMode {
    /// `None` if the operation takes no time.
    pub(crate) machine: Option<usize>,
    pub(crate) duration: i64,
    pub(crate) selector_value: i64,
}

/// An order of two operations, as one of them sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Precedence {
    pub(crate) other: usize,
    /// The least time from the end of the earlier to the start of the later. It is not negative.
    pub(crate) pause: i64,
}
