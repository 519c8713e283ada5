//! Slitherlink: draw one loop along the lines of a grid. A clue says how many sides of its cell the
//! loop takes.
//!
//! `cargo run --release --example slitherlink [FILE] [--unique]`. Piped, it prints `x` for each
//! cell inside the loop. `slitherlink --generate ROWS COLUMNS [SEED]` prints a puzzle that has no
//! clue to spare.

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::Random;
use csp_core::{BoolVar, Expr, Graph, Grid, Learning, MinimalClues, Model, any, sum};
use pencil::clues::{self, Clue};
use pencil::{puzzle, read};

type Clues = Grid<Option<Clue>>;

const SMALL: &str = "5 5
- - - - 1
2 - - - -
0 - 2 2 2
- - - 1 -
- 0 - - 3";

struct Loop {
    /// Whether each cell is inside the loop.
    inside: Grid<BoolVar>,
    /// How many of each cell's sides the loop takes.
    sides: Grid<Expr>,
}

/// The rules of a grid that has no clues.
fn one_loop(model: &mut Model, height: usize, width: usize) -> Loop {
    let inside = model.bool_grid("inside", height, width);

    // An edge is drawn where it parts the inside from the outside. An edge on the rim has no cell
    // on one side, and `any` of nothing is false.
    let mut is_drawn = BTreeMap::new();
    for edge in inside.edges() {
        let [one, other] = edge.cells.map(|cell| any(cell.map(|at| inside[at])));
        is_drawn.insert(edge, one ^ other);
    }

    // The drawn edges make one loop.
    let edges = is_drawn.iter().map(|(edge, is_drawn)| (edge.ends[0], edge.ends[1], is_drawn));
    model.require(Graph::of_edges(edges).is_loop()).named("one loop");

    let sides = inside.positions().map(|&at| sum(inside.edges_of(at).map(|edge| &is_drawn[&edge])));
    Loop { inside, sides }
}

fn model(clues: &Clues) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let Loop { inside, sides } = one_loop(&mut model, clues.height(), clues.width());

    // A clue says how many sides of its cell the loop takes.
    for (at, clue) in clues.indexed() {
        if let Some(Clue::Number(count)) = *clue {
            model.require(sides[at].equals(count));
        }
    }
    (model, inside)
}

/// Draws a random loop, gives every cell its clue, and then drops the clues that are not needed.
fn generate(height: usize, width: usize, seed: u64) -> Result<Clues, Box<dyn Error>> {
    let mut model = Model::new();
    let Loop { inside, sides } = one_loop(&mut model, height, width);
    let solver = model.solver()?;

    // A loop that enters every square of three by three winds all over the grid.
    let enters_every_square = inside.windows(3, 3).map(|square| sum(square).is_in(1..9));
    let winding = solver
        .assuming(enters_every_square)?
        .variable_order(Random)
        .value_order(Random)
        .learning(Learning::Always)
        .restarts("luby:50".parse()?);

    let mut rng = fastrand::Rng::with_seed(seed);
    let mut cells = Vec::from_iter(sides.positions());
    loop {
        let answer = winding.clone().seed(rng.u64(..)).solve().into_result()?;
        let counts = answer.value(&sides);

        // The order of the clues decides which are kept, so shuffle them.
        cells.sort_by_cached_key(|_| rng.u64(..));
        let all_clues = cells.iter().map(|&at| sides[at].equals(counts[at]));
        let MinimalClues::Kept(kept) = solver.minimal_clues(all_clues)? else {
            // Another loop has just the same clues.
            continue;
        };

        let mut clues = counts.map(|_| None);
        for index in kept {
            let at = cells[index];
            clues[at] = Some(Clue::Number(counts[at] as usize));
        }
        return Ok(clues);
    }
}

/// The directions in which the loop leaves a place in the picture.
#[derive(Default)]
struct Exits {
    up: bool,
    down: bool,
    left: bool,
    right: bool,
}

impl Exits {
    fn stroke(&self) -> Option<char> {
        match self {
            Self { up: true, down: true, .. } => Some('│'),
            Self { left: true, right: true, .. } => Some('─'),
            Self { up: true, left: true, .. } => Some('┘'),
            Self { up: true, right: true, .. } => Some('└'),
            Self { down: true, left: true, .. } => Some('┐'),
            Self { down: true, right: true, .. } => Some('┌'),
            _ => None,
        }
    }
}

