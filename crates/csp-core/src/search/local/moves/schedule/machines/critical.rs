//! The moves that might shorten a *critical path*: a chain of operations of which each waits for the one before.
//!
//! An operation goes to either end of its *block*, the stretch of the path on its machine, or from an end into the
//! block (Zhang, Li, Guan and Rao, 2007). Or it takes another mode, at the best place on that machine (Mastrolilli and
//! Gambardella, 2000). Or it overtakes the one that keeps it from a shared resource.

use super::super::placement::first_allowed;
use super::orders::{MachineOrders, NONE, Slot};
use crate::random::Rng;
use crate::structure::schedule::{NO_LENGTH, Neighbour};

/// No move passes more operations than this, since its estimate walks over them.
pub(super) const FARTHEST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathMove {
    /// From one position on the path to another, in the same block. The path runs from its end to its start.
    Shift {
        from: usize,
        to: usize,
    },
    Reassign {
        operation: u32,
        mode: usize,
        previous: u32,
    },
    Overtake {
        operation: u32,
        other: u32,
    },
}

impl MachineOrders {
    /// A critical path to an operation, chosen at random, from its end.
    pub(super) fn critical_path(&mut self, last: u32, path: &mut Vec<u32>, rng: &mut Rng) {
        path.clear();
        let mut operation = last;
        // Backward lags can close a circle.
        while operation != NONE && path.len() < self.slots.len() {
            path.push(operation);
            operation = self.critical_predecessor(operation, rng);
        }
        self.work += 4 * path.len();
    }

    /// A random one of the operations that keep this one from being sooner.
    fn critical_predecessor(&mut self, operation: u32, rng: &mut Rng) -> u32 {
        let number = operation as usize;
        let slot = *self.slot(operation);
        let by_machine = self
            .slots
            .get(slot.previous as usize)
            .map_or(NO_LENGTH, |previous| previous.head + self.gap(previous, &slot));
        let ready = by_machine.max(slot.job_head);
        if slot.head > ready && !self.sharers.is_empty() {
            let blocker = self.blocker(operation, rng);
            if blocker != NONE {
                return blocker;
            }
        }

        let mut chosen = if by_machine == ready { slot.previous } else { NONE };
        for &Neighbour { operation: earlier, lag } in self.schedule.incoming.get(number) {
            let is_critical = self.slot(earlier).head + self.choices.lengths[lag as usize] == ready;
            if is_critical && (chosen == NONE || rng.bool()) {
                chosen = earlier;
            }
        }
        if chosen == NONE && self.floors[number] == ready {
            let lags = self.schedule.backward_lags.iter().map(|&lag| &self.schedule.lags[lag]);
            self.work += lags.len();
            let lifter =
                lags.clone().find(|lag| lag.to == number).map(|lag| self.slot(lag.from as u32));
            // The operation that has lifted this one may wait for it in turn, so the path goes on along a machine.
            return lifter.map_or(NONE, |lifter| self.list[lifter.place as usize]);
        }
        chosen
    }

    /// An operation that leaves a shared resource just as this one gets it.
    fn blocker(&mut self, operation: u32, rng: &mut Rng) -> u32 {
        let slot = *self.slot(operation);
        let mut chosen = NONE;
        let usages = &self.choices.mode(operation as usize).usages;
        for usage in &usages[usize::from(slot.machine != NONE)..] {
            let members = &self.schedule.resources[usage.resource].members;
            self.work += 2 * members.len();
            for &member in members.iter().filter(|&&member| self.slots[member].place < slot.place) {
                let mut others = self
                    .choices
                    .mode(member)
                    .usages
                    .iter()
                    .filter(|other| other.resource == usage.resource);
                let ends_then = others.any(|other| {
                    self.slots[member].head + other.offset + other.duration
                        == slot.head + usage.offset
                });
                if ends_then && (chosen == NONE || rng.bool()) {
                    chosen = member as u32;
                }
            }
        }
        chosen
    }

    /// Whether the path goes on along a machine from this position.
    #[inline]
    pub(super) fn is_on_machine(&self, path: &[u32], position: usize) -> bool {
        path.get(position + 1).is_some_and(|&earlier| self.slot(path[position]).previous == earlier)
    }

    /// The move past the next operation of the path, if that keeps this one from a shared resource.
    pub(super) fn overtaking(&self, path: &[u32], position: usize) -> Option<PathMove> {
        let [operation, other] = [path[position], *path.get(position + 1)?];
        let slot = self.slot(operation);
        let is_lag = self
            .schedule
            .incoming
            .get(operation as usize)
            .iter()
            .any(|earlier| earlier.operation == other);
        let is_blocked = !slot.is_plain
            && slot.previous != other
            && !is_lag
            && self.slot(other).place < slot.place;
        is_blocked.then_some(PathMove::Overtake { operation, other })
    }

    /// False only if no path leads from one operation to the other, which may be none.
    fn may_lead(&self, from: u32, to: u32) -> bool {
        let (Some(earlier), Some(later)) =
            (self.slots.get(from as usize), self.slots.get(to as usize))
        else {
            return false;
        };
        let length = earlier.leaves - later.enters;
        let [from_tail, to_tail] = [from, to].map(|operation| self.tails[operation as usize].whole);
        from == to
            || (earlier.place < later.place
                && earlier.head + length <= later.head
                && from_tail - length >= to_tail)
    }

