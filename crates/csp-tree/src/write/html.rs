//! The page: the files in `page/`, and the tree as the `Recording` that `page/tree.js` describes.

use std::collections::HashMap;
use std::hash::Hash;
use std::io::{self, Write};

use csp_core::heuristics::Cause;
use serde_json::{Value, json};

use super::parts::{list, objective_json};
use super::remarks::remarks;
use crate::{Node, NodeOutcome, Panel, Presentation, Tree};

const PAGE: &str = include_str!("../page/page.html");
const STYLES: [&str; 2] = [include_str!("../page/page.css"), include_str!("../page/screens.css")];
/// They share one scope, and each uses only those before it.
const SCRIPTS: &[&str] = &[
    include_str!("../page/elements.js"),
    include_str!("../page/tree.js"),
    include_str!("../page/state.js"),
    include_str!("../page/layout.js"),
    include_str!("../page/camera.js"),
    include_str!("../page/jumps.js"),
    include_str!("../page/drawing.js"),
    include_str!("../page/clause.js"),
    include_str!("../page/domains.js"),
    include_str!("../page/viewer.js"),
    include_str!("../page/gestures.js"),
    include_str!("../page/keyboard.js"),
    include_str!("../page/memory.js"),
    include_str!("../page/page.js"),
];

pub(super) fn write(
    tree: &Tree,
    presentation: &dyn Presentation,
    out: &mut impl Write,
) -> io::Result<()> {
    let panel = presentation.panel();
    let (head, rest) = PAGE.split_once("<!-- styles -->").expect("the page has this mark");
    let (body, end) = rest.split_once("<!-- scripts -->").expect("the page has this mark");

    out.write_all(head.as_bytes())?;
    for style in STYLES.into_iter().chain(panel.as_ref().map(|it| it.style)) {
        write_code(out, "style", style)?;
    }
    write!(out, r#"{body}<script id="recording" type="application/json">"#)?;
    write_recording(tree, presentation, panel.as_ref(), out)?;
    writeln!(out, "</script>")?;
    for script in SCRIPTS.iter().copied().chain(panel.as_ref().map(|it| it.script)) {
        write_code(out, "script", script)?;
    }
    out.write_all(end.as_bytes())
}

fn write_code(out: &mut impl Write, tag: &str, code: &str) -> io::Result<()> {
    writeln!(out, "<{tag}>\n{}</{tag}>", code.replace("</", r"<\/").replace("<!--", r"<\!--"))
}

fn write_recording(
    tree: &Tree,
    presentation: &dyn Presentation,
    panel: Option<&Panel>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut texts, mut name_lists) = (Table::default(), Table::default());
    write!(out, r#"{{"title":{},"#, inert(json!(tree.heading())))?;
    write!(out, r#""notice":{},"#, inert(json!(tree.notice())))?;
    write!(out, r#""objective":{},"values":"#, inert(objective_json(tree, exact)))?;
    let improvements = tree.optimization.iter().flat_map(|it| &it.improvements);
    list(out, improvements, |out, &(_, value)| write!(out, "{}", exact(value)))?;
    write!(out, r#","settings":{},"variables":"#, inert(json!(panel.map(|it| &it.settings))))?;
    list(out, tree.model.variables(), |out, var| {
        let domain = tree.model.domain(var);
        let runs = Vec::from_iter(domain.ranges().map(|run| [*run.start(), *run.end()].map(exact)));
        let names = tree.model.value_names(var).map(|names| name_lists.position(names));
        write!(out, "\n{}", inert(json!([tree.model.name(var), runs, names])))
    })?;

    write!(out, r#","nodes":"#)?;
    list(out, tree.nodes(), |out, node| write_node(node, presentation, &mut texts, out))?;
    write!(out, ",\n\"asserted\":")?;
    let asserted = tree.nodes().filter(|node| node.is_asserted());
    list(out, asserted, |out, node| write!(out, "{}", node.index))?;
    write!(out, ",\n\"lessons\":")?;
    let teaching = tree.nodes().filter(|node| node.jump().is_some() || node.learnt().is_some());
    list(out, teaching, |out, node| write_lesson(node, &mut texts, out))?;
    write!(out, ",\n\"texts\":{}", inert(json!(texts.into_items())))?;
    write!(out, r#","valueNames":{}}}"#, inert(json!(name_lists.into_items())))
}

fn write_node(
    node: Node,
    presentation: &dyn Presentation,
    texts: &mut Table<String>,
    out: &mut impl Write,
) -> io::Result<()> {
    let number = |position: Option<usize>| position.map_or(-1, |it| it as i64);
    let (kind, failure) = match node.outcome() {
        NodeOutcome::Open => (u8::from(node.is_unfinished()), String::new()),
        NodeOutcome::Failure => {
            let is_repeat = node.cause() == Some(Cause::AlreadyFound);
            (if is_repeat { 4 } else { 2 }, remarks(node, presentation).join(", "))
        }
        NodeOutcome::Solution => (3, String::new()),
    };
    let (relation, value) = node.comparison().unwrap_or(("", 0));
    let [step, relation, failure] =
        [presentation.step(node), relation.into(), failure].map(|text| texts.position(text));
    let (variable, value) = (number(node.variable()), exact(value));
    let emptied = number(node.emptied().map(|var| node.tree.numbers[&var]));

    write!(out, "\n[{},{kind},{step},{failure},", node.depth())?;
    write!(out, "{variable},{relation},{value},{emptied}")?;
    for run in &node.entry().removals {
        write!(out, ",{},{},{}", run.variable, exact(run.first), exact(run.last))?;
    }
    write!(out, "]")
}

/// A failure's jumps and its clause.
fn write_lesson(node: Node, texts: &mut Table<String>, out: &mut impl Write) -> io::Result<()> {
    let jumps = Vec::from_iter(node.jumps().map(|(from, to)| [from.index, to.index]));
    let literals = node.learnt_literals().into_iter().map(|literal| texts.position(literal));
    write!(out, "\n{}", json!([node.index, jumps, Vec::from_iter(literals)]))
}

/// JSON that cannot end the element that it stands in.
fn inert(value: Value) -> String {
    value.to_string().replace('<', r"\u003c")
}

/// JavaScript would round a larger number, so that goes as a string.
fn exact(value: i64) -> Value {
    if value.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
        json!(value)
    } else {
        json!(value.to_string())
    }
}

/// Items that are written once, and referred to by position.
#[derive(Default)]
struct Table<T>(HashMap<T, usize>);

impl<T: Eq + Hash> Table<T> {
    fn position(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_items(self) -> Vec<T> {
        let mut items = Vec::from_iter(self.0);
        items.sort_unstable_by_key(|&(_, position)| position);
        items.into_iter().map(|(item, _)| item).collect()
    }
}
