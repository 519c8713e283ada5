//! What the examples' pictures share: an SVG document, with text and lines.

#![allow(dead_code, reason = "no one picture needs all of it")]

/// The width of a digit, in pixels. Few letters are wider.
pub(crate) const LETTER: f64 = 7.7;
/// The height of a line of text, in pixels.
pub(crate) const LINE: f64 = 18.0;
/// The room around the whole picture, in pixels.
const MARGIN: f64 = 20.0;

/// A place in a picture: pixels across, and down.
pub(crate) type Spot = [f64; 2];

/// A picture that is as wide as its text needs.
#[derive(Debug, Default)]
pub(crate) struct Picture {
    elements: String,
    right_of_text: f64,
}

impl Picture {
    /// Adds markup as it is, so it must hold no text from a file.
    pub(crate) fn add(&mut self, markup: &str) {
        self.elements += markup;
        self.elements.push('\n');
    }

    pub(crate) fn title(&mut self, words: &str) {
        let style = "font-size='18' font-weight='bold'";
        self.add(&format!("<text y='12' {style}>{}</text>", escaped(words)));
        self.right_of_text = self.right_of_text.max(1.5 * width_of(words));
    }

    /// Text that starts at the spot.
    pub(crate) fn text(&mut self, [x, y]: Spot, words: &str) {
        self.add(&format!("<text x='{x:.1}' y='{y:.1}' dy='4.5'>{}</text>", escaped(words)));
        self.right_of_text = self.right_of_text.max(x + width_of(words));
    }

    /// Text centred on the spot, with a white rim that keeps it legible over lines and patterns.
    pub(crate) fn label(&mut self, [x, y]: Spot, words: &str) {
        let style = "text-anchor='middle' stroke='white' stroke-width='4' paint-order='stroke'";
        let text = escaped(words);
        self.add(&format!("<text x='{x:.1}' y='{y:.1}' dy='4.5' {style}>{text}</text>"));
        self.right_of_text = self.right_of_text.max(x + width_of(words) / 2.0);
    }

    pub(crate) fn line(&mut self, spots: &[Spot], style: &str) {
        let points = Vec::from_iter(spots.iter().map(|[x, y]| format!("{x:.1},{y:.1}")));
        self.add(&format!("<polyline points='{}' fill='none' {style}/>", points.join(" ")));
    }

    pub(crate) fn rectangle(&mut self, [x, y]: Spot, [width, height]: [f64; 2], style: &str) {
        let size = format!("width='{width:.1}' height='{height:.1}'");
        self.add(&format!("<rect x='{x:.1}' y='{y:.1}' {size} {style}/>"));
    }

    pub(crate) fn finish(self, width: f64, height: f64) -> String {
        let width = (width.max(self.right_of_text) + 2.0 * MARGIN).ceil();
        let height = (height + 2.0 * MARGIN).ceil();
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' \
             font-family='sans-serif' font-size='12' stroke-linejoin='round'>\n\
             <rect width='100%' height='100%' fill='white'/>\n\
             <g transform='translate({MARGIN} {MARGIN})'>\n{}</g>\n</svg>\n",
            self.elements
        )
    }
}

pub(crate) fn width_of(words: &str) -> f64 {
    LETTER * words.chars().count() as f64
}

/// Steps of the golden angle keep the hues of near numbers far apart.
pub(crate) fn hue(number: usize) -> usize {
    number * 137 % 360
}

fn escaped(words: &str) -> String {
    let is_barred_from_xml =
        |sign: char| sign.is_control() || sign == '\u{fffe}' || sign == '\u{ffff}';
    let words = words.replace(is_barred_from_xml, " ");
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
