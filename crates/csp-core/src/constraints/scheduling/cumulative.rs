//! The tasks running at any time need at most the capacity: a timetable, and a check of energy.

use super::{Task, Window};
use crate::constraints::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Cumulative {
    tasks: Vec<Task>,
    capacity: IntVar,
    windows: Vec<Window>,
    /// Times, ascending, each with what is surely in use from then to the next.
    profile: Vec<(i128, i128)>,
}

impl Cumulative {
    pub(crate) fn new(tasks: Vec<Task>, capacity: IntVar) -> Self {
        Self { tasks, capacity, windows: Vec::new(), profile: Vec::new() }
    }

    /// A task surely runs from its latest start to its earliest end. Returns the peak.
    fn build_profile(&mut self) -> i128 {
        self.profile.clear();
        for window in self.windows.iter().filter(|it| it.latest_start() < it.earliest_end()) {
            self.profile.extend([
                (window.latest_start(), window.demand),
                (window.earliest_end(), -window.demand),
            ]);
        }
        self.profile.sort_unstable();
        let (mut used, mut peak) = (0, 0);
        for (_, change) in &mut self.profile {
            used += *change;
            (*change, peak) = (used, peak.max(used));
        }
        peak
    }

    /// Moves a task past each stretch of the profile that has no room for it.
    fn push_later(
        &self,
        context: &mut Context<'_>,
        window: &Window,
        capacity: i128,
    ) -> Result<(), Conflict> {
        let (mut start, mut most_demand) = (window.earliest_start, capacity);
        for stretch in self.profile.windows(2).filter(|it| it[0].0 < it[1].0) {
            let ((from, used), (until, _)) = (stretch[0], stretch[1]);
            if window.latest_start() <= from && until <= window.earliest_end() {
                most_demand = most_demand.min(capacity - used + window.demand);
            } else if used + window.demand > capacity
                && start < until
                && from < start + window.length
            {
                start = until;
            }
        }
        Interval::new(0, most_demand).confine(context, window.task.demand)?;
        window.start_no_earlier(context, start)
    }

    /// Whether the tasks within some span of time need more than it holds.
    fn is_overloaded(&self, capacity: i128) -> bool {
        self.windows.iter().any(|last| {
            let mut energy: i128 = 0;
            self.windows.iter().rev().filter(|it| it.latest_end <= last.latest_end).any(|window| {
                energy = energy.saturating_add(window.length * window.demand);
                energy > capacity.saturating_mul(last.latest_end - window.earliest_start)
            })
        })
    }
}

impl Propagator for Cumulative {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(
            self.tasks.iter().flat_map(|it| [it.start, it.duration, it.demand]),
            Event::Bounds,
        );
        setup.watch(self.capacity, Event::Bounds);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for sign in [1, -1] {
            Window::list(context, &self.tasks, sign, &mut self.windows)?;
            Interval::new(self.build_profile(), i64::MAX).confine(context, self.capacity)?;
            let capacity = context.max(self.capacity).into();
            if sign > 0 && self.is_overloaded(capacity) {
                return Err(context.conflict());
            }
            self.windows
                .iter()
                .try_for_each(|window| self.push_later(context, window, capacity))?;
        }
        Ok(Status::Active)
    }
}
