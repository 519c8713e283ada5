//! Reads Brandimarte's format: below any titles, the numbers of jobs and of machines, then a line
//! for each job. That has its number of steps, and for each step its number of machines, each with
//! the duration there. Machines count from 0, or from 1.

use crate::numbers::{self, Line};

/// A machine that can do a step, and how long the step takes there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mode {
    pub(crate) machine: usize,
    pub(crate) duration: i64,
}

/// One step of a job.
#[derive(Debug, PartialEq)]
pub(crate) struct Operation {
    pub(crate) modes: Vec<Mode>,
}

impl Operation {
    pub(crate) fn longest_duration(&self) -> i64 {
        self.modes.iter().map(|mode| mode.duration).max().unwrap_or(0)
    }

    fn may_use(&self, machine: usize) -> bool {
        self.modes.iter().any(|mode| mode.machine == machine)
    }
}

pub(crate) type Job = Vec<Operation>;

/// The numbers that a file announces.
struct Size {
    jobs: usize,
    machines: usize,
}

pub(crate) fn brandimarte(text: &str) -> Result<Vec<Job>, String> {
    let mut lines = numbers::lines(text).into_iter().skip_while(|line| line.is_title());
    let header = lines.next().ok_or("there is no line `JOBS MACHINES`")?;
    let Size { jobs: count, machines } =
        size(header).ok_or(header.error("expected `JOBS MACHINES`"))?;

    let mut jobs = Vec::new();
    for line in lines {
        jobs.push(job(&line.numbers()?, machines).map_err(|cause| line.error(&cause))?);
    }

    if jobs.len() != count {
        return Err(header.error(&format!("it announces {count} jobs, but {} follow", jobs.len())));
    }
    let is_used = |machine| jobs.iter().flatten().any(|operation| operation.may_use(machine));
    if is_used(0) && is_used(machines) {
        let found = format!("a machine 0 and a machine {machines}");
        return Err(header.error(&format!("it announces {machines} machines, but has {found}")));
    }
    Ok(jobs)
}

/// A third number on the line, the mean choice of machines, is not used.
fn size(header: Line<'_>) -> Option<Size> {
    let words = header.words();
    let [jobs, machines, mean @ ..] = &words[..] else { return None };
    // A decimal comma has split the mean into two words.
    let is_one_number =
        header.text.contains(&mean.join(",")) && mean.join(".").parse::<f64>().is_ok();
    if !mean.is_empty() && !is_one_number {
        return None;
    }
    let jobs = header.whole_number(jobs).ok()? as usize;
    let machines = header.whole_number(machines).ok()? as usize;
    Some(Size { jobs, machines })
}

fn job(numbers: &[i64], machines: usize) -> Result<Job, String> {
    let mut rest = numbers.iter().copied();
    let mut next = || rest.next().ok_or("the line ends before its last step does");

    let mut job = Job::new();
    let step_count = next()?;
    for _ in 0..step_count {
        let mut operation = Operation { modes: Vec::new() };
        let mode_count = next()?;
        for _ in 0..mode_count {
            let machine = next()? as usize;
            let duration = next()?;
            if machine > machines {
                return Err(format!("there is no machine {machine}"));
            }
            if operation.may_use(machine) {
                return Err(format!("a step has machine {machine} twice"));
            }
            operation.modes.push(Mode { machine, duration });
        }
        if operation.modes.is_empty() {
            return Err("a step has no machine".into());
        }
        job.push(operation);
    }

    if rest.next().is_some() {
        return Err("there are numbers after its last step".into());
    }
    Ok(job)
}

#[test]
fn ordinary_files_are_read_and_bad_lines_are_named() {
    let mode = |machine, duration| Mode { machine, duration };
    let expected = [[
        Operation { modes: vec![mode(1, 3), mode(2, 4)] },
        Operation { modes: vec![mode(2, 5)] },
    ]];
    for header in ["# one job\n1\t2 1.5", "1 2 1,5", "1;2;1,5", "1,2,1.3333333333333", "Mk 1\n1 2"]
    {
        let jobs = brandimarte(&format!("{header}\n\n2  2 1 3 2 4  1 2 5\n")).unwrap();
        assert_eq!(jobs, expected, "{header}");
    }
    for (text, error) in [
        ("", "there is no line"),
        ("\n1.5 2\n", "line 2: expected `JOBS MACHINES`"),
        ("1 2 1 5\n1 1 0 3", "line 1: expected `JOBS MACHINES`"),
        ("1 2\n1 1 0 3\nSetups", "line 3: expected a whole number"),
        ("1 2\n1 2 0 3 1", "line 2: the line ends"),
        ("1 2\n1 1 3 3", "line 2: there is no machine 3"),
        ("1 2\n1 2 1 3 1 4", "line 2: a step has machine 1 twice"),
        ("1 2\n1 0", "line 2: a step has no machine"),
        ("1 2\n1 1 0 3 7", "line 2: there are numbers after"),
        ("1 2\n1 2 0 3 2 3", "line 1: it announces 2 machines"),
        ("2 2\n1 1 0 3\n", "line 1: it announces 2 jobs, but 1 follow"),
    ] {
        assert!(brandimarte(text).unwrap_err().starts_with(error), "{text}");
    }
}
