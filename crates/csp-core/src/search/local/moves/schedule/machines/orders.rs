//! The order of the operations on each machine, kept as one list in which each comes after all that it waits for.

use std::sync::Arc;

use super::super::choices::{Choices, NO_DELAY};
use super::super::timeline::ResourceTimeline;
use crate::structure::schedule::{NO_LENGTH, Schedule};

/// The neighbour of an operation that has none on that side, and the machine of one that needs none.
pub(super) const NONE: u32 = u32::MAX;

/// How, where and when one operation is done.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    /// Its time.
    pub(super) head: i64,
    /// The least time that its lags and its delay allow.
    pub(super) job_head: i64,
    /// How much later it is than its lags and its machine allow, for a calendar or a shared resource.
    pub(super) wait: i64,
    /// The first and the last time of its mode.
    pub(super) release: i64,
    pub(super) deadline: i64,
    /// From its time to the start and to the end of its task on the machine.
    pub(super) enters: i64,
    pub(super) leaves: i64,
    pub(super) to_makespan: i64,
    pub(super) variable: u32,
    pub(super) machine: u32,
    pub(super) member: u32,
    pub(super) previous: u32,
    pub(super) next: u32,
    /// Its position in the list.
    pub(super) place: u32,
    /// Whether it has no calendar, no set-up and no shared resource.
    pub(super) is_plain: bool,
}

/// The longest paths from an operation's time to the makespan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tails {
    /// With its wait.
    pub(super) whole: i64,
    /// Without that, and if its machine were free.
    pub(super) job: i64,
}

/// A set of positions in the list.
#[derive(Debug, Default)]
pub(super) struct Places(pub(super) Vec<u64>);

impl Places {
    #[inline]
    pub(super) fn insert(&mut self, place: u32) {
        self.0[place as usize / 64] |= 1 << (place % 64);
    }
}

#[derive(Debug)]
pub(super) struct MachineOrders {
    pub(super) schedule: Arc<Schedule>,
    pub(super) choices: Choices,
    /// By operation.
    pub(super) slots: Vec<Slot>,
    pub(super) tails: Vec<Tails>,
    pub(super) list: Vec<u32>,
    /// By machine, its first operation.
    pub(super) firsts: Vec<u32>,
    /// The operations that the move has given other neighbours, lags or delays.
    pub(super) disturbed: Vec<u32>,
    /// The slots and the first operations that the move has changed, as they were.
    pub(super) earlier_slots: Vec<(u32, Slot)>,
    earlier_firsts: Vec<(u32, u32)>,
    /// The total by which deadlines are missed: now, and before the move.
    pub(super) lateness: i64,
    kept_lateness: i64,
    /// The operations that a backward lag has put off, and by operation the time that it has put them off to.
    pub(super) lifted: Vec<u32>,
    kept_lifted: Vec<(u32, i64)>,
    pub(super) floors: Vec<i64>,
    /// The operations that may use a shared resource.
    pub(super) sharers: Vec<u32>,
    pub(super) timelines: Vec<ResourceTimeline>,
    /// Scratch: the places whose times are due to be worked out again.
    pub(super) due: Places,
    is_marked: Vec<bool>,
    marked: Vec<u32>,
    pub(super) work: usize,
}

impl MachineOrders {
    pub(super) fn new(schedule: &Arc<Schedule>) -> Self {
        let count = schedule.operations.len();
        let mut sharers = Vec::new();
        for (number, operation) in (0..).zip(&schedule.operations) {
            let mut usages = operation.modes.iter().flat_map(|mode| &mode.usages);
            if usages.any(|usage| !schedule.resources[usage.resource].is_machine) {
                sharers.push(number);
            }
        }
        Self {
            schedule: Arc::clone(schedule),
            choices: Choices::new(schedule),
            slots: Vec::new(),
            tails: vec![Tails { whole: NO_LENGTH, job: NO_LENGTH }; count],
            list: Vec::new(),
            firsts: Vec::new(),
            disturbed: Vec::new(),
            earlier_slots: Vec::new(),
            earlier_firsts: Vec::new(),
            lateness: 0,
            kept_lateness: 0,
            lifted: Vec::new(),
            kept_lifted: Vec::new(),
            floors: vec![NO_DELAY; count],
            sharers,
            timelines: vec![ResourceTimeline::default(); schedule.resources.len()],
            due: Places(vec![0; count.div_ceil(64)]),
            is_marked: vec![false; count],
            marked: Vec::new(),
            work: 0,
        }
    }

