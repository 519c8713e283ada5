//! Hashiwokakero: join the islands into one network, by straight bridges that never cross. Two islands have
//! at most two bridges, and a clue says how many meet its island. `?` is an island with any number.
//!
//! `cargo run --release --example hashiwokakero [FILE] [--unique]`

#[path = "support/clues.rs"]
mod clues;
#[path = "support/input.rs"]
mod input;
#[path = "support/puzzle.rs"]
mod puzzle;
mod support;

use std::process::ExitCode;

use clues::Clue;
use csp_core::{Constraint, Expr, Graph, Grid, IntVar, Model, Solution, sum};

type Clues = Grid<Option<Clue>>;

const SMALL: &str = "7 7
1 - 4 - - - 3
- - - - - - -
3 - 4 - 1 - -
- - - - - - 3
- - 4 - 2 - -
2 - - 1 - - 2
- - 2 - - - -";

/// The cells from one island to the next, and how many bridges they have.
type Span = (Vec<(usize, usize)>, IntVar);

fn model(clues: &Clues) -> (Model, Vec<Span>) {
    let (mut model, mut spans) = (Model::new(), Vec::new());
    let (mut meeting, mut crossing) = (clues.map(|_| Expr::from(0)), clues.map(|_| Vec::new()));
    for line in clues.positions().lines() {
        let islands = Vec::from_iter((0..line.len()).filter(|&it| clues[line[it]].is_some()));
        for span in islands.windows(2).map(|pair| &line[pair[0]..=pair[1]]) {
            let [from, water @ .., to] = span else { continue };
            let bridges = model.int(format!("{from:?} to {to:?}"), 0..=2);
            [from, to].into_iter().for_each(|&at| meeting[at] += bridges);
            water.iter().for_each(|&at| crossing[at].push(bridges.at_least(1)));
            spans.push((span.to_vec(), bridges));
        }
    }
    for (at, clue) in clues.indexed() {
        match *clue {
            Some(Clue::Number(bridges)) => model.require(meeting[at].equals(bridges)),
            Some(Clue::Unknown) => continue,
            None => model.require(sum(&crossing[at]).at_most(1)),
        };
    }
    let islands =
        clues.indexed().filter_map(|(at, clue)| clue.map(|_| (at, Constraint::constant(true))));
    let joins =
        spans.iter().map(|(span, bridges)| (span[0], span[span.len() - 1], bridges.at_least(1)));
    model.require(Graph::new(islands, joins).is_connected());
    (model, spans)
}

fn draw(clues: &Clues, spans: &[Span], solution: &Solution) -> String {
    let sign = |y: usize, x: usize| {
        clues::written_or(clues[(y / 2, x / 4)].filter(|_| y % 2 + x % 4 == 0), " ")
    };
    let mut picture = Grid::from_fn(2 * clues.height() - 1, 4 * clues.width() - 3, sign);
    for (span, bridges) in
        spans.iter().map(|(span, it)| (span, solution.value(it) as usize)).filter(|it| it.1 > 0)
    {
        let ((top, left), (bottom, right)) = (span[0], span[span.len() - 1]);
        (2 * top + 1..2 * bottom)
            .for_each(|y| picture[(y, 4 * left)] = ["│", "║"][bridges - 1].into());
        (4 * left + 1..4 * right)
            .for_each(|x| picture[(2 * top, x)] = ["─", "═"][bridges - 1].into());
    }
    Vec::from_iter(picture.rows().map(|it| it.concat().trim_end().to_string())).join("\n")
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let clues = clues::numbers(&input::text_or(arguments.file.clone(), SMALL)?, 1..=8)?;
        let (model, spans) = model(&clues);
        arguments.answer(&model, out, |solution| draw(&clues, &spans, solution))
    })
}

#[test]
fn bridges_make_one_network_and_never_cross() {
    let clues = clues::numbers("2 2\n2 2\n2 2", 1..=8).unwrap();
    let (square, spans) = model(&clues);
    assert_eq!(draw(&clues, &spans, &puzzle::only_solution(&square)), "2───2\n│   │\n2───2");
    puzzle::only_solution(&model(&clues::numbers(SMALL, 1..=8).unwrap()).0);
    let crossed = model(&clues::numbers("3 3\n2 2 -\n2 - 1\n- 1 -", 1..=8).unwrap()).0;
    assert_eq!(crossed.solver().unwrap().count().exact(), Some(0));
}

#[test]
fn a_question_mark_is_an_island_with_any_number_of_bridges() {
    let clues = clues::numbers("1 3\n1 ? 2", 1..=8).unwrap();
    let (model, spans) = model(&clues);
    assert_eq!(draw(&clues, &spans, &puzzle::only_solution(&model)), "1───?═══2");
}
