//! What the passes are told beside the model.

use std::sync::Arc;

use crate::flatten::Restriction;
use crate::store::{Domains, IntVar};

/// What a question knows beyond its constraints, and who will read the result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Premises<'a> {
    pub(crate) restrictions: &'a [Restriction],
    /// What another search has left of the user's variables.
    pub(crate) root: Option<&'a Domains>,
    /// Whether constraints that follow from the others are welcome. They help an engine, but a view of
    /// structure would have to cover them too.
    pub(crate) wants_implied: bool,
    /// Whether constraints may be replaced with others. A search that the user steers or watches keeps those that were
    /// written, and so does the reader of blocks, which learns their order from them.
    pub(crate) may_rewrite: bool,
    /// The variables that the user's phases name.
    pub(crate) named: &'a [Arc<[IntVar]>],
}
