//! The quickest schedule for jobs that each visit some machines in their own order.
//!
//! `cargo run --release --example job_shop [FILE] [--seconds 10] [--threads 1] [--svg CHART]` reads
//! the formats of JSPLIB, the OR-Library and Taillard, where `-` is standard input. It prints the
//! time at which the last job ends, with `optimal` if no schedule is quicker, and then for each job
//! when its steps start.
//!
//! Where a file has several instances, `--instance` takes the name or the position of one.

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

use csp_core::{Model, Task, disjunctive};
use gantt::Step;
use limits::{Arguments, Best, Limits};
use read::{Job, Operation};

const WORKSHOP: &str = "7 4
0 4 1 7 2 3 3 5
1 6 0 3 2 8 3 2
0 5 2 6 3 4 1 3
2 4 1 5 0 7 3 6
0 2 3 8 1 4 2 5
1 3 2 2 0 9 3 7
0 6 1 8 3 3 2 4";

struct Schedule {
    /// When the last job ends, and whether that is optimal.
    headline: String,
    /// The steps of each job.
    jobs: Vec<Vec<Step>>,
}

fn schedule(jobs: &[Job], limits: Limits) -> Result<Schedule, Box<dyn Error>> {
    // Even one after another, the steps take no longer than this.
    let horizon: i64 = jobs.iter().flatten().map(|operation| operation.duration).sum();
    let mut model = Model::new();
    let finish = model.int("finish", 0..=horizon);

    let mut starts_of_each_job = Vec::new();
    let mut tasks_on = BTreeMap::<usize, Vec<Task>>::new();
    for job in jobs {
        let start = model.ints("start", job.len(), 0..=horizon);
        for (step, &Operation { machine, duration }) in job.iter().enumerate() {
            // A step ends before its job's next step starts, and the last one by the finish.
            let next_start = start.get(step + 1).unwrap_or(&finish);
            model.require((start[step] + duration).at_most(next_start));

            tasks_on.entry(machine).or_default().push(Task::new(start[step], duration));
        }
        starts_of_each_job.push(start);
    }

    // A machine does one step at a time.
    for tasks in tasks_on.into_values() {
        model.require(disjunctive(tasks));
    }

    let search = limits.on(model.solver()?).minimize(finish)?;
    let Best { solution, verdict } =
        limits::best_of(search)?.expect("the steps fit one after another");

    let mut scheduled = Vec::new();
    for (job, starts) in jobs.iter().zip(starts_of_each_job) {
        let mut steps = Vec::new();
        for (&Operation { machine, duration }, start) in job.iter().zip(starts) {
            steps.push(Step { machine, start: solution.value(start), duration });
        }
        scheduled.push(steps);
    }
    Ok(Schedule { headline: format!("{}{verdict}", solution.value(finish)), jobs: scheduled })
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let flags = ["--svg CHART", "--instance NAME"];
        let arguments = Arguments::read(std::env::args_os().skip(1), &flags)?;
        let wanted = arguments.all("--instance").last().map(|name| name.to_string_lossy());
        let text = input::text_or(arguments.file.clone(), WORKSHOP)?;
        let shop = read::shop(&text, wanted.as_deref())?;

        let Schedule { headline, jobs } = schedule(&shop.jobs, arguments.limits)?;

        // The schedule is printed even if its chart cannot be written.
        let name = shop.name.map_or(String::new(), |name| format!(" {name}"));
        let title = format!("Job shop{name}: makespan {headline}");
        let drawn = arguments.draw(|| gantt::chart(&title, &jobs));
        writeln!(out, "{headline}")?;
        for steps in jobs {
            let starts = Vec::from_iter(steps.iter().map(|step| step.start.to_string()));
            writeln!(out, "{}", starts.join(" "))?;
        }
        Ok(drawn?)
    })
}
