use super::read::{self, Job, Operation};
use super::{Limits, Schedule, WORKSHOP, gantt, schedule};

const TAILLARD: &str =
    "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound
 5 4 2147483646 6789 210 210
Times
 12 24 36 57
 45 50 44 48
 24  6 29 43
 33  7 50 11
 34 54 26 24
Machines
  4  3  1  2
  1  2  3  4
  2  3  1  4
  2  3  1  4
  3  4  2  1
";

const OR_LIBRARY: &str = " instance tiny
 +++++++++
 Two jobs on two machines
 2 2
0 5 1 7
1 4 0 6
";

fn headline(text: &str, wanted: Option<&str>) -> String {
    schedule(&read::shop(text, wanted).unwrap().jobs, Limits::NONE).unwrap().headline
}

/// A schedule of three jobs on four machines, as far as it has got.
#[derive(Clone, Copy, Default)]
struct Progress {
    steps_done: [usize; 3],
    job_is_ready: [i64; 3],
    machine_is_free: [i64; 4],
}

/// The earliest finish, over every choice of the job that takes its next step.
fn quickest(jobs: &[Job], progress: Progress) -> i64 {
    let after_a_step = |job: usize| {
        let Operation { machine, duration } = *jobs[job].get(progress.steps_done[job])?;
        let end = progress.job_is_ready[job].max(progress.machine_is_free[machine]) + duration;
        let mut next = progress;
        next.steps_done[job] += 1;
        next.job_is_ready[job] = end;
        next.machine_is_free[machine] = end;
        Some(quickest(jobs, next))
    };
    let finish = progress.job_is_ready.into_iter().fold(0, i64::max);
    (0..3).filter_map(after_a_step).min().unwrap_or(finish)
}

#[test]
fn no_order_of_three_jobs_steps_is_quicker() {
    let jobs = &read::shop(WORKSHOP, None).unwrap().jobs[..3];
    let Schedule { headline, jobs: steps } = schedule(jobs, Limits::NONE).unwrap();
    let least = quickest(jobs, Progress::default());
    assert_eq!(headline, format!("{least} optimal"));
    assert_eq!(gantt::checked_finish(&steps), Some(least));
}

#[test]
fn taillards_tables_are_read_with_or_without_their_headings() {
    assert_eq!(headline(TAILLARD, None), "210 optimal");
    let bare = TAILLARD.replace("Times\n", "").replace("Machines\n", "");
    assert_eq!(headline(&bare, None), "210 optimal");
}

#[test]
fn titles_comments_and_either_numbering_of_machines_are_ordinary() {
    for text in [
        OR_LIBRARY,
        "# two jobs\n2\t2\n\n0,5,1,7 # the first\n 1 4 0 6",
        "Week 3\n2 2\n1 5 2 7\n2 4 1 6\n+++ EOF +++\n",
    ] {
        assert_eq!(headline(text, None), "12 optimal", "{text}");
    }
}

#[test]
fn one_of_several_instances_must_be_chosen() {
    let library =
        format!("This file has 2 instances.\n{OR_LIBRARY} +++\n instance one\n1 1\n0 3\n");
    assert_eq!(headline(&library, Some("tiny")), "12 optimal");
    assert_eq!(headline(&library, Some("2")), "3 optimal");
    for wanted in [None, Some("3")] {
        let message = read::shop(&library, wanted).unwrap_err();
        assert!(message.ends_with("a number from 1 to 2, or one of tiny, one"), "{message}");
    }
    assert_eq!(headline(&TAILLARD.repeat(2), Some("2")), "210 optimal");
}

#[test]
fn bad_lines_and_other_problems_are_named() {
    let open_shop = TAILLARD.replace("Times\n", "processing times :\n");
    for (text, error) in [
        ("", "there is no line"),
        ("\n2\n", "line 2: expected `JOBS MACHINES`"),
        ("1 2\n0 3 1", "line 2: expected a machine and a duration"),
        ("1 2\n0 3 2 4", "line 2: there is no machine 2"),
        ("1 2\n0 -3", "line 2: expected a whole number"),
        ("1 2\n0 3 1 x", "line 2: expected a whole number"),
        ("2 2\n0 3 1 4\n", "line 1: it announces 2 jobs, but 1 follow"),
        ("1 2\n0 3 1 4\n1 5 0 6\n", "line 1: it announces 1 jobs, but 2 follow"),
        ("2 2\n0 3 1 4\n1 5", "line 3: the last job is short"),
        ("1 2\n0 3 1 4\nDue dates: 9\n", "line 3: \"Due dates: 9\" follows the last job"),
        ("1 2\nTimes\n3 4\n", "line 1: there are 1 rows of Times, but 0 of Machines"),
        ("1 2\nTimes\n3 4\nMachines\n1\n", "line 5: there are 1 machines, but line 3 has 2"),
        (&open_shop, "line 2: `processing times` follow, as in Taillard's flow shops and open"),
    ] {
        let message = read::shop(text, None).unwrap_err();
        assert!(message.starts_with(error), "{message}");
    }
}
