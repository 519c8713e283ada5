//! One format a file. None of them recurses, so a tree may be of any depth.

mod boards;
mod dot;
mod html;
mod json;
mod parts;
mod remarks;
mod stream;
mod text;

use std::io::{self, BufWriter, Write};

use crate::presentation::Plain;
use crate::{Format, Presentation, Tree};

impl Tree {
    /// Writes the tree. `out` needs no buffer.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write(&self, format: Format, out: impl Write) -> io::Result<()> {
        self.write_with(&Plain, format, out)
    }

    /// Writes the tree in a puzzle's own terms.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write_with(
        &self,
        presentation: &dyn Presentation,
        format: Format,
        out: impl Write,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        match format {
            Format::Text => text::write(self, presentation, &mut out),
            Format::Json => json::write(self, &mut out),
            Format::Dot => dot::write(self, presentation, &mut out),
            Format::Html => html::write(self, presentation, &mut out),
        }?;
        out.flush()
    }
}
