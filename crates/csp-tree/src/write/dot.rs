//! Graphviz's language.

use std::io::{self, Write};

use csp_core::heuristics::Cause;

use super::parts::on_one_line;
use super::remarks::{folded_clause, remarks};
use crate::{Node, NodeOutcome, Presentation, Tree};

/// A longer text is wrapped, so that one long constraint does not widen the whole graph.
const LONGEST_LINE: usize = 160;
/// Graphviz refuses very long strings, and a name has no bound.
const MOST_LINES: usize = 4;

const DEFAULTS: &str = r##"  graph [rankdir=LR, ordering=out, labelloc=t, nodesep=0.1, fontname=Helvetica];
  node [shape=box, style=rounded, height=0.3, fontname=Helvetica, fontsize=11];
  edge [arrowhead=none, color="#667085"];"##;

const ASSERTED_EDGE: &str = r#" [label="asserted", fontname=Helvetica, fontsize=9]"#;
const JUMP_EDGE: &str = r##" [style=dashed, arrowhead=normal, color="#b42318", constraint=false]"##;

pub(super) fn write(
    tree: &Tree,
    presentation: &dyn Presentation,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut heading = vec![tree.heading()];
    heading.extend(tree.closing_lines());
    writeln!(out, "digraph search {{\n{DEFAULTS}\n  label={};", label(&heading))?;

    for node in tree.nodes() {
        let mut texts = vec![presentation.step(node)];
        texts.extend(remarks(node, presentation));
        texts.extend(folded_clause(node));
        writeln!(out, "  n{} [label={}{}];", node.index, label(&texts), attributes(node))?;

        if let Some(parent) = node.parent() {
            let edge = if node.is_asserted() { ASSERTED_EDGE } else { "" };
            writeln!(out, "  n{} -> n{}{edge};", parent.index, node.index)?;
        }
    }

    // The jumps come last, so that each node's children keep their order.
    for (from, to) in tree.nodes().flat_map(Node::jumps) {
        writeln!(out, "  n{} -> n{}{JUMP_EDGE};", from.index, to.index)?;
    }
    writeln!(out, "}}")
}

/// The attributes that follow a node's label, and show its outcome.
fn attributes(node: Node) -> &'static str {
    match node.outcome() {
        NodeOutcome::Open if node.is_unfinished() => r#", style="rounded,dashed""#,
        NodeOutcome::Open => "",
        NodeOutcome::Failure if node.cause() == Some(Cause::AlreadyFound) => {
            r##", peripheries=2, color="#667085""##
        }
        NodeOutcome::Failure => r##", style=filled, color="#b42318", fillcolor="#fee4e2""##,
        NodeOutcome::Solution => {
            r##", style="rounded,filled", peripheries=2, color="#067647", fillcolor="#d1fadf""##
        }
    }
}

/// A quoted string, in which each text starts a line.
fn label(texts: &[String]) -> String {
    let mut lines = Vec::new();
    for text in texts {
        for line in wrapped(text) {
            lines.push(escaped(&line));
        }
    }
    format!("\"{}\"", lines.join(r"\n"))
}

fn escaped(line: &str) -> String {
    // Graphviz reads HTML's entities even in a plain string.
    on_one_line(line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// The text in lines, which break after a space where there is one.
fn wrapped(mut text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some((limit, _)) = text.char_indices().nth(LONGEST_LINE) {
        if lines.len() + 1 == MOST_LINES {
            lines.push(format!("{}...", &text[..limit]));
            return lines;
        }
        let end = text[..limit].rfind(' ').map_or(limit, |space| space + 1);
        let (line, rest) = text.split_at(end);
        lines.push(line.into());
        text = rest;
    }
    lines.push(text.into());
    lines
}
