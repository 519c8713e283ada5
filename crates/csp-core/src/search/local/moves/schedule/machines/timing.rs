//! The times that follow from the orders. Only those that a move may have changed are worked out again.

use super::super::choices::NO_DELAY;
use super::super::placement::{MOST_ROUNDS, book, first_with_room};
use super::orders::{MachineOrders, NONE, Slot, Tails};
use crate::structure::schedule::{NO_LENGTH, Neighbour};

/// The work of one operation's head or tail.
const WORK_FOR_A_TIME: usize = 4;

impl MachineOrders {
    /// Returns how far deadlines and backward lags are broken.
    pub(super) fn find_heads(&mut self) -> i64 {
        for operation in self.lifted.drain(..) {
            self.floors[operation as usize] = NO_DELAY;
            self.disturbed.push(operation);
        }
        for &operation in &self.disturbed {
            self.due.insert(self.slots[operation as usize].place);
        }

        let mut broken = 0;
        for round in 1..=MOST_ROUNDS {
            self.update_heads();
            broken = 0;
            for &number in &self.schedule.backward_lags {
                let lag = &self.schedule.lags[number];
                let least = self.slots[lag.from].head + self.choices.lengths[number];
                let later = &self.slots[lag.to];
                broken += (least - later.head).max(0);
                if least > later.head && round < MOST_ROUNDS {
                    if self.floors[lag.to] == NO_DELAY {
                        self.lifted.push(lag.to as u32);
                    }
                    self.floors[lag.to] = self.floors[lag.to].max(least);
                    self.due.insert(later.place);
                }
            }
            self.work += self.schedule.backward_lags.len();
            if broken == 0 {
                break;
            }
        }
        self.lateness + broken
    }

    /// A shared resource goes to its operations in the order of the list, so all of those are due.
    fn update_heads(&mut self) {
        if !self.sharers.is_empty() {
            for (timeline, resource) in self.timelines.iter_mut().zip(&self.schedule.resources) {
                timeline.clear(resource, 1);
            }
            for &operation in &self.sharers {
                self.due.insert(self.slots[operation as usize].place);
            }
        }
        for word in 0..self.due.0.len() {
            while self.due.0[word] != 0 {
                let place = 64 * word + self.due.0[word].trailing_zeros() as usize;
                self.due.0[word] &= self.due.0[word] - 1;
                self.update_head(self.list[place]);
            }
        }
    }

    #[inline]
    fn update_head(&mut self, operation: u32) {
        let number = operation as usize;
        let old = *self.slot(operation);
        let mut job_head = old.release.max(self.choices.delays[number]).max(self.floors[number]);
        for &Neighbour { operation: earlier, lag } in self.schedule.incoming.get(number) {
            job_head = job_head.max(self.slot(earlier).head + self.choices.lengths[lag as usize]);
        }
        let mut head = job_head;
        if old.previous != NONE {
            let previous = self.slot(old.previous);
            head = head.max(previous.head + self.gap(previous, &old));
        }
        let mut wait = 0;
        if !old.is_plain {
            let ready = head;
            head = self.fit(operation, ready);
            wait = head - ready;
            if wait != old.wait {
                self.disturbed.push(operation);
            }
        }
        self.work += WORK_FOR_A_TIME;
        if head == old.head && job_head == old.job_head && wait == old.wait {
            return;
        }

        let slot = self.slot_to_change(operation);
        slot.head = head;
        slot.job_head = job_head;
        slot.wait = wait;
        if head != old.head {
            self.lateness += (head - old.deadline).max(0) - (old.head - old.deadline).max(0);
            for neighbour in self.schedule.outgoing.get(number) {
                self.due.insert(self.slots[neighbour.operation as usize].place);
            }
            if old.next != NONE {
                self.due.insert(self.slots[old.next as usize].place);
            }
        }
    }

    /// The first time from this one on that set-ups, the calendar and the shared resources allow. It books those.
    fn fit(&mut self, operation: u32, mut time: i64) -> i64 {
        let slot = *self.slot(operation);
        // A set-up holds between any two operations, and may be longer than the task between them.
        let reach = self
            .schedule
            .resources
            .get(slot.machine as usize)
            .map_or(0, |machine| machine.longest_setup);
        if reach > 0 {
            let mut earlier = self.slots.get(slot.previous as usize);
            while let Some(before) =
                earlier.filter(|before| before.head + before.leaves + reach > time + slot.enters)
            {
                time = time.max(before.head + self.gap(before, &slot));
                earlier = self.slots.get(before.previous as usize);
                self.work += 2;
            }
            // So the next is due even if this one's time stays.
            let is_bridged = slot.leaves - slot.enters < reach;
            if is_bridged && slot.next != NONE {
                self.due.insert(self.slots[slot.next as usize].place);
            }
        }

        let mode = self.choices.mode(operation as usize);
        let shared = &mode.usages[usize::from(slot.machine != NONE)..];
        time = first_with_room(
            &self.timelines,
            &self.schedule,
            shared,
            Some(&mode.times),
            time,
            &mut self.work,
        );
        book(&mut self.timelines, &self.schedule, shared, time);
        self.work += 3 + 10 * shared.len();
        time
    }

    /// After a move that is kept.
    pub(super) fn find_tails(&mut self) {
        for &operation in &self.disturbed {
            self.due.insert(self.slots[operation as usize].place);
        }
        for word in (0..self.due.0.len()).rev() {
            while self.due.0[word] != 0 {
                let bit = self.due.0[word].ilog2();
                self.due.0[word] ^= 1 << bit;
                self.update_tail(self.list[64 * word + bit as usize] as usize);
            }
        }
    }

    #[inline]
    fn update_tail(&mut self, operation: usize) {
        let slot: &Slot = &self.slots[operation];
        let mut job = slot.to_makespan;
        for &Neighbour { operation: later, lag } in self.schedule.outgoing.get(operation) {
            job = job.max(self.choices.lengths[lag as usize] + self.tails[later as usize].whole);
        }
        let mut whole = job;
        if slot.next != NONE {
            whole = whole
                .max(self.gap(slot, self.slot(slot.next)) + self.tails[slot.next as usize].whole);
        }
        whole = (whole + slot.wait).max(NO_LENGTH);
        self.work += WORK_FOR_A_TIME;

        let old = std::mem::replace(&mut self.tails[operation], Tails { whole, job });
        if old.whole != whole {
            for neighbour in self.schedule.incoming.get(operation) {
                self.due.insert(self.slots[neighbour.operation as usize].place);
            }
            if slot.previous != NONE {
                self.due.insert(self.slots[slot.previous as usize].place);
            }
        }
    }
}