    /// Starts again, with the operations of each machine in the order of a list. All are then disturbed.
    pub(super) fn follow(&mut self, list: &[usize]) {
        self.list = list.iter().map(|&operation| operation as u32).collect();
        self.firsts = vec![NONE; self.schedule.resources.len()];
        self.slots = (0..list.len()).map(|operation| self.slot_for(operation)).collect();
        self.lateness = 0;
        let mut lasts = self.firsts.clone();
        for (place, &operation) in (0..).zip(list) {
            self.slots[operation].place = place;
            if let Some(last) = lasts.get_mut(self.slots[operation].machine as usize) {
                self.link(operation as u32, *last);
                *last = operation as u32;
            }
        }
        self.disturbed.clone_from(&self.list);
    }

    fn slot_for(&self, operation: usize) -> Slot {
        self.slot_in(operation, self.choices.mode_number(operation))
    }

    /// In no queue.
    pub(super) fn slot_in(&self, operation: usize, mode: usize) -> Slot {
        let operation = &self.schedule.operations[operation];
        let mode = &operation.modes[mode];
        let resources = &self.schedule.resources;
        let on_machine = mode.usages.first().filter(|usage| resources[usage.resource].is_machine);
        let (release, deadline) = mode.times.bounds();
        let has_setups =
            on_machine.is_some_and(|usage| resources[usage.resource].longest_setup > 0);
        let shares = mode.usages.len() > usize::from(on_machine.is_some());
        Slot {
            head: release,
            job_head: release,
            wait: 0,
            release,
            deadline,
            enters: on_machine.map_or(0, |usage| usage.offset),
            leaves: on_machine.map_or(0, |usage| usage.offset + usage.duration),
            to_makespan: mode.to_makespan,
            variable: operation.variable as u32,
            machine: on_machine.map_or(NONE, |usage| usage.resource as u32),
            member: on_machine.map_or(NONE, |usage| usage.member as u32),
            previous: NONE,
            next: NONE,
            place: 0,
            is_plain: mode.times.runs().len() == 1 && !has_setups && !shares,
        }
    }

    #[inline]
    pub(super) fn slot(&self, operation: u32) -> &Slot {
        &self.slots[operation as usize]
    }

    #[inline]
    pub(super) fn slot_to_change(&mut self, operation: u32) -> &mut Slot {
        let slot = &mut self.slots[operation as usize];
        self.earlier_slots.push((operation, *slot));
        slot
    }

    /// The least time from one operation to another that follows it on its machine.
    #[inline]
    pub(super) fn gap(&self, earlier: &Slot, later: &Slot) -> i64 {
        let gap = earlier.leaves - later.enters;
        if later.is_plain {
            return gap;
        }
        gap + self.schedule.resources[later.machine as usize]
            .setup(earlier.member as usize, later.member as usize)
    }

    /// Makes two operations neighbours on a machine. Either may be none.
    fn join(&mut self, machine: u32, earlier: u32, later: u32) {
        if earlier == NONE {
            self.earlier_firsts.push((machine, self.firsts[machine as usize]));
            self.firsts[machine as usize] = later;
        } else {
            self.slot_to_change(earlier).next = later;
            self.disturbed.push(earlier);
        }
        if later != NONE {
            self.slot_to_change(later).previous = earlier;
            self.disturbed.push(later);
        }
    }

    fn unlink(&mut self, operation: u32) {
        let Slot { machine, previous, next, .. } = *self.slot(operation);
        if machine != NONE {
            self.join(machine, previous, next);
        }
    }

    /// Puts an operation behind another of its machine, or first. Returns the one that is then behind it.
    fn link(&mut self, operation: u32, previous: u32) -> u32 {
        let machine = self.slot(operation).machine;
        let next =
            if previous == NONE { self.firsts[machine as usize] } else { self.slot(previous).next };
        self.join(machine, previous, operation);
        self.join(machine, operation, next);
        next
    }

    /// Moves an operation behind another of its machine, or to the front. `None` if one would then wait for itself.
    pub(super) fn shift(&mut self, operation: u32, previous: u32) -> Option<()> {
        self.unlink(operation);
        self.insert(operation, previous)
    }

