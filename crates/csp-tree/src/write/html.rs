//! The page: the files in `page/`, and the tree as the `Recording` that `page/tree.js` describes.

use std::hash::Hash;
use std::io::{self, Write};

use csp_core::IntVar;
use csp_core::heuristics::Cause;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::boards::{Board, boards};
use super::parts::objective_json;
use super::remarks::remarks;
use super::stream::{ObjectWriter, write_array, write_value};
use crate::{Node, NodeOutcome, Panel, Presentation, Tree};

const PAGE: &str = include_str!("../page/page.html");
const STYLES: [&str; 2] = [include_str!("../page/page.css"), include_str!("../page/screens.css")];
/// The scripts share one scope, and each uses only those before it.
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

/// Only a page with boards has these, so their names cannot clash with those of a user's panel.
const BOARD_STYLE: &str = include_str!("../page/boards.css");
const BOARD_SCRIPTS: &[&str] = &[
    include_str!("../page/cells.js"),
    include_str!("../page/grid.js"),
    include_str!("../page/boards.js"),
];

/// A node's kind, numbered as `page/tree.js` reads it.
#[derive(Clone, Copy)]
enum PageNodeKind {
    Open = 0,
    Unfinished = 1,
    Failure = 2,
    Solution = 3,
    AlreadyFound = 4,
}

impl PageNodeKind {
    fn of(node: Node) -> Self {
        match node.outcome() {
            NodeOutcome::Open if node.is_unfinished() => Self::Unfinished,
            NodeOutcome::Open => Self::Open,
            NodeOutcome::Failure if node.cause() == Some(Cause::AlreadyFound) => Self::AlreadyFound,
            NodeOutcome::Failure => Self::Failure,
            NodeOutcome::Solution => Self::Solution,
        }
    }
}

pub(super) fn write(
    tree: &Tree,
    presentation: &dyn Presentation,
    out: &mut impl Write,
) -> io::Result<()> {
    let panel = presentation.panel();
    let boards = if panel.is_some() { Vec::new() } else { boards(tree) };
    let (head, rest) = PAGE.split_once("<!-- styles -->").expect("the page has this mark");
    let (body, end) = rest.split_once("<!-- scripts -->").expect("the page has this mark");

    out.write_all(head.as_bytes())?;
    for style in STYLES {
        write_code(out, "style", style)?;
    }
    if let Some(panel) = &panel {
        write_code(out, "style", panel.style)?;
    } else if !boards.is_empty() {
        write_code(out, "style", BOARD_STYLE)?;
    }

    write!(out, r#"{body}<script id="recording" type="application/json">"#)?;
    write_recording(tree, presentation, panel.as_ref(), &boards, out)?;
    writeln!(out, "</script>")?;

    for script in SCRIPTS {
        write_code(out, "script", script)?;
    }
    if let Some(panel) = &panel {
        write_code(out, "script", panel.script)?;
    } else if !boards.is_empty() {
        for script in BOARD_SCRIPTS {
            write_code(out, "script", script)?;
        }
    }
    out.write_all(end.as_bytes())
}

/// Writes an element whose code cannot end it early.
fn write_code(out: &mut impl Write, tag: &str, code: &str) -> io::Result<()> {
    let code = code.replace("</", r"<\/").replace("<!--", r"<\!--");
    writeln!(out, "<{tag}>\n{code}</{tag}>")
}

fn write_recording(
    tree: &Tree,
    presentation: &dyn Presentation,
    panel: Option<&Panel>,
    boards: &[Board],
    out: &mut impl Write,
) -> io::Result<()> {
    let mut texts = Interner::default();
    let mut name_lists = Interner::default();
    let mut recording = ObjectWriter::begin(out)?;

    write_inert(recording.begin_member("title")?, tree.heading())?;
    write_inert(recording.begin_member("notice")?, tree.notice())?;
    write_inert(recording.begin_member("objective")?, objective_json(tree, exact))?;
    let improvements = tree.optimization.iter().flat_map(|optimization| &optimization.improvements);
    let values = improvements.map(|improvement| exact(improvement.value));
    write_array(recording.begin_member("values")?, values, write_value)?;
    write_inert(recording.begin_member("settings")?, panel.map(|panel| panel.settings.as_str()))?;

    write_array(recording.begin_member("variables")?, tree.model.variables(), |out, var| {
        write_variable(tree, var, &mut name_lists, out)
    })?;
    write_array(recording.begin_member("grids")?, boards, write_board)?;
    write_array(recording.begin_member("nodes")?, tree.nodes(), |out, node| {
        write_node(node, presentation, &mut texts, out)
    })?;

    let asserted = tree.nodes().filter(|node| node.is_asserted()).map(|node| node.index);
    write_array(recording.begin_member_on_new_line("asserted")?, asserted, write_value)?;
    let with_lessons = tree.nodes().filter(|node| node.jump().is_some() || node.learnt().is_some());
    write_array(recording.begin_member_on_new_line("lessons")?, with_lessons, |out, node| {
        write_lesson(node, &mut texts, out)
    })?;

    write_inert(recording.begin_member_on_new_line("texts")?, texts.into_items())?;
    write_inert(recording.begin_member("valueNames")?, name_lists.into_items())?;
    recording.end()
}

fn write_variable<'a>(
    tree: &'a Tree,
    var: IntVar,
    name_lists: &mut Interner<Vec<&'a str>>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut runs = Vec::new();
    for run in tree.model.domain(var).ranges() {
        runs.push([exact(*run.start()), exact(*run.end())]);
    }
    let value_names = tree.model.value_names(var).map(|names| name_lists.intern(names));

    writeln!(out)?;
    write_inert(out, json!([tree.model.name(var), runs, value_names]))
}

