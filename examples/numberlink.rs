//! Numberlink: join each two equal numbers, or letters, by a path. The paths never meet, and
//! together fill the grid. Those of a puzz.link address leave cells empty if they must.
//!
//! `cargo run --release --example numberlink [FILE] [--unique]`

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::collections::BTreeMap;
use std::error::Error;
use std::process::ExitCode;

use csp_core::{BoolVar, Choice, Graph, Grid, Links, Model, Outcome, Solution, all};
use pencil::{puzzle, read};

type Clues = Grid<Option<String>>;
type Position = (usize, usize);

const SMALL: &str = "6 6
3 - - - - 1
4 - - 4 - -
3 - - - - -
- - - - - -
- 2 - - - 2
- - - - - 1";

/// The number of a cell that is on no path.
const EMPTY: &str = "·";

struct Paths {
    /// The number of the path that each cell is on.
    number: Grid<Choice<String>>,
    line: Links<BoolVar>,
}

/// The two cells that have each number.
fn ends(clues: &Clues) -> Result<BTreeMap<String, [Position; 2]>, String> {
    let mut cells_with = BTreeMap::<String, Vec<Position>>::new();
    for (at, clue) in clues.indexed() {
        if let Some(label) = clue {
            cells_with.entry(label.clone()).or_default().push(at);
        }
    }

    let mut ends = BTreeMap::new();
    for (label, cells) in cells_with {
        let [from, to] = cells[..] else {
            let times = cells.len();
            return Err(format!(
                "each number must be there twice, but {label} is there {times} times"
            ));
        };
        ends.insert(label, [from, to]);
    }
    Ok(ends)
}

fn model(clues: &Clues) -> Result<(Model, Paths), String> {
    let ends = ends(clues)?;
    let mut model = Model::new();

    // The paths never meet: each cell is on at most one.
    let labels = ends.keys().cloned().chain([EMPTY.into()]);
    let number = model.choice_grid("number", clues.height(), clues.width(), labels);

    // A path steps between neighbours, and keeps its number.
    let line = model.links("line", clues.height(), clues.width());
    for (one, other, is_used) in line.indexed() {
        let keeps_its_number = number[one].equals(&number[other]) & !number[one].is(EMPTY);
        model.require(is_used.implies(keeps_its_number));
    }

    // The cells of each number make a path between its two clues.
    for (label, [from, to]) in ends {
        let is_on_path = number.map(|cell| cell.is(label.clone()));
        let steps =
            line.indexed().map(|(one, other, is_used)| (one, other, is_used & &is_on_path[one]));
        model.require(Graph::new(is_on_path.indexed(), steps).is_path(from, to));
    }

    Ok((model, Paths { number, line }))
}

/// The model, with the paths filling the grid unless the text is an address and they cannot.
fn model_of(text: &str) -> Result<(Model, Paths), Box<dyn Error>> {
    let (mut model, paths) = model(&read::numberlink(text)?)?;
    let is_filled = all(paths.number.iter().map(|number| !number.is(EMPTY)));
    let must_leave_cells = read::is_an_address(text)
        && model.solver()?.assuming([&is_filled])?.solve() == Outcome::NoSolution;
    if !must_leave_cells {
        model.require(is_filled);
    }
    Ok((model, paths))
}

/// The cells are at the even places of the picture, and the links between them.
fn draw(Paths { number, line }: &Paths, solution: &Solution) -> String {
    let height = 2 * number.height() - 1;
    let width = 2 * number.width() - 1;
    let mut picture = Grid::from_fn(height, width, |_, _| String::new());
    for ((row, column), cell) in number.indexed() {
        picture[(2 * row, 2 * column)] = solution.value(cell).to_string();
    }

    for ((top, left), (bottom, right), is_used) in line.indexed() {
        if solution.value(is_used) {
            let stroke = if top == bottom { "─" } else { "│" };
            picture[(top + bottom, left + right)] = stroke.into();
        }
    }
    picture.to_string()
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let text = arguments.text_or(SMALL)?;
        let (model, paths) = model_of(&text)?;
        arguments.answer(&model, out, |solution| draw(&paths, solution))
    })
}

#[test]
fn paths_fill_the_grid() {
    let read = model_of;
    let (model, paths) = read("2 3\n1 - 1\n2 - 2").unwrap();
    assert_eq!(draw(&paths, &puzzle::only_solution(&model)), "1 ─ 1 ─ 1\n         \n2 ─ 2 ─ 2");
    let (model, paths) = read("A.A\nb.b").unwrap();
    assert_eq!(draw(&paths, &puzzle::only_solution(&model)), "A ─ A ─ A\n         \nb ─ b ─ b");

    // The ways through all of a 5 x 5 grid between opposite corners: A001184 in the OEIS.
    let (corners, _) = read("5 5\n1 - - - -\n- - - - -\n- - - - -\n- - - - -\n- - - - 1").unwrap();
    assert_eq!(corners.solver().unwrap().count().exact(), Some(104));

    let (small, _) = read(SMALL).unwrap();
    puzzle::only_solution(&small);
    assert!(read("1 2\n1 -").err().unwrap().to_string().contains("twice"));
}

#[test]
fn only_an_address_may_leave_a_cell_empty() {
    let (model, paths) = model_of("https://puzz.link/p?numlin/3/1/11g").unwrap();
    assert_eq!(draw(&paths, &puzzle::only_solution(&model)), "1 ─ 1   ·");

    let (model, _) = model_of("1 3\n1 1 -").unwrap();
    assert_eq!(model.solver().unwrap().solve(), Outcome::NoSolution);
}
