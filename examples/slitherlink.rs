//! Slitherlink: draw one loop along the lines of a grid. A clue says how many sides of its cell the
//! loop takes.
//!
//! `cargo run --release --example slitherlink [FILE] [--unique]`. Piped, it prints `x` for each
//! cell inside the loop. `slitherlink --generate ROWS COLUMNS [SEED]` prints a puzzle that has no
//! clue to spare.

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::Random;
use csp_core::{BoolVar, Borders, Expr, Grid, Learning, MinimalClues, Model, sum};
use pencil::clues::{self, Clue};
use pencil::{draw, puzzle, read};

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

    // The outline of the inside is one loop.
    let fence = inside.outline();
    model.require(fence.is_loop()).named("one loop");

    let sides = inside.positions().map(|&at| sum(fence.around(at)));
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

fn picture(clues: &Clues, fence: &Borders<bool>) -> String {
    draw::walls(fence, &clues.map(|&clue| clues::written_or(clue, "")))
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
            let cells = puzzle::crosses(&solution.value(&inside));
            puzzle::shown(&cells, || picture(&clues, &solution.value(inside.outline())))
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
    let picture = picture(&clues, &puzzle::only_solution(&model).value(inside.outline()));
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
