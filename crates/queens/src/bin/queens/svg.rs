//! Placements as one picture. Its unit is a square, and its size is linear in N.

use std::io::{self, Write};

const PIXELS_PER_SQUARE: usize = 48;
const MOST_PIXELS: usize = 1200;

/// The crown is a path, so that it needs no font.
const DEFINITIONS: &str = r##"<defs>
<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">
<rect width="2" height="2" fill="#f2e6cf"/><path d="M1 0h1v1H0v1h1z" fill="#bf9b72"/>
</pattern>
<g id="queen" fill="#22202b">
<path d="M.26 .72L.15 .32 .37 .52 .5 .21 .63 .52 .85 .32 .74 .72zM.25 .76h.5v.09h-.5z"/>
<circle cx=".15" cy=".3" r=".06"/><circle cx=".5" cy=".19" r=".06"/><circle cx=".85" cy=".3" r=".06"/>
</g>
</defs>"##;

/// Draws boards of one size in rows, a square apart, from the columns of their queens. There must
/// be at least one.
pub(crate) fn write(out: &mut impl Write, placements: &[Vec<usize>]) -> io::Result<()> {
    let size = placements[0].len();
    let across = (placements.len() - 1).isqrt() + 1;
    let pitch = size + 1;
    let [width, height] =
        [across, placements.len().div_ceil(across)].map(|boards| (boards * pitch - 1).max(1));
    let pixels = (width * PIXELS_PER_SQUARE).min(MOST_PIXELS);

    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{pixels}" height="{}" role="img">"#,
        pixels * height / width
    )?;
    writeln!(out, "<title>{size}-Queens</title>\n{DEFINITIONS}")?;
    for (index, placement) in placements.iter().enumerate() {
        let left = index % across * pitch;
        let top = index / across * pitch;
        writeln!(out, r#"<g transform="translate({left} {top})">"#)?;
        writeln!(out, r#"<rect width="{size}" height="{size}" fill="url(#squares)"/>"#)?;
        for (row, column) in placement.iter().enumerate() {
            writeln!(out, r##"<use href="#queen" x="{column}" y="{row}"/>"##)?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}
