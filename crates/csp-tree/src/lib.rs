//! Records a `csp-core` search as a tree, and writes it as text, JSON, Graphviz DOT, or a web page
//! that steps through it.
//!
//! ```
//! use csp_core::{Model, Propagation};
//! use csp_tree::{DEFAULT_NODE_LIMIT, Format, Tree};
//!
//! let mut model = Model::new();
//! let [x, y] = ["x", "y"].map(|name| model.int(name, 1..=2));
//! model.require(x.less_than(y)).named("order");
//! let solver = model.solver()?.propagation(Propagation::Backtracking);
//!
//! let mut text = Vec::new();
//! Tree::record(&solver, DEFAULT_NODE_LIMIT).write(Format::Text, &mut text)?;
//! assert_eq!(String::from_utf8(text)?, "\
//! start
//!   x = 1
//!     y = 1  failure: order
//!     y = 2  solution
//!   x = 2
//!     y = 1  failure: order
//!     y = 2  failure: order
//! 6 decisions, 3 failures, 1 solution
//! ");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Record the search for all solutions | [`Tree::record`] |
//! | Record a search that you run, such as an optimisation | [`Recorder`] |
//! | Walk the tree yourself | [`Tree::nodes`] |
//! | Show the tree in a puzzle's own words and pictures | [`Presentation`] |

mod entry;
mod format;
mod method;
mod node;
mod optimization;
mod presentation;
mod recorder;
mod tree;
mod unfinished;
mod write;

pub use entry::{NodeOutcome, Step};
pub use format::{Format, UnknownFormatError};
pub use node::Node;
pub use presentation::{Panel, Presentation};
pub use recorder::{DEFAULT_NODE_LIMIT, Recorder};
pub use tree::Tree;
