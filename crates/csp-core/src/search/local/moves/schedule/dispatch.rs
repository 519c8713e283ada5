//! Non-delay dispatching (Giffler and Thompson, 1960): whenever a machine is free, it takes the operation of the highest
//! priority that is waiting for it. So no machine stands idle for the sake of an urgent job.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::choices::Choices;
use super::placement::first_allowed;
use crate::structure::schedule::{NO_LENGTH, Neighbour};

/// The work of one operation's way through the queues.
pub(super) const WORK_TO_DISPATCH: usize = 30;

/// What happens at a time. At one time, operations arrive before any machine chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum DispatchEvent {
    /// An operation, by its rank, has no lag left to wait for.
    Arrives(u32),
    Chooses(u32),
}

#[derive(Debug, Default)]
struct MachineQueue {
    /// The ranks of the operations that wait.
    waiting: BinaryHeap<Reverse<u32>>,
    free_at: i64,
    /// Whether an event will make it choose.
    will_choose: bool,
}

#[derive(Debug, Default)]
pub(super) struct Dispatcher {
    events: BinaryHeap<Reverse<(i64, DispatchEvent)>>,
    machines: Vec<MachineQueue>,
    /// By operation: its position among the priorities, and how many lags it still waits for.
    ranks: Vec<u32>,
    waits: Vec<usize>,
    /// By operation, its least time so far, and in the end its time.
    pub(super) ready_at: Vec<i64>,
    /// The operations in the order in which they start.
    pub(super) list: Vec<usize>,
}

impl Dispatcher {
    /// `priorities` has the operations, the most urgent first. Shared resources and set-ups are not heeded.
    pub(super) fn dispatch(&mut self, priorities: &[usize], choices: &Choices) {
        let schedule = &*choices.schedule;
        self.list.clear();
        self.machines.resize_with(schedule.resources.len(), MachineQueue::default);
        for machine in &mut self.machines {
            machine.free_at = NO_LENGTH;
        }
        self.ready_at.clone_from(&choices.delays);
        self.ranks.resize(priorities.len(), 0);
        self.waits.resize(priorities.len(), 0);
        for (rank, &operation) in (0..).zip(priorities) {
            self.ranks[operation] = rank;
            self.waits[operation] = schedule.incoming.get(operation).len();
            if self.waits[operation] == 0 {
                self.announce(operation, choices);
            }
        }

        while let Some(Reverse((now, event))) = self.events.pop() {
            match event {
                DispatchEvent::Arrives(rank) => {
                    self.arrive(priorities[rank as usize], now, choices)
                }
                DispatchEvent::Chooses(machine) => self.choose(machine, now, priorities, choices),
            }
        }
    }

    /// Events are at the starts of tasks, and not at the times of their operations.
    fn announce(&mut self, operation: usize, choices: &Choices) {
        let mode = choices.mode(operation);
        let start = first_allowed(&mode.times, self.ready_at[operation])
            + mode.usages.first().map_or(0, |usage| usage.offset);
        self.events.push(Reverse((start, DispatchEvent::Arrives(self.ranks[operation]))));
    }

    fn arrive(&mut self, operation: usize, now: i64, choices: &Choices) {
        let usage = choices.mode(operation).usages.first();
        let Some(usage) =
            usage.filter(|usage| choices.schedule.resources[usage.resource].is_machine)
        else {
            return self.start(operation, now - usage.map_or(0, |usage| usage.offset), choices);
        };
        let machine = &mut self.machines[usage.resource];
        machine.waiting.push(Reverse(self.ranks[operation]));
        if !std::mem::replace(&mut machine.will_choose, true) {
            self.events.push(Reverse((
                now.max(machine.free_at),
                DispatchEvent::Chooses(usage.resource as u32),
            )));
        }
    }

    /// An operation that its calendar does not allow now arrives again when it does.
    fn choose(&mut self, number: u32, now: i64, priorities: &[usize], choices: &Choices) {
        while let Some(Reverse(rank)) = self.machines[number as usize].waiting.pop() {
            let operation = priorities[rank as usize];
            let mode = choices.mode(operation);
            let usage = mode.usages[0];
            let time = now - usage.offset;
            if first_allowed(&mode.times, time) > time {
                self.ready_at[operation] = time;
                self.announce(operation, choices);
                continue;
            }
            self.machines[number as usize].free_at = now + usage.duration;
            self.start(operation, time, choices);
            break;
        }
        let machine = &mut self.machines[number as usize];
        machine.will_choose = !machine.waiting.is_empty();
        if machine.will_choose {
            self.events.push(Reverse((machine.free_at, DispatchEvent::Chooses(number))));
        }
    }

    fn start(&mut self, operation: usize, time: i64, choices: &Choices) {
        self.list.push(operation);
        self.ready_at[operation] = time;
        for &Neighbour { operation: later, lag } in choices.schedule.outgoing.get(operation) {
            let later = later as usize;
            self.ready_at[later] = self.ready_at[later].max(time + choices.lengths[lag as usize]);
            self.waits[later] -= 1;
            if self.waits[later] == 0 {
                self.announce(later, choices);
            }
        }
    }
}
