//! Reads Brandimarte's format: below any titles, the numbers of jobs and of machines, then a line
//! for each job. That has its number of steps, and for each step its number of machines, each with
//! the duration there. Machines count from 0, or from 1.

use crate::numbers::{self, Line};

/// The machines that can do a step, each with how long it takes there.
pub(crate) type Ways = Vec<(usize, i64)>;

pub(crate) fn brandimarte(text: &str) -> Result<Vec<Vec<Ways>>, String> {
    let mut lines = numbers::lines(text).into_iter().skip_while(|line| line.is_title());
    let header = lines.next().ok_or("there is no line `JOBS MACHINES`")?;
    let [count, machines] = size(header).ok_or(header.error("expected `JOBS MACHINES`"))?;
    let mut jobs = Vec::new();
    for line in lines {
        jobs.push(job(&line.numbers()?, machines).map_err(|cause| line.error(&cause))?);
    }

    let is_used = |wanted| jobs.iter().flatten().flatten().any(|&(machine, _)| machine == wanted);
    if jobs.len() as i64 != count {
        Err(header.error(&format!("it announces {count} jobs, but {} follow", jobs.len())))
    } else if is_used(0) && is_used(machines as usize) {
        let found = format!("a machine 0 and a machine {machines}");
        Err(header.error(&format!("it announces {machines} machines, but has {found}")))
    } else {
        Ok(jobs)
    }
}

/// The numbers of jobs and of machines. A third number, the mean choice of machines, is not used.
fn size(header: Line<'_>) -> Option<[i64; 2]> {
    let words = header.words();
    let [count, machines, mean @ ..] = &words[..] else { return None };
    // A decimal comma has split the mean into two words.
    let is_one_number =
        header.text.contains(&mean.join(",")) && mean.join(".").parse::<f64>().is_ok();
    if !mean.is_empty() && !is_one_number {
        return None;
    }
    Some([header.whole_number(count).ok()?, header.whole_number(machines).ok()?])
}

fn job(numbers: &[i64], machines: i64) -> Result<Vec<Ways>, String> {
    let mut words = numbers.iter().copied();
    let mut next = || words.next().ok_or("the line ends before its last step does");
    let mut steps = Vec::new();
    for _ in 0..next()? {
        let mut ways = Ways::new();
        for _ in 0..next()? {
            match (next()?, next()?) {
                (machine, _) if machine > machines => {
                    return Err(format!("there is no machine {machine}"));
                }
                (machine, _) if ways.iter().any(|&(earlier, _)| earlier as i64 == machine) => {
                    return Err(format!("a step has machine {machine} twice"));
                }
                (machine, duration) => ways.push((machine as usize, duration)),
            }
        }
        if ways.is_empty() {
            return Err("a step has no machine".into());
        }
        steps.push(ways);
    }
    if next().is_ok() { Err("there are numbers after its last step".into()) } else { Ok(steps) }
}

#[test]
fn ordinary_files_are_read_and_bad_lines_are_named() {
    for header in ["# one job\n1\t2 1.5", "1 2 1,5", "1;2;1,5", "1,2,1.3333333333333", "Mk 1\n1 2"]
    {
        let jobs = brandimarte(&format!("{header}\n\n2  2 1 3 2 4  1 2 5\n")).unwrap();
        assert_eq!(jobs, [[vec![(1, 3), (2, 4)], vec![(2, 5)]]], "{header}");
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
