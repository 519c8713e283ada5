//! The tags that say why each fact holds, and the premises that are stored for some of them.

use super::Trail;
use crate::learning::fact::{Fact, Lit, Side};

/// Why a fact holds. `learning/reasons.rs` expands each into its premises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Decision,
    /// All the decisions before it, since its own reason has been forgotten.
    Decisions,
    /// The other literals of this clause are false.
    Clause(u32),
    /// The other literal of a clause of two is false, and `premise` is its negation.
    Binary {
        premise: Lit,
        clause: u32,
    },
    /// Another literal of the group is true.
    AtMostOne {
        premise: Lit,
        group: u32,
    },
    /// An integer has taken the value of this literal.
    Taken(Lit),
    /// The bound has passed this one of the side's values.
    Passed {
        side: Side,
        slot: u32,
    },
    /// The values from the old bound up are gone.
    Skipped(Side),
    /// Both bounds are at this one of the side's values.
    Fixed {
        side: Side,
        slot: u32,
    },
    /// An edge has raised its target.
    Edge {
        from: Side,
        slot: u32,
    },
    /// An edge would raise its target too far, so its condition is false.
    Blocked {
        from: Side,
        slot: u32,
    },
    /// A sum has no slack for more of this term, or for its condition.
    Sum {
        sum: u32,
        term: u32,
    },
    /// The premises were written down at once.
    Stored(u32),
    /// The propagator gives the premises when it is asked, from a note to itself.
    Lazy {
        propagator: u32,
        note: u32,
    },
}

/// What [`Reason::Stored`] refers to. Its premises end where those of the next one begin.
#[derive(Clone, Copy, Debug)]
pub(super) struct StoredReason {
    first_premise: u32,
    /// The position of the user's constraint that gave it.
    origin: u32,
}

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
