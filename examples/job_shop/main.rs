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
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Model, Task, disjunctive};
use gantt::Step;
use limits::{Answer, Arguments, Limits};
use read::{Job, Operation};

const WORKSHOP: &str = "7 4
0 4 1 7 2 3 3 5
1 6 0 3 2 8 3 2
0 5 2 6 3 4 1 3
2 4 1 5 0 7 3 6
0 2 3 8 1 4 2 5
1 3 2 2 0 9 3 7
0 6 1 8 3 3 2 4";

/// Each job's steps.
fn schedule(jobs: &[Job], limits: Limits) -> Answer<Vec<Vec<Step>>> {
    let horizon: i64 = jobs.iter().flatten().map(|operation| operation.duration).sum();
    let mut model = Model::new();
    let finish = model.int("finish", 0..=horizon);
    let mut starts = Vec::new();
    let mut tasks_on = BTreeMap::<usize, Vec<Task>>::new();
    for job in jobs {
        let start = model.ints("start", job.len(), 0..=horizon);
        for (step, &Operation { machine, duration }) in job.iter().enumerate() {
            model.require((start[step] + duration).at_most(start.get(step + 1).unwrap_or(&finish)));
            tasks_on.entry(machine).or_default().push(Task::new(start[step], duration));
        }
        starts.push(start);
    }
    for tasks in tasks_on.into_values() {
        model.require(disjunctive(tasks));
    }

    let search = limits.on(model.solver()?).minimize(finish)?;
    let (best, verdict) = limits::best_of(search)?.expect("the steps fit one after another");
    let step = |(&Operation { machine, duration }, start)| Step {
        machine,
        start: best.value(start),
        duration,
    };
    let steps =
        jobs.iter().zip(starts).map(|(job, starts)| job.iter().zip(starts).map(step).collect());
    Ok((format!("{}{verdict}", best.value(finish)), steps.collect()))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let flags = ["--svg CHART", "--instance NAME"];
        let arguments = Arguments::read(std::env::args_os().skip(1), &flags)?;
        let wanted = arguments.all("--instance").last().map(|name| name.to_string_lossy());
        let shop =
            read::shop(&input::text_or(arguments.file.clone(), WORKSHOP)?, wanted.as_deref())?;
        let (headline, jobs) = schedule(&shop.jobs, arguments.limits)?;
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
