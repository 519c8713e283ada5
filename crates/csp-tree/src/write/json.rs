//! One nested JSON object, with a line for each node.

use std::io::{self, Write};

use csp_core::heuristics::Cause;
use serde_json::{Value, json};

use super::parts::{list, objective_json};
use crate::{Node, NodeOutcome, Tree};

pub(super) fn write(tree: &Tree, out: &mut impl Write) -> io::Result<()> {
    let [decisions, failures, solutions] = tree.counts();
    let (title, cut, notice) = (json!(tree.heading()), tree.is_cut(), json!(tree.notice()));
    write!(out, r#"{{"title":{title},"cut":{cut},"notice":{notice},"decisions":{decisions},"#)?;
    write!(out, r#""failures":{failures},"solutions":{solutions},"#)?;
    write!(out, r#""method":{},"#, json!(tree.method()))?;
    write!(out, r#""objective":{},"variables":"#, objective_json(tree, Value::from))?;
    list(out, tree.model.variables(), |out, var| {
        write!(out, "\n{{\"name\":{},\"domain\":", json!(tree.model.name(var)))?;
        list(out, tree.model.domain(var).ranges(), |out, run| {
            write!(out, "[{},{}]", run.start(), run.end())
        })?;
        if let Some(names) = tree.model.value_names(var) {
            write!(out, r#","value_names":{}"#, json!(names))?;
        }
        write!(out, "}}")
    })?;
    write!(out, ",\n\"root\":")?;
    tree.write_nested(out, write_fields)?;
    writeln!(out, "}}")
}

impl Tree {
    /// Writes the root as a JSON object of your own design. For each node, `write_fields` writes
    /// one or more members, such as `"depth":2`, and the member `children` is added after them.
    ///
    /// # Errors
    ///
    /// If `out` or `write_fields` fails.
    pub fn write_nested<W: Write>(
        &self,
        out: &mut W,
        mut write_fields: impl FnMut(Node, &mut W) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut open = 0;
        for node in self.nodes() {
            if open > node.depth() {
                writeln!(out, "{},", "]}".repeat(open - node.depth()))?;
            } else if open > 0 {
                writeln!(out)?;
            }
            write!(out, "{{")?;
            write_fields(node, out)?;
            write!(out, r#","children":["#)?;
            open = node.depth() + 1;
        }
        write!(out, "{}", "]}".repeat(open))
    }
}

fn name_of(cause: Cause) -> &'static str {
    match cause {
        Cause::Objective => "objective",
        Cause::Bound => "bound",
        Cause::Nogood => "nogood",
        Cause::LearntClause => "learnt_clause",
        Cause::AlreadyFound => "already_found",
        Cause::Assumption(_) => "assumption",
        _ => "constraint",
    }
}

fn write_fields(node: Node, out: &mut impl Write) -> io::Result<()> {
    let numbers = &node.tree.numbers;
    write!(out, r#""step":{},"decision":"#, json!(node.to_string()))?;
    match (node.variable(), node.comparison()) {
        (_, None) => write!(out, "null"),
        (Some(variable), Some((relation, value))) => {
            write!(out, r#"{{"variable":{variable},"relation":"{relation}","value":{value}}}"#)
        }
        (None, Some((relation, value))) => {
            write!(out, r#"null,"probe":{{"relation":"{relation}","value":{value}}}"#)
        }
    }?;
    if node.is_asserted() {
        write!(out, r#","asserted":true"#)?;
    }
    write!(out, r#","outcome":"{}""#, node.outcome())?;
    if let Some(cause) = node.cause() {
        write!(out, r#","cause":"{}""#, name_of(cause))?;
        let emptied = json!(node.emptied().map(|var| numbers[&var]));
        write!(out, r#","constraint":{},"emptied":{emptied}"#, json!(node.constraint()))?;
    }
    if let Some(bound) = node.bound() {
        write!(out, r#","bound":{}"#, json!(bound))?;
    }
    if let Some(clause) = node.learnt() {
        write!(out, r#","learnt":{}"#, json!(clause))?;
    }
    if let Some(target) = node.jump() {
        write!(out, r#","jump":{},"jumps":"#, target.depth())?;
        list(out, node.jumps(), |out, (from, to)| {
            write!(out, r#"{{"from":{},"to":{}}}"#, from.depth(), to.depth())
        })?;
    }
    if let Some(best) = node.best() {
        write!(out, r#","best":{best}"#)?;
        if node.outcome() == NodeOutcome::Solution {
            write!(out, r#","objective":{best}"#)?;
        }
    }
    if node.is_unfinished() {
        write!(out, r#","unfinished":true"#)?;
    }
    write!(out, r#","removed":"#)?;
    let by_variable = node.entry().removals.chunk_by(|one, next| one.variable == next.variable);
    list(out, by_variable, |out, runs| {
        write!(out, r#"{{"variable":{},"values":"#, runs[0].variable)?;
        list(out, runs, |out, run| write!(out, "[{},{}]", run.first, run.last))?;
        write!(out, "}}")
    })
}
