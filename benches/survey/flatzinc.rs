//! FlatZinc as MiniZinc writes it, from its text to its printed answer.

use std::fmt::Write;

use csp_flatzinc::{Options, Program};

use crate::spellings::{QUEENS, counted, queens_model};
use crate::table::{Answer, Survey, solver, way};

pub(crate) fn survey(survey: &mut Survey) {
    let spellings = |n: usize, lists_all: bool| {
        [("`int_lin_ne`", false), ("`int_abs`", true)].map(|(name, has_abs)| {
            let text = queens(n, has_abs);
            way(name, move || run(&text, lists_all))
        })
    };
    let (_, rule) = QUEENS[0];
    let from_rust = way("Rust", || counted(&solver(&queens_model(12, rule).0)));
    survey.against("Count 12-Queens in FlatZinc", spellings(12, true), from_rust);
    survey.among("Solve 100-Queens in FlatZinc", spellings(100, false));

    let reading = |name: &str, n: usize, times: usize| {
        let text = queens(n, false);
        way(name, move || (0..times).all(|_| Program::parse(&text).is_ok()).then_some(0))
    };
    // The text grows by the square of N.
    if survey.wants("Read FlatZinc") {
        survey.against(
            "Read FlatZinc",
            [reading("One file", 316, 1)],
            reading("Ten tenths", 100, 10),
        );
    }
}

/// The number of solutions that it prints.
fn run(text: &str, lists_all: bool) -> Answer {
    let mut options = Options::default();
    options.all_solutions = lists_all;
    let mut printed = Vec::new();
    Program::parse(text).ok()?.compile(&options).ok()?.run(&mut printed).ok()?;
    let separators = printed.split(|&byte| byte == b'\n').filter(|line| line == b"----------");
    Some(separators.count() as i64)
}

fn queens(n: usize, has_abs: bool) -> String {
    const HIDDEN: &str = ":: var_is_introduced :: is_defined_var";
    let mut variables = String::new();
    let mut constraints = String::new();
    for i in 0..n {
        _ = writeln!(variables, "var 1..{n}: q{i} :: output_var;");
        for j in 0..i {
            let rows = (i - j) as i64;
            let gaps = if has_abs { &[0][..] } else { &[0, rows, -rows] };
            for gap in gaps {
                _ = writeln!(constraints, "constraint int_lin_ne([1,-1],[q{j},q{i}],{gap});");
            }
            if has_abs {
                let others = (0..n as i64).filter(|&distance| distance != rows);
                let others = Vec::from_iter(others.map(|distance| distance.to_string())).join(",");
                _ = writeln!(variables, "var -{n}..{n}: d{i}_{j} {HIDDEN};");
                _ = writeln!(variables, "var {{{others}}}: a{i}_{j} {HIDDEN};");
                _ = writeln!(
                    constraints,
                    "constraint int_lin_eq([1,-1,-1],[q{j},q{i},d{i}_{j}],0);"
                );
                _ = writeln!(constraints, "constraint int_abs(d{i}_{j},a{i}_{j});");
            }
        }
    }
    variables + &constraints + "solve satisfy;\n"
}
