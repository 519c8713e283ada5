//! Shapes and text, in SVG. Lengths are in pixels.

use super::data::Measurement;
use super::numbers::with_commas;

/// The room above the plotted area, for a title and one more line.
pub(super) const TOP_MARGIN: f64 = 50.0;
/// The room between text and whatever is beside it: the size of the font.
pub(super) const PADDING: f64 = 12.0;
/// From one name in a list down to the next, with room for a dot between them.
pub(super) const LINE_HEIGHT: f64 = 22.0;
/// Text looks level with a point when its baseline is this far below: a third of the font's size.
pub(super) const BASELINE_DROP: f64 = 4.0;
/// The viewer chooses the font, so this is an estimate for an average letter.
const LETTER_WIDTH: f64 = 7.0;

/// Across and down from the top left corner.
pub(super) type Point = [f64; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    pub(super) colour: &'static str,
    pub(super) dashes: &'static str,
}

impl Pen {
    pub(super) const fn solid(colour: &'static str) -> Self {
        Self { colour, dashes: "none" }
    }
}

/// Pale, to stay behind the data.
pub(super) const GRID_PEN: Pen = Pen::solid("#dddddd");

/// Okabe and Ito's colours, which most people can tell apart. The dashes differ too, for print.
pub(super) const PENS: [Pen; 5] = [
    Pen::solid("#0072b2"),
    Pen { colour: "#d55e00", dashes: "8 3" },
    Pen { colour: "#009e73", dashes: "2 3" },
    Pen { colour: "#cc79a7", dashes: "10 3 2 3" },
    Pen { colour: "#000000", dashes: "4 7" },
];

/// Which part of a text lies at its point.
#[derive(Clone, Copy, Debug)]
pub(super) enum TextAnchor {
    Start,
    Middle,
    End,
}

/// A picture that is being drawn. Its size is given last, since that depends on what it shows.
pub(super) struct Canvas {
    elements: Vec<String>,
}

impl Canvas {
    pub(super) fn with_title(title: &str) -> Self {
        let mut canvas = Self { elements: Vec::new() };
        canvas.text([PADDING, 2.0 * PADDING], TextAnchor::Start, title);
        canvas
    }

    pub(super) fn line(&mut self, points: &[Point], Pen { colour, dashes }: Pen) {
        let points = listed(points);
        let stroke = format!(r#"stroke="{colour}" stroke-width="1.5" stroke-dasharray="{dashes}""#);
        self.elements.push(format!(r#"<polyline points="{points}" fill="none" {stroke}/>"#));
    }

    pub(super) fn shade(&mut self, corners: &[Point]) {
        let corners = listed(corners);
        self.elements.push(format!(r#"<polygon points="{corners}" fill-opacity="0.1"/>"#));
    }

    pub(super) fn text(&mut self, [x, y]: Point, anchor: TextAnchor, words: &str) {
        let anchor = match anchor {
            TextAnchor::Start => "start",
            TextAnchor::Middle => "middle",
            TextAnchor::End => "end",
        };
        let words = escaped(words);
        self.elements
            .push(format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#));
    }

    /// A bar over the measurement's range, and a dot at its median. The dot of a lower bound is hollow.
    pub(super) fn measurement(
        &mut self,
        measurement: &Measurement,
        colour: &'static str,
        point_of: impl Fn(u64) -> Point,
    ) {
        let Measurement { ref name, least, median, greatest, is_lower_bound } = *measurement;
        self.line(&[point_of(least), point_of(greatest)], Pen::solid(colour));

        let [x, y] = point_of(median);
        let fill = if is_lower_bound { "white" } else { colour };
        let paint = format!(r#"fill="{fill}" stroke="{colour}" stroke-width="1.5""#);
        let tooltip = format!("<title>{}: {}</title>", escaped(name), with_commas(median));
        self.elements
            .push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" {paint}>{tooltip}</circle>"#));
    }

    pub(super) fn into_document(self, width: f64, height: f64) -> String {
        let namespace = r#"xmlns="http://www.w3.org/2000/svg""#;
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let font = r#"font-family="sans-serif" font-size="12""#;
        let background = r#"<rect width="100%" height="100%" fill="white"/>"#;
        let elements = self.elements.join("\n");
        format!("<svg {namespace} {size} {font}>\n{background}\n{elements}\n</svg>")
    }
}

pub(super) fn width_of(words: &str) -> f64 {
    LETTER_WIDTH * words.chars().count() as f64
}

fn listed(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ")
}

fn escaped(words: &str) -> String {
    let mut escaped = String::new();
    for letter in words.chars() {
        match letter {
            '<' | '>' | '&' | '"' => escaped += &format!("&#{};", u32::from(letter)),
            // XML has no way to write these two, or most control characters.
            '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}
