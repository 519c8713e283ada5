//! A placement, in each of the output formats.

use std::io::{self, Write};

use clap::ValueEnum;
use queens::Placement;

use crate::diagram::LARGEST_GRID;
use crate::exit::Exit;

/// A larger board is wider than 80 characters.
const LARGEST_DRAWN: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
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

impl Format {
    /// The one that was asked for, or the usual one.
    pub(crate) fn for_board(asked: Option<Self>, size: usize) -> Result<Self, Exit> {
        match asked {
            None => Ok(if size <= LARGEST_DRAWN { Self::Board } else { Self::Columns }),
            Some(Self::Board | Self::Matrix) if size > LARGEST_GRID => Err(Exit::Error(format!(
                "a grid is limited to N={LARGEST_GRID}: choose --format columns, json or svg"
            ))),
            Some(format) => Ok(format),
        }
    }

    pub(crate) fn takes_several_lines(self) -> bool {
        !matches!(self, Self::Columns | Self::Json)
    }
}

pub(crate) fn write(out: &mut impl Write, placement: &Placement, format: Format) -> io::Result<()> {
    match format {
        Format::Board => write_grid(out, placement, *b".Q"),
        Format::Matrix => write_grid(out, placement, *b"01"),
        Format::Columns => {
            write_columns(out, placement, " ")?;
            writeln!(out)
        }
        Format::Json => {
            write!(out, r#"{{"n":{},"columns":["#, placement.size())?;
            write_columns(out, placement, ",")?;
            writeln!(out, "]}}")
        }
        Format::Svg => crate::svg::write(out, std::slice::from_ref(placement)),
    }
}

fn write_grid(
    out: &mut impl Write,
    placement: &Placement,
    [empty, queen]: [u8; 2],
) -> io::Result<()> {
    let mut line = [empty, b' '].repeat(placement.size());
    if let Some(end) = line.last_mut() {
        *end = b'\n';
    }
    for &column in placement.columns() {
        line[2 * column] = queen;
        out.write_all(&line)?;
        line[2 * column] = empty;
    }
    Ok(())
}

fn write_columns(out: &mut impl Write, placement: &Placement, between: &str) -> io::Result<()> {
    placement.columns().iter().enumerate().try_for_each(|(row, column)| {
        write!(out, "{}{column}", if row == 0 { "" } else { between })
    })
}
