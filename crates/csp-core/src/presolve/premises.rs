//! What the passes are told beside the model.

use crate::flatten::Restriction;
use crate::store::Domains;

/// What a question knows beyond its constraints, and who will read the result.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Premises<'a> {
    pub(crate) restrictions: &'a [Restriction],
    /// What another search has left of the user's variables.
    pub(crate) root: Option<&'a Domains>,
    /// Whether constraints that follow from the others are welcome. They help an engine, but a view of
    /// structure would have to cover them too.
    pub(crate) wants_implied: bool,
}
