//! Nurikabe: each clue is on an island of that many cells, and islands do not touch. The rest is one sea,
//! with no pool of two by two. `?` is on an island of any size.
//!
//! `cargo run --release --example nurikabe [FILE] [--unique]`. Piped, it prints `x` for each cell of the sea.

#[path = "support/clues.rs"]
mod clues;
#[path = "support/input.rs"]
mod input;
#[path = "support/puzzle.rs"]
mod puzzle;
mod support;

use std::collections::BTreeMap;
use std::process::ExitCode;

use clues::Clue;
use csp_core::{BoolVar, Expr, Graph, Grid, Model, all, any};

type Clues = Grid<Option<Clue>>;
type Position = (usize, usize);

const SMALL: &str = "6 6
1 - - - - 4
- - - - - -
- - 4 - - -
- - - - 4 -
- - - - - -
- - - - - -";

/// The cells that an island can reach without touching another clue.
fn reach(clues: &Clues, home: Position, largest_size: usize) -> Vec<Position> {
    let is_clear =
        |at| clues.neighbours(at).chain([at]).all(|near| near == home || clues[near].is_none());
    let mut is_seen = clues.positions().map(|&at| at == home);
    let mut reached = vec![home];
    let mut rim = 0;
    for _ in 1..largest_size {
        let beyond = Vec::from_iter(reached[rim..].iter().flat_map(|&at| clues.neighbours(at)));
        rim = reached.len();
        for at in beyond {
            if is_clear(at) && !is_seen[at] {
                is_seen[at] = true;
                reached.push(at);
            }
        }
    }
    reached
}

fn model(clues: &Clues) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let sea = model.bool_grid("sea", clues.height(), clues.width());
    model.require(sea.graph().is_connected()).named("one sea");
    model.require(all(sea.windows(2, 2).map(|pool| !all(pool)))).named("no pool");

    let mut owners = sea.map(|is_sea| Expr::from(is_sea));
    for (home, clue) in clues.indexed().filter_map(|(at, clue)| Some((at, (*clue)?))) {
        let cells = reach(clues, home, clue.number().unwrap_or(clues.iter().len())).into_iter();
        let island = BTreeMap::from_iter(
            cells.map(|at| (at, model.bool(format!("{at:?} is with {home:?}")))),
        );
        let mut pairs = Vec::new();
        for (&at, cell) in &island {
            owners[at] += cell;
            for next in sea.neighbours(at) {
                model.require(cell.implies(sea[next] | any(island.get(&next))));
                if at < next && island.contains_key(&next) {
                    pairs.push((at, next));
                }
            }
        }
        let has_its_clue = island[&home];
        let island = Graph::of_nodes(island, pairs);
        let is_one_piece = match clue {
            Clue::Number(size) => island.is_region(size),
            Clue::Unknown => island.is_connected(),
        };
        model.require(has_its_clue & is_one_piece);
    }
    for owners_of_a_cell in owners {
        model.require(owners_of_a_cell.equals(1));
    }
    (model, sea)
}

fn draw(clues: &Clues, sea: &Grid<bool>) -> String {
    let cell = |&at: &Position| {
        if sea[at] {
            "███".into()
        } else {
            format!("{:^3}", clues::written_or(clues[at], "·"))
        }
    };
    Vec::from_iter(clues.positions().map(cell).rows().map(|it| it.concat())).join("\n")
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let clues = clues::numbers(&input::text_or(arguments.file.clone(), SMALL)?, 1..=999)?;
        let (model, sea) = model(&clues);
        arguments.answer(&model, out, |solution| {
            let sea = solution.value(&sea);
            puzzle::shown(&sea, || draw(&clues, &sea))
        })
    })
}

#[test]
fn the_solutions_are_those_that_keep_the_rules() {
    let region = |sea: &Grid<bool>, start: Position| {
        let (mut cells, mut done) = (vec![start], 0);
        while let Some(&at) = cells.get(done) {
            let new = Vec::from_iter(
                sea.neighbours(at).filter(|it| sea[*it] == sea[start] && !cells.contains(it)),
            );
            cells.extend(new);
            done += 1;
        }
        cells
    };
    let mut total = 0;
    for text in [
        "3 4\n3 - - -\n- - - -\n- - - 2",
        "3 4\n- - - -\n- 5 - -\n- - - -",
        "1 3\n1 1 -",
        "3 4\n? - - -\n- - - 2\n- ? - -",
    ] {
        let clues = clues::numbers(text, 1..=9).unwrap();
        let keeps_the_rules = |sea: &Grid<bool>| {
            let wet = sea.iter().filter(|&&it| it).count();
            let fits = |(at, &is_wet)| {
                let cells = region(sea, at);
                let inside = Vec::from_iter(cells.iter().filter_map(|&it| clues[it]));
                if is_wet {
                    inside.is_empty() && cells.len() == wet
                } else {
                    inside == [Clue::Number(cells.len())] || inside == [Clue::Unknown]
                }
            };
            sea.indexed().all(fits) && sea.windows(2, 2).all(|it| it.contains(&false))
        };
        let sea_of =
            |bits: u32| clues.positions().map(|&(y, x)| bits >> (y * clues.width() + x) & 1 == 1);
        let expected = (0..1 << clues.iter().len()).map(sea_of).filter(keeps_the_rules).count();
        assert_eq!(model(&clues).0.solver().unwrap().count().exact(), Some(expected as u64));
        total += expected;
    }
    assert!(total > 2);
    let clues = clues::numbers(SMALL, 1..=9).unwrap();
    let (model, sea) = model(&clues);
    assert!(draw(&clues, &puzzle::only_solution(&model).value(&sea)).contains("███"));
}

#[test]
fn a_question_mark_is_on_an_island_of_any_size() {
    let clues = clues::numbers("1 3\n? - 1", 1..=9).unwrap();
    let (model, sea) = model(&clues);
    assert_eq!(draw(&clues, &puzzle::only_solution(&model).value(&sea)), " ? ███ 1 ");
}
