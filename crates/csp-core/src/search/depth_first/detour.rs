//! What backjumping and discrepancy search keep from one dead end to the next.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::domain::Domain;
use crate::propagators::checks::Checks;
use crate::store::Domains;

/// What takes the place of going back to the latest choice.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "it is boxed as a whole")]
pub(super) enum Detour {
    Backjumping(Backjumper),
    Discrepancies(Rounds),
}

/// The depths of the decisions that are to blame for a dead end.
pub(super) type ConflictSet = BTreeSet<usize>;

#[derive(Clone, Debug)]
pub(super) struct Backjumper {
    pub(super) checks: Checks,
    pub(super) root: Domains,
    /// For each depth whose variable has had a value refuted.
    pub(super) frames: Vec<Option<Frame>>,
    /// Each of the user's variables' depth, if it is decided.
    pub(super) depths: Vec<Option<usize>>,
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    /// The values that the variable had left, and who is to blame for those that it has tried.
    pub(super) offered: Domain,
    pub(super) blamed: ConflictSet,
}

impl Backjumper {
    pub(super) fn new(checks: Checks, root: Domains) -> Self {
        Self { checks, depths: vec![None; root.first_auxiliary], root, frames: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rounds {
    pub(super) most: usize,
    /// The depth of each discrepancy on the path, ascending.
    pub(super) taken: Vec<usize>,
    pub(super) has_left_out: bool,
    /// What tells each solution so far from the others.
    pub(super) found: FxHashSet<Vec<i64>>,
}
