//! Effort against size.
//!
//! A few curves share one frame. More would hide one another whatever their styles, since many
//! settings take the very same decisions, so then each has a small frame of its own.

use std::fmt;

use super::scale::Scale;
use super::svg::{GRID, PENS, PITCH, Pen, Point, TOP, line, mark, shade, text, width_of};
use crate::questions::compare::tree_size::grouped;
use crate::questions::compare::{Row, Table};

/// In pixels: the room for the labels of decisions, and the two sizes of frame.
const LEFT: f64 = 70.0;
const SHARED_FRAME: [f64; 2] = [520.0, 380.0];
const OWN_FRAME: [f64; 2] = [230.0, 130.0];
/// So many small frames fit across a page.
const COLUMNS: usize = 3;

#[derive(Clone, Copy)]
struct Sample<'a> {
    size: f64,
    row: &'a Row,
}

impl Sample<'_> {
    fn decisions(self) -> u64 {
        self.row.statistics().decisions
    }
}

/// The rows of one name, by size. There is at least one.
struct Curve<'a> {
    name: String,
    samples: Vec<Sample<'a>>,
}

impl Curve<'_> {
    fn end(&self) -> Sample<'_> {
        self.samples[self.samples.len() - 1]
    }
}

/// Rows of one table that share a name are on different curves.
fn curves_of(tables: &[(f64, Table)]) -> Vec<Curve<'_>> {
    let mut curves = Vec::<Curve<'_>>::new();
    for (size, table) in tables {
        let mut extended = Vec::new();
        for row in table.rows() {
            let name = row.name();
            let is_its_own =
                |index: &usize| curves[*index].name == name && !extended.contains(index);
            let index = (0..curves.len()).find(is_its_own).unwrap_or(curves.len());
            if index == curves.len() {
                curves.push(Curve { name, samples: Vec::new() });
            }
            curves[index].samples.push(Sample { size: *size, row });
            extended.push(index);
        }
    }
    curves
}

/// The tables are in order of size. Returns the size of the picture.
pub(super) fn draw(
    out: &mut String,
    axis: &str,
    tables: &[(f64, Table)],
) -> Result<[f64; 2], fmt::Error> {
    let curves = curves_of(tables);
    let [width, height] = if curves.len() <= PENS.len() { SHARED_FRAME } else { OWN_FRAME };
    let scale = Scale::of(tables.iter().flat_map(|(_, table)| table.rows()));
    let frame = Frame { axis, tables, scale, left: LEFT, top: TOP, width, height };
    if curves.len() <= PENS.len() {
        together(out, frame, curves)
    } else {
        apart(out, frame, curves)
    }
}

/// Each curve's name is beside its end, with a sample of its dashes.
fn together(
    out: &mut String,
    frame: Frame<'_>,
    mut curves: Vec<Curve<'_>>,
) -> Result<[f64; 2], fmt::Error> {
    frame.draw_axes(out)?;
    curves.sort_by_key(|curve| curve.end().decisions());
    let key = frame.left + frame.width + 30.0;
    let mut right = key;
    // Names go upward from the lowest curve, and leave room above for the rest.
    let mut lowest_free = frame.bottom();
    for (index, (curve, pen)) in curves.iter().zip(PENS).enumerate() {
        frame.draw_curve(out, curve, pen)?;
        let end = frame.point(curve.end().size, curve.end().decisions());
        let room_above = PITCH * (curves.len() - 1 - index) as f64;
        let y = end[1].min(lowest_free).max(frame.top + room_above);
        lowest_free = y - PITCH;
        line(out, &[[end[0] + 6.0, end[1]], [key - 4.0, y]], Pen { colour: "#aaaaaa", ..GRID })?;
        line(out, &[[key, y], [key + 36.0, y]], pen)?;
        text(out, [key + 44.0, y + 4.0], "start", &curve.name)?;
        right = right.max(key + 56.0 + width_of(&curve.name));
    }
    Ok([right, frame.bottom() + 50.0])
}

