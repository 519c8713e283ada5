//! `fzn-csp`: the FlatZinc solver that MiniZinc runs.

mod arguments;
mod clashes;
mod compare;
mod ending;
mod input;
mod install;
mod output;
mod refusal;
mod search_flags;
mod time_limit;
mod tree;
mod watchdog;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use arguments::Arguments;
use clap::Parser;
use csp_core::StopReason;
use csp_flatzinc::{Diagnostic, Options, Program, Search};
use ending::ProgramEnding;
use input::{is_from_minizinc, is_standard_input, read};
use output::{SolutionOutput, tell};
use refusal::Refusal;
use tree::TreeRecording;

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(refusal) => {
            tell(refusal.message);
            refusal.status.into()
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Refusal> {
    clashes::check_flags(arguments)?;
    match (&arguments.file, arguments.comparing.compare) {
        (Some(path), Some(format)) => compare(path, format, arguments),
        (Some(path), None) => solve(path, arguments),
        (None, _) => Ok(install::run(arguments.install.clone().flatten())?),
    }
}

/// A signal ends the row that is running, and the rows so far are printed.
fn compare(
    path: &Path,
    format: compare::ReportFormat,
    arguments: &Arguments,
) -> Result<(), Refusal> {
    let options = arguments.options();
    let mut search = load(path, arguments, &options, None)?;
    *search.solver_mut() = search.solver_mut().clone().cancel_on(watchdog::signal_flag());
    let mut comparison = arguments.comparing.comparison(&search, &arguments.search, &options)?;
    if arguments.verbose {
        let started = options.started;
        comparison = comparison.on_progress(move |part| {
            log_step(started, &format!("ran {:.0}% of the rows", 100.0 * part));
        });
    }

    let mut report = format.report(&comparison);
    if is_from_minizinc(path) {
        // MiniZinc shows nothing of a solver's output but solutions and comments.
        report = format!("% {}", report.trim_end().replace('\n', "\n% "));
    }
    match writeln!(io::stdout(), "{report}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("error: cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}

fn solve(path: &Path, arguments: &Arguments) -> ! {
    let mut options = arguments.options();
    let signalled = watchdog::signal_flag();
    let prints_each =
        options.all_solutions || options.intermediate || options.solution_limit.is_some();
    let node_limit = arguments.tree_nodes.unwrap_or(csp_tree::DEFAULT_NODE_LIMIT);
    let ending = Arc::new(ProgramEnding {
        output: SolutionOutput::start(prints_each),
        recording: arguments.tree.clone().map(|file| TreeRecording::new(file, node_limit)),
        signalled: Arc::clone(&signalled),
        turn: Mutex::default(),
    });

    // The output gets every solution, so that the watchdog can print the best.
    options.intermediate = true;
    options.cancel = Some(Arc::clone(&signalled));
    let deadline = options.time_limit.and_then(|limit| options.started.checked_add(limit));
    let shared = Arc::clone(&ending);
    watchdog::watch(signalled, deadline, move |reason| shared.finish(Some(reason), Ok(())));

    let recording = ending.recording.as_ref();
    let mut search = load(path, arguments, &options, recording)
        .unwrap_or_else(|refusal| ending.refuse(&refusal));
    if arguments.verbose {
        search.on_workers(|workers| {
            for line in workers.to_string().lines() {
                tell(format!("% {line}"));
            }
        });
        search.on_improvement(|improvement| tell(format!("% {improvement}")));
    }

    let summary = search.run_observed(
        ending.output.clone(),
        |_| {},
        |solver| match recording {
            // A recorded search takes no turns with the learner, whatever `auto` would have chosen.
            Some(recording) => recording.attach(solver.learning(options.learning)),
            None => solver,
        },
    );
    let summary = match summary {
        Ok(summary) => summary,
        Err(error) => ending.finish(Some(StopReason::Cancelled), Err(error)),
    };

    if let Some(assumption) = &summary.assumption {
        tell(located(path, "warning", assumption));
        if let Some(recording) = recording {
            recording.set_inconclusive(format!("{}.", assumption.message()));
        }
    } else if arguments.verbose {
        match summary.stopped {
            Some(reason) => log_step(options.started, &reason.to_string()),
            None => log_step(options.started, "the search is complete"),
        }
    }
    ending.finish(summary.stopped, Ok(()))
}

/// Reads and compiles the file, and prints its warnings.
fn load(
    path: &Path,
    arguments: &Arguments,
    options: &Options,
    recording: Option<&TreeRecording>,
) -> Result<Search, Refusal> {
    let program = Program::parse(read(path)?).map_err(|error| located(path, "error", &error))?;
    warn(path, program.warnings());
    if arguments.verbose {
        log_step(options.started, "read the file");
    }
    if let Some(recording) = recording {
        recording.set_objective_name(program.objective_name());
        recording.set_title(if is_standard_input(path) || is_from_minizinc(path) {
            program.title()
        } else {
            path.display().to_string()
        });
    }

    let search = program.compile(options).map_err(|error| located(path, "error", &error))?;
    clashes::check_model(arguments, &search)?;
    warn(path, search.warnings());
    if arguments.verbose {
        log_step(options.started, "built the solver");
    }
    if let Some(recording) = recording {
        recording.open()?;
    }
    Ok(search)
}

fn log_step(started: Instant, step: &str) {
    tell(format!("% {:8.3} s  {step}", started.elapsed().as_secs_f64()));
}

fn warn(path: &Path, warnings: &[Diagnostic]) {
    for warning in warnings {
        tell(located(path, "warning", warning));
    }
}

/// The diagnostic as `file:line:column: kind: message`.
fn located(path: &Path, kind: &str, diagnostic: &Diagnostic) -> String {
    let file = if is_standard_input(path) { "<stdin>".into() } else { path.display().to_string() };
    format!(
        "{file}:{}:{}: {kind}: {}",
        diagnostic.line(),
        diagnostic.column(),
        diagnostic.message()
    )
}
