//! Heyawake: shade cells that never touch, and leave the white ones connected. A clue says how many
//! cells of its room are shaded. No straight run of white cells crosses two borders of rooms.
//!
//! `cargo run --release --example heyawake [FILE] [--unique]`. Piped, it prints `x` for each shaded
//! cell.

#[path = "support/pencil/mod.rs"]
mod pencil;
mod support;

use std::process::ExitCode;

use csp_core::{BoolVar, Grid, Model, any, sum};
use pencil::clues::{self, Clue};
use pencil::rooms::Rooms;
use pencil::{draw, puzzle, read};

const SMALL: &str = "6 6
- - - - - -
- - - - - -
- - - - - -
- - - - - -
- - 1 - - -
0 - - - - -
a a b b c c
a a d d c c
e e e f f g
e e e h h g
i i j j j k
l l m m m n";

fn model(Rooms { clues, labels }: &Rooms) -> (Model, Grid<BoolVar>) {
    let mut model = Model::new();
    let shaded = model.bool_grid("shaded", clues.height(), clues.width());

    // Shaded cells never touch.
    for (one, other) in shaded.adjacent_pairs() {
        model.require(!(shaded[one] & shaded[other]));
    }

    // The white cells are connected.
    model.require(shaded.map(|is_shaded| !is_shaded).graph().is_connected()).named("connected");

    // A clue says how many cells of its room are shaded.
    for room in labels.rooms() {
        for clue in clues.cells_at(&room) {
            if let Some(Clue::Number(count)) = clue {
                model.require(sum(shaded.cells_at(&room)).equals(count));
            }
        }
    }

    // No white run goes right across a room, from the cell before it to the cell after it.
    for line in labels.positions().lines() {
        let stretches = Vec::from_iter(line.chunk_by(|&one, &next| labels[one] == labels[next]));
        for three in stretches.windows(3) {
            if let [&[.., before], across, &[after, ..]] = *three {
                model.require(shaded[before] | any(shaded.cells_at(across)) | shaded[after]);
            }
        }
    }
    (model, shaded)
}

fn picture(Rooms { clues, labels }: &Rooms, shaded: &Grid<bool>) -> String {
    let text =
        |&at: &_| if shaded[at] { "███".into() } else { clues::written_or(clues[at], "") };
    draw::walls(&labels.borders(), &labels.positions().map(text))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = puzzle::Arguments::read()?;
        let rooms = read::heyawake(&arguments.text_or(SMALL)?)?;
        let (model, shaded) = model(&rooms);
        arguments.answer(&model, out, |solution| {
            let shaded = solution.value(&shaded);
            puzzle::shown(&puzzle::crosses(&shaded), || picture(&rooms, &shaded))
        })
    })
}

#[cfg(test)]
mod tests {
    use csp_core::Direction;

    use super::*;

    fn keeps_the_rules(Rooms { clues, labels }: &Rooms, shaded: &Grid<bool>) -> bool {
        let areas = shaded.rooms();
        let white_areas = areas.iter().filter(|area| !shaded[area[0]]).count();
        let shaded_ones_touch = areas.iter().any(|area| shaded[area[0]] && area.len() > 1);

        let has_its_count = |room: &Vec<_>| {
            let count = room.iter().filter(|&&at| shaded[at]).count();
            clues[room[0]].and_then(Clue::number).is_none_or(|clue| clue == count)
        };

        let borders = labels.borders();
        let mut longest_run = 0;
        for at in shaded.positions().into_iter().filter(|&at| !shaded[at]) {
            for direction in Direction::ALL {
                let steps = shaded.ray(at, direction).into_iter().zip(borders.ray(at, direction));
                let white_steps = steps.take_while(|&(is_shaded, _)| !is_shaded);
                longest_run = longest_run.max(white_steps.filter(|&(_, crosses)| crosses).count());
            }
        }
        white_areas <= 1
            && !shaded_ones_touch
            && labels.rooms().iter().all(has_its_count)
            && longest_run < 2
    }

    #[test]
    fn the_solutions_are_those_that_keep_the_rules() {
        // In the last, a run leaves a room and enters it again.
        for text in [
            "3 4\n2 - - -\n- - - -\n- - - -\na a b c\na a b c\nd d d c",
            "3 4\n- - 0 -\n- - - -\n? - - -\na b c c\na b c c\nd d e f",
            "3 4\n- - - -\n- - - -\n- - - -\na b a c\na a a c\nd d d c",
        ] {
            let rooms = read::heyawake(text).unwrap();
            let mut expected = 0;
            for bits in 0..1_u32 << 12 {
                let shaded =
                    Grid::from_fn(3, 4, |row, column| (bits >> (4 * row + column)) & 1 == 1);
                expected += u64::from(keeps_the_rules(&rooms, &shaded));
            }
            let (model, _) = model(&rooms);
            assert!(expected > 0, "{text}");
            assert_eq!(model.solver().unwrap().count().exact(), Some(expected));
        }
    }

    #[test]
    fn rooms_are_drawn_around_their_cells() {
        let rooms = read::heyawake("1 3\n0 - 1\na a b").unwrap();
        let (strip, shaded) = model(&rooms);
        let picture = picture(&rooms, &puzzle::only_solution(&strip).value(&shaded));
        assert_eq!(picture, "┌───────┬───┐\n│ 0     │███│\n└───────┴───┘");

        let (small, _) = model(&read::heyawake(SMALL).unwrap());
        puzzle::only_solution(&small);
    }
}
