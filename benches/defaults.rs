//! Tries candidates for the default search on the MiniZinc cases, with their annotations ignored,
//! and prints a table of seconds. Needs `minizinc`.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_flatzinc::{Options, Program};

type Fallible<T> = Result<T, Box<dyn Error>>;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// A run that does not finish counts as twice this.
const LIMIT: Duration = Duration::from_secs(2);
/// Quicker runs count as this, so that noise in the trivial ones decides nothing.
const FLOOR: f64 = 0.01;

const CANDIDATES: [[&str; 3]; 7] = [
    ["first-fail", "min", "never"],
    ["dom-wdeg", "min-then-split", "never"],
    ["dom-wdeg", "last-solution", "luby"],
    ["dom-wdeg", "last-solution", "geometric"],
    ["last-conflict", "last-solution", "geometric"],
    ["activity", "last-solution", "geometric"],
    ["recent-failures", "last-solution", "geometric"],
];

fn flatten(model: &str, data: &str) -> Fallible<Vec<u8>> {
    let output = Command::new("minizinc")
        .current_dir(format!("{ROOT}/benches/minizinc/models"))
        .args(["--solver", &format!("{ROOT}/crates/csp-flatzinc/minizinc/csp.msc")])
        .args(["-c", "--no-output-ozn", "--output-fzn-to-stdout", model, "-D", data])
        .output()
        .map_err(|error| format!("minizinc does not start: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(output.stdout)
}

/// `None` if it does not finish.
fn seconds(
    text: &[u8],
    lists_all: bool,
    [variable, value, restarts]: [&str; 3],
) -> Fallible<Option<f64>> {
    let mut options = Options::default();
    (options.free_search, options.all_solutions) = (true, lists_all);
    let mut search = Program::parse(text)?.compile(&options)?;
    *search.solver_mut() = (search.solver_mut().clone().time_limit(LIMIT))
        .variable_order(variable.parse::<NamedVariableOrder>()?)
        .value_order(value.parse::<NamedValueOrder>()?)
        .restarts(restarts.parse()?);
    let started = Instant::now();
    let stopped = search.run(std::io::sink())?.stopped;
    Ok((stopped != Some(csp_core::StopReason::TimeLimit)).then(|| started.elapsed().as_secs_f64()))
}

fn print_row(name: &str, cells: impl Iterator<Item = String>) {
    println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

fn main() -> Fallible<()> {
    let read = |name| std::fs::read_to_string(format!("{ROOT}/benches/minizinc/{name}.txt"));
    let cases = read("cases")? + &read("stress")?;
    print_row("Case", CANDIDATES.iter().map(|it| it.join(", ")));
    let mut rows = Vec::new();
    for line in cases.lines().filter(|line| !line.starts_with('#')) {
        let [name, mode, model, "-D", data] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(format!("not a case: {line}").into());
        };
        let text = flatten(model, data.trim_matches('"'))?;
        let row = CANDIDATES.iter().map(|&it| seconds(&text, mode == "all", it));
        let row = row.collect::<Fallible<Vec<_>>>()?;
        print_row(name, row.iter().map(|it| it.map_or("–".into(), |it| format!("{it:.2}"))));
        rows.push(row);
    }
    let mean = |column: usize| {
        let times = rows.iter().map(|row| row[column].unwrap_or(2.0 * LIMIT.as_secs_f64()));
        (times.map(|it| it.max(FLOOR).ln()).sum::<f64>() / rows.len() as f64).exp()
    };
    print_row("Geometric mean", (0..CANDIDATES.len()).map(|column| format!("{:.3}", mean(column))));
    Ok(())
}
