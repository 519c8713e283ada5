//! The kind of search that a tree is of, and its name.

use std::fmt;

use csp_core::{Propagation, Traversal};

/// A kind of search. It prints as a phrase, such as `forward checking with backjumping`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchMethod {
    pub(crate) strength: Propagation,
    pub(crate) traversal: Traversal,
    pub(crate) learns: bool,
}

impl SearchMethod {
    /// Whether the search goes back one decision at a time, as a reader assumes unless told otherwise.
    pub(crate) fn is_chronological(self) -> bool {
        self.traversal == Traversal::DepthFirst && !self.learns
    }
}

impl fmt::Display for SearchMethod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.strength {
            Propagation::Full => f.write_str("full propagation")?,
            textbook => write!(f, "{textbook}")?,
        }

        let mut additions = Vec::new();
        match self.traversal {
            Traversal::Backjumping => additions.push("backjumping"),
            Traversal::LimitedDiscrepancy => additions.push("limited discrepancy search"),
            _ => {}
        }
        if self.learns {
            additions.push("clause learning");
        }
        if !additions.is_empty() {
            write!(f, " with {}", additions.join(" and "))?;
        }
        Ok(())
    }
}
