//! The shapes and the text of a plot, in SVG.

use std::fmt::{self, Write};

use crate::questions::compare::Row;
use crate::questions::compare::tree_size::grouped;

/// In pixels: the room above the plotted area, a line of text, and a letter.
pub(super) const TOP: f64 = 50.0;
pub(super) const PITCH: f64 = 22.0;
const LETTER: f64 = 7.0;

/// Across and down, in pixels.
pub(super) type Point = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    pub(super) colour: &'static str,
    pub(super) dashes: &'static str,
}

pub(super) const GRID: Pen = Pen { colour: "#dddddd", dashes: "none" };

/// Okabe and Ito's colours, which most people can tell apart. The dashes differ too, for print.
pub(super) const PENS: [Pen; 5] = [
    Pen { colour: "#0072b2", dashes: "none" },
    Pen { colour: "#d55e00", dashes: "8 3" },
    Pen { colour: "#009e73", dashes: "2 3" },
    Pen { colour: "#cc79a7", dashes: "10 3 2 3" },
    Pen { colour: "#000000", dashes: "4 7" },
];

pub(super) fn width_of(words: &str) -> f64 {
    LETTER * words.chars().count() as f64
}

/// The bar and the dot of a row. `at` is where a number of decisions lies.
pub(super) fn mark(
    out: &mut String,
    row: &Row,
    colour: &'static str,
    at: impl Fn(u64) -> Point,
) -> fmt::Result {
    let [fewest, median, most] = row.ranked().map(|run| run.statistics.decisions);
    line(out, &[at(fewest), at(most)], Pen { colour, dashes: "none" })?;
    let [x, y] = at(median);
    let fill = if row.stopped().is_some() { "white" } else { colour };
    write!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{fill}" "#)?;
    write!(out, r#"stroke="{colour}" stroke-width="1.5">"#)?;
    writeln!(out, "<title>{}: {}</title></circle>", escaped(&row.name()), grouped(median))
}

pub(super) fn line(out: &mut String, points: &[Point], Pen { colour, dashes }: Pen) -> fmt::Result {
    write!(out, r#"<polyline points="{}" fill="none" stroke="{colour}" "#, listed(points))?;
    writeln!(out, r#"stroke-width="1.5" stroke-dasharray="{dashes}"/>"#)
}

pub(super) fn shade(out: &mut String, corners: &[Point]) -> fmt::Result {
    writeln!(out, r#"<polygon points="{}" fill-opacity="0.1"/>"#, listed(corners))
}

pub(super) fn text(out: &mut String, [x, y]: Point, anchor: &str, words: &str) -> fmt::Result {
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escaped(words))
}

fn listed(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ")
}

/// XML has no way to write most control characters.
fn escaped(words: &str) -> String {
    let escape = |letter: char| match letter {
        '<' | '>' | '&' | '"' => format!("&#{};", u32::from(letter)),
        '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ if letter.is_control() => " ".into(),
        _ => letter.to_string(),
    };
    words.chars().map(escape).collect()
}
