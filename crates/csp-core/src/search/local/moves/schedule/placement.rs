//! The serial schedule generation scheme (Kelley, 1963): each operation of a list in turn takes the earliest time
//! at which its lags hold and its resources have room, even in a gap before those that came earlier.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::choices::Choices;
use super::timeline::ResourceTimeline;
use crate::domain::{Domain, runs};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::state::Hint;
use crate::structure::schedule::{NO_LENGTH, Neighbour, Schedule, Usage};

/// A backward lag that is broken puts its later operation off, and the list is placed again. Lags that cannot
/// all hold would make that endless, so after so many rounds they count as an excess.
pub(super) const MOST_ROUNDS: usize = 12;

#[derive(Debug)]
pub(super) struct Placement {
    timelines: Vec<ResourceTimeline>,
    /// By operation.
    pub(super) times: Vec<i64>,
    /// By operation, the least time that the backward lags have left it.
    floors: Vec<i64>,
}

impl Placement {
    pub(super) fn new(schedule: &Schedule) -> Self {
        Self {
            timelines: vec![ResourceTimeline::default(); schedule.resources.len()],
            times: vec![0; schedule.operations.len()],
            floors: Vec::new(),
        }
    }

    fn clear(&mut self, schedule: &Schedule, direction: i64) {
        for (timeline, resource) in self.timelines.iter_mut().zip(&schedule.resources) {
            timeline.clear(resource, direction);
        }
    }

    /// The list has each operation after those that it waits for. Returns how far deadlines and lags are broken.
    pub(super) fn place(
        &mut self,
        list: &[usize],
        choices: &Choices,
        budget: &mut Budget,
    ) -> Result<i64, StopReason> {
        let schedule = &*choices.schedule;
        self.floors.clone_from(&choices.delays);
        let mut excess = 0;
        for _ in 0..MOST_ROUNDS {
            self.clear(schedule, 1);
            excess = 0;
            for &operation in list {
                let mut work = 0;
                let mode = choices.mode(operation);
                let time = self.earliest(operation, choices, &mut work);
                book(&mut self.timelines, schedule, &mode.usages, time);
                self.times[operation] = time;
                excess += lateness(&mode.times, time);
                budget.spend(work + WORK_TO_BOOK * mode.usages.len())?;
            }

            let lateness = excess;
            for &number in &schedule.backward_lags {
                let lag = &schedule.lags[number];
                let least = self.times[lag.from] + choices.lengths[number];
                if least > self.times[lag.to] {
                    excess += least - self.times[lag.to];
                    self.floors[lag.to] = self.floors[lag.to].max(least);
                }
            }
            if excess == lateness {
                break;
            }
        }
        Ok(excess)
    }

    /// Takes times that keep all lags and resources. Returns how far they break deadlines.
    pub(super) fn adopt(&mut self, times: &[i64], choices: &Choices) -> i64 {
        self.times.copy_from_slice(times);
        (0..times.len())
            .map(|operation| lateness(&choices.mode(operation).times, times[operation]))
            .sum()
    }

    #[inline]
    fn earliest(&self, operation: usize, choices: &Choices, work: &mut usize) -> i64 {
        let mut time = self.floors[operation];
        for &Neighbour { operation: earlier, lag } in choices.schedule.incoming.get(operation) {
            time = time.max(self.times[earlier as usize] + choices.lengths[lag as usize]);
            *work += 1;
        }
        let mode = choices.mode(operation);
        first_with_room(
            &self.timelines,
            &choices.schedule,
            &mode.usages,
            Some(&mode.times),
            time,
            work,
        )
    }

    /// A first list for a hint, and modes where it has none: each selector takes that in which its first operation ends soonest.
    pub(super) fn start(
        &mut self,
        list: &[usize],
        mut is_open: Vec<bool>,
        choices: &mut Choices,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        if !is_open.contains(&true) {
            return Ok(());
        }
        let schedule = choices.schedule.clone();
        self.clear(&schedule, 1);
        self.floors.clone_from(&choices.delays);
        for &operation in list {
            let mut work = WORK_TO_BOOK;
            if let Some(selector) =
                schedule.operations[operation].selector.filter(|&selector| is_open[selector])
            {
                let mut best = (i64::MAX, 0);
                for &mode in &schedule.selectors[selector].possible_modes {
                    choices.set_mode(selector, mode);
                    let time = self.earliest(operation, choices, &mut work);
                    best = best.min((time + length_of(&choices.mode(operation).usages), mode));
                }
                let (_, mode) = best;
                choices.set_mode(selector, mode);
                is_open[selector] = false;
            }
            self.times[operation] = self.earliest(operation, choices, &mut work);
            book(
                &mut self.timelines,
                &schedule,
                &choices.mode(operation).usages,
                self.times[operation],
            );
            budget.spend(work)?;
        }
        choices.keep();
        Ok(())
    }

    /// Places the list from its end, each operation as late as it can be before a makespan of 0. It heeds no calendar,
    /// since only the order of the result is of use.
    pub(super) fn place_backwards(
        &mut self,
        list: &[usize],
        choices: &Choices,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let schedule = &*choices.schedule;
        self.clear(schedule, -1);
        let mut mirrored = Vec::new();
        for &operation in list.iter().rev() {
            let mode = choices.mode(operation);
            let mut time = mode.to_makespan.max(length_of(&mode.usages));
            let mut work = WORK_TO_BOOK * mode.usages.len();
            for &Neighbour { operation: later, lag } in schedule.outgoing.get(operation) {
                time = time.max(choices.lengths[lag as usize] - self.times[later as usize]);
                work += 1;
            }
            mirrored.clear();
            mirrored.extend(
                mode.usages
                    .iter()
                    .map(|usage| Usage { offset: -usage.offset - usage.duration, ..*usage }),
            );
            time = first_with_room(&self.timelines, schedule, &mirrored, None, time, &mut work);
            book(&mut self.timelines, schedule, &mirrored, time);
            self.times[operation] = -time;
            budget.spend(work)?;
        }
        Ok(())
    }
}

