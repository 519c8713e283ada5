//! What the parts that constraints share have been flattened to, so that each is flattened once.
//!
//! Parts are known by their addresses. One that has a single handle, inside others that have too,
//! cannot be met again, so it is not noted. The result is as if every part were.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::syntax::Leaf;
use crate::model::terms::Stem;
use crate::store::IntVar;

/// What equals a part, where the guards are true.
#[derive(Clone)]
pub(super) struct Guarded {
    pub(super) var: IntVar,
    pub(super) guards: Vec<IntVar>,
}

/// What equals a stem. `None` if that would not fit 64 bits.
pub(super) type Total = Option<Guarded>;

#[derive(Clone, Default)]
pub(super) struct Memo {
    pub(super) is_in_shared_part: bool,
    /// Each constraint's truth, by its address and the truth that it was given, if any.
    pub(super) truths: FxHashMap<(usize, Option<IntVar>), IntVar>,
    // Calls and stems are known by their addresses, and by whether they were flattened with guards.
    pub(super) calls: FxHashMap<(usize, bool), Guarded>,
    pub(super) totals: FxHashMap<(usize, bool), Total>,
    /// How many terms of shared stems have been met again.
    pub(super) repeated_terms: usize,
    // The handles keep later parts from taking the addresses.
    pub(super) stems: FxHashMap<usize, Arc<Stem<Leaf>>>,
    pub(super) parts: Vec<Arc<dyn Any + Send + Sync>>,
}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Memo")
    }
}
