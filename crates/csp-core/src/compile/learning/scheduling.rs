//! Tasks. Two that cannot overlap get a literal for their order, which is what a search learns best
//! about. A timetable does the rest.

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::domain::interval::Interval;
use crate::learning::Lit;
use crate::learning::explained::{self, Cumulative, EdgeFinding};
use crate::store::IntVar;

/// The most tasks of one resource whose pairs are ordered.
const MOST_TO_ORDER: usize = 256;

#[derive(Clone, Copy)]
struct Task {
    start: IntVar,
    duration: IntVar,
    demand: IntVar,
}

impl Encoder {
    /// Demands that are left out are 1.
    pub(super) fn cumulative(
        &mut self,
        on: Lit,
        [starts, durations, demands]: [&[IntVar]; 3],
        capacity: IntVar,
    ) {
        for &var in durations.iter().chain(demands).chain([&capacity]) {
            self.in_order(on, 0.into(), 0, var);
        }
        let demands = demands.iter().copied().chain(std::iter::repeat(1.into()));
        let tasks = (starts.iter().zip(durations).zip(demands))
            .map(|((&start, &duration), demand)| Task { start, duration, demand })
            .filter(|it| self.bounds(it.duration).high > 0 && self.bounds(it.demand).high > 0);
        let tasks = Vec::from_iter(tasks);
        for task in &tasks {
            let takes_time = self.at_least(task.duration, 1);
            let on_both = self.both(on, takes_time);
            self.in_order(on_both, task.demand, 0, capacity);
        }
        if !self.order_pairs(on, &tasks, capacity) {
            let views = |it: &Task| {
                let [start, duration, demand] =
                    [it.start, it.duration, it.demand].map(|var| self.view(var));
                explained::Task { start, duration, demand }
            };
            let timetable = Cumulative::new(tasks.iter().map(views).collect(), self.view(capacity));
            self.engine.add_propagator(on, timetable);
        } else if tasks.len() > 2 {
            let needy = Vec::from_iter(tasks.iter().filter(|it| self.bounds(it.demand).low > 0));
            let views =
                needy.iter().map(|it| [it.start, it.duration].map(|var| self.view(var))).collect();
            self.engine.add_propagator(on, EdgeFinding::new(views));
        }
    }

    /// Orders the pairs that need too much together. Returns whether that is all of them.
    fn order_pairs(&mut self, on: Lit, tasks: &[Task], capacity: IntVar) -> bool {
        if tasks.len() > MOST_TO_ORDER {
            return false;
        }
        // A task that needs nothing is in nobody's way.
        let least = |task: &Task| self.bounds(task.demand).low.max(1);
        let pairs =
            (0..tasks.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let clash = |pair: &[usize; 2]| {
            least(&tasks[pair[0]]) + least(&tasks[pair[1]]) > self.bounds(capacity).high
        };
        let clashing = Vec::from_iter(pairs.clone().filter(clash));
        if !self.affords(16 * clashing.len()) {
            return false;
        }
        let mut ends = vec![None; tasks.len()];
        for pair in &clashing {
            let [one, other] = pair
                .map(|at| (tasks[at], *ends[at].get_or_insert_with(|| self.end_of(on, tasks[at]))));
            let excuses =
                [one.0, other.0].map(|it| [it.duration, it.demand].map(|var| self.at_most(var, 0)));
            let is_first = self.add_literal();
            let is_second = match excuses.as_flattened().iter().all(|&it| it == Lit::FALSE)
                && on == Lit::TRUE
            {
                true => !is_first,
                false => self.add_literal(),
            };
            self.in_order(is_first, one.1, 0, other.0.start);
            self.in_order(is_second, other.1, 0, one.0.start);
            self.clause(on, excuses.into_iter().flatten().chain([is_first, is_second]));
            self.clause(is_first, [!is_second]);
            for excuse in excuses.into_iter().flatten() {
                [is_first, is_second].into_iter().for_each(|it| self.clause(excuse, [!it]));
            }
        }
        clashing.len() == pairs.count()
    }

    /// If it takes any time.
    fn end_of(&mut self, on: Lit, Task { start, duration, .. }: Task) -> IntVar {
        let (starts, lengths) = (self.bounds(start), self.bounds(duration));
        if self.size(duration) == 1 + u64::from(lengths.low == 0) {
            return start + lengths.high as i64;
        }
        let end =
            self.add_variable(Interval::new(starts.low + lengths.low, starts.high + lengths.high));
        self.is_zero(on, sum_of([(1, start), (1, duration), (-1, end)], 0));
        end
    }
}
