//! Records the search for a timetable of exams, and shows it as a tree.
//!
//! With no argument it prints text. Given a file, it writes the format that the extension names:
//! `cargo run --example search_tree -- exams.html`.

mod support;

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use csp_core::heuristics::InputOrder;
use csp_core::{Choice, Model, Propagation};
use csp_tree::{DEFAULT_NODE_LIMIT, Format, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Day {
    Mon,
    Tue,
    Wed,
    Thu,
}

fn search() -> Result<Tree, Box<dyn Error>> {
    let mut model = Model::new();
    let days = [Day::Mon, Day::Tue, Day::Wed, Day::Thu];
    let exams = ["algebra", "biology", "chemistry", "drama", "economics"];
    let [algebra, biology, chemistry, drama, economics] =
        exams.map(|exam| model.choice(exam, days));

    // No student has two exams on one day.
    let sciences = [&algebra, &biology, &chemistry];
    let arts = [&algebra, &drama, &economics];
    model.require(Choice::all_different(sciences)).named("science students");
    model.require(Choice::all_different(arts)).named("arts students");

    // Some exams must come before others.
    let before = |early: &Choice<Day>, late: &Choice<Day>| early.index().less_than(late.index());
    model.require(before(&biology, &drama)).named("biology before drama");
    model.require(before(&economics, &chemistry)).named("economics before chemistry");

    // Chemistry and drama both need the hall, and algebra cannot be on Thursday.
    model.require(chemistry.not_equals(&drama)).named("one exam a day in the hall");
    model.require(algebra.satisfies(|&day| day != Day::Thu)).named("no algebra on Thursday");

    let solver =
        model.solver()?.propagation(Propagation::ForwardChecking).variable_order(InputOrder);
    Ok(Tree::record(&solver, DEFAULT_NODE_LIMIT).titled("Five exams in four days"))
}

fn main() -> ExitCode {
    support::run_with_argument(|path, out| {
        let tree = search()?;
        let Some(path) = path else {
            tree.write(Format::Text, out)?;
            return Ok(());
        };
        let format = Format::from_path(&path)?;
        let written = File::create(&path).and_then(|file| tree.write(format, file));
        written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        Ok(())
    })
}

#[test]
fn the_tree_holds_every_timetable_and_names_what_fails() {
    // A code has two bits for each exam's day.
    let is_timetable = |code: &u32| {
        let [algebra, biology, chemistry, drama, economics] =
            [0, 2, 4, 6, 8].map(|shift| (code >> shift) & 3);
        ![biology, chemistry, drama, economics, Day::Thu as u32].contains(&algebra)
            && biology != chemistry
            && drama != economics
            && biology < drama
            && economics < chemistry
            && chemistry != drama
    };
    let tree = search().unwrap();
    let solutions = tree.nodes().filter(|node| node.outcome() == csp_tree::NodeOutcome::Solution);
    assert_eq!(solutions.count(), (0..1024).filter(is_timetable).count());
    assert!(tree.nodes().any(|node| node.constraint() == Some("biology before drama")));
}
