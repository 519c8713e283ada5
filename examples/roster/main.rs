//! The roster that keeps a ward's hard rules and breaks the least weight of wishes.
//!
//! `cargo run --release --example roster [FILE] [--seconds 10] [--threads 1]` reads Curtois and
//! Qu's format, where `-` is standard input. It prints the penalty, with `optimal` if none is less,
//! then the roster and the broken wishes. If the hard rules conflict, it names those that do.
//!
//! With `--full-cover`, no shift may have too few. `--sick Ann:3,4,5` then repairs the roster with
//! the fewest changes that give Ann those days off, and leave no shift shorter than it was.

#[path = "../support/input.rs"]
mod input;
#[path = "../support/limits.rs"]
mod limits;
mod read;
mod rules;
#[path = "../support/mod.rs"]
mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Grid, Solution, Solver};
use limits::{Arguments, Best, Limits};
use read::Ward;
use rules::Duty;

const WEEK: &str = "SECTION_HORIZON
7
SECTION_SHIFTS
E,480,
L,480,E
SECTION_STAFF
Ann,E=7|L=2,2400,960,4,2,1,1
Bo,E=7|L=7,2400,960,4,2,1,1
Cy,E=7|L=7,2400,960,5,1,1,0
Di,E=3|L=7,2400,480,3,1,1,1
SECTION_DAYS_OFF
Ann,2
SECTION_SHIFT_ON_REQUESTS
Bo,0,L,2
Cy,0,L,3
SECTION_SHIFT_OFF_REQUESTS
Di,5,E,1
SECTION_COVER
0,E,1,100,5
0,L,1,100,5
1,E,1,100,5
1,L,1,100,5
2,E,1,100,5
2,L,1,100,5
3,E,1,100,5
3,L,1,100,5
4,E,1,100,5
5,E,1,100,5
6,E,1,100,1";

#[derive(Clone, Copy)]
struct SickDay {
    person: usize,
    day: usize,
}

/// Prints the best roster, and then its repair if anyone is sick.
fn plan(
    ward: &Ward,
    limits: Limits,
    has_full_cover: bool,
    sick: &[SickDay],
    out: &mut impl Write,
) -> Result<(), Box<dyn Error>> {
    let (model, duty) = rules::of(ward);
    let mut solver = limits.on(model.solver()?);

    // With full cover, no shift has too few.
    if has_full_cover {
        let full_cover =
            ward.cover.iter().map(|cover| rules::hard_cover(ward, &duty, cover, cover.needed));
        solver = solver.assuming(full_cover)?;
    }

    let search = solver.minimize(model.penalty())?;
    let Some(Best { solution: roster, verdict }) = limits::best_of(search)? else {
        writeln!(out, "{}", solver.explain())?;
        return Ok(());
    };

    writeln!(out, "{}{verdict}", roster.value(model.penalty()))?;
    writeln!(out, "{}", table(ward, &duty, &roster))?;
    for (wish, cost) in roster.broken_preferences() {
        writeln!(out, "Broken, for {cost}: {wish}")?;
    }

    if !sick.is_empty() {
        repair(ward, &duty, &solver, &roster, sick, out)?;
    }
    Ok(())
}

