//! A model gets the same workers through MiniZinc as in Rust.
//!
//! The FlatZinc here has the calls and the order that MiniZinc 2.6.4 gives for the model in each comment.

use csp_core::{Expr, Model, Task, Workers, any, circuit, count, disjunctive, element, max, sum};
use csp_flatzinc::Program;

use crate::options;
use crate::rosters::{self, DAYS, PEOPLE};

fn running(workers: &Workers) -> Vec<String> {
    workers.running().map(String::from).collect()
}

fn running_in_rust(model: &Model, objective: Expr) -> Vec<String> {
    running(&model.solver().unwrap().minimize(objective).unwrap().workers())
}

/// The program must minimise a variable that is no view of another.
#[track_caller]
fn assert_runs(source: &str, expected: &[String]) {
    let program = Program::parse(source).unwrap();
    let name = program.objective_name().unwrap();
    let mut search = program.compile(&options(|options| options.names = true)).unwrap();
    let solver = search.solver_mut();

    let model = solver.model();
    let objective = model.variables().find(|&var| model.name(var) == name).unwrap();
    let workers = solver.minimize(objective).unwrap().workers();
    assert_eq!(running(&workers), expected, "{source}\n{workers}");
}

fn names(prefix: &str, numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| format!("{prefix}{number}"))).join(", ")
}

/// The operations are numbered job by job.
const MACHINES: usize = 3;
const OPERATIONS: usize = 9;
const MACHINE: [usize; OPERATIONS] = [0, 1, 2, 1, 0, 2, 2, 1, 0];
const DURATION: [i64; OPERATIONS] = [3, 2, 4, 2, 5, 1, 4, 3, 6];
const LAST_OF_EACH_JOB: [usize; 3] = [2, 5, 8];
const HORIZON: i64 = 30;

fn operations_on(machine: usize) -> impl Iterator<Item = usize> {
    (0..OPERATIONS).filter(move |&operation| MACHINE[operation] == machine)
}

fn operations_with_a_successor() -> impl Iterator<Item = usize> {
    (0..OPERATIONS).filter(|operation| !LAST_OF_EACH_JOB.contains(operation))
}

fn job_shop_in_rust() -> Vec<String> {
    let mut model = Model::new();
    let start = model.ints("start", OPERATIONS, 0..=HORIZON);
    let task = |operation: usize| Task::new(start[operation], DURATION[operation]);
    for operation in operations_with_a_successor() {
        model.require(task(operation).end().at_most(start[operation + 1]));
    }
    for machine in 0..MACHINES {
        model.require(disjunctive(operations_on(machine).map(task)));
    }

    let makespan = max(LAST_OF_EACH_JOB.map(|operation| task(operation).end()));
    let workers = running_in_rust(&model, makespan);
    assert!(workers.contains(&"tabu search".into()));
    workers
}

/// `array[JOB, STEP] of var 0..horizon: s;`, or the like under another name.
fn times(name: &str) -> String {
    let mut text = String::new();
    for operation in 0..OPERATIONS {
        text += &format!("var 0..{HORIZON}: {name}{operation};\n");
    }
    text
}

/// `forall(...)(s[j, k] + d[j, k] <= s[j, k + 1])`, and a `disjunctive` for each machine.
fn precedences_and_machines() -> String {
    let mut text = String::new();
    for operation in operations_with_a_successor() {
        let pair = names("s", [operation, operation + 1]);
        text += &format!("constraint int_lin_le([1, -1], [{pair}], -{});\n", DURATION[operation]);
    }
    for machine in 0..MACHINES {
        let starts = names("s", operations_on(machine));
        let durations = Vec::from_iter(operations_on(machine).map(|operation| DURATION[operation]));
        text += &format!("constraint csp_disjunctive([{starts}], {durations:?});\n");
    }
    text
}

/// `e[j, k] = s[j, k] + d[j, k]`.
fn definition_of_end(operation: usize) -> String {
    let duration = DURATION[operation];
    format!("constraint int_lin_eq([1, -1], [s{operation}, e{operation}], -{duration});\n")
}

/// `forall(j in JOB)(s[j, last] + d[j, last] <= makespan)`.
#[test]
fn a_job_shop_whose_makespan_bounds_each_job() {
    let mut text = times("s");
    text += &format!("var 0..{HORIZON}: makespan :: output_var;\n");
    text += &precedences_and_machines();
    for last in LAST_OF_EACH_JOB {
        text +=
            &format!("constraint int_lin_le([1, -1], [s{last}, makespan], -{});\n", DURATION[last]);
    }
    text += "solve minimize makespan;\n";
    assert_runs(&text, &job_shop_in_rust());
}

