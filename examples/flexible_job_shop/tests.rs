use super::read::{self, Job, Mode};
use super::{Limits, Schedule, WORKSHOP, gantt, schedule};

/// A schedule of three jobs on three machines, as far as it has got.
#[derive(Clone, Copy, Default)]
struct Progress {
    steps_done: [usize; 3],
    job_is_ready: [i64; 3],
    machine_is_free: [i64; 3],
}

/// The earliest finish, over every choice of the job that takes its next step, and of the machine.
fn quickest(jobs: &[Job], progress: Progress) -> i64 {
    let mut finishes = Vec::new();
    for (job, operations) in jobs.iter().enumerate() {
        let Some(operation) = operations.get(progress.steps_done[job]) else { continue };
        for &Mode { machine, duration } in &operation.modes {
            let end = progress.job_is_ready[job].max(progress.machine_is_free[machine]) + duration;
            let mut next = progress;
            next.steps_done[job] += 1;
            next.job_is_ready[job] = end;
            next.machine_is_free[machine] = end;
            finishes.push(quickest(jobs, next));
        }
    }
    let finish_so_far = progress.job_is_ready.into_iter().fold(0, i64::max);
    finishes.into_iter().min().unwrap_or(finish_so_far)
}

#[test]
fn no_order_of_the_steps_on_any_machines_is_quicker() {
    let jobs = &read::brandimarte(WORKSHOP).unwrap()[..3];
    let Schedule { headline, jobs: steps } = schedule(jobs, Limits::NONE).unwrap();
    let least = quickest(jobs, Progress::default());
    assert_eq!(headline, format!("{least} optimal"));
    assert_eq!(gantt::checked_finish(&steps), Some(least));

    for (operation, step) in jobs.iter().flatten().zip(steps.concat()) {
        assert!(operation.modes.contains(&Mode { machine: step.machine, duration: step.duration }));
    }
}
