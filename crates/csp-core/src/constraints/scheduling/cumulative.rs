//! The tasks running at any time need at most the capacity: a timetable, and a check of energy.

use super::Task;
use crate::constraints::linear::Number;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::{Domains, IntVar};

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
}

#[derive(Clone, Debug)]
enum Width {
    /// No time or demand exceeds 2³⁰, nor does a sum of durations or of demands.
    Small(Timetable<i64>),
    Large(Timetable<i128>),
}

#[derive(Clone, Debug)]
pub(crate) struct Cumulative {
    tasks: Vec<Task>,
    capacity: IntVar,
    timetable: Width,
}

impl Cumulative {
    pub(crate) fn new(tasks: Vec<Task>, capacity: IntVar) -> Self {
        Self { timetable: Width::Large(Timetable::new(tasks.len())), tasks, capacity }
    }

    fn is_small(&self, domains: &Domains) -> bool {
        let size = |var| domains.min(var).unsigned_abs().max(domains.max(var).unsigned_abs());
        let total = |part: fn(&Task) -> IntVar| {
            self.tasks.iter().map(part).map(size).fold(0, u64::saturating_add)
        };
        let starts = self.tasks.iter().map(|task| size(task.start));
        starts
            .chain([total(|it| it.duration), total(|it| it.demand), size(self.capacity)])
            .all(|it| it <= 1 << 30)
    }
}

impl Propagator for Cumulative {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.tasks.iter().map(|task| task.start), Event::Bounds);
        setup
            .watch_all(self.tasks.iter().flat_map(|task| [task.duration, task.demand]), Event::Min);
        setup.watch(self.capacity, Event::Max);
        setup.cost(Cost::High);
        if self.is_small(setup) {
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
        tasks: &[Task],
        capacity: IntVar,
    ) -> Result<Status, Conflict> {
        let mut needs_energy = true;
        for span in &mut self.spans {
            let Task { start, duration, demand } = tasks[span.task];
            let mut least = |var: IntVar| match var.is_constant() && var.offset() >= 0 {
                true => Ok(N::from(var.offset())),
                false => context.set_min(var, 0).map(|()| N::from(context.min(var))),
            };
            (span.length, span.demand) = (least(duration)?, least(demand)?);
            (span.earliest_start, span.latest_start) =
                (context.min(start).into(), context.max(start).into());
        }
        let (peak, room) = (self.build_profile(), N::from(context.max(capacity)));
        if peak > room {
            return Err(context.conflict());
        }
        context.set_min(capacity, peak.into() as i64)?;
        for span in self.spans.iter().filter(|it| it.length > N::default()) {
            // A task that has moved brings another run, and the last is time enough for energy.
            needs_energy &= !self.fit(context, span, tasks[span.task], room)?;
        }
        if needs_energy && self.is_overloaded(room) {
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
        task: Task,
        room: N,
    ) -> Result<bool, Conflict> {
        let is_own = |it: &Stretch<N>| {
            (span.latest_start <= it.from) & (it.until <= span.earliest_start + span.length)
        };
        if !task.demand.is_constant() || span.demand > room {
            let others =
                self.profile.iter().filter(|it| is_own(it)).map(|it| it.used - span.demand);
            context
                .set_max(task.demand, (room - others.max().unwrap_or_default()).into() as i64)?;
        }
        if span.earliest_start == span.latest_start {
            return Ok(false);
        }
        let blocks = |it: &Stretch<N>, start: N| {
            (it.used + span.demand > room)
                & (start < it.until)
                & (it.from < start + span.length)
                & !is_own(it)
        };
        let later = |start, it: &Stretch<N>| if blocks(it, start) { it.until } else { start };
        let earlier =
            |start, it: &Stretch<N>| if blocks(it, start) { it.from - span.length } else { start };
        let earliest = self.profile.iter().fold(span.earliest_start, later);
        let latest = self.profile.iter().rev().fold(span.latest_start, earlier);
        if earliest > latest {
            return Err(context.conflict());
        }
        context.set_min(task.start, earliest.into() as i64)?;
        context.set_max(task.start, latest.into() as i64)?;
        Ok((earliest, latest) != (span.earliest_start, span.latest_start))
    }

    /// Whether the tasks within some span of time need more than it holds.
    fn is_overloaded(&mut self, room: N) -> bool {
        self.spans.sort_unstable_by_key(|span| span.earliest_start);
        let end = |span: &Span<N>| span.latest_start + span.length;
        // A span that ends with a fixed task seldom shows more than the timetable has.
        self.spans.iter().filter(|last| last.earliest_start < last.latest_start).any(|last| {
            let (deadline, mut energy, mut is_over) = (end(last), N::default(), false);
            for span in self.spans.iter().rev().skip_while(|it| it.earliest_start >= deadline) {
                energy = energy.capped_sum(if end(span) <= deadline {
                    span.length * span.demand
                } else {
                    N::default()
                });
                is_over |= energy > room.capped_product(deadline - span.earliest_start);
            }
            is_over
        })
    }
}