/// The frames have the same scales, and come in order of effort.
fn apart(
    out: &mut String,
    first: Frame<'_>,
    mut curves: Vec<Curve<'_>>,
) -> Result<[f64; 2], fmt::Error> {
    let guide =
        "A frame for each row, from the least effort to the most. Grey: the range of all rows";
    text(out, [12.0, TOP - 8.0], "start", guide)?;
    // A run that was stopped needs more than its count says.
    curves.sort_by_key(|curve| (curve.end().row.stopped().is_some(), curve.end().decisions()));
    let widest_name = curves.iter().map(|curve| width_of(&curve.name)).fold(0.0, f64::max);
    let across = (LEFT + first.width).max(widest_name + 12.0) + 12.0;
    let down = first.height + 100.0;
    let range = first.range_of_all();

    for (index, curve) in curves.iter().enumerate() {
        let [x, y] = [across * (index % COLUMNS) as f64, TOP + down * (index / COLUMNS) as f64];
        let end = curve.end();
        let at_least = if end.row.stopped().is_some() { "at least " } else { "" };
        let effort = format!("{at_least}{} at {}", grouped(end.decisions()), end.size);
        text(out, [x + 12.0, y + 24.0], "start", &curve.name)?;
        text(out, [x + 12.0, y + 40.0], "start", &format!("Decisions: {effort}"))?;

        let frame = Frame { left: x + LEFT, top: y + 54.0, ..first };
        frame.draw_axes(out)?;
        shade(
            out,
            &Vec::from_iter(
                range.iter().map(|corner| frame.point(corner.size, corner.decisions())),
            ),
        )?;
        frame.draw_curve(out, curve, PENS[0])?;
    }
    Ok([across * COLUMNS as f64, TOP + down * curves.len().div_ceil(COLUMNS) as f64])
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    axis: &'a str,
    tables: &'a [(f64, Table)],
    scale: Scale,
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

impl<'a> Frame<'a> {
    fn bottom(self) -> f64 {
        self.top + self.height
    }

    fn y_of(self, decisions: u64) -> f64 {
        self.bottom() - self.height * self.scale.part(decisions)
    }

    fn point(self, size: f64, decisions: u64) -> Point {
        let part = match self.tables {
            [(first, _), .., (last, _)] if first < last => (size - first) / (last - first),
            _ => 0.5,
        };
        [self.left + 10.0 + (self.width - 20.0) * part, self.y_of(decisions)]
    }

    /// The outline of every curve: along the least efforts, and back along the greatest.
    fn range_of_all(self) -> Vec<Sample<'a>> {
        let samples = |(size, table): &'a (f64, Table)| {
            table.rows().iter().map(|row| Sample { size: *size, row })
        };
        let least = |table| samples(table).min_by_key(|sample| sample.decisions());
        let greatest = |table| samples(table).max_by_key(|sample| sample.decisions());
        self.tables
            .iter()
            .filter_map(least)
            .chain(self.tables.iter().rev().filter_map(greatest))
            .collect()
    }

    fn draw_axes(self, out: &mut String) -> fmt::Result {
        for (decisions, label) in self.scale.ticks() {
            let y = self.y_of(decisions);
            line(out, &[[self.left, y], [self.left + self.width, y]], GRID)?;
            text(out, [self.left - 8.0, y + 4.0], "end", &label)?;
        }
        // A size is left out if its label would touch the one before.
        let mut free_from = f64::MIN;
        for (size, _) in self.tables {
            let [x, _] = self.point(*size, 1);
            let label = size.to_string();
            if x - width_of(&label) / 2.0 >= free_from {
                text(out, [x, self.bottom() + 18.0], "middle", &label)?;
                free_from = x + width_of(&label) / 2.0 + 10.0;
            }
        }
        text(out, [self.left + self.width / 2.0, self.bottom() + 34.0], "middle", self.axis)
    }

    fn draw_curve(self, out: &mut String, curve: &Curve<'_>, pen: Pen) -> fmt::Result {
        let medians =
            curve.samples.iter().map(|sample| self.point(sample.size, sample.decisions()));
        line(out, &Vec::from_iter(medians), pen)?;
        for sample in &curve.samples {
            mark(out, sample.row, pen.colour, |decisions| self.point(sample.size, decisions))?;
        }
        Ok(())
    }
}
