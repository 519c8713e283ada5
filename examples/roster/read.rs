//! Reads Curtois and Qu's format: sections of rows with commas, in which `#` starts a comment.
//! Day 0 is a Monday.

use std::collections::HashMap;

/// The model has a variable for each person on each day, so the days have a limit.
const MOST_DAYS: usize = 1000;
/// Sums of many such numbers still fit the solver's integers.
const LARGEST: usize = 1_000_000_000;
/// The sections are read in this order, since each names what earlier ones define.
const SECTIONS: [&str; 7] =
    ["HORIZON", "SHIFTS", "STAFF", "DAYS_OFF", "SHIFT_ON_REQUESTS", "SHIFT_OFF_REQUESTS", "COVER"];
const REQUIRED_SECTIONS: [&str; 4] = ["HORIZON", "SHIFTS", "STAFF", "COVER"];

/// People and shifts are known by their positions.
#[derive(Debug, Default)]
pub(crate) struct Ward {
    pub(crate) days: usize,
    pub(crate) shifts: Vec<Shift>,
    pub(crate) staff: Vec<Person>,
    pub(crate) requests: Vec<Request>,
    pub(crate) cover: Vec<Cover>,
    /// The position in `staff` of each name.
    people: HashMap<String, usize>,
}

#[derive(Debug)]
pub(crate) struct Shift {
    pub(crate) name: String,
    pub(crate) minutes: i64,
    /// The shifts that may not be worked on the next day.
    pub(crate) barred_after: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Person {
    pub(crate) name: String,
    pub(crate) quotas: Vec<Quota>,
    pub(crate) least_minutes: usize,
    pub(crate) most_minutes: usize,
    pub(crate) longest_run: usize,
    pub(crate) shortest_run: usize,
    pub(crate) shortest_rest: usize,
    pub(crate) most_weekends: usize,
    pub(crate) days_off: Vec<usize>,
}

/// The most times that a person may work a shift.
#[derive(Debug)]
pub(crate) struct Quota {
    pub(crate) shift: usize,
    pub(crate) most: usize,
}

/// A person's wish to have a shift, or not to have it.
#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) person: usize,
    pub(crate) day: usize,
    pub(crate) shift: usize,
    pub(crate) is_wanted: bool,
    pub(crate) weight: i64,
}

/// How many people a shift needs on a day.
#[derive(Debug)]
pub(crate) struct Cover {
    pub(crate) day: usize,
    pub(crate) shift: usize,
    pub(crate) needed: i64,
    /// The cost of each person too few.
    pub(crate) weight_of_too_few: i64,
    /// The cost of each person too many.
    pub(crate) weight_of_too_many: i64,
}

pub(crate) fn curtois(text: &str) -> Result<Ward, String> {
    if text.trim_start().starts_with('<') {
        return Err("XML is not supported: give the text format, with SECTION_HORIZON".into());
    }
    let rows = rows(text)?;
    let rows_of = |section: &'static str| rows.iter().filter(move |row| row.section == section);
    for section in REQUIRED_SECTIONS {
        if rows_of(section).next().is_none() {
            return Err(format!("there is no row of SECTION_{section}"));
        }
    }

    let mut ward = Ward::default();
    for section in SECTIONS {
        for row in rows_of(section) {
            ward.add(section, &row.cells).map_err(|cause| row.error(&cause))?;
        }
    }

    // A shift may bar one that comes later, so the bars wait until all shifts are known.
    for (shift, row) in rows_of("SHIFTS").enumerate() {
        let Some(names) = row.cells.get(2) else { continue };
        for name in listed(names) {
            let barred = ward.shift(name).map_err(|cause| row.error(&cause))?;
            ward.shifts[shift].barred_after.push(barred);
        }
    }
    Ok(ward)
}

/// A line of values, below the heading of its section.
struct Row<'a> {
    section: &'static str,
    line: usize,
    cells: Vec<&'a str>,
}

impl Row<'_> {
    fn error(&self, cause: &str) -> String {
        format!("line {}: {cause}", self.line)
    }
}

fn rows(text: &str) -> Result<Vec<Row<'_>>, String> {
    let mut rows = Vec::new();
    let mut current_section = None;
    for (line, content) in (1..).zip(text.lines()) {
        let cells = cells(content);
        let Some(first) = cells.first() else { continue };

        if let Some(name) = first.to_uppercase().strip_prefix("SECTION_") {
            if let Some(value) = cells.get(1) {
                return Err(format!("line {line}: {value:?} belongs on a line below the heading"));
            }
            current_section = SECTIONS.into_iter().find(|&section| section == name);
            if current_section.is_none() {
                return Err(format!("line {line}: there is no such section as {first:?}"));
            }
        } else if let Some(section) = current_section {
            rows.push(Row { section, line, cells });
        } else {
            return Err(format!("line {line}: expected a heading, such as SECTION_HORIZON"));
        }
    }
    Ok(rows)
}

/// The cells of a line, without the empty ones that a spreadsheet puts at either end.
fn cells(line: &str) -> Vec<&str> {
    let uncommented = line.split('#').next().unwrap_or_default();
    let cells = uncommented.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"'));
    let mut cells = Vec::from_iter(cells.skip_while(|cell| cell.is_empty()));
    while cells.last() == Some(&"") {
        cells.pop();
    }
    cells
}

