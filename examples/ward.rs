//! A week of shifts for a ward, and why a week with too many days off asked for has none.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Choice, Grid, Model, Outcome};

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

    for (day, shifts) in DAYS.iter().zip(shift.columns()) {
        model
            .require(Choice::count(&shifts, Day).equals(2))
            .named(format!("two work {day} by day"));
        model
            .require(Choice::count(&shifts, Night).equals(1))
            .named(format!("one works {day} night"));
    }
    for (nurse, week) in NURSES.iter().zip(shift.rows()) {
        model
            .require(Choice::count(&week, Off).at_least(2))
            .named(format!("{nurse} has two days off"));
        model
            .require(Choice::count(&week, Night).at_most(2))
            .named(format!("{nurse} has two nights at most"));
        for (day, pair) in DAYS.iter().zip(week.windows(2)) {
            let rests = pair[0].is(Night).implies(!pair[1].is(Day));
            model.require(rests).named(format!("{nurse} sleeps after {day} night"));
        }
    }
    (model, shift)
}

/// The roster with these days off, each a nurse and a day, or else why there is none.
fn plan(days_off: &[(usize, usize)]) -> Result<String, Box<dyn Error>> {
    let (model, shift) = ward();
    let request = |&(nurse, day): &(usize, usize)| {
        shift[(nurse, day)].is(Off).named(format!("{} asked for {} off", NURSES[nurse], DAYS[day]))
    };
    let solver = model.solver()?.assuming(days_off.iter().map(request))?;
    let Outcome::Solved(solution) = solver.solve() else { return Ok(solver.explain().to_string()) };

    let table =
        Grid::from_fn(1 + NURSES.len(), 1 + DAYS.len(), |row, column| match (row, column) {
            (0, 0) => String::new(),
            (0, day) => DAYS[day - 1].into(),
            (nurse, 0) => NURSES[nurse - 1].into(),
            (nurse, day) => format!("{:?}", solution.value(&shift[(nurse - 1, day - 1)])),
        });
    Ok(table.to_string())
}

const ORDINARY: [(usize, usize); 4] = [(0, 0), (1, 5), (2, 5), (3, 2)];
const OVERBOOKED: [(usize, usize); 5] = [(0, 0), (1, 5), (2, 5), (3, 2), (4, 5)];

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