    /// Whether no operation is likely to wait for itself, if this one came between two others.
    fn fits(&self, operation: u32, previous: u32, next: u32) -> bool {
        let schedule = &self.schedule;
        let leads_to_previous = |later: &Neighbour| self.may_lead(later.operation, previous);
        let follows_next = |earlier: &Neighbour| self.may_lead(next, earlier.operation);
        !schedule.outgoing.get(operation as usize).iter().any(leads_to_previous)
            && !schedule.incoming.get(operation as usize).iter().any(follows_next)
    }

    pub(super) fn may_make_a_cycle(&self, path: &[u32], candidate: PathMove) -> bool {
        match candidate {
            PathMove::Shift { from, to } if from.abs_diff(to) == 1 => false,
            PathMove::Shift { from, to } if from < to => !self.fits(path[from], NONE, path[to]),
            PathMove::Shift { from, to } => !self.fits(path[from], path[to], NONE),
            PathMove::Reassign { .. } | PathMove::Overtake { .. } => false,
        }
    }

    /// About the longest path to the makespan through the operations that a shift reorders.
    pub(super) fn estimate_of_shift(&mut self, path: &[u32], from: usize, to: usize) -> i64 {
        let mut before = self.slots.get(self.slot(path[from.max(to)]).previous as usize);
        let mut time = before.map_or(NO_LENGTH, |before| before.head);
        let mut estimate = NO_LENGTH;
        let mut append = |operation: u32| {
            let slot = self.slot(operation);
            time =
                before.map_or(NO_LENGTH, |before| time + self.gap(before, slot)).max(slot.job_head);
            if !slot.is_plain {
                time = first_allowed(&self.choices.mode(operation as usize).times, time);
            }
            estimate = estimate.max(time + self.tails[operation as usize].job);
            before = Some(slot);
        };
        if from < to {
            append(path[from]);
            for &operation in path[from + 1..=to].iter().rev() {
                append(operation);
            }
        } else {
            for &operation in path[to..from].iter().rev() {
                append(operation);
            }
            append(path[from]);
        }

        let after = self.slot(path[from.min(to)]).next;
        if let Some((last, later)) = before.zip(self.slots.get(after as usize)) {
            estimate =
                estimate.max(time + self.gap(last, later) + self.tails[after as usize].whole);
        }
        self.work += 4 + 2 * from.abs_diff(to);
        estimate
    }

    /// The move to another mode at the best place of its machine, with about the longest path through the operation then.
    pub(super) fn reassignment(&mut self, operation: u32, mode: usize) -> Option<(PathMove, i64)> {
        let number = operation as usize;
        let schedule = &*self.schedule;
        let new = self.slot_in(number, mode);
        let mut job_head = new.release;
        for &Neighbour { operation: earlier, lag } in schedule.incoming.get(number) {
            let length = schedule.lags[lag as usize]
                .length(self.choices.mode_number(earlier as usize), mode);
            job_head = job_head.max(self.slot(earlier).head + length);
        }
        let mut job_tail = new.to_makespan;
        for &Neighbour { operation: later, lag } in schedule.outgoing.get(number) {
            let length =
                schedule.lags[lag as usize].length(mode, self.choices.mode_number(later as usize));
            job_tail = job_tail.max(length + self.tails[later as usize].whole);
        }

        let mut work = 12;
        let mut best: Option<(u32, i64)> = None;
        let mut previous = NONE;
        let mut next = self.firsts.get(new.machine as usize).copied().unwrap_or(NONE);
        loop {
            work += 2;
            if next == operation {
                next = self.slot(next).next;
            }
            let later: Option<&Slot> = self.slots.get(next as usize);
            // Nothing is gained by going before what ends in time, or behind what has as short a tail.
            let ends_in_time =
                later.is_some_and(|later| later.head + self.gap(later, &new) <= job_head);
            let by_machine = later
                .map_or(NO_LENGTH, |later| self.gap(&new, later) + self.tails[next as usize].whole);
            if !ends_in_time || by_machine <= job_tail {
                let earlier = self.slots.get(previous as usize);
                let head = earlier.map_or(job_head, |earlier| {
                    job_head.max(earlier.head + self.gap(earlier, &new))
                });
                let estimate = head + job_tail.max(by_machine);
                if best.is_none_or(|(_, least)| estimate < least)
                    && self.fits(operation, previous, next)
                {
                    best = Some((previous, estimate));
                }
            }
            match later {
                Some(later) if by_machine > job_tail || best.is_none() => {
                    previous = next;
                    next = later.next;
                }
                _ => break,
            }
        }
        self.work += work;
        best.map(|(previous, estimate)| {
            (PathMove::Reassign { operation, mode, previous }, estimate)
        })
    }

    /// `None` if an operation would then wait for itself.
    pub(super) fn apply(&mut self, path: &[u32], chosen: PathMove) -> Option<()> {
        match chosen {
            PathMove::Shift { from, to } if from < to => {
                self.shift(path[from], self.slot(path[to]).previous)
            }
            PathMove::Shift { from, to } => self.shift(path[from], path[to]),
            PathMove::Reassign { operation, mode, previous } => {
                let selector = self.schedule.operations[operation as usize].selector?;
                let is_alone = self.schedule.selectors[selector].operations.len() == 1;
                self.set_mode(selector, mode, is_alone.then_some(previous))
            }
            PathMove::Overtake { operation, other } => self.put_in_order(operation, other),
        }
    }
}
