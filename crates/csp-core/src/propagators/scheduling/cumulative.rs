//! The tasks running at any time need at most the capacity: a timetable, and a check of energy.
//!
//! 1. A task surely runs from its latest start to its earliest end. The capacity is at least the
//!    peak of that timetable.
//! 2. A task moves past each stretch of the timetable that has no room for it.
//! 3. It fails if the tasks within some span of time need more energy than that holds.

use super::theta_tree::{Load, ThetaTree};
use super::{SMALL, TaskVars, are_small, magnitude};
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

/// What is surely in use from one time until another.
#[derive(Clone, Copy, Debug)]
struct Stretch<N> {
    from: N,
    until: N,
    used: N,
}

#[derive(Clone, Debug, Default)]
struct Timetable<N> {
    /// One for each task. They stay in order from run to run, so sorting them again is quick.
    spans: Vec<Span<N>>,
    changes: Vec<(N, N)>,
    /// Ascending, and only those in which something is in use.
    profile: Vec<Stretch<N>>,
    /// The spans' latest ends, ascending, with their positions.
    deadlines: Vec<(N, usize)>,
    tree: ThetaTree<N>,
}

#[derive(Clone, Debug)]
enum Width {
    Small(Timetable<i64>),
    Large(Timetable<i128>),
}

#[derive(Clone, Debug)]
pub(crate) struct Cumulative {
    tasks: Vec<TaskVars>,
    capacity: IntVar,
    timetable: Width,
}

impl Cumulative {
    pub(crate) fn new(tasks: Vec<TaskVars>, capacity: IntVar) -> Self {
        Self { timetable: Width::Large(Timetable::new(tasks.len())), tasks, capacity }
    }
}

impl Propagator for Cumulative {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.tasks.iter().map(|task| task.start), Event::Bounds);
        setup
            .watch_all(self.tasks.iter().flat_map(|task| [task.duration, task.demand]), Event::Min);
        setup.watch(self.capacity, Event::Max);
        setup.cost(Cost::High);
        if are_small(&self.tasks, setup) && magnitude(self.capacity, setup) <= SMALL {
            self.timetable = Width::Small(Timetable::new(self.tasks.len()));
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        match &mut self.timetable {
            Width::Small(timetable) => timetable.prune(context, &self.tasks, self.capacity),
            Width::Large(timetable) => timetable.prune(context, &self.tasks, self.capacity),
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
        let mut needs_energy = true;
        for span in &mut self.spans {
            let TaskVars { start, duration, demand } = tasks[span.task];
            let mut least = |var: IntVar| match var.is_constant() && var.offset() >= 0 {
                true => Ok(N::from(var.offset())),
                false => context.set_min(var, 0).map(|()| N::from(context.min(var))),
            };
            span.length = least(duration)?;
            span.demand = least(demand)?;
            span.earliest_start = context.min(start).into();
            span.latest_start = context.max(start).into();
        }
        context.spend(32 * tasks.len())?;
        let (peak, room) = (self.build_profile(), N::from(context.max(capacity)));
        if peak > room {
            return Err(context.conflict());
        }
        context.set_min(capacity, peak.into() as i64)?;
        for span in self.spans.iter().filter(|it| it.length > N::default()) {
            // A task that has moved brings another run, and the last is time enough for energy.
            needs_energy &= !self.fit(context, span, tasks[span.task], room)?;
        }
        if needs_energy && self.is_overloaded(context, room)? {
            Err(context.conflict())
        } else {
            Ok(Status::Active)
        }
    }

    /// A task surely runs from its latest start to its earliest end. Returns the peak.
    fn build_profile(&mut self) -> N {
        self.changes.clear();
        for span in self.spans.iter().filter(|it| it.latest_start < it.earliest_start + it.length) {
            self.changes.extend([
                (span.latest_start, span.demand),
                (span.earliest_start + span.length, -span.demand),
            ]);
        }
        self.changes.sort_unstable_by_key(|&(time, _)| time);
        self.profile.clear();
        let (mut used, mut peak) = (N::default(), N::default());
        for pair in self.changes.windows(2) {
            used = used + pair[0].1;
            if pair[0].0 < pair[1].0 && used > N::default() {
                self.profile.push(Stretch { from: pair[0].0, until: pair[1].0, used });
                peak = peak.max(used);
            }
        }
        peak
    }

    /// Moves a task's bounds past each stretch that has no room for it. Returns whether any moved.
    fn fit(
        &self,
        context: &mut Context<'_>,
        span: &Span<N>,
        task: TaskVars,
        room: N,
    ) -> Result<bool, Conflict> {
        let is_own = |it: &Stretch<N>| {
            (span.latest_start <= it.from) & (it.until <= span.earliest_start + span.length)
        };
        let after = |time: N| &self.profile[self.profile.partition_point(|it| it.until <= time)..];
        if !task.demand.is_constant() || span.demand > room {
            let own = after(span.latest_start).iter().take_while(|it| is_own(it));
            context.spend(self.profile.len())?;
            let others = own.map(|it| it.used - span.demand).max().unwrap_or_default();
            context.set_max(task.demand, (room - others).into() as i64)?;
        }
        if span.earliest_start == span.latest_start {
            return Ok(false);
        }
        context.spend(self.profile.len())?;
        let blocks = |it: &Stretch<N>| (it.used + span.demand > room) & !is_own(it);
        let (mut earliest, mut latest) = (span.earliest_start, span.latest_start);
        for stretch in after(earliest) {
            if stretch.from >= earliest + span.length {
                break;
            }
            earliest = if blocks(stretch) { stretch.until } else { earliest };
        }
        let begun = self.profile.partition_point(|it| it.from < latest + span.length);
        for stretch in self.profile[..begun].iter().rev() {
            if stretch.until <= latest {
                break;
            }
            latest = if blocks(stretch) { stretch.from - span.length } else { latest };
        }
        if earliest > latest {
            return Err(context.conflict());
        }
        context.set_min(task.start, earliest.into() as i64)?;
        context.set_max(task.start, latest.into() as i64)?;
        Ok((earliest, latest) != (span.earliest_start, span.latest_start))
    }

    /// Whether the tasks within some span of time need more than it holds. Time is counted from the first start, in units of which `room` pass at once.
    fn is_overloaded(&mut self, context: &mut Context<'_>, room: N) -> Result<bool, Conflict> {
        self.spans.sort_unstable_by_key(|span| span.earliest_start);
        let Some(dawn) = self.spans.first().map(|span| span.earliest_start) else {
            return Ok(false);
        };
        context.spend(16 * self.spans.len())?;
        self.deadlines.clear();
        self.deadlines.extend(self.spans.iter().map(|it| it.latest_start + it.length).zip(0..));
        self.deadlines.sort_unstable_by_key(|it| it.0);
        self.tree.reset(self.spans.len(), N::default());
        for &(deadline, position) in &self.deadlines {
            let span = &self.spans[position];
            let (work, before) = (span.length * span.demand, span.earliest_start - dawn);
            self.tree.insert(
                position,
                Load { work, done: room.capped_product(before).capped_sum(work) },
            );
            if self.tree.done() > room.capped_product(deadline - dawn) {
                return Ok(true);
            }
            context.spend(16)?;
        }
        Ok(false)
    }
}
