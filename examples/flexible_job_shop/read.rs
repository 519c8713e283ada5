//! Reads Brandimarte's format: the numbers of jobs and of machines, then a line for each job. That has its number of
//! steps, and for each step its number of machines, each with the duration there. Machines count from 0, or from 1.

use crate::numbers;

/// The machines that can do a step, each with how long it takes there.
pub(crate) type Ways = Vec<(usize, i64)>;

pub(crate) fn brandimarte(text: &str) -> Result<Vec<Vec<Ways>>, String> {
    let mut lines = (1..).zip(text.lines()).filter(|it| numbers::in_line(it.1) != Ok(Vec::new()));
    let (first, header) = lines.next().ok_or("there is no line `JOBS MACHINES`")?;
    // A third number is the mean choice of machines, which may be a fraction.
    let header = numbers::in_line(&header.replace('.', ""))
        .ok()
        .filter(|_| !header.split_whitespace().take(2).any(|it| it.contains('.')));
    let Some([count, machines] | [count, machines, _]) = header.as_deref() else {
        return Err(format!("line {first}: expected `JOBS MACHINES`"));
    };
    let read =
        |(number, line)| job(line, *machines).map_err(|cause| format!("line {number}: {cause}"));
    let jobs: Vec<Vec<Ways>> = lines.map(read).collect::<Result<_, _>>()?;
    let is_used = |machine| jobs.iter().flatten().flatten().any(|it| it.0 == machine);
    if jobs.len() as i64 != *count {
        Err(format!("line {first}: it announces {count} jobs, but {} follow", jobs.len()))
    } else if is_used(0) && is_used(*machines as usize) {
        Err(format!(
            "line {first}: it announces {machines} machines, but has a machine 0 and a machine {machines}"
        ))
    } else {
        Ok(jobs)
    }
}

fn job(line: &str, machines: i64) -> Result<Vec<Ways>, String> {
    let mut words = numbers::in_line(line)?.into_iter();
    let mut next = || words.next().ok_or("the line ends before its last step does");
    let mut steps = Vec::new();
    for _ in 0..next()? {
        let mut ways = Ways::new();
        for _ in 0..next()? {
            match (next()?, next()?) {
                (machine, _) if machine > machines => {
                    return Err(format!("there is no machine {machine}"));
                }
                (machine, _) if ways.iter().any(|it| it.0 as i64 == machine) => {
                    return Err(format!("a step has machine {machine} twice"));
                }
                (machine, duration) => ways.push((machine as usize, duration)),
            }
        }
        steps.push(Some(ways).filter(|it| !it.is_empty()).ok_or("a step has no machine")?);
    }
    if next().is_ok() { Err("there are numbers after its last step".into()) } else { Ok(steps) }
}

#[test]
fn ordinary_files_are_read_and_bad_lines_are_named() {
    let jobs = brandimarte("# one job\n1\t2 1.5\n\n2  2 1 3 2 4  1 2 5\n").unwrap();
    assert_eq!(jobs, [[vec![(1, 3), (2, 4)], vec![(2, 5)]]]);
    for (text, error) in [
        ("", "there is no line"),
        ("\n1.5 2\n", "line 2: expected `JOBS MACHINES`"),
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
