//! A week of shifts for a ward, and why a week with too many days off asked for has none.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Choice, Grid, Model, Outcome, Solution};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shift {
    Off,
    Day,
    Night,
}
use Shift::{Day, Night, Off};

const NURSES: [&str; 5] = ["A", "B", "C", "D", "E"];
const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

fn ward() -> (Model, Grid<Choice<Shift>>) {
    let mut model = Model::new();
    let shift = model.choice_grid("shift", NURSES.len(), DAYS.len(), [Off, Day, Night]);

    // Each day, two nurses work by day and one by night.
    for (day, shifts) in DAYS.iter().zip(shift.columns()) {
        let by_day = Choice::count(&shifts, Day);
        let by_night = Choice::count(&shifts, Night);
        model.require(by_day.equals(2)).named(format!("two work {day} by day"));
        model.require(by_night.equals(1)).named(format!("one works {day} night"));
    }

    for (nurse, week) in NURSES.iter().zip(shift.rows()) {
        // Each nurse has at least two days off, and at most two nights.
        let days_off = Choice::count(&week, Off);
        let nights = Choice::count(&week, Night);
        model.require(days_off.at_least(2)).named(format!("{nurse} has two days off"));
        model.require(nights.at_most(2)).named(format!("{nurse} has two nights at most"));

        // No day shift follows a night.
        for (day, pair) in DAYS.iter().zip(week.windows(2)) {
            let sleeps = pair[0].is(Night).implies(!pair[1].is(Day));
            model.require(sleeps).named(format!("{nurse} sleeps after {day} night"));
        }
    }
    (model, shift)
}

/// A request for a day off, by positions in `NURSES` and `DAYS`.
#[derive(Clone, Copy)]
struct DayOff {
    nurse: usize,
    day: usize,
}

/// The roster with these days off, or else why there is none.
fn plan(days_off: &[DayOff]) -> Result<String, Box<dyn Error>> {
    let (model, shift) = ward();

    let mut requests = Vec::new();
    for &DayOff { nurse, day } in days_off {
        let name = format!("{} asked for {} off", NURSES[nurse], DAYS[day]);
        requests.push(shift[(nurse, day)].is(Off).named(name));
    }

    let solver = model.solver()?.assuming(requests)?;
    match solver.solve() {
        Outcome::Solved(solution) => Ok(draw(&shift, &solution)),
        _ => Ok(solver.explain().to_string()),
    }
}

/// A table with the days along its top, and the nurses down its side.
fn draw(shift: &Grid<Choice<Shift>>, solution: &Solution) -> String {
    let cell = |row: usize, column: usize| match (row, column) {
        (0, 0) => String::new(),
        (0, day) => DAYS[day - 1].into(),
        (nurse, 0) => NURSES[nurse - 1].into(),
        (nurse, day) => format!("{:?}", solution.value(&shift[(nurse - 1, day - 1)])),
    };
    Grid::from_fn(1 + NURSES.len(), 1 + DAYS.len(), cell).to_string()
}

const A_ON_MONDAY: DayOff = DayOff { nurse: 0, day: 0 };
const B_ON_SATURDAY: DayOff = DayOff { nurse: 1, day: 5 };
const C_ON_SATURDAY: DayOff = DayOff { nurse: 2, day: 5 };
const D_ON_WEDNESDAY: DayOff = DayOff { nurse: 3, day: 2 };
const E_ON_SATURDAY: DayOff = DayOff { nurse: 4, day: 5 };

const ORDINARY: [DayOff; 4] = [A_ON_MONDAY, B_ON_SATURDAY, C_ON_SATURDAY, D_ON_WEDNESDAY];
const OVERBOOKED: [DayOff; 5] =
    [A_ON_MONDAY, B_ON_SATURDAY, C_ON_SATURDAY, D_ON_WEDNESDAY, E_ON_SATURDAY];

fn main() -> ExitCode {
    support::run(|out| {
        writeln!(out, "{}\n", plan(&ORDINARY)?)?;
        writeln!(out, "Then E asks for Saturday off too.\n{}", plan(&OVERBOOKED)?)?;
        Ok(())
    })
}

#[test]
fn the_overbooked_week_is_explained() {
    assert_eq!(plan(&ORDINARY).unwrap().matches("Night").count(), 7);
    assert_eq!(
        plan(&OVERBOOKED).unwrap(),
        "These cannot all hold:\n- two work Sat by day\n- one works Sat night\n\
         - B asked for Sat off\n- C asked for Sat off\n- E asked for Sat off"
    );
}