/// `solve minimize max(j in JOB)(s[j, last] + d[j, last])`.
#[test]
fn a_job_shop_whose_makespan_is_a_maximum() {
    const INTRODUCED: &str = ":: var_is_introduced :: is_defined_var";

    let mut text = times("s");
    for last in LAST_OF_EACH_JOB {
        text += &format!(
            "var {}..{}: e{last} {INTRODUCED};\n",
            DURATION[last],
            HORIZON + DURATION[last]
        );
    }
    text += &format!("var 1..36: makespan {INTRODUCED};\n");
    text +=
        &format!("constraint array_int_maximum(makespan, [{}]);\n", names("e", LAST_OF_EACH_JOB));
    text += &precedences_and_machines();
    text.extend(LAST_OF_EACH_JOB.map(definition_of_end));
    text += "solve minimize makespan;\n";
    assert_runs(&text, &job_shop_in_rust());
}

/// An array of ends beside the starts, and `solve minimize max(e)`. Whichever array is declared first
/// gives the solver its variables.
#[test]
fn a_job_shop_with_variables_for_the_ends() {
    for [first, second] in [["s", "e"], ["e", "s"]] {
        let mut text = times(first) + &times(second);
        text += &format!("var 0..{HORIZON}: makespan :: is_defined_var;\n");
        text +=
            &format!("constraint array_int_maximum(makespan, [{}]);\n", names("e", 0..OPERATIONS));
        text += &precedences_and_machines();
        text.extend((0..OPERATIONS).map(definition_of_end));
        text += "solve minimize makespan;\n";
        assert_runs(&text, &job_shop_in_rust());
    }
}

const CITIES: usize = 8;

fn distances_from(from: usize) -> Vec<i64> {
    (0..CITIES).map(|to| (from.abs_diff(to) * (3 + (from + to) % 5)) as i64).collect()
}

fn salesman_in_rust() -> Vec<String> {
    let mut model = Model::new();
    let next = model.ints("next", CITIES, 0..CITIES);
    model.require(circuit(&next));

    let length = sum((0..CITIES).map(|city| element(distances_from(city), next[city])));
    let workers = running_in_rust(&model, length);
    assert!(workers.contains(&"routes".into()));
    workers
}

/// `constraint circuit(next); solve minimize sum(i in CITY)(d[i, next[i]]);`
#[test]
fn a_travelling_salesman() {
    let mut text = String::new();
    for city in 0..CITIES {
        text += &format!("var 1..{CITIES}: next{city};\n");
    }
    text += "var 0..400: length :: is_defined_var;\n";
    for city in 0..CITIES {
        let longest = distances_from(city).into_iter().max().unwrap();
        text += &format!("var 0..{longest}: leg{city} :: var_is_introduced :: is_defined_var;\n");
    }

    for city in 0..CITIES {
        let distances = distances_from(city);
        text += &format!("constraint array_int_element(next{city}, {distances:?}, leg{city});\n");
    }
    text += &format!("constraint csp_circuit([{}], 1);\n", names("next", 0..CITIES));
    let weights = "1, ".repeat(CITIES);
    let legs = names("leg", 0..CITIES);
    text += &format!("constraint int_lin_eq([{weights}-1], [{legs}, length], 0);\n");
    text += "solve minimize length;\n";
    assert_runs(&text, &salesman_in_rust());
}

#[test]
fn a_roster_gets_column_generation() {
    let mut model = Model::new();
    let duty = model.int_grid("duty", PEOPLE, DAYS, 1..=3);
    for (person, row) in duty.rows().enumerate() {
        let minutes = sum(row.iter().map(|&duty| element([0, 480, 600], duty - 1)));
        model.require(minutes.is_in(5000..=6500));
        for days in row.windows(5) {
            model.require(any(days.iter().map(|duty| duty.equals(1))));
        }
        for days in row.windows(2) {
            model.require(days[0].equals(3).implies(days[1].not_equals(2)));
        }
        model.prefer(row[8 * person % DAYS].equals(3), 3);
    }
    for (day, duties) in (0..).zip(duty.columns()) {
        for shift in [2, 3] {
            let shortage = 3 + (day + shift) % 3 - count(&duties, shift);
            model.penalize(&shortage, 100);
            model.penalize(-shortage, 1);
        }
    }

    let expected = running_in_rust(&model, model.penalty());
    assert!(expected.iter().any(|name| name == "column generation"));
    assert_runs(&rosters::roster(0), &expected);
}
