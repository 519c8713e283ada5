//! `fzn-csp`: the FlatZinc solver that MiniZinc runs.

mod arguments;
mod clashes;
mod compare;
mod ending;
mod install;
mod output;
mod refusal;
mod search_flags;
mod time_limit;
mod tree;
mod watchdog;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use arguments::Arguments;
use clap::Parser;
use csp_core::StopReason;
use csp_flatzinc::{Diagnostic, Options, Program, Search};
use ending::Ending;
use output::{Output, tell};
use refusal::Refusal;
use tree::Recording;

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
fn compare(path: &Path, format: compare::Format, arguments: &Arguments) -> Result<(), Refusal> {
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
    let (mut options, signalled) = (arguments.options(), watchdog::signal_flag());
    let prints_each =
        options.all_solutions || options.intermediate || options.solution_limit.is_some();
    let node_limit = arguments.tree_nodes.unwrap_or(csp_tree::DEFAULT_NODE_LIMIT);
    let ending = Arc::new(Ending {
        output: Output::start(prints_each),
        recording: arguments.tree.clone().map(|file| Recording::new(file, node_limit)),
        signalled: Arc::clone(&signalled),
        turn: Mutex::default(),
    });
    // The output gets every solution, so that the watchdog can print the best.
    options.intermediate = true;
    options.cancel = Some(Arc::clone(&signalled));
    let deadline = options.time_limit.and_then(|it| options.started.checked_add(it));
    let shared = Arc::clone(&ending);
    watchdog::watch(signalled, deadline, move |reason| shared.finish(Some(reason), Ok(())));

    let log = |step: &str| {
        if arguments.verbose {
            log_step(options.started, step);
        }
    };
    let recording = ending.recording.as_ref();
    let mut search = load(path, arguments, &options, recording)
        .unwrap_or_else(|refusal| ending.refuse(&refusal));
    if arguments.verbose {
        search.on_improvement(|it| tell(format!("% {it}")));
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
    let summary = summary.unwrap_or_else(|it| ending.finish(Some(StopReason::Cancelled), Err(it)));
    match (&summary.assumption, summary.stopped) {
        (Some(assumption), _) => {
            tell(located(path, "warning", assumption));
            recording.inspect(|it| it.doubt(format!("{}.", assumption.message())));
        }
        (None, Some(reason)) => log(&reason.to_string()),
        (None, None) => log("the search is complete"),
    }
    ending.finish(summary.stopped, Ok(()))
}

fn load(
    path: &Path,
    arguments: &Arguments,
    options: &Options,
    recording: Option<&Recording>,
) -> Result<Search, Refusal> {
    let program = Program::parse(read(path)?).map_err(|error| located(path, "error", &error))?;
    warn(path, program.warnings());
    if arguments.verbose {
        log_step(options.started, "read the file");
    }
    if let Some(recording) = recording {
        recording.set_objective_name(program.objective_name());
        recording.set_title(if path == Path::new("-") || is_from_minizinc(path) {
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

/// Whether it is the temporary file in which MiniZinc hands a model over.
fn is_from_minizinc(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("mznfile") || name.ends_with(".tmp.fzn")
}

fn located(path: &Path, kind: &str, it: &Diagnostic) -> String {
    let file = if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() };
    format!("{file}:{}:{}: {kind}: {}", it.line(), it.column(), it.message())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let shown = path.display();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "mzn" || extension == "dzn" {
        let model = if extension == "dzn" { "MODEL.mzn " } else { "" };
        return Err(format!(
            "error: {shown} is MiniZinc, and fzn-csp reads FlatZinc. Run this instead:\n    \
             minizinc --solver csp {model}{shown}\n\
             If MiniZinc does not know the solver yet, `fzn-csp --install` registers it."
        ));
    }
    let (mut bytes, most) = (Vec::new(), Program::MAX_BYTES as u64);
    let done = if path == Path::new("-") {
        io::stdin().take(most + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            let size = file.metadata()?.len();
            if size > most {
                return Err(io::Error::other("it is larger than 2 GiB, the limit"));
            }
            bytes.reserve_exact(size as usize);
            file.take(most + 1).read_to_end(&mut bytes)
        })
    };
    done.map(|_| bytes).map_err(|error| format!("error: cannot read {shown}: {error}"))
}
