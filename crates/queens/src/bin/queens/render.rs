//! A placement, in each of the output formats.

use std::io::{self, Write};

use clap::ValueEnum;

use crate::diagram::LARGEST_GRID;
use crate::exit::Exit;

/// A larger board is wider than 80 characters.
const LARGEST_DRAWN: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum PlacementFormat {
    /// A drawn board of Q and .
    Board,
    /// One line: the column of each row's queen
    Columns,
    /// Rows of 0 and 1
    Matrix,
    /// One line: {"n":4,"columns":[1,3,0,2]}
    Json,
    /// A picture
    Svg,
}

impl PlacementFormat {
    /// The format that was asked for, or the usual one.
    pub(crate) fn for_board(asked: Option<Self>, size: usize) -> Result<Self, Exit> {
        match asked {
            None => Ok(if size <= LARGEST_DRAWN { Self::Board } else { Self::Columns }),
            Some(Self::Board | Self::Matrix) if size > LARGEST_GRID => Err(Exit::Error(format!(
                "a grid is limited to N={LARGEST_GRID}: choose --format columns, json or svg"
            ))),
            Some(format) => Ok(format),
        }
    }
}

/// Writes placements of one size, one after another. A list may have millions, so each is put
/// together in the memory of the last.
pub(crate) struct Renderer {
    format: PlacementFormat,
    text: Vec<u8>,
    is_first: bool,
}

impl Renderer {
    pub(crate) fn new(format: PlacementFormat) -> Self {
        Self { format, text: Vec::new(), is_first: true }
    }

    /// Takes the column of each row's queen.
    pub(crate) fn write(&mut self, out: &mut impl Write, columns: &[usize]) -> io::Result<()> {
        match self.format {
            PlacementFormat::Board => self.write_grid(out, columns, *b".Q")?,
            PlacementFormat::Matrix => self.write_grid(out, columns, *b"01")?,
            PlacementFormat::Columns => {
                self.write_numbers(out, columns, b' ')?;
                out.write_all(b"\n")?;
            }
            PlacementFormat::Json => {
                out.write_all(br#"{"n":"#)?;
                self.write_numbers(out, &[columns.len()], b',')?;
                out.write_all(br#","columns":["#)?;
                self.write_numbers(out, columns, b',')?;
                out.write_all(b"]}\n")?;
            }
            PlacementFormat::Svg => crate::svg::write(out, &[columns.to_vec()])?,
        }
        self.is_first = false;
        Ok(())
    }

    /// Between calls, `text` is the empty grid.
    fn write_grid(
        &mut self,
        out: &mut impl Write,
        columns: &[usize],
        [empty, queen]: [u8; 2],
    ) -> io::Result<()> {
        let size = columns.len();
        if self.is_first {
            let mut line = [empty, b' '].repeat(size);
            if let Some(end) = line.last_mut() {
                *end = b'\n';
            }
            self.text = line.repeat(size);
        } else {
            out.write_all(b"\n")?;
        }
        let squares = columns.iter().enumerate().map(|(row, column)| 2 * (row * size + column));
        for square in squares.clone() {
            self.text[square] = queen;
        }
        out.write_all(&self.text)?;
        for square in squares {
            self.text[square] = empty;
        }
        Ok(())
    }

    fn write_numbers(
        &mut self,
        out: &mut impl Write,
        numbers: &[usize],
        separator: u8,
    ) -> io::Result<()> {
        /// The most digits that a number has, and a separator.
        const LONGEST: usize = usize::MAX.ilog10() as usize + 2;
        /// So many are put together before they are written.
        const AT_ONCE: usize = 64;

        self.text.resize(AT_ONCE * LONGEST, 0);
        let text = self.text.as_mut_slice();
        // The first number has no separator before it.
        let mut start = 1;
        for numbers in numbers.chunks(AT_ONCE) {
            let mut end = 0;
            for &number in numbers {
                text[end] = separator;
                end += 1 + put_digits(&mut text[end + 1..], number);
            }
            out.write_all(&text[start..end])?;
            start = 0;
        }
        Ok(())
    }
}

/// Returns how many they are.
#[inline]
fn put_digits(text: &mut [u8], number: usize) -> usize {
    if let Ok(small @ ..100) = u8::try_from(number) {
        // Whether a column has one digit or two cannot be predicted, so no branch depends on it.
        let last = usize::from(small >= 10);
        text[0] = b'0' + small / 10;
        text[last] = b'0' + small % 10;
        return last + 1;
    }
    let len = number.ilog10() as usize + 1;
    let mut rest = number;
    for digit in text[..len].iter_mut().rev() {
        *digit = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    len
}