/// A cell is two characters high and four wide, which looks square.
fn draw(clues: &Clues, inside: &Grid<bool>) -> String {
    let height = 2 * clues.height() + 1;
    let width = 4 * clues.width() + 1;

    let mut exits = Grid::from_fn(height, width, |_, _| Exits::default());
    for edge in inside.edges() {
        let [one, other] = edge.cells.map(|cell| cell.is_some_and(|at| inside[at]));
        if one == other {
            continue;
        }
        let [(top, left), (bottom, right)] = edge.ends;
        for y in 2 * top..2 * bottom {
            exits[(y, 4 * left)].down = true;
            exits[(y + 1, 4 * left)].up = true;
        }
        for x in 4 * left..4 * right {
            exits[(2 * top, x)].right = true;
            exits[(2 * top, x + 1)].left = true;
        }
    }

    let picture = Grid::from_fn(height, width, |y, x| match exits[(y, x)].stroke() {
        Some(stroke) => stroke.to_string(),
        None if y % 2 == 0 && x % 4 == 0 => "·".into(),
        None if y % 2 == 1 && x % 4 == 2 => clues::written_or(clues[(y / 2, x / 4)], " "),
        None => " ".into(),
    });
    Vec::from_iter(picture.rows().map(|row| row.concat())).join("\n")
}

/// Reads the `ROWS COLUMNS [SEED]` after `--generate`.
fn generate_as_asked() -> Result<Clues, Box<dyn Error>> {
    const USAGE: &str = "--generate takes ROWS and COLUMNS, each from 2 to 30, and perhaps a SEED";
    let mut numbers = Vec::new();
    for argument in std::env::args_os().skip(2) {
        numbers.push(argument.to_string_lossy().parse::<u64>().map_err(|_| USAGE)?);
    }
    match numbers[..] {
        [rows @ 2..=30, columns @ 2..=30] => generate(rows as usize, columns as usize, 0),
        [rows @ 2..=30, columns @ 2..=30, seed] => generate(rows as usize, columns as usize, seed),
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    support::conclude(|out| {
        if std::env::args_os().nth(1).is_some_and(|first| first == "--generate") {
            let cells = generate_as_asked()?.map(|&clue| clues::written_or(clue, "-"));
            writeln!(out, "{}", puzzle::written(&cells))?;
            return Ok(());
        }

        let arguments = puzzle::Arguments::read()?;
        let text = arguments.text_or(SMALL)?;
        let clues = read::slitherlink(&text)?;
        let (model, inside) = model(&clues);
        arguments.answer(&model, out, |solution| {
            let inside = solution.value(&inside);
            puzzle::shown(&inside, || draw(&clues, &inside))
        })
    })
}

#[test]
fn a_blank_grid_has_every_loop() {
    // The cycles of the 4 x 4 and 5 x 5 grid graphs: A140517 in the OEIS.
    for (side, loops) in [(3, 213), (4, 9349)] {
        let (model, _) = model(&Grid::from_fn(side, side, |_, _| None));
        assert_eq!(model.solver().unwrap().count().exact(), Some(loops));
    }
}

#[test]
fn a_loop_is_drawn_around_its_clues() {
    let clues = read::slitherlink("1 3\n3 3 1").unwrap();
    let (model, inside) = model(&clues);
    let picture = draw(&clues, &puzzle::only_solution(&model).value(&inside));
    assert_eq!(picture, "┌───────┐   ·\n│ 3   3 │ 1  \n└───────┘   ·");
}

#[test]
fn a_generated_puzzle_has_one_solution_and_no_clue_to_spare() {
    let (small, _) = model(&read::slitherlink(SMALL).unwrap());
    puzzle::only_solution(&small);

    let clues = generate(6, 7, 1).unwrap();
    assert_eq!(clues, generate(6, 7, 1).unwrap());
    assert_ne!(clues, generate(6, 7, 2).unwrap());
    let (generated, _) = model(&clues);
    puzzle::only_solution(&generated);

    for at in clues.positions().into_iter().filter(|&at| clues[at].is_some()) {
        let mut fewer = clues.clone();
        fewer[at] = None;
        let (looser, _) = model(&fewer);
        let answer = looser.solver().unwrap().uniqueness();
        assert!(matches!(answer, csp_core::Uniqueness::Several(_)));
    }
}

#[test]
fn a_question_mark_allows_any_count() {
    let (model, _) = model(&read::slitherlink("1 2\n? ?").unwrap());
    assert_eq!(model.solver().unwrap().count().exact(), Some(3));
}
