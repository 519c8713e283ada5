//! The workers that a model gets depend on its constraints, and not on how it was written down.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use csp_core::{
    Automaton, Constraint, Expr, Grid, IntVar, Model, Task, any, count, disjunctive, element, max,
    regular, sum, weighted_sum,
};
use fastrand::Rng;

const PEOPLE: usize = 12;
const DAYS: usize = 21;
const OFF: i64 = 0;
const EARLY: i64 = 1;
const LATE: i64 = 2;

#[derive(Clone, Copy, Debug)]
enum Declared {
    AsGrid,
    Transposed,
    AsList,
    OneByOne,
    Shuffled,
}

fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    for last in 1..items.len() {
        items.swap(last, rng.u32(..=last as u32) as usize);
    }
}

fn declare(model: &mut Model, declared: Declared, rng: &mut Rng) -> Grid<IntVar> {
    let cells = match declared {
        Declared::AsGrid => return model.int_grid("duty", PEOPLE, DAYS, OFF..=LATE),
        Declared::Transposed => {
            let by_day = model.int_grid("duty", DAYS, PEOPLE, OFF..=LATE);
            return Grid::from_fn(PEOPLE, DAYS, |person, day| by_day[(day, person)]);
        }
        Declared::AsList => model.ints("duty", PEOPLE * DAYS, OFF..=LATE),
        Declared::OneByOne | Declared::Shuffled => {
            let mut cells = Vec::new();
            for number in 0..PEOPLE * DAYS {
                cells.push(model.int(format!("duty {number}"), OFF..=LATE));
            }
            if matches!(declared, Declared::Shuffled) {
                shuffle(&mut cells, rng);
            }
            cells
        }
    };
    Grid::from_fn(PEOPLE, DAYS, |person, day| cells[person * DAYS + day])
}

fn contract(row: &[IntVar], day_off: usize, has_automaton: bool) -> Vec<Constraint> {
    let minutes = sum(row.iter().map(|&duty| element([0, 480, 600], duty)));
    let weekends = row.chunks(7).map(|week| week[5].not_equals(OFF) | week[6].not_equals(OFF));
    let mut rules =
        vec![minutes.is_in(5000..=6500), sum(weekends).at_most(2), row[day_off].equals(OFF)];
    for days in row.windows(5) {
        rules.push(any(days.iter().map(|duty| duty.equals(OFF))));
    }
    for days in row.windows(3) {
        rules.push(days[1].equals(OFF) | days[0].not_equals(OFF) | days[2].not_equals(OFF));
    }

    // No early shift follows a late one.
    if has_automaton {
        let steps = [(0, OFF, 0), (0, EARLY, 0), (0, LATE, 1), (1, OFF, 0), (1, LATE, 1)];
        rules.push(regular(row, &Automaton::new(0, steps, [0, 1])));
    } else {
        for days in row.windows(2) {
            rules.push(days[0].equals(LATE).implies(days[1].not_equals(EARLY)));
        }
    }
    rules
}

/// With the seed 0, the constraints stay in their order.
fn roster(declared: Declared, has_automaton: bool, seed: u64) -> (Model, Expr) {
    let mut rng = Rng::with_seed(seed);
    let mut model = Model::new();
    let duty = declare(&mut model, declared, &mut rng);

    let mut rules = Vec::new();
    let mut costs = Vec::new();
    for (person, row) in duty.rows().enumerate() {
        rules.extend(contract(&row, 5 * person % DAYS, has_automaton));
        costs.push(3 * Expr::from(row[(8 * person + 1) % DAYS].not_equals(LATE)));
    }
    for (day, duties) in (0..).zip(duty.columns()) {
        for shift in [EARLY, LATE] {
            let shortage = 3 + (day + shift) % 3 - count(&duties, shift);
            costs.push(100 * shortage.clone().max(0) + (-shortage).max(0));
        }
    }

    if seed > 0 {
        shuffle(&mut rules, &mut rng);
        shuffle(&mut costs, &mut rng);
    }
    for rule in rules {
        model.require(rule);
    }
    (model, sum(costs))
}

fn workers_of(model: &Model, cost: &Expr) -> Vec<String> {
    let search = model.solver().unwrap().minimize(cost).unwrap();
    search.workers().running().map(String::from).collect()
}

fn has_column_generation(model: &Model, cost: &Expr) -> bool {
    workers_of(model, cost).iter().any(|name| name == "column generation")
}

#[test]
fn a_roster_gets_the_same_workers_however_it_is_declared_or_ordered() {
    use Declared::*;
    for has_automaton in [false, true] {
        let (model, cost) = roster(AsGrid, has_automaton, 0);
        assert!(has_column_generation(&model, &cost));
        let expected = workers_of(&model, &cost);

        for declared in [AsGrid, Transposed, AsList, OneByOne, Shuffled] {
            for seed in 0..4 {
                let (model, cost) = roster(declared, has_automaton, seed);
                assert_eq!(workers_of(&model, &cost), expected, "{declared:?}, seed {seed}");
            }
        }
    }
}

#[test]
fn column_generation_finds_solutions_of_a_shuffled_roster() {
    let (model, cost) = roster(Declared::Shuffled, false, 1);
    let has_found = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_found);
    let solver = model.solver().unwrap().time_limit(Duration::from_secs(120));
    let solver = solver.cancel_on(Arc::clone(&has_found)).on_improvement(move |improvement| {
        if improvement.is_solution && improvement.finder == "column generation" {
            flag.store(true, Ordering::Relaxed);
        }
    });
    solver.minimize(&cost).unwrap().last();
    assert!(has_found.load(Ordering::Relaxed));
}

#[test]
fn a_knapsack_has_no_blocks() {
    let mut model = Model::new();
    let taken = model.bool_grid("taken", 6, 10);
    let mut rng = Rng::with_seed(1);
    let mut total = || weighted_sum((0..60).map(|_| rng.i64(1..50)), taken.iter());
    for _ in 0..5 {
        model.require(total().at_most(500));
    }
    assert!(!has_column_generation(&model, &-total()));
}

#[test]
fn a_shop_has_no_blocks() {
    let mut model = Model::new();
    let start = model.int_grid("start", 5, 5, 0..100);
    for job in start.rows() {
        for pair in job.windows(2) {
            model.require((pair[0] + 3).at_most(pair[1]));
        }
    }
    for machine in start.columns() {
        model.require(disjunctive(machine.iter().map(|&start| Task::new(start, 3))));
    }
    assert!(!has_column_generation(&model, &max(start.iter())));
}
