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

/// A variable, and its guards.
pub(super) type Guarded = (IntVar, Vec<IntVar>);

/// What equals a stem. `None` if that would not fit 64 bits.
pub(super) type Total = Option<Guarded>;

#[derive(Clone, Default)]
pub(super) struct Memo {
    pub(super) is_in_shared_part: bool,
    /// Each with the truth that it was given, if any.
    pub(super) truths: FxHashMap<(usize, Option<IntVar>), IntVar>,
    // These two are kept with guards, and without.
    pub(super) calls: FxHashMap<(usize, bool), Guarded>,
    pub(super) totals: FxHashMap<(usize, bool), Total>,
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
