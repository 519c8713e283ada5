//! The commands of `queens`, each with the flags that should cost little.

use crate::programs::{Program, write};
use crate::table::{Survey, Way};

pub(crate) fn survey(survey: &mut Survey) {
    let queens = Program::queens();
    let mut with_each = |command: String, flags: &[&str]| {
        survey.among(&format!("`queens {command}`"), ways(&queens, &command, flags));
    };

    for n in [9, 16] {
        let flags = ["", "--unique", "--json", "--time-limit 1h"];
        with_each(format!("count {n} --threads 1"), &flags);
    }
    for n in [7, 12] {
        let flags = ["", "--unique", "--propagation forward", "--var dom-wdeg", "--seed 1"];
        with_each(format!("count {n} --threads 1 --engine csp"), &flags);
    }
    for n in [7, 13] {
        let formats = ["--format board", "--format columns", "--format matrix", "--format json"];
        with_each(format!("list {n}"), &formats);
        with_each(format!("list {n} --format columns"), &["", "--stats", "--time-limit 1h"]);
    }
    for n in [25, 300] {
        with_each(format!("solve {n}"), &["--method search", "--method local", "--seed 1"]);
    }
    with_each("solve 200000".into(), &["--format columns", "--format json", "--seed 1"]);
    for n in [6, 10] {
        let formats = ["--format text", "--format json", "--format dot", "--format html"];
        with_each(format!("tree {n}"), &formats);
    }

    for n in [7, 12] {
        let row = queens.way("`compare`", &format!("compare {n} --var first-fail"));
        let count = queens.way("`count`", &format!("count {n} --threads 1 --engine csp"));
        survey.against(&format!("`queens compare {n}`, one row"), [row], count);
    }

    // A grid has N² cells, so it is set only beside the other grid.
    let lists = ["columns", "json"];
    let grids = ["board", "matrix"];
    for (n, formats) in [(30, lists), (200_000, lists), (30, grids), (2000, grids)] {
        let task = format!("`queens check`, N={n}");
        if !survey.wants(&task) {
            continue;
        }
        let checks = formats.map(|format| {
            write(format, queens.output(&format!("solve {n} --format {format}")).stdout);
            queens.way(&format!("`{format}`"), &format!("check {format}"))
        });
        survey.among(&task, checks);
    }
}

fn ways(queens: &Program, command: &str, flags: &[&str]) -> Vec<Way<'static>> {
    let named = |flag: &str| if flag.is_empty() { "No flag".into() } else { format!("`{flag}`") };
    flags.iter().map(|flag| queens.way(&named(flag), &format!("{command} {flag}"))).collect()
}
