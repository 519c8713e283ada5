//! At most one of some literals is true: when one becomes true, the others are false because of it.
//!
//! This says what a clause for each pair would, in memory that grows only with the literals.

use std::sync::Arc;

use super::fact::Lit;
use super::trail::{Deduced, Reason, Trail};

#[derive(Clone, Debug)]
pub(super) struct AtMostOne {
    pub(super) literals: Arc<[Lit]>,
    pub(super) origin: u32,
}

impl AtMostOne {
    /// Makes all literals false but `premise`, which has become true. `group` is this group's
    /// number.
    #[inline]
    pub(super) fn exclude_others(&self, premise: Lit, group: u32, trail: &mut Trail) -> Deduced {
        for &other in self.literals.iter() {
            if other != premise {
                trail.deduce(!other, Reason::AtMostOne { premise, group })?;
            }
        }
        Ok(())
    }
}
