//! The tree as one nested object of squares, with a line for each node.

use std::io::{self, Write};

use csp_tree::{Step, Tree};
use serde_json::json;

use super::chess::Chess;

pub(super) fn write(tree: &Tree, chess: &Chess, out: &mut impl Write) -> io::Result<()> {
    tree.write_nested(out, |node, out| {
        match chess.decision(node) {
            None => write!(out, r#""coordinate":null"#),
            Some((square, "=")) => write!(out, r#""coordinate":[{square}]"#),
            Some((square, relation)) => {
                write!(out, r#""coordinate":[{square}],"relation":"{relation}""#)
            }
        }?;
        if node.is_asserted() {
            write!(out, r#","asserted":true"#)?;
        }
        write!(out, r#","outcome":"{}""#, chess.outcome(node))?;
        if let Some(row) = chess.emptied_row(node) {
            write!(out, r#","emptied_row":{row}"#)?;
        }
        if let Some(clause) = node.learnt() {
            write!(out, r#","learnt":{}"#, json!(clause))?;
        }
        if node.jump().is_some() {
            let jumps =
                node.jumps().map(|(from, to)| json!({"from": from.depth(), "to": to.depth()}));
            write!(out, r#","jumps":{}"#, json!(Vec::from_iter(jumps)))?;
        }
        if node.is_unfinished() {
            write!(out, r#","unfinished":true"#)?;
        }
        match node.step() {
            Step::Start => {
                write!(out, r#","method":{}"#, json!(tree.method()))?;
                write!(out, r#","cut":{},"notice":{}"#, tree.is_cut(), json!(tree.notice()))
            }
            Step::Restart => write!(out, r#","restart":true"#),
            _ => Ok(()),
        }
    })?;
    writeln!(out)
}
