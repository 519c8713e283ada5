//! Graphviz's language.

use std::io::{self, Write};

use csp_core::heuristics::Cause;

use super::parts::on_one_line;
use super::remarks::{folded_clause, remarks};
use crate::{Node, NodeOutcome, Presentation, Tree};

const LONGEST_LINE: usize = 160;
/// Graphviz refuses very long strings, and a name has no bound.
const MOST_LINES: usize = 4;

const DEFAULTS: &str = r##"  graph [rankdir=LR, ordering=out, labelloc=t, nodesep=0.1, fontname=Helvetica];
  node [shape=box, style=rounded, height=0.3, fontname=Helvetica, fontsize=11];
  edge [arrowhead=none, color="#667085"];"##;

const ASSERTED: &str = r#" [label="asserted", fontname=Helvetica, fontsize=9]"#;

pub(super) fn write(
    tree: &Tree,
    presentation: &dyn Presentation,
    out: &mut impl Write,
) -> io::Result<()> {
    let heading = label([tree.heading()].into_iter().chain(tree.closing_lines()));
    writeln!(out, "digraph search {{\n{DEFAULTS}\n  label={heading};")?;
    for node in tree.nodes() {
        let texts = [presentation.step(node)].into_iter().chain(remarks(node, presentation));
        let label = label(texts.chain(folded_clause(node)));
        let look = match node.outcome() {
            NodeOutcome::Open if node.is_unfinished() => r#", style="rounded,dashed""#,
            NodeOutcome::Open => "",
            NodeOutcome::Failure if node.cause() == Some(Cause::AlreadyFound) => {
                r##", peripheries=2, color="#667085""##
            }
            NodeOutcome::Failure => r##", style=filled, color="#b42318", fillcolor="#fee4e2""##,
            NodeOutcome::Solution => {
                r##", style="rounded,filled", peripheries=2, color="#067647", fillcolor="#d1fadf""##
            }
        };
        writeln!(out, "  n{} [label={label}{look}];", node.index)?;
        if let Some(parent) = node.parent() {
            let look = if node.is_asserted() { ASSERTED } else { "" };
            writeln!(out, "  n{} -> n{}{look};", parent.index, node.index)?;
        }
    }
    // Last, so that each node's children keep their order.
    for (from, to) in tree.nodes().flat_map(Node::jumps) {
        let look = r##"style=dashed, arrowhead=normal, color="#b42318", constraint=false"##;
        writeln!(out, "  n{} -> n{} [{look}];", from.index, to.index)?;
    }
    writeln!(out, "}}")
}

fn label(texts: impl Iterator<Item = String>) -> String {
    // Graphviz reads HTML's entities even in a plain string.
    let escaped = |line: String| {
        on_one_line(&line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    let lines = Vec::from_iter(texts.flat_map(|text| wrapped(&text)).map(escaped));
    format!("\"{}\"", lines.join(r"\n"))
}

/// The text in lines, which break after a space where there is one.
fn wrapped(mut text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some((limit, _)) = text.char_indices().nth(LONGEST_LINE) {
        if lines.len() + 1 == MOST_LINES {
            lines.push(format!("{}...", &text[..limit]));
            return lines;
        }
        let (line, rest) = text.split_at(text[..limit].rfind(' ').map_or(limit, |space| space + 1));
        lines.push(line.into());
        text = rest;
    }
    lines.push(text.into());
    lines
}
