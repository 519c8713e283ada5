//! Pictures of answers, for a terminal. A cell is two characters high and four wide, which looks square.

use csp_core::{Borders, Direction, Grid, Links};

type Position = (usize, usize);

/// The places of a picture, each with whether a line leaves it up, left, right and down.
struct Canvas {
    exits: Grid<[bool; 4]>,
}

impl Canvas {
    fn new(height: usize, width: usize) -> Self {
        Self { exits: Grid::from_fn(height, width, |_, _| [false; 4]) }
    }

    /// A line down or to the right, between two points of the lattice.
    fn draw_line(&mut self, (top, left): Position, (bottom, right): Position) {
        for y in 2 * top..2 * bottom {
            self.exits[(y, 4 * left)][Direction::Down as usize] = true;
            self.exits[(y + 1, 4 * left)][Direction::Up as usize] = true;
        }
        for x in 4 * left..4 * right {
            self.exits[(2 * top, x)][Direction::Right as usize] = true;
            self.exits[(2 * top, x + 1)][Direction::Left as usize] = true;
        }
    }

    /// A point of the lattice that no line meets is a dot.
    fn characters(&self) -> Grid<char> {
        Grid::from_fn(self.exits.height(), self.exits.width(), |y, x| match self.exits[(y, x)] {
            [true, true, true, true] => '┼',
            [true, true, true, false] => '┴',
            [true, true, false, true] => '┤',
            [true, false, true, true] => '├',
            [false, true, true, true] => '┬',
            [true, true, false, false] => '┘',
            [true, false, true, false] => '└',
            [false, true, false, true] => '┐',
            [false, false, true, true] => '┌',
            [true, false, false, true] => '│',
            [false, true, true, false] => '─',
            _ if y % 2 == 0 && x % 4 == 0 => '·',
            _ => ' ',
        })
    }
}

fn text_of(picture: &Grid<char>) -> String {
    Vec::from_iter(picture.rows().map(String::from_iter)).join("\n")
}

/// Walls, around cells that each show a text. A text of over three characters is shown as `…`.
pub(crate) fn walls(is_wall: &Borders<bool>, texts: &Grid<String>) -> String {
    let mut canvas = Canvas::new(2 * texts.height() + 1, 4 * texts.width() + 1);
    for (edge, &is_wall) in is_wall.indexed() {
        if is_wall {
            canvas.draw_line(edge.ends[0], edge.ends[1]);
        }
    }

    let mut picture = canvas.characters();
    for ((row, column), text) in texts.indexed() {
        let text = if text.chars().count() > 3 { "…" } else { text };
        for (x, sign) in (4 * column + 1..).zip(format!("{text:^3}").chars()) {
            picture[(2 * row + 1, x)] = sign;
        }
    }
    text_of(&picture)
}

/// A line through the centres of the cells, of which some have a mark that hides it.
pub(crate) fn line(is_drawn: &Links<bool>, marks: &Grid<Option<char>>) -> String {
    let mut canvas = Canvas::new(2 * marks.height() - 1, 4 * marks.width() - 3);
    for (one, other, &is_drawn) in is_drawn.indexed() {
        if is_drawn {
            canvas.draw_line(one, other);
        }
    }

    let mut picture = canvas.characters();
    for ((row, column), &mark) in marks.indexed() {
        if let Some(mark) = mark {
            picture[(2 * row, 4 * column)] = mark;
        }
    }
    text_of(&picture)
}
