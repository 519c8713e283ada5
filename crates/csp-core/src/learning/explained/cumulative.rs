//! The tasks that run at any time need at most the capacity: timetabling, with the reasons of
//! Schutt, Feydy, Stuckey and Wallace (2011).
//!
//! Wherever a task starts, it *covers* the time from its latest start to its earliest end. That is
//! its *compulsory part*. Each run adds up the parts into a *profile*, a list of *stretches* of
//! time that each have one load, and then applies these rules:
//!
//! 1. The capacity is at least the load at any time, because of the tasks that cover that time.
//! 2. A task moves past a stretch with no room for it, because of the tasks that cover just as much
//!    of the stretch as it would meet.
//! 3. A task that covers a stretch needs no more than the others leave.
//! 4. A task that starts before a stretch with no room for it is short enough to end by then.
//!
//! Each reason leaves out the tasks that it does not need. Times `from..until` exclude their end.

use std::ops::Range;

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, View};
use crate::learning::trail::Trail;
use crate::propagation::Cost;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CumulativeTask {
    pub(crate) start: View,
    pub(crate) duration: View,
    pub(crate) demand: View,
}

/// The time that a task covers, with its least duration and demand.
#[derive(Clone, Copy, Debug)]
struct CompulsoryPart {
    task: usize,
    from: i64,
    until: i64,
    length: i64,
    demand: i64,
}

impl CompulsoryPart {
    #[inline]
    fn covers(&self, times: &Range<i64>) -> bool {
        self.from <= times.start && times.end <= self.until
    }
}

/// The start or the end of a compulsory part.
#[derive(Clone, Copy, Debug)]
struct LoadChange {
    time: i64,
    amount: i64,
}

/// A time all of which the same tasks cover.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    from: i64,
    until: i64,
    load: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Cumulative {
    tasks: Vec<CumulativeTask>,
    capacity: View,
    parts: Vec<CompulsoryPart>,
    /// For each task, the place of its part if it has one.
    part_of: Vec<Option<u32>>,
    changes: Vec<LoadChange>,
    /// The stretches that have some load, in the order of time.
    profile: Vec<Stretch>,
}

impl Cumulative {
    pub(crate) fn new(tasks: Vec<CumulativeTask>, capacity: View) -> Self {
        Self {
            part_of: vec![None; tasks.len()],
            tasks,
            capacity,
            parts: Vec::new(),
            changes: Vec::new(),
            profile: Vec::new(),
        }
    }

    fn build_profile(&mut self, trail: &Trail) {
        self.parts.clear();
        self.changes.clear();
        for (task, &CumulativeTask { start, duration, demand }) in self.tasks.iter().enumerate() {
            let length = trail.min(duration);
            let demand = trail.min(demand);
            let from = trail.max(start);
            let until = trail.min(start) + length;
            if from < until && demand > 0 {
                self.part_of[task] = Some(self.parts.len() as u32);
                self.parts.push(CompulsoryPart { task, from, until, length, demand });
                self.changes.extend([
                    LoadChange { time: from, amount: demand },
                    LoadChange { time: until, amount: -demand },
                ]);
            } else {
                self.part_of[task] = None;
            }
        }
        self.changes.sort_unstable_by_key(|change| change.time);

        self.profile.clear();
        let mut load = 0;
        for pair in self.changes.windows(2) {
            load += pair[0].amount;
            let stretch = Stretch { from: pair[0].time, until: pair[1].time, load };
            if stretch.from < stretch.until && load > 0 {
                self.profile.push(stretch);
            }
        }
    }

    /// The stretches that end after a time.
    #[inline]
    fn stretches_after(&self, time: i64) -> &[Stretch] {
        &self.profile[self.profile.partition_point(|stretch| stretch.until <= time)..]
    }

