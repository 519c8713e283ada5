//! Tasks. Two that cannot overlap get a literal for their order, which is what a search learns best
//! about. A timetable does the rest.

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::domain::interval::Interval;
use crate::flat::Flat;
use crate::learning::Lit;
use crate::learning::explained::{Cumulative, CumulativeTask, EdgeFinding};
use crate::store::IntVar;

/// The most tasks of one resource whose pairs are ordered. The pairs grow with its square.
const MOST_TO_ORDER: usize = 256;

#[derive(Clone, Copy)]
struct FlatTask {
    start: IntVar,
    duration: IntVar,
    demand: IntVar,
}

impl Encoder {
    /// Demands that are left out are 1.
    pub(super) fn cumulative(
        &mut self,
        on: Lit,
        starts: &[IntVar],
        durations: &[IntVar],
        demands: &[IntVar],
        capacity: IntVar,
    ) {
        for &var in durations.iter().chain(demands).chain([&capacity]) {
            self.in_order(on, 0.into(), 0, var);
        }

        let mut tasks = Vec::new();
        for (at, (&start, &duration)) in starts.iter().zip(durations).enumerate() {
            let demand = demands.get(at).copied().unwrap_or(1.into());
            if self.bounds(duration).high > 0 && self.bounds(demand).high > 0 {
                tasks.push(FlatTask { start, duration, demand });
            }
        }
        for task in &tasks {
            let takes_time = self.at_least(task.duration, 1);
            let on_both = self.both(on, takes_time);
            self.in_order(on_both, task.demand, 0, capacity);
        }

        // Presolve finds a machine by the orders of its pairs, so those need no second literal.
        let is_found = self.engine.origin == Flat::NO_ORIGIN;
        let are_all_ordered = is_found || self.order_pairs(on, &tasks, capacity);
        if !are_all_ordered {
            self.timetable(on, &tasks, capacity);
        } else if tasks.len() > 2 {
            self.edge_finding(on, &tasks);
        }
    }

    fn timetable(&mut self, on: Lit, tasks: &[FlatTask], capacity: IntVar) {
        let mut views = Vec::with_capacity(tasks.len());
        for task in tasks {
            views.push(CumulativeTask {
                start: self.view(task.start),
                duration: self.view(task.duration),
                demand: self.view(task.demand),
            });
        }
        let timetable = Cumulative::new(views, self.view(capacity));
        self.engine.add_propagator(on, timetable);
    }

    /// No two of the tasks that are sure to need the resource can overlap.
    fn edge_finding(&mut self, on: Lit, tasks: &[FlatTask]) {
        let needy = Vec::from_iter(tasks.iter().filter(|task| self.bounds(task.demand).low > 0));
        let mut views = Vec::with_capacity(needy.len());
        for task in needy {
            views.push([self.view(task.start), self.view(task.duration)]);
        }
        self.engine.add_propagator(on, EdgeFinding::new(views));
    }

    /// Orders the pairs that need too much together. Returns whether that is all of them.
    fn order_pairs(&mut self, on: Lit, tasks: &[FlatTask], capacity: IntVar) -> bool {
        if tasks.len() > MOST_TO_ORDER {
            return false;
        }

        // A task that needs nothing is in nobody's way.
        let least_demand = |at: usize| self.bounds(tasks[at].demand).low.max(1);
        let mut clashing = Vec::new();
        let mut do_all_clash = true;
        for later in 0..tasks.len() {
            for earlier in 0..later {
                if least_demand(earlier) + least_demand(later) > self.bounds(capacity).high {
                    clashing.push([earlier, later]);
                } else {
                    do_all_clash = false;
                }
            }
        }
        if !self.affords(16 * clashing.len()) {
            return false;
        }

        let mut ends = vec![None; tasks.len()];
        for [one, other] in clashing {
            let one_end = *ends[one].get_or_insert_with(|| self.end_of(on, tasks[one]));
            let other_end = *ends[other].get_or_insert_with(|| self.end_of(on, tasks[other]));
            self.order(on, [tasks[one], tasks[other]], [one_end, other_end]);
        }
        do_all_clash
    }

    /// One task ends before the other starts, unless either is excused by taking no time or no room.
    fn order(&mut self, on: Lit, [one, other]: [FlatTask; 2], [one_end, other_end]: [IntVar; 2]) {
        let excuses = [
            self.at_most(one.duration, 0),
            self.at_most(one.demand, 0),
            self.at_most(other.duration, 0),
            self.at_most(other.demand, 0),
        ];
        let must_be_ordered = on == Lit::TRUE && excuses == [Lit::FALSE; 4];
        let is_first = self.add_literal();
        let is_second = if must_be_ordered { !is_first } else { self.add_literal() };

        self.in_order(is_first, one_end, 0, other.start);
        self.in_order(is_second, other_end, 0, one.start);
        self.clause(on, excuses.into_iter().chain([is_first, is_second]));
        self.clause(is_first, [!is_second]);
        for excuse in excuses {
            self.clause(excuse, [!is_first]);
            self.clause(excuse, [!is_second]);
        }
    }

    /// When the task ends, if it takes any time.
    fn end_of(&mut self, on: Lit, FlatTask { start, duration, .. }: FlatTask) -> IntVar {
        let starts = self.bounds(start);
        let lengths = self.bounds(duration);
        let has_one_length = self.size(duration) == 1 + u64::from(lengths.low == 0);
        if has_one_length {
            return start + lengths.high as i64;
        }

        let end =
            self.add_variable(Interval::new(starts.low + lengths.low, starts.high + lengths.high));
        self.is_zero(on, sum_of([(1, start), (1, duration), (-1, end)], 0));
        end
    }
}
