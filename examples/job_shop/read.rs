//! Reads a job shop in the JSPLIB format: the numbers of jobs and of machines, then a line for each
//! job, with the machine and the duration of each step. Machines count from 0, and `#` starts a comment.

use crate::numbers;

const MOST_MACHINES: i64 = 1_000_000;

/// Each step is a machine and how long it takes there.
pub(crate) type Job = Vec<(usize, i64)>;

pub(crate) struct Shop {
    pub(crate) machines: usize,
    pub(crate) jobs: Vec<Job>,
}

pub(crate) fn jsplib(text: &str) -> Result<Shop, String> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let row = numbers::in_line(line).map_err(|cause| format!("line {number}: {cause}"))?;
        rows.extend((!row.is_empty()).then_some((number, row)));
    }
    let ((number, size), rows) = rows.split_first().ok_or("there is no line `JOBS MACHINES`")?;
    let [count, machines @ ..=MOST_MACHINES] = size[..] else {
        return Err(format!(
            "line {number}: expected `JOBS MACHINES`, with at most {MOST_MACHINES} machines"
        ));
    };
    let job = |(number, row): &(usize, Vec<i64>)| {
        steps(row, machines).map_err(|cause| format!("line {number}: {cause}"))
    };
    let jobs: Vec<Job> = rows.iter().map(job).collect::<Result<_, _>>()?;
    if jobs.len() as i64 != count {
        return Err(format!("line {number}: it announces {count} jobs, but {} follow", jobs.len()));
    }
    // A file that was cut off in its last line would otherwise pass for a shorter job.
    match (rows.last(), &jobs[..]) {
        (Some((number, _)), [earlier @ .., last])
            if !earlier.is_empty()
                && !text.ends_with('\n')
                && earlier.iter().all(|it| it.len() > last.len()) =>
        {
            Err(format!(
                "line {number}: the last job is short, and its line has no end: is it cut off?"
            ))
        }
        _ => Ok(Shop { machines: machines as usize, jobs }),
    }
}

fn steps(row: &[i64], machines: i64) -> Result<Job, String> {
    let (pairs, []) = row.as_chunks() else {
        return Err(
            "expected a machine and a duration for each step, but one number is left over".into()
        );
    };
    let step = |&[machine, duration]: &[i64; 2]| match machine < machines {
        true => Ok((machine as usize, duration)),
        false => {
            Err(format!("there is no machine {machine}: the {machines} machines count from 0"))
        }
    };
    pairs.iter().map(step).collect()
}