    fn insert(&mut self, operation: u32, previous: u32) -> Option<()> {
        let next = self.link(operation, previous);
        if previous != NONE {
            self.put_in_order(previous, operation)?;
        }
        if next != NONE {
            self.put_in_order(operation, next)?;
        }
        Some(())
    }

    /// Gives a selector a mode. Its first operation goes behind `previous`, if that is given. Otherwise each keeps its
    /// place in the list. `None` if one would then wait for itself.
    pub(super) fn set_mode(
        &mut self,
        selector: usize,
        mode: usize,
        mut previous: Option<u32>,
    ) -> Option<()> {
        let schedule = Arc::clone(&self.schedule);
        self.choices.set_mode(selector, mode);
        for &operation in &schedule.selectors[selector].operations {
            let number = operation as u32;
            self.unlink(number);
            let old = *self.slot(number);
            let new = Slot { head: old.head, place: old.place, ..self.slot_for(operation) };
            self.lateness += (new.head - new.deadline).max(0) - (old.head - old.deadline).max(0);
            *self.slot_to_change(number) = new;
            self.disturbed.push(number);
            let neighbours =
                schedule.incoming.get(operation).iter().chain(schedule.outgoing.get(operation));
            self.disturbed.extend(neighbours.map(|neighbour| neighbour.operation));
            if new.machine != NONE {
                let previous =
                    previous.take().unwrap_or_else(|| self.last_before(new.place, new.machine));
                self.insert(number, previous)?;
            }
        }
        Some(())
    }

    /// The last operation of a machine that is before a place in the list.
    fn last_before(&mut self, place: u32, machine: u32) -> u32 {
        let mut last = NONE;
        let mut next = self.firsts[machine as usize];
        while next != NONE && self.slot(next).place < place {
            last = next;
            next = self.slot(next).next;
            self.work += 1;
        }
        last
    }

    /// Makes one operation come before another in the list, by moving the second behind it with all that wait for the
    /// second. `None` if the first is among those.
    pub(super) fn put_in_order(&mut self, earlier: u32, later: u32) -> Option<()> {
        let [first, last] = [later, earlier].map(|operation| self.slot(operation).place as usize);
        if first > last {
            return Some(());
        }
        self.work += 3 * (last - first);
        self.is_marked[later as usize] = true;
        let mut free_place = first;
        for place in first..=last {
            let operation = self.list[place];
            if !std::mem::take(&mut self.is_marked[operation as usize]) {
                self.slot_to_change(operation).place = free_place as u32;
                self.list[free_place] = operation;
                free_place += 1;
                continue;
            }
            self.marked.push(operation);
            let followers = self
                .schedule
                .outgoing
                .get(operation as usize)
                .iter()
                .map(|neighbour| neighbour.operation);
            for follower in followers.chain([self.slots[operation as usize].next]) {
                let slot = self.slots.get(follower as usize);
                if slot.is_some_and(|slot| (place + 1..=last).contains(&(slot.place as usize))) {
                    self.is_marked[follower as usize] = true;
                }
            }
        }

        let has_cycle = self.marked.last() == Some(&earlier);
        for position in 0..self.marked.len() {
            let operation = self.marked[position];
            self.slot_to_change(operation).place = (free_place + position) as u32;
            self.list[free_place + position] = operation;
        }
        self.marked.clear();
        if has_cycle { None } else { Some(()) }
    }

    pub(super) fn keep(&mut self) {
        self.choices.keep();
        self.earlier_slots.clear();
        self.earlier_firsts.clear();
        self.disturbed.clear();
        self.kept_lateness = self.lateness;
        self.kept_lifted.clear();
        self.kept_lifted.extend(
            self.lifted.iter().map(|&operation| (operation, self.floors[operation as usize])),
        );
    }

    pub(super) fn undo(&mut self) {
        self.choices.undo();
        for (operation, slot) in self.earlier_slots.drain(..).rev() {
            self.slots[operation as usize] = slot;
            self.list[slot.place as usize] = operation;
        }
        for (machine, first) in self.earlier_firsts.drain(..).rev() {
            self.firsts[machine as usize] = first;
        }
        self.disturbed.clear();
        self.lateness = self.kept_lateness;
        for operation in self.lifted.drain(..) {
            self.floors[operation as usize] = NO_DELAY;
        }
        for &(operation, floor) in &self.kept_lifted {
            self.lifted.push(operation);
            self.floors[operation as usize] = floor;
        }
    }
}
