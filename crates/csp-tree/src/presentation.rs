//! A puzzle's own words and pictures.

use csp_core::heuristics::Cause;

use crate::Node;
use crate::optimization::narrowing;

/// How a tree is worded in text, DOT and the page, and what the page draws beside it. JSON is
/// always in the model's own terms.
///
/// ```
/// use csp_core::Model;
/// use csp_tree::{Format, Node, Presentation, Tree};
///
/// struct Shouting;
///
/// impl Presentation for Shouting {
///     fn step(&self, node: Node) -> String {
///         node.to_string().to_uppercase()
///     }
/// }
///
/// let mut model = Model::new();
/// model.int("x", 1..=2);
/// let mut text = Vec::new();
/// Tree::record(&model.solver()?, 10).write_with(&Shouting, Format::Text, &mut text)?;
/// assert!(text.starts_with(b"START\n  X "));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Presentation {
    /// The step that led to a node, such as `x = 3`.
    fn step(&self, node: Node) -> String {
        node.to_string()
    }

    /// What went wrong at a node that failed. Its [bound](Node::bound) is added, unless this has it.
    fn failure(&self, node: Node) -> String {
        let cause = match (node.cause(), node.bound()) {
            (Some(Cause::Bound), Some(bound)) => return format!("failure: {bound}"),
            (Some(Cause::AlreadyFound), _) => return "already found".into(),
            (Some(Cause::Objective), Some(bound)) => {
                let probe = node.dead_end().and_then(|dead_end| dead_end.probe);
                bound + &narrowing(probe)
            }
            (Some(Cause::Objective), None) => "the objective has no value".into(),
            (Some(Cause::Nogood), _) => "a nogood, ruled out before a restart".into(),
            (Some(Cause::LearntClause), _) => "a learnt clause".into(),
            (Some(Cause::Assumption(_)), _) => "an assumption".into(),
            _ => node.constraint().unwrap_or("a constraint").into(),
        };
        match node.emptied().map(|var| node.tree.model.name(var)) {
            Some(emptied) => format!("failure: {cause} (no value left for {emptied})"),
            None => format!("failure: {cause}"),
        }
    }

    /// What the page shows in place of its boards and its table of domains.
    fn panel(&self) -> Option<Panel> {
        None
    }
}

/// The model's own names, and the page's own panel.
pub(crate) struct Plain;

impl Presentation for Plain {}

/// A picture of the state at the selected node, for the page.
///
/// Its script calls `usePanel` once. That takes a function of the element to draw in and of the
/// panel's settings, which returns the function that draws a state:
///
/// ```js
/// usePanel((host, settings) => (state) => {
///   host.textContent = `${settings}: ${state.domains.length} variables`;
/// });
/// ```
///
/// A state has these fields. A variable is its position in the model, and a set of values is an
/// ascending list of `[first, last]` pairs of `BigInt`.
///
/// | Field | Holds |
/// |---|---|
/// | `initial` | For each variable, the values that the model declares |
/// | `domains` | For each variable, the values that are left |
/// | `removed` | A `Map` from each variable that this step narrowed to the values that it lost |
/// | `assigned` | A `Map` from each variable that a decision on the path has set to its value |
/// | `variable` | The variable of this step's decision, or -1 |
/// | `emptied` | The variable that has no value left, or -1 |
/// | `outcome` | `"open"`, `"failure"` or `"solution"` |
/// | `depth` | The steps from the root to this node |
///
/// The function that draws may return `{ caution: "..." }`, for trouble that the picture shows and
/// the search has yet to notice. At an open node, the page says that in place of "No failure so far".
#[derive(Clone, Debug)]
pub struct Panel {
    pub(crate) script: &'static str,
    pub(crate) style: &'static str,
    pub(crate) settings: String,
}

impl Panel {
    /// A panel of this JavaScript and CSS. `settings` is any text, and reaches the script as a
    /// string, so that is where users' data goes.
    pub fn new(script: &'static str, style: &'static str, settings: impl Into<String>) -> Self {
        Self { script, style, settings: settings.into() }
    }
}
