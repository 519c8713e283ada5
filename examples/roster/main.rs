//! The roster that keeps a ward's hard rules and breaks the least weight of wishes.
//!
//! `cargo run --release --example roster [FILE] [--seconds 10] [--threads 1]` reads Curtois and Qu's format, where `-` is
//! standard input. It prints the penalty, with `optimal` if none is less, then the roster and the broken wishes. If the hard
//! rules conflict, it names those that do.
//!
//! With `--full-cover`, no shift may have too few. `--sick Ann:3,4,5` then repairs the roster with the fewest changes that
//! give Ann those days off, and leave no shift shorter than it was.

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

use csp_core::{Constraint, Grid, Solution};
use limits::{Arguments, Limits};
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

/// Each a person and a day.
fn sick_days(ward: &Ward, text: &str) -> Result<Vec<(usize, usize)>, String> {
    let (name, days) =
        text.rsplit_once(':').ok_or("--sick takes a name and some days, as in Ann:3,4,5")?;
    days.split(',').map(|day| Ok((ward.person(name)?, ward.day(day.trim())?))).collect()
}

fn shift_name<'a>(ward: &'a Ward, solution: &Solution, duty: &Duty) -> &'a str {
    solution.value(duty).map_or("-", |it| &ward.shifts[it].name)
}

fn plan(
    ward: &Ward,
    limits: Limits,
    has_full_cover: bool,
    sick: &[(usize, usize)],
    out: &mut impl Write,
) -> Result<(), Box<dyn Error>> {
    let (model, duty) = rules::of(ward);
    let cover_of = |least: &dyn Fn(&read::Cover) -> i64| {
        let rule = |cover| {
            let (at_work, place) = rules::at_work(ward, &duty, cover);
            at_work.at_least(least(cover)).named(format!("at least {} {place}", least(cover)))
        };
        Vec::<Constraint>::from_iter(ward.cover.iter().map(rule))
    };
    let solver = limits.on(model.solver()?);
    let solver = if has_full_cover { solver.assuming(cover_of(&|it| it.needed))? } else { solver };
    let Some((best, verdict)) = limits::best_of(solver.minimize(model.penalty())?)? else {
        return Ok(writeln!(out, "{}", solver.explain())?);
    };
    let table =
        Grid::from_fn(1 + ward.staff.len(), 1 + ward.days, |row, column| match (row, column) {
            (0, 0) => String::new(),
            (0, day) => (day - 1).to_string(),
            (person, 0) => ward.staff[person - 1].name.clone(),
            (person, day) => shift_name(ward, &best, &duty[(person - 1, day - 1)]).into(),
        });
    writeln!(out, "{}{verdict}\n{table}", best.value(model.penalty()))?;
    for (name, cost) in best.broken_preferences() {
        writeln!(out, "Broken, for {cost}: {name}")?;
    }
    if sick.is_empty() {
        return Ok(());
    }

    let is_off = |&(person, day): &(usize, usize)| {
        duty[(person, day)]
            .is(None)
            .named(format!("{} is sick on day {day}", ward.staff[person].name))
    };
    let cover = cover_of(&|it| it.needed.min(best.value(rules::at_work(ward, &duty, it).0)));
    let solver = solver.assuming(sick.iter().map(is_off).chain(cover))?;
    let Some((mended, verdict)) = limits::best_of(solver.nearest_to(&best, &duty)?)? else {
        return Ok(writeln!(out, "\nThere is no repair. {}", solver.explain())?);
    };
    writeln!(out, "\nChanges to repair it: {}{verdict}", mended.value(best.changes_in(&duty)))?;
    for ((person, day), it) in duty.indexed().filter(|it| best.value(it.1) != mended.value(it.1)) {
        let [before, after] = [&best, &mended].map(|solution| shift_name(ward, solution, it));
        writeln!(out, "{} on day {day}: {before} becomes {after}", ward.staff[person].name)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments =
            Arguments::read(std::env::args_os().skip(1), &["--full-cover", "--sick NAME:DAYS"])?;
        let ward = read::curtois(&input::text_or(arguments.file.clone(), WEEK)?)?;
        let sick = arguments.all("--sick").map(|it| sick_days(&ward, &it.to_string_lossy()));
        let sick = sick.collect::<Result<Vec<_>, _>>()?.concat();
        plan(&ward, arguments.limits, arguments.all("--full-cover").count() > 0, &sick, out)
    })
}

#[cfg(test)]
fn printed(text: &str, has_full_cover: bool, sick: &[(usize, usize)]) -> String {
    let mut out = Vec::new();
    plan(&read::curtois(text).unwrap(), Limits::NONE, has_full_cover, sick, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn of_two_who_ask_for_one_shift_the_lighter_wish_is_broken() {
    let text = printed(WEEK, false, &[]);
    assert!(
        text.starts_with("2 optimal\n")
            && text.ends_with("\nBroken, for 2: Bo asked for L on day 0\n"),
        "{text}"
    );
}

#[test]
fn a_sick_day_is_repaired() {
    let text = printed(WEEK, false, &[(2, 0)]);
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
