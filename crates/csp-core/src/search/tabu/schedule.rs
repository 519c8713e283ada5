//! The order of the operations on each machine, and the earliest times that follow from it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::structure::shop::{OperationMode, Precedence, Shop};

/// Stands for the neighbour of an operation that has none on that side.
pub(super) const NOBODY: usize = usize::MAX;

/// [`NOBODY`] if the place is beyond the queue.
pub(super) fn operation_at(queue: &[usize], place: usize) -> usize {
    queue.get(place).copied().unwrap_or(NOBODY)
}

/// How, where and when a schedule does one operation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    /// A position among the operation's modes.
    pub(super) mode: usize,
    pub(super) duration: i64,
    /// The operation's place in its machine's queue, and its neighbours there.
    pub(super) place: usize,
    pub(super) previous: usize,
    pub(super) next: usize,
    /// The longest path up to the operation's start.
    pub(super) head: i64,
    /// The longest path from the operation's start on.
    pub(super) tail: i64,
    /// The longest path up to the operation's start, if its machine were free.
    pub(super) job_head: i64,
    /// The longest path from the operation's end on, if its machine were free.
    pub(super) job_tail: i64,
}

impl Placement {
    /// In no queue yet, and with no times.
    fn new(mode: usize, duration: i64) -> Self {
        Self { mode, duration, previous: NOBODY, next: NOBODY, ..Self::default() }
    }
}

/// An operation that joins the end of a queue, in one of its modes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dispatch {
    pub(super) operation: usize,
    pub(super) mode: usize,
}

#[derive(Clone, Debug)]
pub(super) struct ShopSchedule {
    /// By operation.
    pub(super) placements: Vec<Placement>,
    /// By machine, its operations in order.
    pub(super) queues: Vec<Vec<usize>>,
    /// Scratch: the operations, each after all that it waits for.
    topological_order: Vec<usize>,
    /// Scratch: by operation, how many of those that it waits for are still to be timed.
    waits: Vec<usize>,
}

impl ShopSchedule {
    /// Each operation joins a queue as soon as it is ready, in the mode in which it ends first.
    /// `None` if the precedences form a cycle.
    pub(super) fn greedy(shop: &Shop) -> Option<Self> {
        let mut waits = Vec::new();
        let mut ready_at = Vec::new();
        let mut ready = BinaryHeap::new();
        for (number, operation) in shop.operations.iter().enumerate() {
            waits.push(operation.predecessors.len());
            ready_at.push(operation.release);
            if operation.predecessors.is_empty() {
                ready.push(Reverse((operation.release, number)));
            }
        }

        let mut free_at = vec![i64::MIN; shop.machines];
        let mut dispatches = Vec::new();
        while let Some(Reverse((time, number))) = ready.pop() {
            let operation = &shop.operations[number];
            let end_in = |mode: &OperationMode| {
                let start = mode.machine.map_or(time, |machine| time.max(free_at[machine]));
                start + mode.duration
            };
            let (end, mode) = operation.modes.iter().map(end_in).zip(0..).min()?;
            if let Some(machine) = operation.modes[mode].machine {
                free_at[machine] = end;
            }
            dispatches.push(Dispatch { operation: number, mode });

            for &Precedence { other: later, pause } in &operation.successors {
                ready_at[later] = ready_at[later].max(end + pause);
                waits[later] -= 1;
                if waits[later] == 0 {
                    ready.push(Reverse((ready_at[later], later)));
                }
            }
        }
        (dispatches.len() == shop.operations.len()).then(|| Self::in_order(shop, &dispatches))
    }

    /// There is a dispatch for each operation, and their order makes none wait for itself.
    pub(super) fn in_order(shop: &Shop, dispatches: &[Dispatch]) -> Self {
        let mut schedule = Self {
            placements: vec![Placement::default(); dispatches.len()],
            queues: vec![Vec::new(); shop.machines],
            topological_order: Vec::new(),
            waits: Vec::new(),
        };
        for &Dispatch { operation, mode } in dispatches {
            let OperationMode { machine, duration, .. } = shop.operations[operation].modes[mode];
            schedule.placements[operation] = Placement::new(mode, duration);
            if let Some(machine) = machine {
                schedule.queues[machine].push(operation);
            }
        }

        for machine in 0..shop.machines {
            schedule.link(machine);
        }
        schedule.retime(shop);
        schedule
    }

