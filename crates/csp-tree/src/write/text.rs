//! Indented text.

use std::io::{self, Write};

use super::parts::{on_one_line, remarks};
use crate::{Presentation, Tree};

/// Deeper lines give their depth as a number, or a long path would take quadratic room.
const DEEPEST_INDENT: usize = 100;

pub(super) fn write(
    tree: &Tree,
    presentation: &dyn Presentation,
    out: &mut impl Write,
) -> io::Result<()> {
    for node in tree.nodes() {
        out.write_all("  ".repeat(node.depth().min(DEEPEST_INDENT)).as_bytes())?;
        if node.depth() > DEEPEST_INDENT {
            write!(out, "[depth {}] ", node.depth())?;
        }
        write!(out, "{}", on_one_line(&presentation.step(node)))?;
        let remarks = remarks(node, presentation);
        if !remarks.is_empty() {
            write!(out, "  {}", on_one_line(&remarks.join(", ")))?;
        }
        writeln!(out)?;
    }
    tree.closing_lines().try_for_each(|line| writeln!(out, "{}", on_one_line(&line)))
}
