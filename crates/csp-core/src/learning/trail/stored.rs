//! Reasons whose premises are written down at once.

use super::records::StoredReason;
use super::{Reason, Trail};
use crate::learning::fact::Fact;

impl Trail {
    /// Makes a reason of the premises that `write` adds, and keeps them until the level is undone.
    #[inline]
    pub(crate) fn store(
        &mut self,
        origin: u32,
        write: impl FnOnce(&Self, &mut Vec<Fact>),
    ) -> Reason {
        // A fact of the root is never explained.
        if self.levels.is_empty() {
            return Reason::Decision;
        }
        let mut premises = std::mem::take(&mut self.premises);
        self.stored.push(StoredReason { first_premise: premises.len() as u32, origin });
        write(self, &mut premises);
        self.premises = premises;
        Reason::Stored(self.stored.len() as u32 - 1)
    }

    pub(in crate::learning) fn stored_premises(&self, number: u32) -> &[Fact] {
        let first = self.stored[number as usize].first_premise as usize;
        let next = self.stored.get(number as usize + 1);
        let end = next.map_or(self.premises.len(), |next| next.first_premise as usize);
        &self.premises[first..end]
    }

    pub(in crate::learning) fn stored_origin(&self, number: u32) -> u32 {
        self.stored[number as usize].origin
    }
}