    pub(super) fn machine_of(&self, shop: &Shop, operation: usize) -> Option<usize> {
        shop.operations[operation].modes[self.placements[operation].mode].machine
    }

    /// [`NOBODY`] ends before anything starts.
    pub(super) fn end_of(&self, operation: usize) -> i64 {
        let placement = self.placements.get(operation);
        placement.map_or(i64::MIN, |placement| placement.head + placement.duration)
    }

    /// [`NOBODY`] has no tail.
    pub(super) fn tail_of(&self, operation: usize) -> i64 {
        self.placements.get(operation).map_or(0, |placement| placement.tail)
    }

    /// False only if no path leads from one operation to the other, which may be [`NOBODY`].
    pub(super) fn may_lead(&self, from: usize, to: usize) -> bool {
        let earlier = &self.placements[from];
        let Some(later) = self.placements.get(to) else { return false };
        from == to
            || (earlier.head + earlier.duration <= later.head
                && earlier.tail - earlier.duration >= later.tail)
    }

    /// Gives an operation a mode, and a place among the others in that mode's queue. The place must
    /// make no operation wait for itself.
    pub(super) fn shift(&mut self, shop: &Shop, operation: usize, mode: usize, place: usize) {
        if let Some(machine) = self.machine_of(shop, operation) {
            self.queues[machine].remove(self.placements[operation].place);
            self.link(machine);
        }

        let OperationMode { machine, duration, .. } = shop.operations[operation].modes[mode];
        self.placements[operation] = Placement::new(mode, duration);
        if let Some(machine) = machine {
            self.queues[machine].insert(place, operation);
            self.link(machine);
        }
        self.retime(shop);
    }

    /// Tells each operation of a machine its place and its neighbours.
    fn link(&mut self, machine: usize) {
        let queue = &self.queues[machine];
        for (place, &operation) in queue.iter().enumerate() {
            let placement = &mut self.placements[operation];
            placement.place = place;
            placement.previous = operation_at(queue, place.wrapping_sub(1));
            placement.next = operation_at(queue, place + 1);
        }
    }

    fn retime(&mut self, shop: &Shop) {
        self.compute_heads(shop);
        self.compute_tails(shop);
    }

    /// Also finds the topological order, by taking each operation once it waits for no more.
    fn compute_heads(&mut self, shop: &Shop) {
        let waits = shop.operations.iter().zip(&self.placements).map(|(operation, placement)| {
            operation.predecessors.len() + usize::from(placement.previous != NOBODY)
        });
        self.waits.clear();
        self.waits.extend(waits);

        let sources = (0..self.placements.len()).filter(|&number| self.waits[number] == 0);
        self.topological_order.clear();
        self.topological_order.extend(sources);

        for position in 0..self.placements.len() {
            let number = self.topological_order[position];
            let operation = &shop.operations[number];
            let Placement { previous, next, .. } = self.placements[number];

            let mut job_head = operation.release;
            for earlier in &operation.predecessors {
                job_head = job_head.max(self.end_of(earlier.other) + earlier.pause);
            }
            let head = job_head.max(self.end_of(previous));
            let placement = &mut self.placements[number];
            placement.job_head = job_head;
            placement.head = head;

            for later in &operation.successors {
                self.end_one_wait(later.other);
            }
            if next != NOBODY {
                self.end_one_wait(next);
            }
        }
    }

    #[inline]
    fn end_one_wait(&mut self, operation: usize) {
        self.waits[operation] -= 1;
        if self.waits[operation] == 0 {
            self.topological_order.push(operation);
        }
    }

    fn compute_tails(&mut self, shop: &Shop) {
        for &number in self.topological_order.iter().rev() {
            let mut job_tail = 0;
            for later in &shop.operations[number].successors {
                job_tail = job_tail.max(self.placements[later.other].tail + later.pause);
            }
            let machine_tail = self.tail_of(self.placements[number].next);

            let placement = &mut self.placements[number];
            placement.job_tail = job_tail;
            placement.tail = placement.duration + job_tail.max(machine_tail);
        }
    }
}
