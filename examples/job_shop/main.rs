//! The quickest schedule for jobs that each visit some machines in their own order.
//!
//! `cargo run --release --example job_shop [FILE] [--seconds 10] [--threads 1] [--svg CHART]` reads the
//! JSPLIB format, where `-` is standard input. It prints the time at which the last job ends, with `optimal`
//! if no schedule is quicker, and then for each job when its steps start.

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

use std::io::Write;
use std::process::ExitCode;

use csp_core::{Model, Task, disjunctive};
use gantt::Step;
use limits::{Answer, Arguments, Limits};
use read::Shop;

const WORKSHOP: &str = "7 4
0 4 1 7 2 3 3 5
1 6 0 3 2 8 3 2
0 5 2 6 3 4 1 3
2 4 1 5 0 7 3 6
0 2 3 8 1 4 2 5
1 3 2 2 0 9 3 7
0 6 1 8 3 3 2 4";

/// Each job's steps.
fn schedule(shop: &Shop, limits: Limits) -> Answer<Vec<Vec<Step>>> {
    let horizon: i64 = shop.jobs.iter().flatten().map(|&(_, duration)| duration).sum();
    let mut model = Model::new();
    let finish = model.int("finish", 0..=horizon);
    let (mut starts, mut tasks) = (Vec::new(), vec![Vec::new(); shop.machines]);
    for job in &shop.jobs {
        let start = model.ints("start", job.len(), 0..=horizon);
        for (step, &(machine, duration)) in job.iter().enumerate() {
            model.require((start[step] + duration).at_most(start.get(step + 1).unwrap_or(&finish)));
            tasks[machine].push(Task::new(start[step], duration));
        }
        starts.push(start);
    }
    for tasks in tasks {
        model.require(disjunctive(tasks));
    }

    let search = limits.on(model.solver()?).minimize(finish)?;
    let (best, verdict) = limits::best_of(search)?.expect("the steps fit one after another");
    let step = |(&(machine, duration), start)| Step { machine, start: best.value(start), duration };
    let steps = shop
        .jobs
        .iter()
        .zip(starts)
        .map(|(job, starts)| job.iter().zip(starts).map(step).collect());
    Ok((format!("{}{verdict}", best.value(finish)), steps.collect()))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = Arguments::read(std::env::args_os().skip(1), &["--svg CHART"])?;
        let shop = read::jsplib(&input::text_or(arguments.file.clone(), WORKSHOP)?)?;
        let (headline, jobs) = schedule(&shop, arguments.limits)?;
        let drawn = arguments.draw(|| gantt::chart(&jobs));
        writeln!(out, "{headline}")?;
        for steps in jobs {
            writeln!(
                out,
                "{}",
                Vec::from_iter(steps.iter().map(|it| it.start.to_string())).join(" ")
            )?;
        }
        Ok(drawn?)
    })
}

#[test]
fn no_order_of_three_jobs_steps_is_quicker() {
    fn quickest(jobs: &[read::Job], done: [usize; 3], ready: [i64; 3], free: [i64; 4]) -> i64 {
        let after_a_step = |job: usize| {
            let (&(machine, hours), mut next) = (jobs[job].get(done[job])?, (done, ready, free));
            let end = ready[job].max(free[machine]) + hours;
            (next.0[job], next.1[job], next.2[machine]) = (done[job] + 1, end, end);
            Some(quickest(jobs, next.0, next.1, next.2))
        };
        (0..3).filter_map(after_a_step).min().unwrap_or(ready.into_iter().fold(0, i64::max))
    }
    let mut shop = read::jsplib(WORKSHOP).unwrap();
    shop.jobs.truncate(3);
    let ((headline, steps), least) =
        (schedule(&shop, Limits::NONE).unwrap(), quickest(&shop.jobs, [0; 3], [0; 3], [0; 4]));
    assert_eq!(
        (headline, gantt::checked_finish(&steps)),
        (format!("{least} optimal"), Some(least))
    );
}

#[test]
fn ordinary_files_are_read_and_bad_lines_are_named() {
    let shop = read::jsplib("# two jobs\n2\t2\n\n0,3,1,4 # the first\n 1 5\n").unwrap();
    assert_eq!(shop.jobs, [vec![(0, 3), (1, 4)], vec![(1, 5)]]);
    for (text, error) in [
        ("", "there is no line"),
        ("\n2\n", "line 2: expected `JOBS MACHINES`"),
        ("1 2\n0 3 1", "line 2: expected a machine and a duration"),
        ("1 2\n1 3 2 4", "line 2: there is no machine 2"),
        ("1 2\n0 -3", "line 2: expected a whole number"),
        ("2 2\n0 3 1 4\n", "line 1: it announces 2 jobs, but 1 follow"),
        ("2 2\n0 3 1 4\n1 5", "line 3: the last job is short"),
    ] {
        assert!(read::jsplib(text).err().unwrap().starts_with(error), "{text}");
    }
}
