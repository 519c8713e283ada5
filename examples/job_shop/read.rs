//! Reads a job shop. Each format starts with the numbers of jobs and of machines, below any titles.
//!
//! JSPLIB and the OR-Library then have a line for each job, with the machine and the duration of
//! each step. Taillard has a table of the durations, and then a table of the machines. A file may
//! hold several instances. Machines count from 0 or from 1, and `#` starts a comment.

use crate::numbers::{self, Line};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Operation {
    pub(crate) machine: usize,
    pub(crate) duration: i64,
}

pub(crate) type Job = Vec<Operation>;

#[derive(Debug)]
pub(crate) struct Shop {
    /// The name in a title such as `instance ft06`.
    pub(crate) name: Option<String>,
    pub(crate) jobs: Vec<Job>,
}

/// `wanted` is an instance's name, or its position from 1.
pub(crate) fn shop(text: &str, wanted: Option<&str>) -> Result<Shop, String> {
    let mut shops = all_shops(text)?;
    let position = match wanted {
        Some(wanted) => position_of(wanted, &shops),
        None if shops.len() == 1 => Some(0),
        None => None,
    };
    if let Some(position) = position {
        return Ok(shops.swap_remove(position));
    }

    let mut choices = format!("a number from 1 to {}", shops.len());
    let names = Vec::from_iter(shops.iter().filter_map(|shop| shop.name.as_deref()));
    if !names.is_empty() {
        choices += &format!(", or one of {}", names.join(", "));
    }
    Err(match wanted {
        Some(wanted) => format!("there is no instance {wanted:?}: --instance takes {choices}"),
        None => format!("the file has several instances: pass --instance with {choices}"),
    })
}

fn position_of(wanted: &str, shops: &[Shop]) -> Option<usize> {
    (0..shops.len()).find(|&position| {
        shops[position].name.as_deref() == Some(wanted) || wanted.parse() == Ok(position + 1)
    })
}

fn all_shops(text: &str) -> Result<Vec<Shop>, String> {
    let lines = numbers::lines(text);
    let mut rest = &lines[..];
    let mut shops = Vec::new();
    loop {
        let titles = take_while(&mut rest, Line::is_title);
        let Some(&size) = rest.split_off_first() else {
            if shops.is_empty() {
                return Err("there is no line `JOBS MACHINES`".into());
            }
            check_ending(titles)?;
            return Ok(shops);
        };

        let jobs = jobs(size, &mut rest)?;
        if rest.is_empty() && !text.ends_with('\n') {
            check_last_job(&jobs, lines[lines.len() - 1])?;
        }
        let name = titles.iter().rev().find_map(|&title| name_in(title));
        shops.push(Shop { name, jobs });
    }
}

fn take_while<'a>(rest: &mut &'a [Line<'a>], holds: fn(Line<'a>) -> bool) -> &'a [Line<'a>] {
    let count = rest.iter().take_while(|&&line| holds(line)).count();
    let (taken, later) = rest.split_at(count);
    *rest = later;
    taken
}

