//! A tree's nodes in terms of squares and queens.

use std::iter::successors;

use csp_core::heuristics::{Cause, Decision};
use csp_core::{IntVar, Model};
use csp_tree::{Node, NodeOutcome, Panel, Presentation, Step};
use queens::{Attack, Board, Line, Square};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::search::Strength;

pub(super) struct Chess<'a> {
    board: &'a Board,
    rows: FxHashMap<IntVar, usize>,
    strength: Strength,
}

/// A decision about the queen of a square's row.
#[derive(Clone, Copy)]
pub(super) struct SquareDecision {
    pub(super) square: Square,
    /// How the queen's column stands to the square's, such as `<=`.
    pub(super) relation: &'static str,
}

impl<'a> Chess<'a> {
    pub(super) fn new(board: &'a Board, model: &Model, strength: Strength) -> Self {
        Self { board, rows: model.variables().zip(0..).collect(), strength }
    }

    pub(super) fn decision(&self, node: Node) -> Option<SquareDecision> {
        let Step::Decide(var, decision) = node.step() else { return None };
        let (relation, column) = match decision {
            Decision::Equal(column) => ("=", column),
            Decision::NotEqual(column) => ("!=", column),
            Decision::AtMost(column) => ("<=", column),
            Decision::AtLeast(column) => (">=", column),
            _ => return None,
        };
        let square = Square { row: self.rows[&var], column: column as usize };
        Some(SquareDecision { square, relation })
    }

    pub(super) fn outcome(&self, node: Node) -> &'static str {
        match node.outcome() {
            NodeOutcome::Solution => "solution",
            NodeOutcome::Failure if node.cause() == Some(Cause::AlreadyFound) => "already_found",
            NodeOutcome::Failure if self.attack(node).is_some() => "conflict",
            NodeOutcome::Failure => "wipeout",
            _ => "open",
        }
    }

    /// The row that a wipeout left without a square.
    pub(super) fn emptied_row(&self, node: Node) -> Option<usize> {
        node.emptied().map(|var| self.rows[&var])
    }

    fn queen(&self, node: Node) -> Option<Square> {
        let SquareDecision { square, relation } = self.decision(node)?;
        (relation == "=").then_some(square)
    }

    /// An attack on the node's queen by the latest queen that has one.
    fn attack(&self, node: Node) -> Option<Attack> {
        let queen = self.queen(node)?;
        let ancestors = successors(node.parent(), |above| above.parent());
        let earlier = ancestors.filter_map(|above| self.queen(above));
        let attacks = |other: &Square| {
            let across = other.column.abs_diff(queen.column);
            across == 0 || across == other.row.abs_diff(queen.row)
        };
        Attack::first_among(earlier.filter(attacks).take(1).chain([queen]))
    }
}

impl Presentation for Chess<'_> {
    fn step(&self, node: Node) -> String {
        let Some(SquareDecision { square, relation }) = self.decision(node) else {
            return node.to_string();
        };
        match relation {
            "=" => format!("queen at ({square})"),
            "!=" => format!("no queen at ({square})"),
            _ => format!("row {}: column {relation} {}", square.row, square.column),
        }
    }

    fn failure(&self, node: Node) -> String {
        let ruled_out = match node.cause() {
            Some(Cause::AlreadyFound) => return "already found".into(),
            Some(Cause::LearntClause) => Some("ruled out by a learnt clause"),
            Some(Cause::Nogood) => Some("ruled out before a restart"),
            _ => None,
        };
        let cause = if let Some(row) = self.emptied_row(node) {
            match node.cause() {
                Some(Cause::LearntClause) => format!("a learnt clause leaves row {row} no square"),
                _ => format!("row {row} has no square left"),
            }
        } else if let Some(Attack { queens: [other, _], line, .. }) = self.attack(node) {
            let line = if line == Line::Column { "column" } else { "diagonal" };
            format!("attacked from ({other}) along a {line}")
        } else {
            node.constraint().or(ruled_out).unwrap_or("the queens cannot all be placed").into()
        };
        format!("{}: {cause}", self.outcome(node))
    }

    fn panel(&self) -> Option<Panel> {
        let size = self.board.size();
        let squares = (0..size).flat_map(|row| (0..size).map(move |column| Square { row, column }));
        let blocked = squares.filter(|&square| self.board.is_blocked(square));
        let pair = |square: Square| [square.row, square.column];
        let settings = json!({
            "size": size,
            "given": Vec::from_iter(self.board.queens().map(pair)),
            "blocked": Vec::from_iter(blocked.map(pair)),
            "strikes": !matches!(self.strength, Strength::Backtracking),
            "forces": matches!(self.strength, Strength::Full),
        });
        Some(Panel::new(include_str!("board.js"), include_str!("board.css"), settings.to_string()))
    }
}
