//! Records the search for a timetable of exams, or for a Sudoku's solution, and shows it as a tree.
//!
//! `cargo run --example search_tree -- [--sudoku] [FILE]`. With no file it prints text. Otherwise
//! it writes the format that the extension names. The page `sudoku.html` has the grid as a board.

mod support;

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use csp_core::heuristics::{FirstFail, InputOrder};
use csp_core::{Choice, Model, Propagation, all_different};
use csp_tree::{DEFAULT_NODE_LIMIT, Format, Tree};

const CLUES: &str =
    "6.41...3......7.5.3.....7.9....3.8.2.5.9........7.2.1...35....7..........8....5.1";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Day {
    Mon,
    Tue,
    Wed,
    Thu,
}

fn exams() -> Result<Tree, Box<dyn Error>> {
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

fn sudoku() -> Result<Tree, Box<dyn Error>> {
    let mut model = Model::new();

    // The page draws any grid of variables as a board, and finds the boxes among the constraints.
    let cell = model.int_grid("cell", 9, 9, 1..=9);
    for row in cell.rows() {
        model.require(all_different(row)).named("a row");
    }
    for column in cell.columns() {
        model.require(all_different(column)).named("a column");
    }
    for block in cell.blocks(3, 3) {
        model.require(all_different(block)).named("a box");
    }
    for (cell, clue) in cell.iter().zip(CLUES.chars()) {
        if let Some(digit) = clue.to_digit(10) {
            model.require(cell.equals(digit));
        }
    }

    let solver = model.solver()?.variable_order(FirstFail);
    Ok(Tree::record(&solver, DEFAULT_NODE_LIMIT).titled("Sudoku"))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let (flags, mut files): (Vec<_>, Vec<_>) =
            std::env::args_os().skip(1).partition(|argument| argument == "--sudoku");
        let path = files.pop();
        if let Some(extra) = files.first() {
            return Err(format!("unexpected argument {extra:?}: give [--sudoku] [FILE]").into());
        }

        let tree = if flags.is_empty() { exams()? } else { sudoku()? };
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
    let tree = exams().unwrap();
    let solutions = tree.nodes().filter(|node| node.outcome() == csp_tree::NodeOutcome::Solution);
    assert_eq!(solutions.count(), (0..1024).filter(is_timetable).count());
    assert!(tree.nodes().any(|node| node.constraint() == Some("biology before drama")));
}

#[test]
fn the_sudoku_takes_some_search_and_has_one_solution() {
    let tree = sudoku().unwrap();
    let count = |outcome| tree.nodes().filter(|node| node.outcome() == outcome).count();
    assert_eq!(count(csp_tree::NodeOutcome::Solution), 1);
    assert!(count(csp_tree::NodeOutcome::Failure) > 0 && !tree.is_cut());
}
