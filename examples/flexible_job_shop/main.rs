//! The quickest schedule for jobs whose steps can each be done on any of several machines.
//!
//! `cargo run --release --example flexible_job_shop [FILE] [--seconds 10] [--threads 1] [--svg CHART]` reads
//! Brandimarte's format, where `-` is standard input. It prints the time at which the last job ends, with `optimal` if no
//! schedule is quicker, and then for each job its steps, as `START@MACHINE`.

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

use std::collections::BTreeMap;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{FlexibleTask, Model, Task, disjunctive};
use gantt::Step;
use limits::{Answer, Arguments, Limits};
use read::Ways;

const WORKSHOP: &str = "4 3
3  2 0 4 1 6  2 1 3 2 5  1 2 4
3  1 1 5  3 0 2 1 4 2 3  2 0 6 2 4
2  2 0 7 2 5  2 0 3 1 2
3  2 1 4 2 4  1 0 5  2 1 3 2 6";

/// Each job's steps.
fn schedule(jobs: &[Vec<Ways>], limits: Limits) -> Answer<Vec<Vec<Step>>> {
    let horizon: i64 =
        jobs.iter().flatten().filter_map(|ways| ways.iter().map(|it| it.1).max()).sum();
    let mut model = Model::new();
    let finish = model.int("finish", 0..=horizon);
    let (mut steps, mut machines) = (Vec::new(), BTreeMap::<usize, Vec<Task>>::new());
    for job in jobs {
        let (start, mut own) = (model.ints("start", job.len(), 0..=horizon), Vec::new());
        for (step, ways) in job.iter().enumerate() {
            let it = model.flexible_task("machine", start[step], ways.clone());
            model.require(it.task().end().at_most(start.get(step + 1).unwrap_or(&finish)));
            for (machine, _) in ways {
                machines.entry(*machine).or_default().extend(it.on(machine).cloned());
            }
            own.push(it);
        }
        steps.push(own);
    }
    for tasks in machines.into_values() {
        model.require(disjunctive(tasks));
    }

    let search = limits.on(model.solver()?).minimize(finish)?;
    let (best, verdict) = limits::best_of(search)?.expect("the steps fit one after another");
    let step = |it: &FlexibleTask<usize>| {
        let [start, end] = best.value([it.task().start(), it.task().end()]);
        Step { machine: best.value(it.machine()), start, duration: end - start }
    };
    Ok((
        format!("{}{verdict}", best.value(finish)),
        steps.iter().map(|job| job.iter().map(step).collect()).collect(),
    ))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = Arguments::read(std::env::args_os().skip(1), &["--svg CHART"])?;
        let jobs = read::brandimarte(&input::text_or(arguments.file.clone(), WORKSHOP)?)?;
        let (headline, jobs) = schedule(&jobs, arguments.limits)?;
        let title = format!("Flexible job shop: makespan {headline}");
        let drawn = arguments.draw(|| gantt::chart(&title, &jobs));
        writeln!(out, "{headline}")?;
        for steps in jobs {
            writeln!(
                out,
                "{}",
                Vec::from_iter(steps.iter().map(|it| format!("{}@{}", it.start, it.machine)))
                    .join(" ")
            )?;
        }
        Ok(drawn?)
    })
}

#[test]
fn no_order_of_the_steps_on_any_machines_is_quicker() {
    fn quickest(jobs: &[Vec<Ways>], done: [usize; 3], ready: [i64; 3], free: [i64; 3]) -> i64 {
        let steps = (0..3).flat_map(|job| {
            jobs[job].get(done[job]).into_iter().flatten().map(move |&it| (job, it))
        });
        let after = steps.map(|(job, (machine, hours))| {
            let (end, mut next) = (ready[job].max(free[machine]) + hours, (done, ready, free));
            (next.0[job], next.1[job], next.2[machine]) = (done[job] + 1, end, end);
            quickest(jobs, next.0, next.1, next.2)
        });
        after.min().unwrap_or(ready.into_iter().fold(0, i64::max))
    }
    let jobs = &read::brandimarte(WORKSHOP).unwrap()[..3];
    let ((headline, steps), least) =
        (schedule(jobs, Limits::NONE).unwrap(), quickest(jobs, [0; 3], [0; 3], [0; 3]));
    assert_eq!(
        (headline, gantt::checked_finish(&steps)),
        (format!("{least} optimal"), Some(least))
    );
    let mut each = jobs.iter().flatten().zip(steps.concat());
    assert!(each.all(|(ways, step)| ways.contains(&(step.machine, step.duration))));
}
