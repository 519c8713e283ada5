//! Set-up times, calendars, and the ends of optional tasks.

use std::ops::Range;

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::{count, proved};

/// A task as it lies in a schedule.
#[derive(Clone, Copy)]
struct Placed {
    start: i64,
    duration: i64,
    family: usize,
}

fn leave_room_for_setups(tasks: &[Placed], setup: &Grid<i64>) -> bool {
    let precedes = |one: Placed, other: Placed| {
        one.start + one.duration + setup[(one.family, other.family)] <= other.start
    };
    let running = Vec::from_iter(tasks.iter().copied().filter(|task| task.duration > 0));
    let are_apart = running.iter().enumerate().all(|(position, &one)| {
        running[..position].iter().all(|&other| precedes(one, other) || precedes(other, one))
    });
    are_apart && tasks.iter().all(|task| task.duration >= 0)
}

fn fits(start: i64, duration: i64, periods: &[Range<i64>]) -> bool {
    let holds_it = |period: &Range<i64>| period.start <= start && start + duration <= period.end;
    duration == 0 || (duration > 0 && periods.iter().any(holds_it))
}

#[test]
fn setups_hold_between_fixed_optional_flexible_and_stretchy_tasks() {
    let mut schedules_lost_to_setups = 0;
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let setup = Grid::from_fn(3, 3, |_, _| rng.i64(0..3));
        let families = [0; 4].map(|_| rng.usize(..3));

        let mut model = Model::new();
        let start = model.ints("start", 4, 0..5);
        let is_done = model.bool("is done");
        let length = model.int("length", -1..=1);
        let flexible = model.flexible_task("machine", start[3], [("here", 2), ("there", 1)]);
        let tasks = [
            Task::new(start[0], 1),
            Task::new(start[1], 2).only_if(is_done),
            Task::new(start[2], length),
            flexible.on(&"here").unwrap().clone(),
        ];

        let mut expected = 0;
        for solution in model.solver().unwrap().solutions() {
            let durations = [
                1,
                2 * i64::from(solution.value(is_done)),
                solution.value(length),
                2 * i64::from(solution.value(flexible.machine()) == "here"),
            ];
            let placed = [0, 1, 2, 3].map(|task| Placed {
                start: solution.value(start[task]),
                duration: durations[task],
                family: families[task],
            });
            expected += u64::from(leave_room_for_setups(&placed, &setup));
        }

        model.require(disjunctive(&tasks));
        schedules_lost_to_setups += count(&model) - expected;
        let with_families = tasks.iter().zip(families);
        model.require(disjunctive_with_setups(with_families, |from, to| setup[(from, to)]));
        assert_eq!(count(&model), expected, "seed {seed}");
    }
    assert!(schedules_lost_to_setups > 1000);
}

#[test]
fn a_setup_also_holds_across_a_task_in_between() {
    let tasks = [(Task::new(0, 1), 'a'), (Task::new(1, 1), 'b'), (Task::new(2, 1), 'c')];
    for (from_a_to_c, expected) in [(1, 1), (2, 0)] {
        let setup = |from, to| if (from, to) == ('a', 'c') { from_a_to_c } else { 0 };
        let mut model = Model::new();
        model.require(disjunctive_with_setups(tasks.clone(), setup));
        assert_eq!(count(&model), expected);
    }

    let mut model = Model::new();
    model.require(disjunctive_with_setups(tasks, |_, _| -1));
    assert!(model.solver().unwrap_err().to_string().contains("negative set-up time"));
}

#[test]
fn a_task_lies_within_one_period() {
    const PERIODS: [Range<i64>; 5] = [-2..1, 1..3, 4..4, 5..8, 6..9];
    for duration in -1..=4 {
        let holds = move |values: &[i64]| fits(values[0], duration, &PERIODS);
        let state = move |vars: &[IntVar]| Task::new(vars[0], duration).lies_within(PERIODS);
        Harness::new(1..=1, holds, state).seeds(0..20).run();
    }
    let holds = |values: &[i64]| fits(values[0], values[1], &PERIODS);
    Harness::new(2..=2, holds, |vars| Task::new(vars[0], vars[1]).lies_within(PERIODS)).run();
}

#[test]
fn a_calendar_binds_a_task_only_where_it_is_done() {
    let periods = [0..3, 3..5, 7..9];
    let mut model = Model::new();
    let start = model.int("start", -1..10);
    let is_done = model.bool("is done");
    let flexible = model.flexible_task("machine", start, [("a", 2), ("b", 3), ("c", 4)]);
    let on_b = flexible.on(&"b").unwrap().clone().only_if(is_done);

    let starts_that_fit = |duration| (-1..10).filter(|&at| fits(at, duration, &periods)).count();
    let anywhere = 2 * (starts_that_fit(2) + starts_that_fit(3) + starts_that_fit(4));
    let only_on_b = starts_that_fit(3) + 5 * 11;
    for (task, expected) in [(flexible.task(), anywhere), (&on_b, only_on_b)] {
        let mut model = model.clone();
        model.require(task.lies_within(periods.clone()));
        assert_eq!(count(&model), expected as u64);
        assert!(model.to_string().contains("start in {0}"), "{model}");
    }
}

#[test]
fn an_absent_task_does_not_end() {
    let mut model = Model::new();
    let start = model.int("start", 50..=51);
    let is_done = model.bool("is done");
    let flexible = model.flexible_task("machine", start, [("quick", 0), ("slow", 5)]);
    let if_quick = flexible.on(&"quick").unwrap().clone().only_if(is_done);

    for solution in model.solver().unwrap().solutions() {
        let is_present = solution.value(is_done) && solution.value(flexible.machine()) == "quick";
        let expected = if is_present { solution.value(start) } else { -7 };
        assert_eq!(solution.value(if_quick.end_or(-7)), expected);
        assert_eq!(
            solution.value(flexible.task().end_or(-7)),
            solution.value(flexible.task().end())
        );
    }

    let finish = max([Task::new(start, 5).only_if(is_done).end_or(0), 10.into()]);
    assert_eq!(proved(model.solver().unwrap().minimize(&finish).unwrap()).value(&finish), 10);
}
