//! The quickest schedule for jobs that each visit some machines in their own order.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::{RecentFailures, SplitLow};
use csp_core::{Grid, Model, Optimum, Task, disjunctive};

const MACHINES: [&str; 4] = ["saw", "lathe", "drill", "paint"];

/// Each step is a machine and its hours.
type Job = [(usize, i64); 4];
const JOBS: [Job; 7] = [
    [(0, 4), (1, 7), (2, 3), (3, 5)],
    [(1, 6), (0, 3), (2, 8), (3, 2)],
    [(0, 5), (2, 6), (3, 4), (1, 3)],
    [(2, 4), (1, 5), (0, 7), (3, 6)],
    [(0, 2), (3, 8), (1, 4), (2, 5)],
    [(1, 3), (2, 2), (0, 9), (3, 7)],
    [(0, 6), (1, 8), (3, 3), (2, 4)],
];

/// When each step of each job starts, and when the last ends.
fn schedule(jobs: &[Job]) -> Result<(Grid<i64>, i64), Box<dyn Error>> {
    let horizon: i64 = jobs.iter().flatten().map(|&(_, hours)| hours).sum();
    let mut model = Model::new();
    let start = model.int_grid("start", jobs.len(), MACHINES.len(), 0..horizon);
    let finish = model.int("finish", 0..=horizon);
    let mut tasks = MACHINES.map(|_| Vec::new());
    for (job, start) in jobs.iter().zip(start.rows()) {
        for (step, &(machine, hours)) in job.iter().enumerate() {
            model.require((start[step] + hours).at_most(start.get(step + 1).unwrap_or(&finish)));
            tasks[machine].push(Task::new(start[step], hours));
        }
    }
    for tasks in tasks {
        model.require(disjunctive(tasks));
    }

    let solver = model.solver()?.phase(&start, RecentFailures::default(), SplitLow);
    let Optimum::Proved(best) = solver.minimize(finish)?.best() else {
        return Err("there is no schedule".into());
    };
    Ok((best.value(&start), best.value(finish)))
}

/// A line for each machine, with a job's letter for each hour.
fn chart(jobs: &[Job], starts: &Grid<i64>, finish: i64) -> [String; 4] {
    let mut lines = MACHINES.map(|_| vec!['.'; finish as usize]);
    for ((job, starts), letter) in jobs.iter().zip(starts.rows()).zip('A'..) {
        for (&(machine, hours), start) in job.iter().zip(starts) {
            lines[machine][start as usize..][..hours as usize].fill(letter);
        }
    }
    lines.map(String::from_iter)
}

fn main() -> ExitCode {
    support::run(|out| {
        let (starts, finish) = schedule(&JOBS)?;
        for (machine, line) in MACHINES.iter().zip(chart(&JOBS, &starts, finish)) {
            writeln!(out, "{machine:<6}{line}")?;
        }
        writeln!(out, "{finish} hours, and no schedule is quicker.")?;
        Ok(())
    })
}

#[test]
fn steps_keep_their_order_and_never_share_a_machine() {
    let (starts, finish) = schedule(&JOBS).unwrap();
    let chart = chart(&JOBS, &starts, finish);
    for (job, letter) in JOBS.iter().zip('A'..) {
        assert!(job.iter().all(|&(on, hours)| chart[on].matches(letter).count() as i64 == hours));
        assert!(
            job.windows(2).all(|it| chart[it[0].0].rfind(letter) < chart[it[1].0].find(letter))
        );
    }
}

#[test]
fn no_order_of_three_jobs_steps_is_quicker() {
    fn quickest(done: [usize; 3], ready: [i64; 3], free: [i64; 4]) -> i64 {
        let after_a_step = |job: usize| {
            let (&(machine, hours), mut next) = (JOBS[job].get(done[job])?, (done, ready, free));
            let end = ready[job].max(free[machine]) + hours;
            (next.0[job], next.1[job], next.2[machine]) = (done[job] + 1, end, end);
            Some(quickest(next.0, next.1, next.2))
        };
        (0..3).filter_map(after_a_step).min().unwrap_or(ready.into_iter().fold(0, i64::max))
    }
    assert_eq!(schedule(&JOBS[..3]).unwrap().1, quickest([0; 3], [0; 3], [0; 4]));
}
