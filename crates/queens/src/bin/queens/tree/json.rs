//! The tree as one nested object of squares, with a line for each node.

use std::io::{self, Write};
use std::ops::Not;

use csp_tree::{Node, Step, Tree};
use serde::Serialize;

use super::chess::Chess;

/// A node's members but for its children, in the order in which they are written.
#[derive(Serialize)]
struct JsonNode {
    /// The row and the column of the decision.
    coordinate: Option<[usize; 2]>,
    /// Left out if the decision places a queen.
    #[serde(skip_serializing_if = "Option::is_none")]
    relation: Option<&'static str>,
    #[serde(skip_serializing_if = "Not::not")]
    asserted: bool,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    emptied_row: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    learnt: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    jumps: Vec<JsonJump>,
    #[serde(skip_serializing_if = "Not::not")]
    unfinished: bool,
    #[serde(skip_serializing_if = "Not::not")]
    restart: bool,
    #[serde(flatten)]
    root: Option<JsonRoot>,
}

/// The depths of a jump's ends.
#[derive(Serialize)]
struct JsonJump {
    from: usize,
    to: usize,
}

/// The members that only the root has.
#[derive(Serialize)]
struct JsonRoot {
    method: Option<String>,
    cut: bool,
    notice: Option<String>,
}

impl JsonNode {
    fn new(tree: &Tree, chess: &Chess, node: Node) -> Self {
        let decision = chess.decision(node);
        let square = decision.map(|decision| decision.square);
        let relation = decision.map(|decision| decision.relation);
        let jumps = node.jumps().map(|(from, to)| JsonJump { from: from.depth(), to: to.depth() });
        let root = match node.step() {
            Step::Start => {
                Some(JsonRoot { method: tree.method(), cut: tree.is_cut(), notice: tree.notice() })
            }
            _ => None,
        };

        Self {
            coordinate: square.map(|square| [square.row, square.column]),
            relation: relation.filter(|&relation| relation != "="),
            asserted: node.is_asserted(),
            outcome: chess.outcome(node),
            emptied_row: chess.emptied_row(node),
            learnt: node.learnt(),
            jumps: jumps.collect(),
            unfinished: node.is_unfinished(),
            restart: node.step() == Step::Restart,
            root,
        }
    }
}

pub(super) fn write(tree: &Tree, chess: &Chess, out: &mut impl Write) -> io::Result<()> {
    let mut object = Vec::new();
    tree.write_nested(out, |node, out| {
        object.clear();
        serde_json::to_writer(&mut object, &JsonNode::new(tree, chess, node))?;
        // The tree writes the braces, since it adds the children.
        out.write_all(&object[1..object.len() - 1])
    })?;
    writeln!(out)
}
