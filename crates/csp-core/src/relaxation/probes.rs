//! What probing has found for the cuts, kept from one round to the next.

use rustc_hash::FxHashMap;

use crate::learning::{Lit, Side};

/// What follows from a literal, for the columns.
#[derive(Debug, Default)]
pub(super) struct Consequences {
    /// Ascending.
    pub(super) rivals: Vec<Lit>,
    pub(super) bounds: Vec<(Side, i64)>,
}

#[derive(Debug, Default)]
pub(super) struct Implications {
    pub(super) probed: FxHashMap<Lit, Consequences>,
    pub(super) count: usize,
}

impl Implications {
    pub(super) fn are_rivals(&self, one: Lit, other: Lit) -> bool {
        let rules_out = |one, other| {
            self.probed.get(&one).is_some_and(|own| own.rivals.binary_search(&other).is_ok())
        };
        one == !other || rules_out(one, other) || rules_out(other, one)
    }
}
