//! What backjumping and discrepancy search keep from one dead end to the next.

use rustc_hash::FxHashSet;

use super::blamed_depths::BlamedDepths;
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

#[derive(Clone, Debug)]
pub(super) struct Backjumper {
    pub(super) checks: Checks,
    pub(super) root: Domains,
    /// A record for each depth whose variable has had a value refuted.
    pub(super) records: Vec<Option<DepthRecord>>,
    /// The depth of each of the user's variables that is decided.
    pub(super) depths: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct DepthRecord {
    /// The values that the variable had left when the search came to it.
    pub(super) offered: Domain,
    /// The decisions that are to blame for the failures of the values tried so far.
    pub(super) blamed: BlamedDepths,
}

impl Backjumper {
    pub(super) fn new(checks: Checks, root: Domains) -> Self {
        Self { checks, depths: vec![0; root.first_auxiliary], root, records: Vec::new() }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rounds {
    /// How many discrepancies the current round allows on a path.
    pub(super) most: usize,
    /// The depth of each discrepancy on the path, ascending.
    pub(super) taken: Vec<usize>,
    /// Whether the current round has skipped a branch, so that another round must follow.
    pub(super) has_left_out: bool,
    /// What tells each solution so far from the others.
    pub(super) found: FxHashSet<Vec<i64>>,
}
