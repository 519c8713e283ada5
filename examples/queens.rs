//! N-Queens: state the model once, then swap heuristics and see what changes.
//!
//! `cargo run --release --example queens [N]`

mod support;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use csp_core::heuristics::{FirstFail, InputOrder, MiddleOut};
use csp_core::{Model, ModelError, all_different};

fn compare_heuristics(n: usize) -> Result<Vec<String>, ModelError> {
    let mut model = Model::new();

    // Each row has one queen, in some column.
    let column = model.ints("column", n, 0..n);

    // No two queens share a column or a diagonal.
    let rising = column.iter().zip(0..).map(|(column, row)| column + row);
    let falling = column.iter().zip(0..).map(|(column, row)| column - row);
    model.require(all_different(&column)).named("columns");
    model.require(all_different(rising)).named("rising diagonals");
    model.require(all_different(falling)).named("falling diagonals");

    let solver = model.solver()?.time_limit(Duration::from_secs(10));
    let solvers = [
        ("rows in order", solver.clone().variable_order(InputOrder)),
        ("first-fail", solver.clone().variable_order(FirstFail)),
        ("first-fail, middle-out", solver.variable_order(FirstFail).value_order(MiddleOut)),
    ];

    let mut lines = Vec::new();
    for (name, solver) in solvers {
        let mut search = solver.solutions();
        let answer = match search.next_outcome().into_result() {
            Ok(solution) => format!("{:?}", solution.values(&column)),
            Err(why) => why.to_string(),
        };
        let decisions = search.statistics().decisions;
        lines.push(format!("{name:<23}{decisions:>9} decisions  {answer}"));
    }
    Ok(lines)
}

fn main() -> ExitCode {
    support::run_with_argument(|argument, out| {
        let n: u16 = match argument {
            Some(text) => {
                text.to_string_lossy().parse().map_err(|error| format!("bad N: {error}"))?
            }
            None => 24,
        };
        writeln!(out, "{}", compare_heuristics(n.into())?.join("\n"))?;
        Ok(())
    })
}

#[test]
fn every_heuristic_finds_a_solution() {
    let is_solved = |line: &String| line.ends_with("[1, 3, 0, 2]");
    assert_eq!(compare_heuristics(4).unwrap().into_iter().filter(is_solved).count(), 3);
}
