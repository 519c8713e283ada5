//! `fzn-csp`: the FlatZinc solver that MiniZinc runs.

mod arguments;
mod compare;
mod ending;
mod install;
mod output;
mod tree;
mod watchdog;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use arguments::Arguments;
use clap::Parser;
use csp_core::StopReason;
use csp_flatzinc::{Diagnostic, Options, Program, Search};
use ending::Ending;
use output::{Output, tell};
use tree::Recording;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let done = match (&arguments.file, arguments.comparing.compare) {
        (Some(path), Some(format)) => compare(path, format, &arguments),
        (Some(path), None) => solve(path, &arguments),
        (None, _) => install::run(arguments.install.flatten()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            tell(message);
            ExitCode::FAILURE
        }
    }
}

/// A signal ends the row that is running, and the rows so far are printed.
fn compare(path: &Path, format: compare::Format, arguments: &Arguments) -> Result<(), String> {
    let options = arguments.options();
    let mut search = load(path, &options, None, |_| {})?;
    *search.solver_mut() = search.solver_mut().clone().cancel_on(watchdog::signal_flag());
    match writeln!(io::stdout(), "{}", arguments.comparing.run(format, &search, &options)?) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("error: cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}

fn solve(path: &Path, arguments: &Arguments) -> ! {
    let (mut options, signalled) = (arguments.options(), watchdog::signal_flag());
    let prints_each =
        options.all_solutions || options.intermediate || options.solution_limit.is_some();
    let ending = Arc::new(Ending {
        output: Output::start(prints_each),
        recording: arguments.tree.clone().map(|it| Recording::new(it, arguments.tree_nodes)),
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
            tell(format!("% {:8.3} s  {step}", options.started.elapsed().as_secs_f64()));
        }
    };
    let recording = ending.recording.as_ref();
    let mut search = load(path, &options, recording, log).unwrap_or_else(|it| ending.refuse(it));
    if arguments.verbose {
        search.on_improvement(|it| tell(format!("% {it}")));
    }
    let summary = search.run_observed(
        ending.output.clone(),
        |_| {},
        |solver| match recording {
            Some(recording) => recording.attach(solver),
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
    options: &Options,
    recording: Option<&Recording>,
    log: impl Fn(&str),
) -> Result<Search, String> {
    let program = Program::parse(read(path)?).map_err(|it| located(path, "error", &it))?;
    program.warnings().iter().for_each(|it| tell(located(path, "warning", it)));
    log("read the file");
    if let Some(recording) = recording {
        recording.set_objective_name(program.objective_name());
        recording.set_title(if is_nameless(path) {
            program.title()
        } else {
            path.display().to_string()
        });
    }
    let search = program.compile(options).map_err(|it| located(path, "error", &it))?;
    log("built the solver");
    recording.map_or(Ok(()), Recording::open).map(|()| search)
}

/// Standard input, or the temporary file in which MiniZinc hands a model over.
fn is_nameless(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path == Path::new("-") || name.starts_with("mznfile") || name.ends_with(".tmp.fzn")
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
