//! A comparison's results as a picture.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use super::tree_size::grouped;
use super::{Row, Table};

/// Okabe and Ito's colours, which most people can tell apart. Further rows take them again, dashed.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "9 3 2 3"];
/// In pixels: the plotted area, the room above it, a row, and a letter.
const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 380.0;
const TOP: f64 = 50.0;
const PITCH: f64 = 22.0;
const LETTER: f64 = 7.0;
const LONGEST_NAME: usize = 80;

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
    pub fn against(
        axis: impl Into<String>,
        tables: impl IntoIterator<Item = (f64, Table)>,
    ) -> Self {
        let mut tables = Vec::from_iter(tables.into_iter().filter(|it| it.0.is_finite()));
        tables.sort_by(|one, other| one.0.total_cmp(&other.0));
        Self { axis: Some(axis.into()), tables }
    }

    fn rows(&self) -> impl Iterator<Item = (f64, &Row)> {
        self.tables.iter().flat_map(|(size, table)| table.rows.iter().map(|row| (*size, row)))
    }

    /// The powers of ten that take in every run.
    fn decades(&self) -> RangeInclusive<u32> {
        let decade = |row: &Row, at: usize| row.ranked()[at].statistics.decisions.max(1).ilog10();
        let least = self.rows().map(|it| decade(it.1, 0)).min().unwrap_or(0);
        least..=self.rows().map(|it| decade(it.1, 2)).max().unwrap_or(0) + 1
    }

    /// From 0 to 1.
    fn scale(&self) -> impl Fn(u64) -> f64 + use<> {
        let (least, most) = self.decades().into_inner();
        move |decisions| {
            ((decisions.max(1) as f64).log10() - f64::from(least)) / f64::from(most - least)
        }
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let label =
            |power| if power <= 5 { grouped(10_u64.pow(power)) } else { format!("1e{power}") };
        self.decades().map(move |power| (self.scale()(10_u64.saturating_pow(power)), label(power)))
    }

    /// Each returns the size of the picture.
    fn draw_rows(&self, out: &mut String) -> Result<[f64; 2], fmt::Error> {
        let left = 24.0 + width_of(self.rows().map(|it| it.1.name()));
        let (bottom, scale) = (TOP + PITCH * self.rows().count() as f64, self.scale());
        for (part, label) in self.ticks() {
            let x = left + WIDTH * part;
            line(out, &[[x, TOP], [x, bottom]], "#dddddd", "none")?;
            text(out, [x, bottom + 16.0], "middle", &label)?;
        }
        for ((_, row), place) in self.rows().zip(0..) {
            let y = TOP + PITCH * (f64::from(place) + 0.5);
            text(out, [left - 12.0, y + 4.0], "end", &row.name())?;
            mark(out, row, COLOURS[0], |decisions| [left + WIDTH * scale(decisions), y])?;
        }
        Ok([left + WIDTH + 40.0, bottom + 30.0])
    }

    fn draw_curves(&self, axis: &str, out: &mut String) -> Result<[f64; 2], fmt::Error> {
        let (left, bottom, scale) = (70.0, TOP + HEIGHT, self.scale());
        let [first, last] =
            [self.tables.first(), self.tables.last()].map(|it| it.map_or(0.0, |it| it.0));
        let across = |size: f64| {
            left + 10.0
                + (WIDTH - 20.0) * if first < last { (size - first) / (last - first) } else { 0.5 }
        };
        for (part, label) in self.ticks() {
            let y = bottom - HEIGHT * part;
            line(out, &[[left, y], [left + WIDTH, y]], "#dddddd", "none")?;
            text(out, [left - 8.0, y + 4.0], "end", &label)?;
        }
        for (size, _) in self.tables.iter().step_by(self.tables.len().div_ceil(15).max(1)) {
            text(out, [across(*size), bottom + 16.0], "middle", &size.to_string())?;
        }
        text(out, [left + WIDTH / 2.0, bottom + 36.0], "middle", axis)?;

        let mut names = Vec::new();
        self.rows()
            .for_each(|(_, row)| names.extend(Some(row.name()).filter(|it| !names.contains(it))));
        let legend = left + WIDTH + 20.0;
        for (place, name) in names.iter().enumerate() {
            let (colour, dashes) =
                (COLOURS[place % COLOURS.len()], DASHES[place / COLOURS.len() % DASHES.len()]);
            let own = || self.rows().filter(|it| it.1.name() == *name);
            let point = |size, decisions| [across(size), bottom - HEIGHT * scale(decisions)];
            let medians = own().map(|(size, row)| point(size, row.statistics().decisions));
            line(out, &Vec::from_iter(medians), colour, dashes)?;
            own().try_for_each(|(size, row)| mark(out, row, colour, |it| point(size, it)))?;
            let y = TOP + PITCH * place as f64;
            line(out, &[[legend, y], [legend + 28.0, y]], colour, dashes)?;
            text(out, [legend + 36.0, y + 4.0], "start", name)?;
        }
        let height = (bottom + 50.0).max(TOP + PITCH * names.len() as f64);
        Ok([legend + 50.0 + width_of(names.into_iter()), height])
    }
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut body = String::new();
        let title =
            "Decisions: the median and the range over the seeds. Hollow: stopped at a limit";
        text(&mut body, [12.0, 24.0], "start", title)?;
        let [width, height] = match &self.axis {
            Some(axis) => self.draw_curves(axis, &mut body)?,
            None => self.draw_rows(&mut body)?,
        };
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#)?;
        write!(f, "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>")
    }
}

fn width_of(names: impl Iterator<Item = String>) -> f64 {
    LETTER * names.map(|it| it.chars().count()).max().unwrap_or(0).min(LONGEST_NAME) as f64
}

/// The bar and the dot of a row. `at` is where a number of decisions lies.
fn mark(out: &mut String, row: &Row, colour: &str, at: impl Fn(u64) -> [f64; 2]) -> fmt::Result {
    let [fewest, median, most] = row.ranked().map(|it| it.statistics.decisions);
    line(out, &[at(fewest), at(most)], colour, "none")?;
    let ([x, y], fill) = (at(median), if row.stopped().is_some() { "white" } else { colour });
    write!(
        out,
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{fill}" stroke="{colour}" stroke-width="1.5">"#
    )?;
    writeln!(out, "<title>{}: {}</title></circle>", escaped(&row.name()), grouped(median))
}

fn line(out: &mut String, points: &[[f64; 2]], colour: &str, dashes: &str) -> fmt::Result {
    let points = Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ");
    write!(out, r#"<polyline points="{points}" fill="none" stroke="{colour}" "#)?;
    writeln!(out, r#"stroke-width="1.5" stroke-dasharray="{dashes}"/>"#)
}

fn text(out: &mut String, [x, y]: [f64; 2], anchor: &str, words: &str) -> fmt::Result {
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escaped(words))
}

/// XML has no way to write most control characters.
fn escaped(words: &str) -> String {
    let escape = |letter: char| match letter {
        '<' | '>' | '&' | '"' => format!("&#{};", u32::from(letter)),
        '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    let mut letters = words.chars().map(escape);
    String::from_iter(letters.by_ref().take(LONGEST_NAME))
        + if letters.next().is_some() { "…" } else { "" }
}
