//! Masyu: draw one loop through the centres of cells, and through every pearl. It goes straight
//! through a white pearl, and turns in a cell next to it. It turns at a black pearl, and goes straight
//! through the next cell both ways.
//!
//! `cargo run --release --example masyu [FILE] [--unique]`. Piped, it prints the directions in which
//! the loop leaves each cell, as `n`, `s`, `e` and `w`.

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::process::ExitCode;

use csp_core::Direction::{Down, Left, Right, Up};
use csp_core::{BoolVar, Direction, Grid, Links, Model, any, sight};
use pencil::clues::Pearl;
use pencil::{draw, puzzle, read};

type Pearls = Grid<Option<Pearl>>;

const SMALL: &str = "6 6
- - - - - -
- - w w - w
- - w - - b
- - - w - -
w - - - - -
- - - w w -";

fn model(pearls: &Pearls) -> (Model, Links<BoolVar>) {
    let mut model = Model::new();
    let line = model.links("line", pearls.height(), pearls.width());

    // The line is one loop.
    model.require(line.is_loop()).named("one loop");

    for (at, pearl) in pearls.indexed() {
        // The loop turns in the next cell if it runs that way for just one link.
        let runs = Direction::ALL.map(|direction| sight(line.ray(at, direction)));
        let turns_next = any(runs.map(|run| run.equals(1)));
        match pearl {
            Some(Pearl::White) => model.require(line.goes_straight(at) & turns_next),
            Some(Pearl::Black) => model.require(line.turns(at) & !turns_next),
            None => continue,
        };
    }
    (model, line)
}

fn directions(line: &Links<bool>, at: (usize, usize)) -> String {
    let mut letters = String::new();
    for (direction, letter) in [(Up, 'n'), (Down, 's'), (Right, 'e'), (Left, 'w')] {
        if line.toward(at, direction) {
            letters.push(letter);
        }
    }
    if letters.is_empty() { "-".into() } else { letters }
}

fn picture(pearls: &Pearls, line: &Links<bool>) -> String {
    let mark = |pearl| if pearl == Pearl::White { '○' } else { '●' };
    draw::line(line, &pearls.map(|pearl| pearl.map(mark)))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let pearls = read::masyu(&arguments.text_or(SMALL)?)?;
        let (model, line) = model(&pearls);
        arguments.answer(&model, out, |solution| {
            let line = solution.value(&line);
            let cells = pearls.positions().map(|&at| directions(&line, at));
            puzzle::shown(&cells, || picture(&pearls, &line))
        })
    })
}

#[test]
fn each_pearl_allows_just_the_loops_that_keep_its_rule() {
    let blank = Grid::from_fn(4, 4, |_, _| None);
    let (any_loop, line) = model(&blank);
    let solutions = any_loop.solver().unwrap().solutions();
    let loops = Vec::from_iter(solutions.map(|solution| solution.value(&line)));
    // The cycles of the 4 x 4 grid graph: A140517 in the OEIS.
    assert_eq!(loops.len(), 213);

    let mut total = 0;
    for at in blank.positions() {
        for pearl in [Pearl::White, Pearl::Black] {
            let keeps_the_rule = |drawn: &&Links<bool>| {
                let is_straight = |cell| ["ns", "ew"].contains(&directions(drawn, cell).as_str());
                let next = Vec::from_iter(blank.neighbours(at).filter(|&to| drawn.between(at, to)));
                let runs_on = next.iter().all(|&cell| is_straight(cell));
                match pearl {
                    Pearl::White => is_straight(at) && !runs_on,
                    Pearl::Black => !next.is_empty() && !is_straight(at) && runs_on,
                }
            };
            let expected = loops.iter().filter(keeps_the_rule).count() as u64;

            let mut pearls = blank.clone();
            pearls[at] = Some(pearl);
            let (model, _) = model(&pearls);
            assert_eq!(model.solver().unwrap().count().exact(), Some(expected));
            total += expected;
        }
    }
    assert!(total > 500);
}

#[test]
fn a_loop_is_drawn_through_its_pearls() {
    let pearls = read::masyu("3 3\nb w -\n- - -\n- - b").unwrap();
    let (square, line) = model(&pearls);
    let line = puzzle::only_solution(&square).value(&line);
    assert_eq!(picture(&pearls, &line), "●───○───┐\n│       │\n│   ·   │\n│       │\n└───────●");
    assert_eq!([(0, 0), (1, 1), (2, 2)].map(|at| directions(&line, at)), ["se", "-", "nw"]);

    let (small, _) = model(&read::masyu(SMALL).unwrap());
    puzzle::only_solution(&small);
}
