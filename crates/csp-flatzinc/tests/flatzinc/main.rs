//! The tests of csp-flatzinc, as one program so that they link once.

mod cases;
mod command;
mod compilers;
mod distances;
mod driver;
mod flags;
mod goals;
mod long_searches;
mod meanings;
mod mutations;
mod random_models;
mod reading;
mod refusals;
mod rosters;
mod same_workers;
mod search;
mod stopping;
mod unbounded;
mod warnings;

use csp_flatzinc::{Options, Program};

const QUEENS: &str = include_str!("../files/queens.fzn");
const EVERY_FORM: &str = include_str!("../files/every_form.fzn");
const KNAPSACK: &str = include_str!("../files/knapsack.fzn");

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn run_with(source: impl AsRef<[u8]>, options: &Options) -> String {
    let text = || String::from_utf8_lossy(source.as_ref());
    let search = Program::parse(&source).and_then(|program| program.compile(options));
    let mut search = search.unwrap_or_else(|error| panic!("{error}\n{}", text()));
    let mut printed = Vec::new();
    search.run(&mut printed).unwrap();
    String::from_utf8(printed).unwrap()
}

fn run(source: impl AsRef<[u8]>) -> String {
    run_with(source, &Options::default())
}

fn run_all(source: impl AsRef<[u8]>) -> String {
    run_with(source, &options(|options| options.all_solutions = true))
}

/// For each solution, the values of its single variables. Booleans are 0 and 1.
fn solutions(printed: &str) -> Vec<Vec<i64>> {
    let mut solutions = Vec::new();
    for text in printed.split_inclusive("----------\n") {
        if text.ends_with("----------\n") {
            solutions.push(text.lines().filter_map(value_in).collect());
        }
    }
    solutions
}

/// The value in a line such as `x = 3;`.
fn value_in(line: &str) -> Option<i64> {
    let (_name, value) = line.split_once(" = ")?;
    match value.trim_end_matches(';') {
        "false" => Some(0),
        "true" => Some(1),
        number => number.parse().ok(),
    }
}

fn statistic(printed: &str, name: &str) -> f64 {
    let prefix = format!("%%%mzn-stat: {name}=");
    printed.lines().find_map(|line| line.strip_prefix(&prefix)).expect(name).parse().unwrap()
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

/// Thirty pigeons in the fewest holes: a first answer comes at once, and its proof never.
fn too_hard() -> String {
    let mut text = String::from("var 1..40: most :: output_var;\n");
    for pigeon in 0..30 {
        text += &format!("var 1..40: x{pigeon};\nconstraint int_le(x{pigeon}, most);\n");
    }
    for later in 0..30 {
        for earlier in 0..later {
            text += &format!("constraint int_ne(x{earlier}, x{later});\n");
        }
    }

    let pigeons: Vec<String> = (0..30).map(|pigeon| format!("x{pigeon}")).collect();
    let search = format!("int_search([{}, most], input_order, indomain_min)", pigeons.join(", "));
    text + &format!("solve :: {search} minimize most;\n")
}
