//! What is said of a node after its step.

use crate::{Node, NodeOutcome, Presentation, Step};

/// A clause of more characters is folded, so that a line of text keeps to about two of a terminal.
const LONGEST_CLAUSE: usize = 160;

/// All that is said of a node, but for the clause that it learns.
pub(super) fn remarks(node: Node, presentation: &dyn Presentation) -> Vec<String> {
    let mut remarks = Vec::new();
    match node.outcome() {
        NodeOutcome::Open => {
            if node.is_unfinished() {
                remarks.push("unfinished".into());
            }
            if let Some(best) = node.best() {
                remarks.push(format!("best so far {best}"));
            }
        }
        NodeOutcome::Failure => {
            let failure = presentation.failure(node);
            let bound = node.bound().filter(|bound| !failure.contains(bound));
            remarks.push(failure);
            if let Some(bound) = bound {
                remarks.push(format!("while {bound}"));
            }

            for (position, (from, to)) in node.jumps().enumerate() {
                let verb = if position == 0 { "jumps back" } else { "then" };
                let mut jump = format!("{verb} to {}", place(to));
                if from.index != node.index {
                    jump += &format!(" from {}", place(from));
                }
                remarks.push(jump);
            }
        }
        NodeOutcome::Solution => remarks.push(match node.tree.objective_name().zip(node.best()) {
            Some((name, value)) => format!("solution: {name} = {value}"),
            None => "solution".into(),
        }),
    }
    remarks
}

/// One end of a jump. Backjumping goes back to a variable, to try its next value. The learner goes back
/// to a branch, and keeps that.
fn place(node: Node) -> String {
    let learns = node.tree.method.is_some_and(|method| method.learns);
    match node.step() {
        Step::Start => "the start".into(),
        Step::Restart => "the restart".into(),
        Step::Learn => format!("depth {}", node.depth()),
        Step::Decide(var, _) if !learns => node.tree.model.name(var),
        _ => node.to_string(),
    }
}

/// The clause that a node learns. Of a long one it gives the asserted literal, a few others, and a count.
pub(super) fn folded_clause(node: Node) -> Option<String> {
    let whole = node.learnt()?;
    if whole.chars().count() <= LONGEST_CLAUSE {
        return Some(format!("learns {whole}"));
    }

    let mut literals = node.learnt_literals();
    if let Some(next) = node.next()
        && next.is_asserted()
    {
        // The sort is stable, so it only moves the asserted literal to the front.
        let asserted = next.to_string();
        literals.sort_by_key(|literal| *literal != asserted);
    }

    let mut shown = literals[0].clone();
    let mut rest = &literals[1..];
    while let [literal, others @ ..] = rest
        && shown.len() + literal.len() <= LONGEST_CLAUSE / 2
    {
        shown += &format!(" or {literal}");
        rest = others;
    }
    if !rest.is_empty() {
        shown += &format!(" or {} more", rest.len());
    }
    Some(format!("learns {shown}"))
}