/// The items of a cell such as `E|L`.
fn listed(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('|').map(str::trim).filter(|item| !item.is_empty())
}

fn number(word: &str) -> Result<usize, String> {
    // A public file has `-0`, which only a signed type reads.
    match word.parse::<i64>().map(usize::try_from) {
        Ok(Ok(number @ 0..=LARGEST)) => Ok(number),
        _ => Err(format!("expected a whole number from 0 to {LARGEST}, not {word:?}")),
    }
}

impl Ward {
    fn shift(&self, name: &str) -> Result<usize, String> {
        let position = self.shifts.iter().position(|shift| shift.name == name.trim());
        position.ok_or(format!("there is no shift {name:?}"))
    }

    pub(crate) fn person(&self, name: &str) -> Result<usize, String> {
        self.people.get(name).copied().ok_or_else(|| format!("nobody is called {name:?}"))
    }

    pub(crate) fn day(&self, word: &str) -> Result<usize, String> {
        let day = number(word)?;
        if day >= self.days {
            return Err(format!("there is no day {word}: the {} days count from 0", self.days));
        }
        Ok(day)
    }

    /// Reads a cell such as `E=7|L=2`.
    fn quotas(&self, cell: &str) -> Result<Vec<Quota>, String> {
        let mut quotas = Vec::new();
        for item in listed(cell) {
            let (shift, most) =
                item.split_once('=').ok_or(format!("expected SHIFT=MOST, not {item:?}"))?;
            quotas.push(Quota { shift: self.shift(shift)?, most: number(most.trim())? });
        }
        Ok(quotas)
    }

    fn add(&mut self, section: &str, cells: &[&str]) -> Result<(), String> {
        match (section, cells) {
            ("HORIZON", [days]) if self.days == 0 => {
                self.days = number(days)?;
                if !(1..=MOST_DAYS).contains(&self.days) {
                    return Err(format!("there must be from 1 to {MOST_DAYS} days"));
                }
            }
            ("SHIFTS", [name, ..]) if self.shift(name).is_ok() => {
                return Err(format!("{name:?} is given twice"));
            }
            ("SHIFTS", [name, minutes] | [name, minutes, _]) => {
                let minutes = number(minutes)? as i64;
                self.shifts.push(Shift {
                    name: name.to_string(),
                    minutes,
                    barred_after: Vec::new(),
                });
            }
            ("STAFF", [name, ..]) if self.person(name).is_ok() => {
                return Err(format!("{name:?} is given twice"));
            }
            ("STAFF", [name, quotas, most, least, longest, shortest, rest, weekends]) => {
                self.people.insert(name.to_string(), self.staff.len());
                self.staff.push(Person {
                    name: name.to_string(),
                    quotas: self.quotas(quotas)?,
                    least_minutes: number(least)?,
                    most_minutes: number(most)?,
                    longest_run: number(longest)?,
                    shortest_run: number(shortest)?,
                    shortest_rest: number(rest)?,
                    most_weekends: number(weekends)?,
                    days_off: Vec::new(),
                });
            }
            ("DAYS_OFF", [name, days @ ..]) => {
                let person = self.person(name)?;
                for word in days {
                    let day = self.day(word)?;
                    self.staff[person].days_off.push(day);
                }
            }
            ("SHIFT_ON_REQUESTS" | "SHIFT_OFF_REQUESTS", [name, day, shift, weight]) => {
                self.requests.push(Request {
                    person: self.person(name)?,
                    day: self.day(day)?,
                    shift: self.shift(shift)?,
                    is_wanted: section == "SHIFT_ON_REQUESTS",
                    weight: number(weight)? as i64,
                });
            }
            ("COVER", [day, shift, needed, too_few, too_many]) => {
                self.cover.push(Cover {
                    day: self.day(day)?,
                    shift: self.shift(shift)?,
                    needed: number(needed)? as i64,
                    weight_of_too_few: number(too_few)? as i64,
                    weight_of_too_many: number(too_many)? as i64,
                });
            }
            _ => {
                let cause = "it has too many values, or too few";
                return Err(format!("this is no row of SECTION_{section}: {cause}"));
            }
        }
        Ok(())
    }
}

#[test]
fn bad_lines_are_named() {
    for (right, wrong, error) in [
        ("SECTION_HORIZON\n", "", "line 1: expected a heading"),
        ("SECTION_DAYS_OFF", "SECTION_LEAVE", "line 11: there is no such section"),
        ("SECTION_HORIZON", "<?xml", "XML is not supported"),
        ("OFF\nAnn,2", "OFF,Ann,2", "line 11: \"Ann\" belongs on a line below"),
        ("HORIZON\n7", "HORIZON", "there is no row of SECTION_HORIZON"),
        ("L,480,E", "L,480,N", "line 5: there is no shift \"N\""),
        ("Bo,E=7", "Ann,E=7", "line 8: \"Ann\" is given twice"),
        ("Bo,E=7", "Bo,E:7", "line 8: expected SHIFT=MOST"),
        ("Ann,2\n", "Ann,7\n", "line 12: there is no day 7"),
        ("Ann,2\n", "Al,2\n", "line 12: nobody is called \"Al\""),
        ("6,E,1,100,1", "6,E,1,100", "line 29: this is no row of SECTION_COVER"),
    ] {
        let message = curtois(&crate::WEEK.replace(right, wrong)).unwrap_err();
        assert!(message.starts_with(error), "{message}");
    }
}
