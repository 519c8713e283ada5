//! A placement, in each of the output formats.

use std::io::{self, Write};

use clap::ValueEnum;
use queens::Placement;
use serde::Serialize;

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

    pub(crate) fn takes_several_lines(self) -> bool {
        !matches!(self, Self::Columns | Self::Json)
    }
}

#[derive(Serialize)]
struct JsonPlacement<'a> {
    n: usize,
    columns: &'a [usize],
}

pub(crate) fn write(
    out: &mut impl Write,
    placement: &Placement,
    format: PlacementFormat,
) -> io::Result<()> {
    match format {
        PlacementFormat::Board => write_grid(out, placement, *b".Q"),
        PlacementFormat::Matrix => write_grid(out, placement, *b"01"),
        PlacementFormat::Columns => write_columns(out, placement),
        PlacementFormat::Json => {
            let json = JsonPlacement { n: placement.size(), columns: placement.columns() };
            serde_json::to_writer(&mut *out, &json)?;
            writeln!(out)
        }
        PlacementFormat::Svg => crate::svg::write(out, std::slice::from_ref(placement)),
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

fn write_columns(out: &mut impl Write, placement: &Placement) -> io::Result<()> {
    for (row, column) in placement.columns().iter().enumerate() {
        let space = if row == 0 { "" } else { " " };
        write!(out, "{space}{column}")?;
    }
    writeln!(out)
}