fn take_rows<'a>(rest: &mut &'a [Line<'a>]) -> &'a [Line<'a>] {
    // A line that starts with a number is a row, so that a slip in it is reported.
    take_while(rest, |line| !line.is_title() || line.words()[0].parse::<i64>().is_ok())
}

fn take_heading(rest: &mut &[Line<'_>], heading: &str) -> bool {
    let is_there = rest.first().is_some_and(|&line| plain_words(line) == heading);
    if is_there {
        *rest = &rest[1..];
    }
    is_there
}

/// The words of a line in small letters, and without the signs around them.
fn plain_words(line: Line<'_>) -> String {
    line.text.trim_matches(|sign: char| !sign.is_alphanumeric()).to_lowercase()
}

fn name_in(title: Line<'_>) -> Option<String> {
    match title.words()[..] {
        [word, name] if word.eq_ignore_ascii_case("instance") => Some(name.into()),
        _ => None,
    }
}

/// Words after the last job could be more rules, such as due dates.
fn check_ending(lines: &[Line<'_>]) -> Result<(), String> {
    const ENDINGS: [&str; 4] = ["", "eof", "end", "end of data"];
    for &line in lines {
        if !ENDINGS.contains(&plain_words(line).as_str()) {
            let words = line.text.trim();
            let cause = format!("{words:?} follows the last job: if it is a note, put # before it");
            return Err(line.error(&cause));
        }
    }
    Ok(())
}

/// A file that was cut off in its last line would otherwise pass for a shorter job.
fn check_last_job(jobs: &[Job], line: Line<'_>) -> Result<(), String> {
    let Some((last, earlier)) = jobs.split_last() else { return Ok(()) };
    if !earlier.is_empty() && earlier.iter().all(|job| job.len() > last.len()) {
        return Err(line.error("the last job is short, and its line has no end: is it cut off?"));
    }
    Ok(())
}

/// Takes the jobs of one instance, which follow the line `size`.
fn jobs<'a>(size: Line<'_>, rest: &mut &'a [Line<'a>]) -> Result<Vec<Job>, String> {
    // Taillard adds two seeds and two bounds, which are no part of the problem.
    let ([count, machines] | [count, machines, _, _, _, _]) = size.words()[..] else {
        return Err(size.error("expected `JOBS MACHINES`"));
    };
    let count = size.whole_number(count)? as usize;
    let machines = size.whole_number(machines)? as usize;

    if take_heading(rest, "processing times") {
        let cause = "`processing times` follow, as in Taillard's flow shops and open shops";
        return Err(size.error(&format!("{cause}, which are not supported")));
    }
    let has_times = take_heading(rest, "times");
    let rows = take_rows(rest);
    let has_machines = take_heading(rest, "machines");

    let jobs;
    let machine_rows;
    if has_times || has_machines {
        // Taillard's two tables, with their headings.
        machine_rows = take_rows(rest);
        if machine_rows.len() != rows.len() {
            let found =
                format!("{} rows of Times, but {} of Machines", rows.len(), machine_rows.len());
            return Err(size.error(&format!("there are {found}")));
        }
        jobs = from_tables(rows, machine_rows)?;
    } else if rows.len() == 2 * count && rows[count..].iter().all(|&row| is_an_order(row, machines))
    {
        // Taillard's two tables, without their headings.
        machine_rows = &rows[count..];
        jobs = from_tables(&rows[..count], machine_rows)?;
    } else {
        // A row for each job, with both its machines and its durations.
        machine_rows = rows;
        jobs = rows.iter().map(|&row| from_pairs(row)).collect::<Result<_, _>>()?;
    }

    if jobs.len() != count {
        return Err(size.error(&format!("it announces {count} jobs, but {} follow", jobs.len())));
    }
    check_machines(&jobs, machine_rows, machines)?;
    Ok(jobs)
}

/// Whether the row names each machine once, which tells Taillard's tables without their headings.
fn is_an_order(row: Line<'_>, machines: usize) -> bool {
    let mut order = row.numbers().unwrap_or_default();
    order.sort_unstable();
    order.dedup();
    order.len() == machines && order.last().is_some_and(|&last| last as usize <= machines)
}

fn from_pairs(row: Line<'_>) -> Result<Job, String> {
    let numbers = row.numbers()?;
    let (pairs, []) = numbers.as_chunks() else {
        let cause = "expected a machine and a duration for each step, but one number is left over";
        return Err(row.error(cause));
    };
    let mut job = Job::new();
    for &[machine, duration] in pairs {
        job.push(Operation { machine: machine as usize, duration });
    }
    Ok(job)
}

fn from_tables(time_rows: &[Line<'_>], machine_rows: &[Line<'_>]) -> Result<Vec<Job>, String> {
    let mut jobs = Vec::new();
    for (time_row, machine_row) in time_rows.iter().zip(machine_rows) {
        let durations = time_row.numbers()?;
        let machines = machine_row.numbers()?;
        if machines.len() != durations.len() {
            let times = format!("line {} has {} times", time_row.number, durations.len());
            let cause = format!("there are {} machines, but {times}", machines.len());
            return Err(machine_row.error(&cause));
        }

        let mut job = Job::new();
        for (machine, duration) in machines.into_iter().zip(durations) {
            job.push(Operation { machine: machine as usize, duration });
        }
        jobs.push(job);
    }
    Ok(jobs)
}

fn check_machines(jobs: &[Job], rows: &[Line<'_>], machines: usize) -> Result<(), String> {
    let first = if jobs.iter().flatten().any(|step| step.machine == 0) { 0 } else { 1 };
    for (job, row) in jobs.iter().zip(rows) {
        for &Operation { machine, .. } in job {
            if machine >= first + machines {
                let cause = format!("the {machines} machines count from {first}");
                return Err(row.error(&format!("there is no machine {machine}: {cause}")));
            }
        }
    }
    Ok(())
}
