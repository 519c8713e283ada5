//! One nested JSON object, with a line for each node.

use std::io::{self, Write};

use csp_core::IntVar;
use csp_core::heuristics::Cause;
use serde_json::Value;

use super::parts::objective_json;
use super::stream::{ObjectWriter, write_array};
use crate::entry::Removal;
use crate::node::ValueComparison;
use crate::{Node, NodeOutcome, Tree};

pub(super) fn write(tree: &Tree, out: &mut impl Write) -> io::Result<()> {
    let counts = tree.counts();
    let mut document = ObjectWriter::begin(out)?;
    document.member("title", tree.heading())?;
    document.member("cut", tree.is_cut())?;
    document.member("notice", tree.notice())?;
    document.member("decisions", counts.decisions)?;
    document.member("failures", counts.failures)?;
    document.member("solutions", counts.solutions)?;
    document.member("method", tree.method())?;
    document.member("objective", objective_json(tree, Value::from))?;

    write_array(document.begin_member("variables")?, tree.model.variables(), |out, var| {
        writeln!(out)?;
        write_variable(out, tree, var)
    })?;
    tree.write_nested(document.begin_member_on_new_line("root")?, write_node_members)?;
    document.end()?;
    writeln!(out)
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
        // The nodes whose lists of children have begun and not ended.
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

fn write_variable(out: &mut impl Write, tree: &Tree, var: IntVar) -> io::Result<()> {
    let mut variable = ObjectWriter::begin(out)?;
    variable.member("name", tree.model.name(var))?;
    write_array(variable.begin_member("domain")?, tree.model.domain(var).ranges(), |out, run| {
        write_run(out, *run.start(), *run.end())
    })?;
    if let Some(names) = tree.model.value_names(var) {
        variable.member("value_names", names)?;
    }
    variable.end()
}

fn write_run(out: &mut impl Write, first: i64, last: i64) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &[first, last])?)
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

fn write_node_members(node: Node, out: &mut impl Write) -> io::Result<()> {
    let mut object = ObjectWriter::without_braces(out);
    write_step(&mut object, node)?;
    object.member("outcome", node.outcome().to_string())?;
    write_failure(&mut object, node)?;

    if let Some(best) = node.best() {
        object.member("best", best)?;
        if node.outcome() == NodeOutcome::Solution {
            object.member("objective", best)?;
        }
    }
    if node.is_unfinished() {
        object.member("unfinished", true)?;
    }

    let by_variable = node.entry().removals.chunk_by(|one, next| one.variable == next.variable);
    write_array(object.begin_member("removed")?, by_variable, write_removals)
}

fn write_step(object: &mut ObjectWriter<impl Write>, node: Node) -> io::Result<()> {
    object.member("step", node.to_string())?;
    match (node.variable(), node.comparison()) {
        (_, None) => object.member("decision", Value::Null)?,
        (Some(variable), Some(comparison)) => {
            write_decision(object.begin_member("decision")?, Some(variable), comparison)?;
        }
        (None, Some(comparison)) => {
            object.member("decision", Value::Null)?;
            write_decision(object.begin_member("probe")?, None, comparison)?;
        }
    }
    if node.is_asserted() {
        object.member("asserted", true)?;
    }
    Ok(())
}

/// A probe has no variable.
fn write_decision(
    out: &mut impl Write,
    variable: Option<usize>,
    comparison: ValueComparison,
) -> io::Result<()> {
    let mut decision = ObjectWriter::begin(out)?;
    if let Some(variable) = variable {
        decision.member("variable", variable)?;
    }
    decision.member("relation", comparison.relation)?;
    decision.member("value", comparison.value)?;
    decision.end()
}

/// The members that only a failure has.
fn write_failure(object: &mut ObjectWriter<impl Write>, node: Node) -> io::Result<()> {
    let Some(cause) = node.cause() else { return Ok(()) };
    object.member("cause", name_of(cause))?;
    object.member("constraint", node.constraint())?;
    object.member("emptied", node.emptied().map(|var| node.tree.numbers[&var]))?;

    if let Some(bound) = node.bound() {
        object.member("bound", bound)?;
    }
    if let Some(clause) = node.learnt() {
        object.member("learnt", clause)?;
    }
    if let Some(target) = node.jump() {
        object.member("jump", target.depth())?;
        write_array(object.begin_member("jumps")?, node.jumps(), |out, (from, to)| {
            let mut jump = ObjectWriter::begin(out)?;
            jump.member("from", from.depth())?;
            jump.member("to", to.depth())?;
            jump.end()
        })?;
    }
    Ok(())
}

/// The runs that one variable lost.
fn write_removals(out: &mut impl Write, runs: &[Removal]) -> io::Result<()> {
    let mut removed = ObjectWriter::begin(out)?;
    removed.member("variable", runs[0].variable)?;
    write_array(removed.begin_member("values")?, runs, |out, run| {
        write_run(out, run.first, run.last)
    })?;
    removed.end()
}