/// Prints the fewest changes to a roster that let the sick stay at home.
fn repair(
    ward: &Ward,
    duty: &Grid<Duty>,
    solver: &Solver,
    roster: &Solution,
    sick: &[SickDay],
    out: &mut impl Write,
) -> Result<(), Box<dyn Error>> {
    // Whoever is sick is off.
    let mut assumptions = Vec::new();
    for &SickDay { person, day } in sick {
        let name = format!("{} is sick on day {day}", ward.staff[person].name);
        assumptions.push(duty[(person, day)].is(None).named(name));
    }

    // No shift is shorter of people than it was.
    for cover in &ward.cover {
        let least = cover.needed.min(roster.value(rules::at_work(duty, cover)));
        assumptions.push(rules::hard_cover(ward, duty, cover, least));
    }

    let solver = solver.assuming(assumptions)?;
    let search = solver.nearest_to(roster, duty)?;
    let Some(Best { solution: repaired, verdict }) = limits::best_of(search)? else {
        writeln!(out, "\nThere is no repair. {}", solver.explain())?;
        return Ok(());
    };

    writeln!(out, "\nChanges to repair it: {}{verdict}", repaired.value(roster.changes_in(duty)))?;
    for ((person, day), duty) in duty.indexed() {
        if roster.value(duty) != repaired.value(duty) {
            let before = shift_name(ward, roster, duty);
            let after = shift_name(ward, &repaired, duty);
            writeln!(out, "{} on day {day}: {before} becomes {after}", ward.staff[person].name)?;
        }
    }
    Ok(())
}

/// A roster with the days along its top, and the staff down its side.
fn table(ward: &Ward, duty: &Grid<Duty>, roster: &Solution) -> Grid<String> {
    Grid::from_fn(1 + ward.staff.len(), 1 + ward.days, |row, column| match (row, column) {
        (0, 0) => String::new(),
        (0, day) => (day - 1).to_string(),
        (person, 0) => ward.staff[person - 1].name.clone(),
        (person, day) => shift_name(ward, roster, &duty[(person - 1, day - 1)]).into(),
    })
}

fn shift_name<'a>(ward: &'a Ward, roster: &Solution, duty: &Duty) -> &'a str {
    match roster.value(duty) {
        Some(shift) => &ward.shifts[shift].name,
        None => "-",
    }
}

/// Reads the value of `--sick`.
fn sick_days(ward: &Ward, text: &str) -> Result<Vec<SickDay>, String> {
    let (name, days) =
        text.rsplit_once(':').ok_or("--sick takes a name and some days, as in Ann:3,4,5")?;
    let person = ward.person(name)?;
    let mut sick = Vec::new();
    for day in days.split(',') {
        sick.push(SickDay { person, day: ward.day(day.trim())? });
    }
    Ok(sick)
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let flags = ["--full-cover", "--sick NAME:DAYS"];
        let arguments = Arguments::read(std::env::args_os().skip(1), &flags)?;
        let ward = read::curtois(&input::text_or(arguments.file.clone(), WEEK)?)?;
        let has_full_cover = arguments.all("--full-cover").next().is_some();
        let mut sick = Vec::new();
        for value in arguments.all("--sick") {
            sick.extend(sick_days(&ward, &value.to_string_lossy())?);
        }
        plan(&ward, arguments.limits, has_full_cover, &sick, out)
    })
}

#[cfg(test)]
fn printed(text: &str, has_full_cover: bool, sick: &[SickDay]) -> String {
    let mut out = Vec::new();
    plan(&read::curtois(text).unwrap(), Limits::NONE, has_full_cover, sick, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn of_two_who_ask_for_one_shift_the_lighter_wish_is_broken() {
    let text = printed(WEEK, false, &[]);
    assert!(text.starts_with("2 optimal\n"), "{text}");
    assert!(text.ends_with("\nBroken, for 2: Bo asked for L on day 0\n"), "{text}");
}

#[test]
fn a_sick_day_is_repaired() {
    let text = printed(WEEK, false, &[SickDay { person: 2, day: 0 }]);
    assert!(text.contains(" optimal\n") && text.contains("\nCy on day 0: L becomes -\n"), "{text}");
}

#[test]
fn too_much_leave_is_explained() {
    assert_eq!(
        printed(&WEEK.replace("Ann,2\n", "Ann,2\nBo,2\nDi,2\n"), true, &[]),
        "These cannot all hold:\n- Ann is off on day 2\n- Bo is off on day 2\n- Di is off on day 2\n\
         - at least 1 have E on day 2\n- at least 1 have L on day 2\n"
    );
}
