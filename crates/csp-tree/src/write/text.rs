//! Indented text.

use std::io::{self, Write};

use super::parts::on_one_line;
use super::remarks::{folded_clause, remarks};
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

        let mut remarks = remarks(node, presentation);
        if node.is_asserted() {
            remarks.insert(0, "asserted".into());
        }
        if !remarks.is_empty() {
            write!(out, "  {}", on_one_line(&remarks.join(", ")))?;
        }
        if let Some(clause) = folded_clause(node) {
            write!(out, "; {}", on_one_line(&clause))?;
        }
        writeln!(out)?;
    }

    for line in tree.closing_lines() {
        writeln!(out, "{}", on_one_line(&line))?;
    }
    Ok(())
}
