//! Hashiwokakero: join the islands into one network, by straight bridges that never cross. Two
//! islands have at most two bridges, and a clue says how many meet its island. `?` is an island
//! with any number.
//!
//! `cargo run --release --example hashiwokakero [FILE] [--unique]`

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::process::ExitCode;

use csp_core::{Constraint, Direction, Expr, Graph, Grid, IntVar, Model, Solution, sum};
use pencil::clues::{self, Clue};
use pencil::{puzzle, read};

type Clues = Grid<Option<Clue>>;
type Position = (usize, usize);

const SMALL: &str = "7 7
1 - 4 - - - 3
- - - - - - -
3 - 4 - 1 - -
- - - - - - 3
- - 4 - 2 - -
2 - - 1 - - 2
- - 2 - - - -";

/// The way from an island to the next one on its right, or below it.
struct Span {
    from: Position,
    to: Position,
    /// The cells between the two islands.
    water: Vec<Position>,
    bridges: IntVar,
}

impl Span {
    fn is_bridged(&self) -> Constraint {
        self.bridges.at_least(1)
    }
}

/// Bridges run straight from one island to the next, and two islands have at most two.
fn spans(model: &mut Model, clues: &Clues) -> Vec<Span> {
    let positions = clues.positions();
    let mut spans = Vec::new();
    for (from, _) in clues.indexed().filter(|(_, clue)| clue.is_some()) {
        for direction in [Direction::Right, Direction::Down] {
            let mut water = positions.ray(from, direction);
            let Some(length) = water.iter().position(|&at| clues[at].is_some()) else { continue };
            let to = water[length];
            water.truncate(length);
            let bridges = model.int(format!("{from:?} to {to:?}"), 0..=2);
            spans.push(Span { from, to, water, bridges });
        }
    }
    spans
}

fn model(clues: &Clues) -> (Model, Vec<Span>) {
    let mut model = Model::new();
    let spans = spans(&mut model, clues);

    let mut bridges_at = clues.map(|_| Expr::from(0));
    let mut spans_over = clues.map(|_| Vec::new());
    for span in &spans {
        bridges_at[span.from] += span.bridges;
        bridges_at[span.to] += span.bridges;
        for &at in &span.water {
            spans_over[at].push(span.is_bridged());
        }
    }

    for (at, clue) in clues.indexed() {
        match *clue {
            // A clue says how many bridges meet its island.
            Some(Clue::Number(count)) => model.require(bridges_at[at].equals(count)),
            Some(Clue::Unknown) => continue,
            // Bridges never cross.
            None => model.require(sum(&spans_over[at]).at_most(1)),
        };
    }

    // The bridges join all the islands into one network.
    let islands = clues.positions().into_iter().filter(|&at| clues[at].is_some());
    let nodes = islands.map(|island| (island, true));
    let edges = spans.iter().map(|span| (span.from, span.to, span.is_bridged()));
    model.require(Graph::new(nodes, edges).is_connected());

    (model, spans)
}

/// A cell is two characters high and four wide, which looks square.
fn draw(clues: &Clues, spans: &[Span], solution: &Solution) -> String {
    let height = 2 * clues.height() - 1;
    let width = 4 * clues.width() - 3;
    let mut picture = Grid::from_fn(height, width, |_, _| " ".to_string());
    for ((row, column), &clue) in clues.indexed() {
        picture[(2 * row, 4 * column)] = clues::written_or(clue, " ");
    }

    for span in spans {
        let (upright, level) = match solution.value(span.bridges) {
            0 => continue,
            1 => ("│", "─"),
            _ => ("║", "═"),
        };
        let (top, left) = span.from;
        let (bottom, right) = span.to;
        for y in 2 * top + 1..2 * bottom {
            picture[(y, 4 * left)] = upright.into();
        }
        for x in 4 * left + 1..4 * right {
            picture[(2 * top, x)] = level.into();
        }
    }

    let lines = picture.rows().map(|row| row.concat().trim_end().to_string());
    Vec::from_iter(lines).join("\n")
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let text = arguments.text_or(SMALL)?;
        let clues = read::hashiwokakero(&text)?;
        let (model, spans) = model(&clues);
        arguments.answer(&model, out, |solution| draw(&clues, &spans, solution))
    })
}

#[test]
fn bridges_make_one_network_and_never_cross() {
    let clues = read::hashiwokakero("2 2\n2 2\n2 2").unwrap();
    let (square, spans) = model(&clues);
    assert_eq!(draw(&clues, &spans, &puzzle::only_solution(&square)), "2───2\n│   │\n2───2");

    let (small, _) = model(&read::hashiwokakero(SMALL).unwrap());
    puzzle::only_solution(&small);

    let (crossed, _) = model(&read::hashiwokakero("3 3\n2 2 -\n2 - 1\n- 1 -").unwrap());
    assert_eq!(crossed.solver().unwrap().count().exact(), Some(0));
}

#[test]
fn a_question_mark_is_an_island_with_any_number_of_bridges() {
    let clues = read::hashiwokakero("1 3\n1 ? 2").unwrap();
    let (model, spans) = model(&clues);
    assert_eq!(draw(&clues, &spans, &puzzle::only_solution(&model)), "1───?═══2");
}