const WORK_TO_BOOK: usize = 10;

/// From an operation's time to the end of its last task.
pub(super) fn length_of(usages: &[Usage]) -> i64 {
    usages.iter().map(|usage| usage.offset + usage.duration).max().unwrap_or(0)
}

/// The first of the times from this one on, or else this one.
#[inline]
pub(super) fn first_allowed(times: &Domain, time: i64) -> i64 {
    match times.runs() {
        [only] => time.max(only.first),
        several if time < several[several.len() - 1].last => runs::at_or_above(several, time),
        _ => time,
    }
}

#[inline]
pub(super) fn lateness(times: &Domain, time: i64) -> i64 {
    let (_, latest) = times.bounds();
    (time - latest).max(0)
}

/// The first of the times from this one on at which all the tasks have room.
#[inline]
pub(super) fn first_with_room(
    timelines: &[ResourceTimeline],
    schedule: &Schedule,
    usages: &[Usage],
    times: Option<&Domain>,
    time: i64,
    work: &mut usize,
) -> i64 {
    let allowed = |time: i64| times.map_or(time, |times| first_allowed(times, time));
    let mut time = allowed(time);
    let mut unchecked = usages.len();
    for usage in usages.iter().cycle() {
        if unchecked == 0 {
            break;
        }
        let resource = &schedule.resources[usage.resource];
        let with_room =
            timelines[usage.resource].earliest(resource, usage, time + usage.offset, work)
                - usage.offset;
        if with_room == time {
            unchecked -= 1;
        } else {
            time = allowed(with_room);
            unchecked = usages.len() - usize::from(time == with_room);
        }
    }
    time
}

#[inline]
pub(super) fn book(
    timelines: &mut [ResourceTimeline],
    schedule: &Schedule,
    usages: &[Usage],
    time: i64,
) {
    for usage in usages {
        timelines[usage.resource].book(
            &schedule.resources[usage.resource],
            usage,
            time + usage.offset,
        );
    }
}

/// The operations by ascending keys, as far as the forward lags allow.
pub(super) fn list_by(schedule: &Schedule, key: &dyn Fn(usize) -> i64) -> Vec<usize> {
    let count = schedule.operations.len();
    let mut waits =
        Vec::from_iter((0..count).map(|operation| schedule.incoming.get(operation).len()));
    let mut ready = BinaryHeap::new();
    for operation in (0..count).filter(|&operation| waits[operation] == 0) {
        ready.push(Reverse((key(operation), operation)));
    }
    let mut list = Vec::with_capacity(count);
    while let Some(Reverse((_, operation))) = ready.pop() {
        list.push(operation);
        for neighbour in schedule.outgoing.get(operation) {
            let later = neighbour.operation as usize;
            waits[later] -= 1;
            if waits[later] == 0 {
                ready.push(Reverse((key(later), later)));
            }
        }
    }
    list
}

/// In the order of the hint's times. Operations that it lacks come as soon as they may after those that it has. With
/// no hint, the most urgent come first: those with the least time to spare before a deadline or the makespan.
pub(super) fn first_list(choices: &Choices, hint: Hint<'_>) -> Vec<usize> {
    let schedule = &*choices.schedule;
    let start_at = |operation: usize, time: i64| {
        time + choices.mode(operation).usages.first().map_or(0, |usage| usage.offset)
    };
    let hinted = |operation: usize| hint.value(schedule.operations[operation].variable);
    let is_hinted = |operation: usize| {
        schedule.operations[operation].variable > 0 && hinted(operation).is_some()
    };
    if (0..schedule.operations.len()).any(is_hinted) {
        let time =
            |operation: usize| hinted(operation).map(|time| time.clamp(NO_LENGTH, -NO_LENGTH));
        return list_by(schedule, &|operation| {
            time(operation).map_or(i64::MAX, |time| start_at(operation, time))
        });
    }

    let mut tails = vec![0; schedule.operations.len()];
    let mut deadlines = vec![0; schedule.operations.len()];
    for &operation in schedule.order.iter().rev() {
        let mode = choices.mode(operation);
        let (_, latest) = mode.times.bounds();
        deadlines[operation] = latest;
        tails[operation] = mode.to_makespan.max(length_of(&mode.usages));
        for &Neighbour { operation: later, lag } in schedule.outgoing.get(operation) {
            let length = choices.lengths[lag as usize];
            tails[operation] = tails[operation].max(length + tails[later as usize]);
            deadlines[operation] = deadlines[operation].min(deadlines[later as usize] - length);
        }
    }
    let mut loads = vec![0; schedule.resources.len()];
    for usage in (0..tails.len()).flat_map(|operation| &choices.mode(operation).usages) {
        let capacity = schedule.resources[usage.resource].capacity;
        loads[usage.resource] +=
            (usage.duration as f64 * usage.demand as f64 / capacity as f64) as i64;
    }
    let earliest = (0..tails.len())
        .map(|operation| choices.mode(operation).times.bounds())
        .map(|(first, _)| first)
        .min();
    let makespan = earliest.unwrap_or(0) + tails.iter().chain(&loads).max().unwrap_or(&0);
    list_by(schedule, &|operation| deadlines[operation].min(makespan - tails[operation]))
}
