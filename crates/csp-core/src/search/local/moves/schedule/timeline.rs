//! What has been booked of one resource, and the earliest room for more.

use crate::structure::schedule::{Resource, Usage};

/// The load from this time until the next step's.
#[derive(Clone, Copy, Debug)]
struct LoadStep {
    time: i64,
    load: i64,
}

#[derive(Clone, Copy, Debug)]
struct Booking {
    start: i64,
    end: i64,
    member: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ResourceTimeline {
    /// The first step is before all times, and the last has no load.
    steps: Vec<LoadStep>,
    /// In place of the steps, for a machine with set-ups. They are in order.
    bookings: Vec<Booking>,
}

impl ResourceTimeline {
    /// Leaves only the fixed tasks. A `direction` of -1 mirrors them in time.
    pub(super) fn clear(&mut self, resource: &Resource, direction: i64) {
        self.bookings.clear();
        self.steps.clear();
        self.steps.push(LoadStep { time: i64::MIN, load: 0 });
        for task in &resource.fixed_tasks {
            let [one, other] = [task.start * direction, task.end * direction];
            self.add_load(one.min(other), one.max(other), task.demand);
        }
    }

    /// The first start from this one on at which there is room. It counts the steps that it looks at.
    #[inline]
    pub(super) fn earliest(
        &self,
        resource: &Resource,
        usage: &Usage,
        mut start: i64,
        work: &mut usize,
    ) -> i64 {
        if resource.longest_setup > 0 {
            return self.earliest_with_setups(resource, usage, start, work);
        }
        let most_load = resource.capacity - usage.demand;
        let first = self.steps.partition_point(|step| step.time <= start) - 1;
        let mut steps = self.steps[first..].windows(2);
        let count = steps.len();
        while let Some(&[step, next]) = steps.next()
            && step.time < start + usage.duration
        {
            if step.load > most_load {
                start = next.time;
            }
        }
        *work += 4 + (count - steps.len()) / 2;
        start
    }

    fn earliest_with_setups(
        &self,
        resource: &Resource,
        usage: &Usage,
        mut start: i64,
        work: &mut usize,
    ) -> i64 {
        let reach = resource.longest_setup;
        loop {
            let tried = start;
            let first = self.bookings.partition_point(|booking| booking.end + reach <= start);
            for booking in &self.bookings[first..] {
                *work += 2;
                let end = start + usage.duration;
                if booking.start >= end + reach {
                    break;
                }
                if end + resource.setup(usage.member, booking.member) > booking.start {
                    start = start.max(booking.end + resource.setup(booking.member, usage.member));
                }
            }
            if start == tried {
                return start;
            }
        }
    }

    #[inline]
    pub(super) fn book(&mut self, resource: &Resource, usage: &Usage, start: i64) {
        let end = start + usage.duration;
        if resource.longest_setup > 0 {
            let position = self.bookings.partition_point(|booking| booking.start < start);
            self.bookings.insert(position, Booking { start, end, member: usage.member });
        } else {
            self.add_load(start, end, usage.demand);
        }
    }

    /// Steps with equal loads are joined, so that a full stretch is passed at once.
    fn add_load(&mut self, start: i64, end: i64, demand: i64) {
        let steps = &mut self.steps;
        let mut first = steps.partition_point(|step| step.time <= start) - 1;
        if steps[first].time < start {
            steps.insert(first + 1, LoadStep { time: start, load: steps[first].load });
            first += 1;
        }
        let mut after = first;
        while steps.get(after).is_some_and(|step| step.time < end) {
            steps[after].load += demand;
            after += 1;
        }

        let last_load = steps[after - 1].load;
        match steps.get(after) {
            Some(step) if step.time == end && step.load == last_load => _ = steps.remove(after),
            Some(step) if step.time == end => {}
            _ => steps.insert(after, LoadStep { time: end, load: last_load - demand }),
        }
        if steps[first - 1].load == steps[first].load {
            steps.remove(first);
        }
    }
}
