//! What heuristics ask of the constraints, whichever engine runs them.

use std::fmt::Debug;

use crate::propagation::graph::Scopes;
use crate::propagation::limits::StopReason;
use crate::store::{Domains, IntVar};

pub(crate) trait Lookahead: Debug + Send + Sync {
    /// For each of the user's variables, how many constraints tie it to others.
    fn degrees(&self, domains: &Domains) -> Vec<u32>;

    fn scopes(&self, domains: &Domains) -> Scopes;

    /// Tries a value and takes it back. Returns how many values the user's variables lost, or
    /// `None` if it failed.
    fn losses_after(
        &mut self,
        var: IntVar,
        value: i64,
        domains: &mut Domains,
    ) -> Result<Option<u64>, StopReason>;
}
