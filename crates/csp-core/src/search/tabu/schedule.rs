//! The order of the operations on each machine, and the earliest times that follow from it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::structure::shop::{Shop, Way};

/// Where it has nothing to run into.
pub(super) const NOBODY: usize = usize::MAX;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    /// Its number among the operation's ways, and that way's duration.
    pub(super) way: usize,
    pub(super) duration: i64,
    /// Its place and its neighbours on its machine.
    pub(super) place: usize,
    pub(super) previous: usize,
    pub(super) next: usize,
    /// The longest paths up to its start and from its start on.
    pub(super) head: i64,
    pub(super) tail: i64,
    /// The same up to its start and from its end on, if its machine were free.
    pub(super) ready: i64,
    pub(super) rest: i64,
}

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    /// By operation, and by machine.
    pub(super) slots: Vec<Slot>,
    pub(super) queues: Vec<Vec<usize>>,
    /// Scratch: the operations, each after all that it waits for, and for how many it does.
    order: Vec<usize>,
    waits: Vec<usize>,
}

impl Schedule {
    /// Each operation joins a queue as soon as it is ready, where it ends first. `None` if some wait for each other.
    pub(super) fn greedy(shop: &Shop) -> Option<Self> {
        let all = &shop.operations;
        let (mut waits, mut ready): (Vec<_>, Vec<_>) =
            all.iter().map(|it| (it.before.len(), it.release)).unzip();
        let mut heap = BinaryHeap::from_iter(
            (0..all.len()).filter(|&it| waits[it] == 0).map(|it| Reverse((ready[it], it))),
        );
        let (mut free_at, mut chosen) = (vec![i64::MIN; shop.machines], Vec::new());
        while let Some(Reverse((time, number))) = heap.pop() {
            let end =
                |way: &Way| way.machine.map_or(time, |it| time.max(free_at[it])) + way.duration;
            let (end, way) = all[number].ways.iter().map(end).zip(0..).min()?;
            all[number].ways[way].machine.into_iter().for_each(|it| free_at[it] = end);
            chosen.push((number, way));
            for &(later, pause) in &all[number].after {
                (ready[later], waits[later]) = (ready[later].max(end + pause), waits[later] - 1);
                heap.extend((waits[later] == 0).then_some(Reverse((ready[later], later))));
            }
        }
        (chosen.len() == all.len()).then(|| Self::in_order(shop, chosen))
    }

    /// Each operation comes with its way.
    pub(super) fn in_order(shop: &Shop, chosen: Vec<(usize, usize)>) -> Self {
        let slots = vec![Slot { previous: NOBODY, next: NOBODY, ..Slot::default() }; chosen.len()];
        let mut this = Self {
            slots,
            queues: vec![Vec::new(); shop.machines],
            order: Vec::new(),
            waits: Vec::new(),
        };
        for (number, way) in chosen {
            let Way { machine, duration, .. } = shop.operations[number].ways[way];
            (this.slots[number].way, this.slots[number].duration) = (way, duration);
            machine.into_iter().for_each(|it| this.queues[it].push(number));
        }
        (0..shop.machines).for_each(|it| this.link(it));
        this.retime(shop);
        this
    }

    pub(super) fn machine_of(&self, shop: &Shop, number: usize) -> Option<usize> {
        shop.operations[number].ways[self.slots[number].way].machine
    }

    pub(super) fn end_of(&self, number: usize) -> i64 {
        self.slots.get(number).map_or(i64::MIN, |it| it.head + it.duration)
    }

    pub(super) fn tail_of(&self, number: usize) -> i64 {
        self.slots.get(number).map_or(0, |it| it.tail)
    }

    /// False only if no path leads from one to the other.
    pub(super) fn may_lead(&self, from: usize, to: usize) -> bool {
        let (one, Some(other)) = (&self.slots[from], self.slots.get(to)) else { return false };
        from == to
            || (one.head + one.duration <= other.head && one.tail - one.duration >= other.tail)
    }

    /// The place is among the others of the way's queue. It must make no operation wait for itself.
    pub(super) fn shift(&mut self, shop: &Shop, number: usize, way: usize, place: usize) {
        if let Some(machine) = self.machine_of(shop, number) {
            self.queues[machine].remove(self.slots[number].place);
            self.link(machine);
        }
        let Way { machine, duration, .. } = shop.operations[number].ways[way];
        self.slots[number] =
            Slot { way, duration, previous: NOBODY, next: NOBODY, ..Slot::default() };
        if let Some(machine) = machine {
            self.queues[machine].insert(place, number);
            self.link(machine);
        }
        self.retime(shop);
    }

    fn link(&mut self, machine: usize) {
        let queue = &self.queues[machine];
        for (place, &number) in queue.iter().enumerate() {
            let [previous, next] = [place.wrapping_sub(1), place + 1]
                .map(|it| queue.get(it).copied().unwrap_or(NOBODY));
            self.slots[number] = Slot { place, previous, next, ..self.slots[number] };
        }
    }

    fn retime(&mut self, shop: &Shop) {
        let each = shop.operations.iter().zip(&self.slots);
        self.waits.clear();
        self.waits
            .extend(each.map(|(it, slot)| it.before.len() + usize::from(slot.previous != NOBODY)));
        self.order.clear();
        self.order.extend((0..self.slots.len()).filter(|&it| self.waits[it] == 0));
        for at in 0..self.slots.len() {
            let number = self.order[at];
            let (operation, Slot { previous, next, .. }) =
                (&shop.operations[number], self.slots[number]);
            let ready = operation
                .before
                .iter()
                .map(|&(it, pause)| self.end_of(it) + pause)
                .fold(operation.release, i64::max);
            (self.slots[number].ready, self.slots[number].head) =
                (ready, ready.max(self.end_of(previous)));
            for later in
                operation.after.iter().map(|it| it.0).chain((next != NOBODY).then_some(next))
            {
                self.waits[later] -= 1;
                if self.waits[later] == 0 {
                    self.order.push(later);
                }
            }
        }
        for &number in self.order.iter().rev() {
            let rest = shop.operations[number]
                .after
                .iter()
                .map(|&(it, pause)| self.slots[it].tail + pause)
                .fold(0, i64::max);
            let tail =
                self.slots[number].duration + rest.max(self.tail_of(self.slots[number].next));
            (self.slots[number].rest, self.slots[number].tail) = (rest, tail);
        }
    }
}