    /// Adds why tasks cover some times within one stretch. It leaves out the task `except`, and
    /// others whose demands come to at most `spare`.
    fn explain_load(
        &self,
        times: Range<i64>,
        except: Option<usize>,
        mut spare: i64,
        premises: &mut Vec<Fact>,
    ) {
        for part in &self.parts {
            if !part.covers(&times) || Some(part.task) == except {
                continue;
            }
            if part.demand <= spare {
                spare -= part.demand;
                continue;
            }
            let CumulativeTask { start, duration, demand } = self.tasks[part.task];
            premises.extend([
                start.at_most(times.start),
                start.at_least(times.end - part.length),
                duration.at_least(part.length),
                demand.at_least(part.demand),
            ]);
        }
    }

    /// Rules 2 to 4, for one task. `room` is the greatest capacity, and `peak` the greatest load.
    fn fit(&self, context: &mut Deducer<'_>, task: usize, room: i64, peak: i64) -> Deduced {
        let CumulativeTask { start, duration, demand } = self.tasks[task];
        let length = context.min(duration);
        let least_demand = context.min(demand);
        let most_demand = context.max(demand);
        let earliest = context.min(start);
        let latest = context.max(start);

        let has_fixed_size = least_demand == most_demand && length == context.max(duration);
        let fits_anywhere = peak + most_demand <= room;
        if fits_anywhere || (has_fixed_size && earliest == latest) {
            return Ok(());
        }

        let part = self.part_of[task].map(|place| self.parts[place as usize]);
        let mut fitting = TaskFitting {
            cumulative: self,
            task,
            part,
            room,
            length,
            least_demand,
            earliest,
            latest,
        };
        if length > 0 && earliest < latest {
            fitting.raise_start(context)?;
            fitting.lower_start(context)?;
        }
        if !has_fixed_size {
            context.spend(self.profile.len())?;
            fitting.limit_demand(context)?;
            fitting.limit_duration(context)?;
        }
        Ok(())
    }
}

/// One task, while it is held against the profile.
struct TaskFitting<'a> {
    cumulative: &'a Cumulative,
    task: usize,
    /// The task's own share of the profile.
    part: Option<CompulsoryPart>,
    /// The greatest capacity.
    room: i64,
    /// The least duration.
    length: i64,
    least_demand: i64,
    /// The bounds of the start.
    earliest: i64,
    latest: i64,
}

