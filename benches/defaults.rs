//! Tries candidates for the default search on the MiniZinc cases, with their annotations ignored,
//! and prints a table of seconds. Needs `minizinc`.

use std::error::Error;
use std::process::Command;
use std::time::{Duration, Instant};

use csp_core::StopReason;
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_flatzinc::{Options, Program};

type Fallible<T> = Result<T, Box<dyn Error>>;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// A run that does not finish counts as twice this.
const LIMIT: Duration = Duration::from_secs(2);
/// Quicker runs count as this, so that noise in the trivial ones decides nothing.
const FLOOR: f64 = 0.01;

/// The names of a search's settings.
struct Candidate {
    variable_order: &'static str,
    value_order: &'static str,
    restarts: &'static str,
}

impl Candidate {
    const fn new(
        variable_order: &'static str,
        value_order: &'static str,
        restarts: &'static str,
    ) -> Self {
        Self { variable_order, value_order, restarts }
    }

    fn heading(&self) -> String {
        format!("{}, {}, {}", self.variable_order, self.value_order, self.restarts)
    }
}

const CANDIDATES: [Candidate; 7] = [
    Candidate::new("first-fail", "min", "never"),
    Candidate::new("dom-wdeg", "min-then-split", "never"),
    Candidate::new("dom-wdeg", "last-solution", "luby"),
    Candidate::new("dom-wdeg", "last-solution", "geometric"),
    Candidate::new("last-conflict", "last-solution", "geometric"),
    Candidate::new("activity", "last-solution", "geometric"),
    Candidate::new("recent-failures", "last-solution", "geometric"),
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

/// The time of one run, or `None` if it does not finish.
fn seconds(text: &[u8], lists_all: bool, candidate: &Candidate) -> Fallible<Option<f64>> {
    let mut options = Options::default();
    options.free_search = true;
    options.all_solutions = lists_all;

    let mut search = Program::parse(text)?.compile(&options)?;
    let solver = search.solver_mut();
    *solver = solver
        .clone()
        .time_limit(LIMIT)
        .variable_order(candidate.variable_order.parse::<NamedVariableOrder>()?)
        .value_order(candidate.value_order.parse::<NamedValueOrder>()?)
        .restarts(candidate.restarts.parse()?);

    let started = Instant::now();
    if search.run(std::io::sink())?.stopped == Some(StopReason::TimeLimit) {
        return Ok(None);
    }
    Ok(Some(started.elapsed().as_secs_f64()))
}

fn geometric_mean(times: &[Option<f64>]) -> f64 {
    let mut sum_of_logarithms = 0.0;
    for time in times {
        let seconds = time.unwrap_or(2.0 * LIMIT.as_secs_f64());
        sum_of_logarithms += seconds.max(FLOOR).ln();
    }
    (sum_of_logarithms / times.len() as f64).exp()
}

fn print_row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

fn main() -> Fallible<()> {
    let read = |name| std::fs::read_to_string(format!("{ROOT}/benches/minizinc/{name}.txt"));
    let cases = read("cases")? + &read("stress")?;
    print_row("Case", &CANDIDATES.map(|candidate| candidate.heading()));

    let mut times_of_each_candidate = CANDIDATES.map(|_| Vec::new());
    for line in cases.lines().filter(|line| !line.starts_with('#')) {
        let [name, mode, model, "-D", data] = Vec::from_iter(line.split_whitespace())[..] else {
            return Err(format!("not a case: {line}").into());
        };
        let text = flatten(model, data.trim_matches('"'))?;

        let mut cells = Vec::new();
        for (candidate, times) in CANDIDATES.iter().zip(&mut times_of_each_candidate) {
            let time = seconds(&text, mode == "all", candidate)?;
            cells.push(time.map_or("–".into(), |seconds| format!("{seconds:.2}")));
            times.push(time);
        }
        print_row(name, &cells);
    }

    let means = times_of_each_candidate.map(|times| format!("{:.3}", geometric_mean(&times)));
    print_row("Geometric mean", &means);
    Ok(())
}
