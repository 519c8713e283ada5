//! Slitherlink: draw one loop along the lines of a grid. A clue says how many sides of its cell it takes.
//!
//! `cargo run --release --example slitherlink [FILE] [--unique]`. Piped, it prints `x` for each cell inside
//! the loop. `slitherlink --generate ROWS COLUMNS [SEED]` prints a puzzle that has no clue to spare.

#[path = "support/clues.rs"]
mod clues;
#[path = "support/input.rs"]
mod input;
#[path = "support/puzzle.rs"]
mod puzzle;
mod support;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use clues::Clue;
use csp_core::heuristics::Random;
use csp_core::{
    BoolVar, Constraint, Edge, Expr, Graph, Grid, Learning, MinimalClues, Model, any, sum,
};

type Clues = Grid<Option<Clue>>;

const SMALL: &str = "5 5
- - - - 1
2 - - - -
0 - 2 2 2
- - - 1 -
- 0 - - 3";

/// Whether each cell is inside the loop, and how many of its sides that takes.
fn rules(model: &mut Model, height: usize, width: usize) -> (Grid<BoolVar>, Grid<Expr>) {
    let inside = model.bool_grid("inside", height, width);
    let is_drawn = |edge: Edge| -> Constraint {
        let [one, other] = edge.cells.map(|cell| any(cell.map(|at| inside[at])));
        one ^ other
    };
    let drawn = BTreeMap::from_iter(inside.edges().map(|edge| (edge, is_drawn(edge))));
    let line = Graph::of_edges(drawn.iter().map(|(edge, it)| (edge.ends[0], edge.ends[1], it)));
    model.require(line.is_loop()).named("one loop");
    let sides = inside.positions().map(|&at| sum(inside.edges_of(at).map(|edge| &drawn[&edge])));
    (inside, sides)
}

fn model(clues: &Clues) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let (inside, sides) = rules(&mut model, clues.height(), clues.width());
    for (sides, clue) in sides.iter().zip(clues) {
        if let Some(Clue::Number(count)) = *clue {
            model.require(sides.equals(count));
        }
    }
    (model, inside)
}

fn generate(height: usize, width: usize, seed: u64) -> Result<Clues, Box<dyn Error>> {
    let (mut model, mut rng) = (Model::new(), fastrand::Rng::with_seed(seed));
    let (inside, sides) = rules(&mut model, height, width);
    let solver = model.solver()?;
    // A loop that leaves no wide area alone winds all over the grid.
    let winding = solver.assuming(inside.windows(3, 3).map(|it| sum(it).is_in(1..9)))?;
    let winding = winding.variable_order(Random).value_order(Random).learning(Learning::Always);
    let mut cells = Vec::from_iter(sides.positions());
    loop {
        let answer =
            winding.clone().restarts("luby:50".parse()?).seed(rng.u64(..)).solve().into_result()?;
        let counts = answer.value(&sides);
        cells.sort_by_cached_key(|_| rng.u64(..));
        let all_clues = cells.iter().map(|&at| sides[at].equals(counts[at]));
        if let MinimalClues::Kept(kept) = solver.minimal_clues(all_clues)? {
            let mut clues = counts.map(|_| None);
            for at in kept.into_iter().map(|position| cells[position]) {
                clues[at] = Some(Clue::Number(counts[at] as usize));
            }
            return Ok(clues);
        }
    }
}

fn draw(clues: &Clues, inside: &Grid<bool>) -> String {
    let (height, width) = (2 * clues.height() + 1, 4 * clues.width() + 1);
    // The directions in which the loop leaves each place: up 1, left 2, right 4 and down 8.
    let mut ways = Grid::from_fn(height, width, |_, _| 0);
    let is_inside = |cell: Option<_>| cell.is_some_and(|at| inside[at]);
    for Edge { ends: [(y, x), (below, _)], .. } in
        clues.edges().filter(|it| is_inside(it.cells[0]) != is_inside(it.cells[1]))
    {
        if below > y {
            (0..3).for_each(|step| ways[(2 * y + step, 4 * x)] |= [8, 9, 1][step]);
        } else {
            (0..5).for_each(|step| ways[(2 * y, 4 * x + step)] |= [4, 6, 6, 6, 2][step]);
        }
    }
    let strokes = Vec::from_iter("   ┘ └─  │┐ ┌".chars());
    let sign = |y: usize, x: usize| match (ways[(y, x)], y % 2, x % 4) {
        (0, 0, 0) => "·".into(),
        (0, 1, 2) => clues::written_or(clues[(y / 2, x / 4)], " "),
        (ways, ..) => strokes[ways].to_string(),
    };
    Vec::from_iter(Grid::from_fn(height, width, sign).rows().map(|it| it.concat())).join("\n")
}

fn generate_as_asked() -> Result<Clues, Box<dyn Error>> {
    let numbers = std::env::args_os().skip(2).map(|it| it.to_str()?.parse::<u64>().ok());
    match numbers.collect::<Option<Vec<_>>>().unwrap_or_default()[..] {
        [rows @ 2..=30, columns @ 2..=30, ref seed @ ..] if seed.len() <= 1 => {
            generate(rows as usize, columns as usize, seed.first().copied().unwrap_or(0))
        }
        _ => Err("--generate takes ROWS and COLUMNS, each from 2 to 30, and perhaps a SEED".into()),
    }
}

fn main() -> ExitCode {
    support::conclude(|out| {
        if std::env::args_os().nth(1).is_some_and(|it| it == "--generate") {
            let clues = generate_as_asked()?.map(|&clue| clues::written_or(clue, "-"));
            return Ok(writeln!(out, "{}", puzzle::written(&clues))?);
        }
        let arguments = puzzle::Arguments::read()?;
        let clues = clues::numbers(&input::text_or(arguments.file.clone(), SMALL)?, 0..=4)?;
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
    let clues = clues::numbers("1 3\n3 3 1", 0..=4).unwrap();
    let (model, inside) = model(&clues);
    let picture = draw(&clues, &puzzle::only_solution(&model).value(&inside));
    assert_eq!(picture, "┌───────┐   ·\n│ 3   3 │ 1  \n└───────┘   ·");
}

#[test]
fn a_generated_puzzle_has_one_solution_and_no_clue_to_spare() {
    puzzle::only_solution(&model(&clues::numbers(SMALL, 0..=4).unwrap()).0);
    let clues = generate(6, 7, 1).unwrap();
    assert!(clues == generate(6, 7, 1).unwrap() && clues != generate(6, 7, 2).unwrap());
    puzzle::only_solution(&model(&clues).0);
    for (at, _) in clues.indexed().filter(|it| it.1.is_some()) {
        let mut fewer = clues.clone();
        fewer[at] = None;
        let answer = model(&fewer).0.solver().unwrap().uniqueness();
        assert!(matches!(answer, csp_core::Uniqueness::Several(_)));
    }
}

#[test]
fn a_question_mark_allows_any_count() {
    let (model, _) = model(&clues::numbers("1 2\n? ?", 0..=4).unwrap());
    assert_eq!(model.solver().unwrap().count().exact(), Some(3));
}
