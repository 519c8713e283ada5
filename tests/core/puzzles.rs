//! Two kinds of puzzle, each stated from its rules with no function of its own. They test that the API has
//! the words for that.

use std::collections::BTreeSet;

use csp_core::Direction::{Down, Left, Right, Up};
use csp_core::*;

fn lits(labels: &Grid<char>) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let shaded = model.bool_grid("shaded", labels.height(), labels.width());
    let tetrominoes = [('L', "###/#"), ('I', "####"), ('T', "###/.#"), ('S', ".##/##")];
    let letter = model.choice_grid("letter", labels.height(), labels.width(), "LITS".chars());

    // Each room has one shaded tetromino.
    for room in labels.rooms() {
        let mut ways = Vec::new();
        for (name, picture) in tetrominoes {
            let is_named = all(letter.cells_at(&room).iter().map(|letter| letter.is(name)));
            for cells in Shape::drawn(picture).turned().mirrored().placements(&room) {
                ways.push(all(shaded.cells_at(cells)) & &is_named);
            }
        }
        model.require(any(ways) & sum(shaded.cells_at(&room)).equals(4));
    }

    // Tetrominoes that touch differ in shape.
    for (one, other, &is_border) in labels.borders().inner() {
        model.require(
            (shaded[one] & shaded[other] & is_border)
                .implies(letter[one].not_equals(&letter[other])),
        );
    }

    // The shaded cells are connected, and make no square.
    model.require(shaded.graph().is_connected());
    model.require(all(shaded.windows(2, 2).map(|square| !all(square))));
    (model, shaded)
}

fn yajilin(clues: &Grid<Option<(Direction, usize)>>) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let line = model.links("line", clues.height(), clues.width());
    let shaded = model.bool_grid("shaded", clues.height(), clues.width());
    model.require(line.is_loop());

    // Shaded cells never touch.
    for (one, other) in shaded.adjacent_pairs() {
        model.require(!(shaded[one] & shaded[other]));
    }

    for (at, clue) in clues.indexed() {
        // A cell has a clue, is shaded or is on the loop.
        model.require((shaded[at] + line.visits(at) + clue.is_some()).equals(1));

        // A clue counts the shaded cells that its arrow points at.
        if let Some((direction, number)) = *clue {
            model.require(sum(shaded.ray(at, direction)).equals(number));
        }
    }
    (model, shaded)
}

/// The shading of each solution, ascending.
fn answers((model, shaded): (Model, Grid<BoolVar>)) -> Vec<Grid<bool>> {
    let solutions = model.solver().unwrap().solutions();
    let mut answers = Vec::from_iter(solutions.map(|solution| solution.value(&shaded)));
    answers.sort();
    answers
}

/// Four cells that hang together are told apart by the squares of their distances.
fn distances(cells: &[(usize, usize)]) -> Vec<usize> {
    let mut distances = Vec::new();
    for (row, column) in cells {
        for (other_row, other_column) in cells {
            distances.push(row.abs_diff(*other_row).pow(2) + column.abs_diff(*other_column).pow(2));
        }
    }
    distances.sort_unstable();
    distances
}

fn keeps_the_rules_of_lits(labels: &Grid<char>, shaded: &Grid<bool>) -> bool {
    let mut pieces = labels.positions().map(|&at| (labels[at], shaded[at])).rooms();
    pieces.retain(|piece| shaded[piece[0]]);
    let rooms_with_one = BTreeSet::from_iter(pieces.iter().map(|piece| labels[piece[0]]));
    if pieces.len() != labels.rooms().len() || rooms_with_one.len() != pieces.len() {
        return false;
    }

    let piece_at = |at| pieces.iter().find(|piece| piece.contains(&at));
    let are_twins = |(one, other)| match (piece_at(one), piece_at(other)) {
        (Some(one), Some(other)) => one != other && distances(one) == distances(other),
        _ => false,
    };
    pieces.iter().all(|piece| piece.len() == 4)
        && !shaded.adjacent_pairs().any(are_twins)
        && shaded.rooms().iter().filter(|area| shaded[area[0]]).count() == 1
        && shaded.windows(2, 2).all(|square| square.contains(&false))
}

#[test]
fn lits_has_the_answers_that_keep_its_rules() {
    let labels = Grid::from_rows(["aaabb", "aaabb", "aabbb"].map(str::chars)).unwrap();
    let mut expected = Vec::new();
    for bits in (0..1_u32 << 15).filter(|bits| bits.count_ones() == 8) {
        let shaded = Grid::from_fn(3, 5, |row, column| (bits >> (5 * row + column)) & 1 == 1);
        if keeps_the_rules_of_lits(&labels, &shaded) {
            expected.push(shaded);
        }
    }
    expected.sort();
    assert!(expected.len() > 10);
    assert_eq!(answers(lits(&labels)), expected);
}

#[test]
fn yajilin_has_the_answers_that_keep_its_rules() {
    let mut model = Model::new();
    let line = model.links("line", 4, 4);
    model.require(line.is_loop());
    let loops = Vec::from_iter(model.solver().unwrap().solutions().map(|found| found.value(&line)));

    let mut total = 0;
    for (home, direction, number, in_line) in [
        ((0, 0), Right, 1, vec![(0, 1), (0, 2), (0, 3)]),
        ((1, 1), Down, 0, vec![(2, 1), (3, 1)]),
        ((2, 2), Left, 1, vec![(2, 0), (2, 1)]),
        ((3, 0), Up, 1, vec![(0, 0), (1, 0), (2, 0)]),
    ] {
        let mut clues = Grid::from_fn(4, 4, |_, _| None);
        clues[home] = Some((direction, number));

        let mut expected = Vec::new();
        for drawn in &loops {
            let is_off_the_loop = |at| !drawn.around(at).contains(&true);
            let shaded = clues.positions().map(|&at| at != home && is_off_the_loop(at));
            if is_off_the_loop(home)
                && in_line.iter().filter(|&&at| shaded[at]).count() == number
                && !shaded.adjacent_pairs().any(|(one, other)| shaded[one] && shaded[other])
            {
                expected.push(shaded);
            }
        }
        expected.sort();
        total += expected.len();
        assert_eq!(answers(yajilin(&clues)), expected);
    }
    assert!(total > 10, "{total}");
}
