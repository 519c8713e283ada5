//! At most one of some literals is true.
//!
//! 1. When one becomes true, the others are false.

use super::fact::Lit;
use super::trail::{Deduced, Reason, Trail};

#[derive(Clone, Debug)]
pub(super) struct AtMostOne {
    pub(super) literals: Box<[Lit]>,
    pub(super) origin: u32,
}

impl AtMostOne {
    #[inline]
    pub(super) fn exclude(&self, premise: Lit, group: u32, trail: &mut Trail) -> Deduced {
        let mut others = self.literals.iter().filter(|&&it| it != premise);
        others.try_for_each(|&other| trail.deduce(!other, Reason::AtMostOne { premise, group }))
    }
}
