//! The tasks running at any time need at most the capacity: a timetable, and a check of energy.
//!
//! 1. A task surely runs from its latest start to its earliest end, which is its *compulsory part*.
//!    The capacity is at least the peak of the timetable that those parts make.
//! 2. A task moves past each stretch of the timetable that has no room for it.
//! 3. Overload checking: the tasks within a span of time need no more energy than that holds.

use super::theta_tree::{Load, ThetaTree};
use super::{SMALL, TaskTime, TaskVars, are_small, magnitude, sort_times};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::propagators::linear::Number;
use crate::store::IntVar;

/// A task at its least duration and demand. Whatever rules that out rules out a larger task too.
#[derive(Clone, Copy, Debug, Default)]
struct Span<N> {
    task: usize,
    earliest_start: N,
    latest_start: N,
    length: N,
    demand: N,
}

impl<N: Number> Span<N> {
    #[inline]
    fn earliest_end(&self) -> N {
        self.earliest_start + self.length
    }

    /// Whether a stretch is within the task's compulsory part, and so counts its demand already.
    #[inline]
    fn covers(&self, stretch: &ProfileStretch<N>) -> bool {
        (self.latest_start <= stretch.from) & (stretch.until <= self.earliest_end())
    }
}

/// The start or the end of a compulsory part.
#[derive(Clone, Copy, Debug)]
struct UsageChange<N> {
    time: N,
    amount: N,
}

/// What is surely in use from one time until another.
#[derive(Clone, Copy, Debug)]
struct ProfileStretch<N> {
    from: N,
    until: N,
    used: N,
}

#[derive(Clone, Debug, Default)]
struct Timetable<N> {
    /// One for each task. They stay in order from run to run, so sorting them again is quick.
    spans: Vec<Span<N>>,
    changes: Vec<UsageChange<N>>,
    /// Ascending, and only those in which something is in use.
    profile: Vec<ProfileStretch<N>>,
    /// The spans' latest ends, ascending, with their positions.
    deadlines: Vec<TaskTime<N>>,
    tree: ThetaTree<N>,
}

/// A timetable in the narrowest numbers that cannot overflow.
#[derive(Clone, Debug)]
enum SizedTimetable {
    Small(Timetable<i64>),
    Large(Timetable<i128>),
}

#[derive(Clone, Debug)]
pub(crate) struct CumulativePropagator {
    tasks: Vec<TaskVars>,
    capacity: IntVar,
    timetable: SizedTimetable,
}

impl CumulativePropagator {
    pub(crate) fn new(tasks: Vec<TaskVars>, capacity: IntVar) -> Self {
        Self { timetable: SizedTimetable::Large(Timetable::new(tasks.len())), tasks, capacity }
    }
}

impl Propagator for CumulativePropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.tasks.iter().map(|task| task.start), Event::Bounds);
        setup
            .watch_all(self.tasks.iter().flat_map(|task| [task.duration, task.demand]), Event::Min);
        setup.watch(self.capacity, Event::Max);
        setup.cost(Cost::High);
        if are_small(&self.tasks, setup) && magnitude(self.capacity, setup) <= SMALL {
            self.timetable = SizedTimetable::Small(Timetable::new(self.tasks.len()));
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        match &mut self.timetable {
            SizedTimetable::Small(timetable) => {
                timetable.prune(context, &self.tasks, self.capacity)
            }
            SizedTimetable::Large(timetable) => {
                timetable.prune(context, &self.tasks, self.capacity)
            }
        }
    }
}

impl<N: Number> Timetable<N> {
    fn new(tasks: usize) -> Self {
        Self {
            spans: (0..tasks).map(|task| Span { task, ..Span::default() }).collect(),
            ..Self::default()
        }
    }

    fn prune(
        &mut self,
        context: &mut Context<'_>,
        tasks: &[TaskVars],
        capacity: IntVar,
    ) -> Result<Status, Conflict> {
        self.read_spans(context, tasks)?;
        context.spend(32 * tasks.len())?;

        // Rule 1.
        let peak = self.build_profile();
        let room = N::from(context.max(capacity));
        if peak > room {
            return Err(context.conflict());
        }
        context.set_min(capacity, peak.into() as i64)?;

        // Rule 2.
        let mut has_moved = false;
        for span in self.spans.iter().filter(|span| span.length > N::default()) {
            let task = tasks[span.task];
            self.limit_demand(context, span, task.demand, room)?;
            has_moved |= self.move_start(context, span, task.start, room)?;
        }

        // Rule 3. A task that has moved brings another run, and the last is time enough for energy.
        if !has_moved {
            self.check_overload(context, room)?;
        }
        Ok(Status::Active)
    }

