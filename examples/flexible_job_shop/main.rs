//! The quickest schedule for jobs whose steps can each be done on any of several machines.
//!
//! `cargo run --release --example flexible_job_shop [FILE] [--seconds 10] [--threads 1]
//! [--svg CHART]` reads Brandimarte's format, where `-` is standard input. It prints the time at
//! which the last job ends, with `optimal` if no schedule is quicker, and then for each job its
//! steps, as `START@MACHINE`.

#[path = "../support/gantt.rs"]
mod gantt;
#[path = "../support/input.rs"]
mod input;
#[path = "../support/limits.rs"]
mod limits;
#[path = "../support/numbers.rs"]
mod numbers;
mod read;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/svg.rs"]
mod svg;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{FlexibleTask, Model, Solution, Task, disjunctive};
use gantt::Step;
use limits::{Arguments, Best, Limits};
use read::{Job, Operation};

const WORKSHOP: &str = "4 3
3  2 0 4 1 6  2 1 3 2 5  1 2 4
3  1 1 5  3 0 2 1 4 2 3  2 0 6 2 4
2  2 0 7 2 5  2 0 3 1 2
3  2 1 4 2 4  1 0 5  2 1 3 2 6";

struct Schedule {
    /// When the last job ends, and whether that is optimal.
    headline: String,
    /// The steps of each job.
    jobs: Vec<Vec<Step>>,
}

fn schedule(jobs: &[Job], limits: Limits) -> Result<Schedule, Box<dyn Error>> {
    // Even one after another, each on its slowest machine, the steps take no longer than this.
    let horizon: i64 = jobs.iter().flatten().map(Operation::longest_duration).sum();
    let mut model = Model::new();
    let finish = model.int("finish", 0..=horizon);

    let mut tasks_of_each_job = Vec::new();
    let mut tasks_on = BTreeMap::<usize, Vec<Task>>::new();
    for job in jobs {
        let start = model.ints("start", job.len(), 0..=horizon);
        let mut tasks = Vec::new();
        for (step, Operation { modes }) in job.iter().enumerate() {
            // A step is done on one of its machines, which decides how long it takes.
            let durations = modes.iter().map(|mode| (mode.machine, mode.duration));
            let flexible = model.flexible_task("machine", start[step], durations);

            // A step ends before its job's next step starts, and the last one by the finish.
            let next_start = start.get(step + 1).unwrap_or(&finish);
            model.require(flexible.task().end().at_most(next_start));

            for mode in modes {
                let task = flexible.on(&mode.machine).expect("the step may use this machine");
                tasks_on.entry(mode.machine).or_default().push(task.clone());
            }
            tasks.push(flexible);
        }
        tasks_of_each_job.push(tasks);
    }

    // A machine does one step at a time.
    for tasks in tasks_on.into_values() {
        model.require(disjunctive(tasks));
    }

    let search = limits.on(model.solver()?).minimize(finish)?;
    let Best { solution, verdict } =
        limits::best_of(search)?.expect("the steps fit one after another");

    let mut scheduled = Vec::new();
    for tasks in &tasks_of_each_job {
        scheduled.push(tasks.iter().map(|task| step_of(task, &solution)).collect());
    }
    Ok(Schedule { headline: format!("{}{verdict}", solution.value(finish)), jobs: scheduled })
}

/// Where and when a solution has a task done.
fn step_of(flexible: &FlexibleTask<usize>, solution: &Solution) -> Step {
    let start = solution.value(flexible.task().start());
    let end = solution.value(flexible.task().end());
    Step { machine: solution.value(flexible.machine()), start, duration: end - start }
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = Arguments::read(std::env::args_os().skip(1), &["--svg CHART"])?;
        let text = input::text_or(arguments.file.clone(), WORKSHOP)?;
        let jobs = read::brandimarte(&text)?;

        let Schedule { headline, jobs } = schedule(&jobs, arguments.limits)?;

        // The schedule is printed even if its chart cannot be written.
        let title = format!("Flexible job shop: makespan {headline}");
        let drawn = arguments.draw(|| gantt::chart(&title, &jobs));
        writeln!(out, "{headline}")?;
        for steps in jobs {
            let words = steps.iter().map(|step| format!("{}@{}", step.start, step.machine));
            writeln!(out, "{}", Vec::from_iter(words).join(" "))?;
        }
        Ok(drawn?)
    })
}
