//! The tasks running at any time need at most the capacity: a timetable, after Schutt, Feydy,
//! Stuckey and Wallace (2011). A task *covers* the time from its latest start to its earliest end.
//!
//! 1. The capacity is at least the load at any time, because of the tasks that cover that time.
//! 2. A task moves past a stretch with no room for it, because of the tasks that cover just as much
//!    of the stretch as it would meet.
//! 3. A task that covers a stretch needs no more than the others leave.
//! 4. A task that starts before a stretch with no room for it is short enough to end by then.
//!
//! Each reason leaves out the tasks that it does not need.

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

/// A task that covers some time, at its least duration and demand.
#[derive(Clone, Copy, Debug)]
struct Part {
    task: usize,
    from: i64,
    until: i64,
    length: i64,
    demand: i64,
}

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
    parts: Vec<Part>,
    /// For each task, the place of its part if it has one.
    part_of: Vec<Option<u32>>,
    changes: Vec<(i64, i64)>,
    /// Ascending. The same tasks cover all of a stretch.
    profile: Vec<Stretch>,
}

impl Cumulative {
    pub(crate) fn new(tasks: Vec<CumulativeTask>, capacity: View) -> Self {
        let (part_of, (parts, changes, profile)) = (vec![None; tasks.len()], Default::default());
        Self { tasks, capacity, parts, part_of, changes, profile }
    }

    fn build_profile(&mut self, trail: &Trail) {
        self.parts.clear();
        self.changes.clear();
        for (task, it) in self.tasks.iter().enumerate() {
            let (length, demand) = (trail.min(it.duration), trail.min(it.demand));
            let (from, until) = (trail.max(it.start), trail.min(it.start) + length);
            self.part_of[task] = (from < until && demand > 0).then(|| {
                self.parts.push(Part { task, from, until, length, demand });
                self.changes.extend([(from, demand), (until, -demand)]);
                self.parts.len() as u32 - 1
            });
        }
        self.changes.sort_unstable_by_key(|it| it.0);
        self.profile.clear();
        let mut load = 0;
        for pair in self.changes.windows(2) {
            load += pair[0].1;
            if pair[0].0 < pair[1].0 && load > 0 {
                self.profile.push(Stretch { from: pair[0].0, until: pair[1].0, load });
            }
        }
    }

    /// Why the tasks, but for one, need at least `load - spare` throughout part of a stretch.
    fn explain_load(
        &self,
        during: Stretch,
        but: Option<usize>,
        mut spare: i64,
        premises: &mut Vec<Fact>,
    ) {
        for part in
            self.parts.iter().filter(|it| it.from <= during.from && during.until <= it.until)
        {
            if Some(part.task) == but {
                continue;
            } else if part.demand <= spare {
                spare -= part.demand;
                continue;
            }
            let CumulativeTask { start, duration, demand } = self.tasks[part.task];
            premises
                .extend([start.at_most(during.from), start.at_least(during.until - part.length)]);
            premises.extend([duration.at_least(part.length), demand.at_least(part.demand)]);
        }
    }

    /// Rules 2 to 4.
    fn fit(&self, context: &mut Deducer<'_>, task: usize, room: i64, peak: i64) -> Deduced {
        let CumulativeTask { start, duration, demand } = self.tasks[task];
        let (length, least, most) =
            (context.min(duration), context.min(demand), context.max(demand));
        let (mut earliest, mut latest) = (context.min(start), context.max(start));
        let is_rigid = least == most && length == context.max(duration);
        if peak + most <= room || (is_rigid && earliest == latest) {
            return Ok(());
        }
        let own = self.part_of[task].map(|it| self.parts[it as usize]);
        let others = |it: &Stretch| {
            it.load
                - own
                    .filter(|own| own.from <= it.from && it.until <= own.until)
                    .map_or(0, |own| own.demand)
        };
        let blocks = |it: &&Stretch| others(it) + least > room;
        let after =
            |time: i64| &self.profile[self.profile.partition_point(|it| it.until <= time)..];
        // Why a demand does not fit from one time until another, within a stretch.
        let no_room = |stretch: &Stretch, from, until, needed: i64, premises: &mut Vec<Fact>| {
            let spare = others(stretch) + needed - room - 1;
            self.explain_load(Stretch { from, until, ..*stretch }, Some(task), spare, premises);
            premises.push(self.capacity.at_most(room));
        };
        let size = [duration.at_least(length), demand.at_least(least)];

        if length > 0 && earliest < latest {
            for stretch in after(earliest) {
                if stretch.from >= earliest + length {
                    break;
                } else if blocks(&stretch) {
                    let met = stretch.until.min(earliest + length) - 1;
                    earliest = stretch.until;
                    context.spend(self.parts.len())?;
                    context.deduce(start.at_least(earliest), |_, premises| {
                        no_room(stretch, met, stretch.until, least, premises);
                        premises.extend(size.into_iter().chain([start.at_least(met + 1 - length)]));
                    })?;
                }
            }
            let begun = self.profile.partition_point(|it| it.from < latest + length);
            for stretch in self.profile[..begun].iter().rev() {
                if stretch.until <= latest {
                    break;
                } else if stretch.from < latest + length && blocks(&stretch) {
                    let met = stretch.from.max(latest);
                    latest = stretch.from - length;
                    context.spend(self.parts.len())?;
                    context.deduce(start.at_most(latest), |_, premises| {
                        no_room(stretch, stretch.from, met + 1, least, premises);
                        premises.extend(size.into_iter().chain([start.at_most(met)]));
                    })?;
                }
            }
        }
        if is_rigid {
            return Ok(());
        }
        context.spend(self.profile.len())?;
        let covered = after(latest).iter().take_while(|it| it.from.max(latest) < earliest + length);
        if let Some(fullest) = covered.max_by_key(|it| others(it)) {
            let (time, left) = (fullest.from.max(latest), room - others(fullest));
            context.deduce(demand.at_most(left), |_, premises| {
                no_room(fullest, time, time + 1, left + 1, premises);
                premises.extend([start.at_most(time), start.at_least(time + 1 - length), size[0]]);
            })?;
        }
        let Some(wall) = after(latest).iter().find(blocks) else { return Ok(()) };
        let time = wall.from.max(latest);
        context.deduce(duration.at_most(time - earliest), |_, premises| {
            no_room(wall, time, time + 1, least, premises);
            premises.extend([start.at_most(time), start.at_least(earliest), size[1]]);
        })
    }
}

impl Explained for Cumulative {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        let sides =
            |it: &CumulativeTask| [it.start.side, !it.start.side, it.duration.side, it.demand.side];
        wakers.sides.extend(self.tasks.iter().flat_map(sides).chain([!self.capacity.side]));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        self.build_profile(context);
        context.spend(10 * self.tasks.len() + 16 * self.parts.len())?;
        let Some(&peak) = self.profile.iter().max_by_key(|it| it.load) else { return Ok(()) };
        let (room, middle) = (context.max(self.capacity), peak.from.midpoint(peak.until - 1));
        let needed = peak.load.min(room + 1);
        context.deduce(self.capacity.at_least(needed), |_, premises| {
            let moment = Stretch { from: middle, until: middle + 1, ..peak };
            self.explain_load(moment, None, peak.load - needed, premises)
        })?;
        (0..self.tasks.len()).try_for_each(|task| self.fit(context, task, room, peak.load))
    }
}