fn write_board(out: &mut impl Write, board: &Board) -> io::Result<()> {
    let Board { name, first, height, width, .. } = board;
    writeln!(out)?;
    write_inert(out, json!([name, first, height, width, board.regions()]))
}

fn write_node(
    node: Node,
    presentation: &dyn Presentation,
    texts: &mut Interner<String>,
    out: &mut impl Write,
) -> io::Result<()> {
    let failure = match node.outcome() {
        NodeOutcome::Failure => remarks(node, presentation).join(", "),
        _ => String::new(),
    };
    let comparison = node.comparison().unwrap_or_default();
    let emptied = node.emptied().map(|var| node.tree.numbers[&var]);

    let step = texts.intern(presentation.step(node));
    let relation = texts.intern(comparison.relation.into());
    let failure = texts.intern(failure);
    let fields = [
        json!(node.depth()),
        json!(PageNodeKind::of(node) as u8),
        json!(step),
        json!(failure),
        variable_or_none(node.variable()),
        json!(relation),
        exact(comparison.value),
        variable_or_none(emptied),
    ];
    let runs = node.entry().removals.iter();
    let removals = runs.flat_map(|run| [json!(run.variable), exact(run.first), exact(run.last)]);

    writeln!(out)?;
    write_array(out, fields.into_iter().chain(removals), write_value)
}

/// The page has -1 for no variable.
fn variable_or_none(position: Option<usize>) -> Value {
    position.map_or(json!(-1), Value::from)
}

/// A failure's jumps and its clause.
fn write_lesson(node: Node, texts: &mut Interner<String>, out: &mut impl Write) -> io::Result<()> {
    let jumps = Vec::from_iter(node.jumps().map(|(from, to)| [from.index, to.index]));
    let mut clause = Vec::new();
    for literal in node.learnt_literals() {
        clause.push(texts.intern(literal));
    }

    writeln!(out)?;
    write_value(out, json!([node.index, jumps, clause]))
}

/// Writes JSON that cannot end the element that it stands in. Any value with text in it needs this.
fn write_inert(out: &mut impl Write, value: impl Into<Value>) -> io::Result<()> {
    let json = value.into().to_string();
    out.write_all(json.replace('<', r"\u003c").as_bytes())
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
struct Interner<T> {
    positions: FxHashMap<T, usize>,
}

impl<T: Eq + Hash> Interner<T> {
    /// Returns the item's position, which is the next one if the item is new.
    fn intern(&mut self, item: T) -> usize {
        let next = self.positions.len();
        *self.positions.entry(item).or_insert(next)
    }

    fn into_items(self) -> Vec<T> {
        let mut items = Vec::from_iter(self.positions);
        items.sort_unstable_by_key(|&(_, position)| position);
        items.into_iter().map(|(item, _)| item).collect()
    }
}
