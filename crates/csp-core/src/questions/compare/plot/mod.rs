//! A comparison's results as a picture.

mod curves;
mod scale;
mod svg;

use std::fmt;

use super::{Row, Table};
use scale::Scale;
use svg::{GRID, PENS, PITCH, TOP, line, mark, text, width_of};

/// The decisions that each row took, on a logarithmic scale. It prints as an SVG document.
///
/// A dot is the median run, and a bar spans all of them. A hollow dot means that a run was stopped, so
/// the true effort is greater.
///
/// ```
/// use csp_core::compare::{Comparison, Plot};
/// use csp_core::{Model, all_different};
///
/// let mut tables = Vec::new();
/// for seats in 3..=5 {
///     let mut model = Model::new();
///     let seat = model.ints("seat", seats, 0..seats);
///     model.require(all_different(&seat));
///     tables.push((seats as f64, Comparison::standard(&model.solver()?).seeds(0..3).run()));
/// }
/// assert!(Plot::of(&tables[0].1).to_string().starts_with("<svg"));
/// assert!(Plot::against("seats", tables).to_string().contains(">seats</text>"));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Plot {
    /// What is along the bottom, if the tables are for several sizes.
    axis: Option<String>,
    tables: Vec<(f64, Table)>,
}

impl Plot {
    /// A line of the picture for each row.
    pub fn of(table: &Table) -> Self {
        Self { axis: None, tables: vec![(0.0, table.clone())] }
    }

    /// Effort against size: each table is for one size, and a curve joins the rows of one name.
    /// Up to five curves share a frame. Where there are more, each has a small frame of its own.
    pub fn against(
        axis: impl Into<String>,
        tables: impl IntoIterator<Item = (f64, Table)>,
    ) -> Self {
        let mut tables = Vec::from_iter(tables.into_iter().filter(|(size, _)| size.is_finite()));
        tables.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        Self { axis: Some(axis.into()), tables }
    }

    /// Returns the size of the picture.
    fn draw_rows(&self, out: &mut String) -> Result<[f64; 2], fmt::Error> {
        const WIDTH: f64 = 520.0;
        let rows: Vec<&Row> = self.tables.iter().flat_map(|(_, table)| table.rows()).collect();
        let scale = Scale::of(rows.iter().copied());
        let left = 24.0 + rows.iter().map(|row| width_of(&row.name())).fold(0.0, f64::max);
        let bottom = TOP + PITCH * rows.len() as f64;
        let x_of = |decisions| left + WIDTH * scale.part(decisions);
        for (decisions, label) in scale.ticks() {
            let x = x_of(decisions);
            line(out, &[[x, TOP], [x, bottom]], GRID)?;
            text(out, [x, bottom + 16.0], "middle", &label)?;
        }
        for (place, row) in rows.into_iter().enumerate() {
            let y = TOP + PITCH * (place as f64 + 0.5);
            text(out, [left - 12.0, y + 4.0], "end", &row.name())?;
            mark(out, row, PENS[0].colour, |decisions| [x_of(decisions), y])?;
        }
        Ok([left + WIDTH + 40.0, bottom + 30.0])
    }
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut body = String::new();
        let title =
            "Decisions: the median and the range over the seeds. Hollow: stopped at a limit";
        text(&mut body, [12.0, 24.0], "start", title)?;
        let [width, height] = match &self.axis {
            Some(axis) => curves::draw(&mut body, axis, &self.tables)?,
            None => self.draw_rows(&mut body)?,
        };
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#)?;
        write!(f, "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>")
    }
}
