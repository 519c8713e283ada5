//! The tags that say why each fact holds.

use crate::learning::fact::{Lit, Side};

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
