//! Reads Curtois and Qu's format: sections of rows with commas, in which `#` starts a comment. Day 0 is a Monday.

const MOST_DAYS: usize = 1000;
const LARGEST: usize = 1_000_000_000;
const SECTIONS: [&str; 7] =
    ["HORIZON", "SHIFTS", "STAFF", "DAYS_OFF", "SHIFT_ON_REQUESTS", "SHIFT_OFF_REQUESTS", "COVER"];

/// People and shifts are known by their positions.
#[derive(Debug, Default)]
pub(crate) struct Ward {
    pub(crate) days: usize,
    pub(crate) shifts: Vec<Shift>,
    pub(crate) staff: Vec<Person>,
    pub(crate) requests: Vec<Request>,
    pub(crate) cover: Vec<Cover>,
}

#[derive(Debug)]
pub(crate) struct Shift {
    pub(crate) name: String,
    pub(crate) minutes: i64,
    pub(crate) barred_after: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Person {
    pub(crate) name: String,
    /// Some shifts, each with the most times that it may be worked.
    pub(crate) quotas: Vec<(usize, usize)>,
    pub(crate) minutes: [usize; 2],
    pub(crate) longest_run: usize,
    pub(crate) shortest_run: usize,
    pub(crate) shortest_rest: usize,
    pub(crate) weekends: usize,
    pub(crate) days_off: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) person: usize,
    pub(crate) day: usize,
    pub(crate) shift: usize,
    pub(crate) is_wanted: bool,
    pub(crate) weight: i64,
}

#[derive(Debug)]
pub(crate) struct Cover {
    pub(crate) day: usize,
    pub(crate) shift: usize,
    pub(crate) needed: i64,
    /// For each person too few, and too many.
    pub(crate) weights: [i64; 2],
}

fn number(word: &str) -> Result<usize, String> {
    // A public file has `-0`.
    let number =
        word.parse().ok().and_then(|it: i64| it.try_into().ok()).filter(|&it| it <= LARGEST);
    number.ok_or(format!("expected a whole number from 0 to {LARGEST}, not {word:?}"))
}

fn listed(text: &str) -> impl Iterator<Item = &str> {
    text.split('|').map(str::trim).filter(|it| !it.is_empty())
}

impl Ward {
    fn shift(&self, name: &str) -> Result<usize, String> {
        self.shifts
            .iter()
            .position(|it| it.name == name.trim())
            .ok_or(format!("there is no shift {name:?}"))
    }

    pub(crate) fn person(&self, name: &str) -> Result<usize, String> {
        self.staff.iter().position(|it| it.name == name).ok_or(format!("nobody is called {name:?}"))
    }

    pub(crate) fn day(&self, word: &str) -> Result<usize, String> {
        Some(number(word)?)
            .filter(|&it| it < self.days)
            .ok_or(format!("there is no day {word}: the {} days count from 0", self.days))
    }