    #[inline]
    fn read_spans(
        &mut self,
        context: &mut Context<'_>,
        tasks: &[TaskVars],
    ) -> Result<(), Conflict> {
        for span in &mut self.spans {
            let TaskVars { start, duration, demand } = tasks[span.task];
            span.length = least_amount(context, duration)?.into();
            span.demand = least_amount(context, demand)?.into();
            span.earliest_start = context.min(start).into();
            span.latest_start = context.max(start).into();
        }
        Ok(())
    }

    /// Adds up the compulsory parts into `profile`. Returns the peak.
    fn build_profile(&mut self) -> N {
        self.changes.clear();
        for span in self.spans.iter().filter(|span| span.latest_start < span.earliest_end()) {
            self.changes.extend([
                UsageChange { time: span.latest_start, amount: span.demand },
                UsageChange { time: span.earliest_end(), amount: -span.demand },
            ]);
        }
        self.changes.sort_unstable_by_key(|change| change.time);

        self.profile.clear();
        let mut used = N::default();
        let mut peak = N::default();
        for pair in self.changes.windows(2) {
            let from = pair[0].time;
            let until = pair[1].time;
            used = used + pair[0].amount;
            if from < until && used > N::default() {
                self.profile.push(ProfileStretch { from, until, used });
                peak = peak.max(used);
            }
        }
        peak
    }

    /// The stretches that end after a time.
    #[inline]
    fn profile_after(&self, time: N) -> &[ProfileStretch<N>] {
        &self.profile[self.profile.partition_point(|stretch| stretch.until <= time)..]
    }

    /// Keeps a task's demand within what the others leave during its compulsory part.
    #[inline]
    fn limit_demand(
        &self,
        context: &mut Context<'_>,
        span: &Span<N>,
        demand: IntVar,
        room: N,
    ) -> Result<(), Conflict> {
        if demand.is_constant() && span.demand <= room {
            return Ok(());
        }
        context.spend(self.profile.len())?;
        let covered =
            self.profile_after(span.latest_start).iter().take_while(|stretch| span.covers(stretch));
        let others = covered.map(|stretch| stretch.used - span.demand).max().unwrap_or_default();
        context.set_max(demand, (room - others).into() as i64)
    }

    /// Moves a task's bounds past each stretch that has no room for it. Returns whether any moved.
    fn move_start(
        &self,
        context: &mut Context<'_>,
        span: &Span<N>,
        start: IntVar,
        room: N,
    ) -> Result<bool, Conflict> {
        if span.earliest_start == span.latest_start {
            return Ok(false);
        }
        context.spend(self.profile.len())?;
        let blocks = |stretch: &ProfileStretch<N>| {
            (stretch.used + span.demand > room) & !span.covers(stretch)
        };

        let mut earliest = span.earliest_start;
        for stretch in self.profile_after(earliest) {
            if stretch.from >= earliest + span.length {
                break;
            }
            earliest = if blocks(stretch) { stretch.until } else { earliest };
        }

        let mut latest = span.latest_start;
        let begun = self.profile.partition_point(|stretch| stretch.from < latest + span.length);
        for stretch in self.profile[..begun].iter().rev() {
            if stretch.until <= latest {
                break;
            }
            latest = if blocks(stretch) { stretch.from - span.length } else { latest };
        }

        if earliest > latest {
            return Err(context.conflict());
        }
        context.set_min(start, earliest.into() as i64)?;
        context.set_max(start, latest.into() as i64)?;
        Ok(earliest != span.earliest_start || latest != span.latest_start)
    }

    /// Fails if the tasks within some span of time need more energy than it holds. The tree counts
    /// time from the first start, multiplied by `room`, so that times and energies add up.
    fn check_overload(&mut self, context: &mut Context<'_>, room: N) -> Result<(), Conflict> {
        self.spans.sort_unstable_by_key(|span| span.earliest_start);
        let Some(origin) = self.spans.first().map(|span| span.earliest_start) else {
            return Ok(());
        };
        context.spend(16 * self.spans.len())?;
        let latest_ends = self.spans.iter().map(|span| span.latest_start + span.length);
        sort_times(&mut self.deadlines, latest_ends);

        self.tree.reset(self.spans.len(), N::default());
        for &TaskTime { time: deadline, position } in &self.deadlines {
            let span = &self.spans[position];
            let work = span.length * span.demand;
            let start = room.capped_product(span.earliest_start - origin);
            self.tree.insert(position, Load { work, done: start.capped_sum(work) });
            if self.tree.done() > room.capped_product(deadline - origin) {
                return Err(context.conflict());
            }
            context.spend(16)?;
        }
        Ok(())
    }
}

/// The least value of a duration or a demand, once its negative values are removed.
#[inline]
fn least_amount(context: &mut Context<'_>, var: IntVar) -> Result<i64, Conflict> {
    if var.is_constant() && var.offset() >= 0 {
        return Ok(var.offset());
    }
    context.set_min(var, 0)?;
    Ok(context.min(var))
}
