//! Numberlink: join each two equal numbers, or letters, by a path. The paths never meet, and together fill the grid.
//!
//! `cargo run --release --example numberlink [FILE] [--unique]`

#[path = "support/clues.rs"]
mod clues;
#[path = "support/input.rs"]
mod input;
#[path = "support/puzzle.rs"]
mod puzzle;
mod support;

use std::collections::BTreeMap;
use std::process::ExitCode;

use csp_core::{BoolVar, Choice, Graph, Grid, Model, Solution};

type Clues = Grid<Option<String>>;
type Position = (usize, usize);

const SMALL: &str = "6 6
3 - - - - 1
4 - - 4 - -
3 - - - - -
- - - - - -
- 2 - - - 2
- - - - - 1";

struct Links {
    number: Grid<Choice<String>>,
    joins: Vec<(Position, Position, BoolVar)>,
}

fn model(clues: &Clues) -> Result<(Model, Links), String> {
    let mut ends = BTreeMap::<String, Vec<Position>>::new();
    for (at, clue) in clues.indexed() {
        if let Some(label) = clue {
            ends.entry(label.clone()).or_default().push(at);
        }
    }
    let mut model = Model::new();
    let number = model.choice_grid("number", clues.height(), clues.width(), ends.keys().cloned());
    let joins = Vec::from_iter(
        clues.adjacent_pairs().map(|(a, b)| (a, b, model.bool(format!("{a:?} to {b:?}")))),
    );
    for (one, other, is_joined) in &joins {
        model.require(is_joined.implies(number[*one].equals(&number[*other])));
    }
    for (own, ends) in ends {
        let [from, to] = ends[..] else {
            return Err(format!(
                "each number must be there twice, but {own} is there {} times",
                ends.len()
            ));
        };
        let cells = number.map(|cell| cell.is(own.clone()));
        let steps =
            joins.iter().map(|&(one, other, is_joined)| (one, other, is_joined & &cells[one]));
        model.require(Graph::new(cells.indexed(), steps).is_path(from, to));
    }
    Ok((model, Links { number, joins }))
}

fn draw(Links { number, joins }: &Links, solution: &Solution) -> String {
    let sign = |y: usize, x: usize| {
        if y % 2 + x % 2 == 0 {
            solution.value(&number[(y / 2, x / 2)]).to_string()
        } else {
            String::new()
        }
    };
    let mut picture = Grid::from_fn(2 * number.height() - 1, 2 * number.width() - 1, sign);
    for (one, other, _) in joins.iter().filter(|it| solution.value(it.2)) {
        picture[(one.0 + other.0, one.1 + other.1)] =
            if one.0 == other.0 { "─" } else { "│" }.into();
    }
    picture.to_string()
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let (model, links) =
            model(&clues::labels(&input::text_or(arguments.file.clone(), SMALL)?)?)?;
        arguments.answer(&model, out, |solution| draw(&links, solution))
    })
}

#[test]
fn paths_fill_the_grid() {
    let read = |text| model(&clues::labels(text).unwrap());
    let (model, links) = read("2 3\n1 - 1\n2 - 2").unwrap();
    assert_eq!(draw(&links, &puzzle::only_solution(&model)), "1 ─ 1 ─ 1\n         \n2 ─ 2 ─ 2");
    let (model, links) = read("A.A\nb.b").unwrap();
    assert_eq!(draw(&links, &puzzle::only_solution(&model)), "A ─ A ─ A\n         \nb ─ b ─ b");
    // The ways through all of a 5 x 5 grid between opposite corners: A001184 in the OEIS.
    let corners = read("5 5\n1 - - - -\n- - - - -\n- - - - -\n- - - - -\n- - - - 1").unwrap().0;
    assert_eq!(corners.solver().unwrap().count().exact(), Some(104));
    puzzle::only_solution(&read(SMALL).unwrap().0);
    assert!(read("1 2\n1 -").err().unwrap().contains("twice"));
}