impl TaskFitting<'_> {
    #[inline]
    fn load_of_others(&self, stretch: &Stretch) -> i64 {
        match self.part {
            Some(part) if part.covers(&(stretch.from..stretch.until)) => stretch.load - part.demand,
            _ => stretch.load,
        }
    }

    #[inline]
    fn is_blocked_by(&self, stretch: &Stretch) -> bool {
        self.load_of_others(stretch) + self.least_demand > self.room
    }

    /// Adds why the others leave no room for a demand, at some times within a stretch.
    fn explain_no_room(
        &self,
        stretch: &Stretch,
        times: Range<i64>,
        demand: i64,
        premises: &mut Vec<Fact>,
    ) {
        let spare = self.load_of_others(stretch) + demand - self.room - 1;
        self.cumulative.explain_load(times, Some(self.task), spare, premises);
        premises.push(self.cumulative.capacity.at_most(self.room));
    }

    /// Rule 2, forwards in time.
    #[inline]
    fn raise_start(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let CumulativeTask { start, duration, demand } = self.cumulative.tasks[self.task];
        for stretch in self.cumulative.stretches_after(self.earliest) {
            let earliest_end = self.earliest + self.length;
            if stretch.from >= earliest_end {
                break;
            }
            if !self.is_blocked_by(stretch) {
                continue;
            }

            let last_met = stretch.until.min(earliest_end) - 1;
            self.earliest = stretch.until;
            context.spend(self.cumulative.parts.len())?;
            context.deduce(start.at_least(self.earliest), |_, premises| {
                self.explain_no_room(stretch, last_met..stretch.until, self.least_demand, premises);
                premises.extend([
                    duration.at_least(self.length),
                    demand.at_least(self.least_demand),
                    start.at_least(last_met + 1 - self.length),
                ]);
            })?;
        }
        Ok(())
    }

    /// Rule 2, backwards in time.
    #[inline]
    fn lower_start(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let CumulativeTask { start, duration, demand } = self.cumulative.tasks[self.task];
        let profile = &self.cumulative.profile;
        let begun = profile.partition_point(|stretch| stretch.from < self.latest + self.length);
        for stretch in profile[..begun].iter().rev() {
            if stretch.until <= self.latest {
                break;
            }
            if stretch.from >= self.latest + self.length || !self.is_blocked_by(stretch) {
                continue;
            }

            let first_met = stretch.from.max(self.latest);
            self.latest = stretch.from - self.length;
            context.spend(self.cumulative.parts.len())?;
            context.deduce(start.at_most(self.latest), |_, premises| {
                let times = stretch.from..first_met + 1;
                self.explain_no_room(stretch, times, self.least_demand, premises);
                premises.extend([
                    duration.at_least(self.length),
                    demand.at_least(self.least_demand),
                    start.at_most(first_met),
                ]);
            })?;
        }
        Ok(())
    }

    /// Rule 3.
    fn limit_demand(&self, context: &mut Deducer<'_>) -> Deduced {
        let CumulativeTask { start, duration, demand } = self.cumulative.tasks[self.task];
        let earliest_end = self.earliest + self.length;
        let later = self.cumulative.stretches_after(self.latest).iter();
        let covered = later.take_while(|stretch| stretch.from.max(self.latest) < earliest_end);
        let Some(fullest) = covered.max_by_key(|stretch| self.load_of_others(stretch)) else {
            return Ok(());
        };

        let time = fullest.from.max(self.latest);
        let left = self.room - self.load_of_others(fullest);
        context.deduce(demand.at_most(left), |_, premises| {
            self.explain_no_room(fullest, time..time + 1, left + 1, premises);
            premises.extend([
                start.at_most(time),
                start.at_least(time + 1 - self.length),
                duration.at_least(self.length),
            ]);
        })
    }

    /// Rule 4.
    fn limit_duration(&self, context: &mut Deducer<'_>) -> Deduced {
        let CumulativeTask { start, duration, demand } = self.cumulative.tasks[self.task];
        let later = self.cumulative.stretches_after(self.latest);
        let Some(wall) = later.iter().find(|stretch| self.is_blocked_by(stretch)) else {
            return Ok(());
        };

        let time = wall.from.max(self.latest);
        context.deduce(duration.at_most(time - self.earliest), |_, premises| {
            self.explain_no_room(wall, time..time + 1, self.least_demand, premises);
            premises.extend([
                start.at_most(time),
                start.at_least(self.earliest),
                demand.at_least(self.least_demand),
            ]);
        })
    }
}

impl Explained for Cumulative {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for CumulativeTask { start, duration, demand } in &self.tasks {
            wakers.sides.extend([start.side, !start.side, duration.side, demand.side]);
        }
        wakers.sides.push(!self.capacity.side);
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        self.build_profile(context);
        context.spend(10 * self.tasks.len() + 16 * self.parts.len())?;
        let Some(&peak) = self.profile.iter().max_by_key(|stretch| stretch.load) else {
            return Ok(());
        };

        // Rule 1. Of an overload, only as much as breaks the capacity is explained.
        let room = context.max(self.capacity);
        let needed = peak.load.min(room + 1);
        context.deduce(self.capacity.at_least(needed), |_, premises| {
            let middle = peak.from.midpoint(peak.until - 1);
            self.explain_load(middle..middle + 1, None, peak.load - needed, premises);
        })?;

        for task in 0..self.tasks.len() {
            self.fit(context, task, room, peak.load)?;
        }
        Ok(())
    }
}