    fn add(&mut self, section: &str, row: &[&str]) -> Result<(), String> {
        let weight = |word: &str| number(word).map(|it| it as i64);
        match (section, row) {
            ("HORIZON", [days]) if self.days == 0 => {
                self.days = Some(number(days)?)
                    .filter(|it| (1..=MOST_DAYS).contains(it))
                    .ok_or(format!("there must be from 1 to {MOST_DAYS} days"))?
            }
            ("SHIFTS", [name, ..]) if self.shift(name).is_ok() => {
                return Err(format!("{name:?} is given twice"));
            }
            ("STAFF", [name, ..]) if self.person(name).is_ok() => {
                return Err(format!("{name:?} is given twice"));
            }
            ("SHIFTS", [name, minutes] | [name, minutes, _]) => self.shifts.push(Shift {
                name: name.to_string(),
                minutes: weight(minutes)?,
                barred_after: Vec::new(),
            }),
            ("STAFF", [name, quotas, most, least, longest, shortest, rest, weekends]) => {
                let quota = |text: &str| {
                    let (shift, most) =
                        text.split_once('=').ok_or(format!("expected SHIFT=MOST, not {text:?}"))?;
                    Ok::<_, String>((self.shift(shift)?, number(most.trim())?))
                };
                self.staff.push(Person {
                    name: name.to_string(),
                    quotas: listed(quotas).map(quota).collect::<Result<_, _>>()?,
                    minutes: [number(least)?, number(most)?],
                    longest_run: number(longest)?,
                    shortest_run: number(shortest)?,
                    shortest_rest: number(rest)?,
                    weekends: number(weekends)?,
                    days_off: Vec::new(),
                })
            }
            ("DAYS_OFF", [name, days @ ..]) => {
                let (person, days) = (
                    self.person(name)?,
                    days.iter().map(|it| self.day(it)).collect::<Result<Vec<_>, _>>()?,
                );
                self.staff[person].days_off.extend(days)
            }
            ("SHIFT_ON_REQUESTS" | "SHIFT_OFF_REQUESTS", [name, day, shift, own]) => {
                self.requests.push(Request {
                    person: self.person(name)?,
                    day: self.day(day)?,
                    shift: self.shift(shift)?,
                    is_wanted: section == "SHIFT_ON_REQUESTS",
                    weight: weight(own)?,
                })
            }
            ("COVER", [day, shift, needed, under, over]) => self.cover.push(Cover {
                day: self.day(day)?,
                shift: self.shift(shift)?,
                needed: weight(needed)?,
                weights: [weight(under)?, weight(over)?],
            }),
            _ => {
                return Err(format!(
                    "this is no row of SECTION_{section}: it has too many values, or too few"
                ));
            }
        }
        Ok(())
    }
}

pub(crate) fn curtois(text: &str) -> Result<Ward, String> {
    if text.trim_start().starts_with('<') {
        return Err("XML is not supported: give the text format, with SECTION_HORIZON".into());
    }
    let (mut rows, mut section, mut ward) = (Vec::new(), None, Ward::default());
    for (number, line) in (1..).zip(text.lines()) {
        let cells = line.split('#').next().unwrap_or_default().split([',', ';', '\t']);
        let mut row = Vec::from_iter(
            cells.map(|it| it.trim().trim_matches('"')).skip_while(|it| it.is_empty()),
        );
        while row.pop_if(|it| it.is_empty()).is_some() {}
        if let Some(name) =
            row.first().and_then(|it| Some(it.to_uppercase().strip_prefix("SECTION_")?.to_owned()))
        {
            if let Some(value) = row.get(1) {
                return Err(format!(
                    "line {number}: {value:?} belongs on a line below the heading"
                ));
            }
            let known = SECTIONS.iter().position(|&it| it == name);
            section = Some(
                known.ok_or(format!("line {number}: there is no such section as {:?}", row[0]))?,
            );
        } else if !row.is_empty() {
            rows.push((
                section
                    .ok_or(format!("line {number}: expected a heading, such as SECTION_HORIZON"))?,
                number,
                row,
            ));
        }
    }
    if let Some(missing) = [0, 1, 2, 6].into_iter().find(|&it| rows.iter().all(|row| row.0 != it)) {
        return Err(format!("there is no row of SECTION_{}", SECTIONS[missing]));
    }
    rows.sort();
    for (section, number, row) in &rows {
        ward.add(SECTIONS[*section], row).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    // A shift may name one that comes later.
    for (shift, (_, number, row)) in rows.iter().filter(|it| SECTIONS[it.0] == "SHIFTS").enumerate()
    {
        let barred =
            listed(row.get(2).unwrap_or(&"")).map(|it| ward.shift(it)).collect::<Result<_, _>>();
        ward.shifts[shift].barred_after =
            barred.map_err(|cause| format!("line {number}: {cause}"))?;
    }
    Ok(ward)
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
        assert!(
            curtois(&crate::WEEK.replace(right, wrong)).unwrap_err().starts_with(error),
            "{error}"
        );
    }
}
