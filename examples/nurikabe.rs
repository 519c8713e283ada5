//! Nurikabe: each clue is on an island of that many cells, and islands do not touch. The rest is
//! one sea, with no pool of two by two. `?` is on an island of any size.
//!
//! `cargo run --release --example nurikabe [FILE] [--unique]`. Piped, it prints `x` for each cell
//! of the sea.

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::collections::BTreeMap;
use std::process::ExitCode;

use csp_core::{BoolVar, Expr, Graph, Grid, Model, all, any};
use pencil::clues::{self, Clue};
use pencil::{puzzle, read};

type Clues = Grid<Option<Clue>>;
type Position = (usize, usize);

const SMALL: &str = "6 6
1 - - - - 4
- - - - - -
- - 4 - - -
- - - - 4 -
- - - - - -
- - - - - -";

/// The cells that might be on one island, each with whether it is.
type Island = BTreeMap<Position, BoolVar>;

fn model(clues: &Clues) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let sea = model.bool_grid("sea", clues.height(), clues.width());

    // There is one sea, with no pool of two by two.
    model.require(sea.graph().is_connected()).named("one sea");
    model.require(all(sea.windows(2, 2).map(|square| !all(square)))).named("no pool");

    // The land falls into islands, and each cell has the size of its own.
    let largest_of = |clue: Clue| clue.number().unwrap_or(clues.iter().len());
    let largest = clues.iter().flatten().copied().map(largest_of).max().unwrap_or(0);
    let size = model.int_grid("size", clues.height(), clues.width(), 0..=largest);
    model.require(sea.map(|is_sea| !is_sea).graph().is_divided(|&at| size[at])).named("islands");

    let mut owners_of_each_cell = sea.map(|is_sea| Expr::from(is_sea));
    for (home, &clue) in clues.indexed() {
        let Some(clue) = clue else { continue };
        let its_size = clue.number().map_or(size[home].into(), Expr::from);
        let mut island = Island::new();
        for at in within_reach(clues, home, largest_of(clue)) {
            let is_on_island = model.bool(format!("{at:?} is with {home:?}"));
            model.require(is_on_island.implies(size[at].equals(&its_size)));
            island.insert(at, is_on_island);
            owners_of_each_cell[at] += is_on_island;
        }

        // Islands do not touch: next to an island's cell is the sea, or more of that island.
        let mut adjacent_pairs = Vec::new();
        for (&at, is_on_island) in &island {
            for next in sea.neighbours(at) {
                model.require(is_on_island.implies(sea[next] | any(island.get(&next))));
                if at < next && island.contains_key(&next) {
                    adjacent_pairs.push((at, next));
                }
            }
        }

        // Each clue is on an island of that many cells.
        model.require(island[&home] & Graph::of_nodes(island, adjacent_pairs).is_region(its_size));
    }

    // Each cell belongs to the sea, or to just one island.
    for owners in owners_of_each_cell {
        model.require(owners.equals(1));
    }
    (model, sea)
}

/// The cells that the island of a clue can reach without touching another clue, nearest first.
fn within_reach(clues: &Clues, home: Position, largest_size: usize) -> Vec<Position> {
    let has_another_clue = |at: Position| at != home && clues[at].is_some();
    let is_clear = |at| !has_another_clue(at) && !clues.neighbours(at).any(has_another_clue);

    let mut is_reached = clues.positions().map(|&at| at == home);
    let mut reached = vec![home];
    let mut frontier = vec![home];
    for _ in 1..largest_size {
        let mut beyond = Vec::new();
        for at in frontier {
            for next in clues.neighbours(at) {
                if is_clear(next) && !is_reached[next] {
                    is_reached[next] = true;
                    beyond.push(next);
                }
            }
        }
        reached.extend(&beyond);
        frontier = beyond;
    }
    reached
}

fn draw(clues: &Clues, sea: &Grid<bool>) -> String {
    let picture = clues.positions().map(|&at| {
        if sea[at] {
            "███".into()
        } else {
            format!("{:^3}", clues::written_or(clues[at], "·"))
        }
    });
    Vec::from_iter(picture.rows().map(|row| row.concat())).join("\n")
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let text = arguments.text_or(SMALL)?;
        let clues = read::nurikabe(&text)?;
        let (model, sea) = model(&clues);
        arguments.answer(&model, out, |solution| {
            let sea = solution.value(&sea);
            puzzle::shown(&puzzle::crosses(&sea), || draw(&clues, &sea))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stretch of sea, or the island, that a cell is in.
    fn region(sea: &Grid<bool>, start: Position) -> Vec<Position> {
        let mut cells = vec![start];
        let mut waiting = vec![start];
        while let Some(at) = waiting.pop() {
            for next in sea.neighbours(at) {
                if sea[next] == sea[start] && !cells.contains(&next) {
                    cells.push(next);
                    waiting.push(next);
                }
            }
        }
        cells
    }

    fn keeps_the_rules(clues: &Clues, sea: &Grid<bool>) -> bool {
        let size_of_the_sea = sea.iter().filter(|&&is_sea| is_sea).count();
        let is_in_a_right_region = |at: Position| {
            let cells = region(sea, at);
            let clues_inside = Vec::from_iter(cells.iter().filter_map(|&cell| clues[cell]));
            if sea[at] {
                clues_inside.is_empty() && cells.len() == size_of_the_sea
            } else {
                clues_inside == [Clue::Number(cells.len())] || clues_inside == [Clue::Unknown]
            }
        };
        let has_a_pool = sea.windows(2, 2).any(|square| !square.contains(&false));
        sea.positions().into_iter().all(is_in_a_right_region) && !has_a_pool
    }

    /// Tries every set of cells as the sea.
    fn count_by_brute_force(clues: &Clues) -> u64 {
        let mut count = 0;
        for bits in 0..1_u32 << clues.iter().len() {
            let is_sea = |row, column| (bits >> (row * clues.width() + column)) & 1 == 1;
            if keeps_the_rules(clues, &Grid::from_fn(clues.height(), clues.width(), is_sea)) {
                count += 1;
            }
        }
        count
    }

    #[test]
    fn the_solutions_are_those_that_keep_the_rules() {
        let mut total = 0;
        for text in [
            "3 4\n3 - - -\n- - - -\n- - - 2",
            "3 4\n- - - -\n- 5 - -\n- - - -",
            "1 3\n1 1 -",
            "3 4\n? - - -\n- - - 2\n- ? - -",
        ] {
            let clues = read::nurikabe(text).unwrap();
            let expected = count_by_brute_force(&clues);
            let (model, _) = model(&clues);
            assert_eq!(model.solver().unwrap().count().exact(), Some(expected));
            total += expected;
        }
        assert!(total > 2);

        let clues = read::nurikabe(SMALL).unwrap();
        let (model, sea) = model(&clues);
        assert!(draw(&clues, &puzzle::only_solution(&model).value(&sea)).contains("███"));
    }

    #[test]
    fn a_question_mark_is_on_an_island_of_any_size() {
        let clues = read::nurikabe("1 3\n? - 1").unwrap();
        let (model, sea) = model(&clues);
        assert_eq!(draw(&clues, &puzzle::only_solution(&model).value(&sea)), " ? ███ 1 ");
    }
}
