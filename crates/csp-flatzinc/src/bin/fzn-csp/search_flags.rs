//! The flags that say how to search. They have the names and values that `queens` has.

use clap::Args;
use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};
use csp_core::{Learning, Propagation, Restarts, Traversal};
use csp_flatzinc::Options;

#[derive(Debug, Args)]
#[command(next_help_heading = "Search (these overrule annotations)")]
pub(crate) struct SearchFlags {
    /// How much is deduced after each decision: backtracking (or bt), forward (or fc), or full (or mac)
    /// [default: full]
    #[arg(long, value_name = "STRENGTH", value_delimiter = ',')]
    pub(crate) propagation: Vec<Propagation>,

    /// Where to go from a dead end: depth-first, backjumping (or cbj), or discrepancy (or lds)
    /// [default: depth-first]
    #[arg(long, value_name = "WAY", value_delimiter = ',')]
    pub(crate) traversal: Vec<Traversal>,

    /// Which variable to decide next, such as input, first-fail (or mrv) or dom-wdeg
    #[arg(long, value_name = "ORDER", value_delimiter = ',')]
    pub(crate) var: Vec<NamedVariableOrder>,

    /// Which value to try first, such as min, least-constraining (or lcv) or random
    #[arg(long, value_name = "ORDER", value_delimiter = ',')]
    pub(crate) value: Vec<NamedValueOrder>,

    /// When to start again: never, constant, linear, luby or geometric, as in luby:100
    #[arg(long, value_name = "SCHEDULE")]
    pub(crate) restarts: Option<Restarts>,

    /// Learn from failures: auto, in-turns, always or never
    #[arg(long, value_name = "WHEN", default_value_t = Learning::Auto)]
    pub(crate) learning: Learning,
}

impl SearchFlags {
    /// A comparison's rows set their own strengths, traversals and orders. So of its lists, the
    /// options get an item that overrules annotations if any does, for the sake of the warning.
    pub(crate) fn set(&self, options: &mut Options) {
        let textbook = self.propagation.iter().find(|&&strength| strength != Propagation::Full);
        let unusual = self.traversal.iter().find(|&&traversal| traversal != Traversal::DepthFirst);
        options.propagation = textbook.copied().unwrap_or_default();
        options.traversal = unusual.copied().unwrap_or_default();
        options.variable_order = self.var.first().cloned();
        options.value_order = self.value.first().cloned();
        options.restarts = self.restarts;
        options.learning = self.learning;
    }

    /// How many values each flag that takes a list was given.
    pub(crate) fn list_lengths(&self) -> [(&'static str, usize); 4] {
        [
            ("--propagation", self.propagation.len()),
            ("--traversal", self.traversal.len()),
            ("--var", self.var.len()),
            ("--value", self.value.len()),
        ]
    }
}
