//! A graph is divided into regions, and each node has the size of its own. Both engines run these
//! rules, most of which are those of semiexp's cspuz_core.
//!
//! An edge is a *join*, a *wall*, or open. An *island* is a set of nodes that joins connect. Its
//! *basin* is what it may yet grow into: the nodes that it reaches without crossing a wall or entering
//! a node whose range of sizes misses its own.
//!
//! | Rule | Because of |
//! |---|---|
//! | 1. The size is at least the island's | A tree of so many nodes |
//! | 2. The ends of a join have the same bounds | That join, and the other's bound |
//! | 3. An edge within an island is a join | A path of joins between its ends |
//! | 4. An edge is a wall if the ranges of its ends miss each other | Two bounds |
//! | 5. It is a wall if its two islands would be too large together | A tree, and a bound |
//! | 6. It is a wall if another wall is between its two islands | That wall, and a path in each |
//! | 7. The size is at most the basin's | The basin's rim |
//! | 8. An island that must grow takes its only exit | Its other walls, and a bound |
//!
//! A run looks only at the islands in which something has changed. It keeps nothing for the next, so
//! backtracking has nothing to undo.

mod premises;
mod propagator;
mod rules;

pub(super) use propagator::RegionsPropagator;
pub(crate) use rules::RegionRules;

/// What an engine knows of a division, now or at some earlier time.
pub(crate) trait KnownDivision {
    /// `None` if the edge is open.
    fn is_join(&self, edge: usize) -> Option<bool>;
    fn least(&self, node: usize) -> i64;
    fn most(&self, node: usize) -> i64;
}

/// An engine that takes what the rules find.
pub(crate) trait RegionPruner: KnownDivision {
    type Failure;

    fn conclude(&mut self, fact: RegionFact, rule: RegionRule) -> Result<(), Self::Failure>;
    fn spend(&mut self, steps: usize) -> Result<(), Self::Failure>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RegionFact {
    Join(usize),
    Wall(usize),
    AtLeast(usize, i64),
    AtMost(usize, i64),
}

/// A rule, with the node or the edge that it was applied to. An *end* is twice an edge, plus the
/// position of one of its two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegionRule {
    IslandSize { node: usize },
    SharedLeast { from_end: usize },
    SharedMost { from_end: usize },
    WithinIsland { edge: usize },
    RangesMiss { edge: usize },
    TooLarge { edge: usize },
    WalledApart { edge: usize },
    BasinSize { node: usize },
    OnlyExit { from_end: usize },
}

const RULES: usize = 9;

impl RegionRule {
    /// The rule in one word.
    pub(crate) fn packed(self) -> u32 {
        let (number, subject) = match self {
            Self::IslandSize { node } => (0, node),
            Self::SharedLeast { from_end } => (1, from_end),
            Self::SharedMost { from_end } => (2, from_end),
            Self::WithinIsland { edge } => (3, edge),
            Self::RangesMiss { edge } => (4, edge),
            Self::TooLarge { edge } => (5, edge),
            Self::WalledApart { edge } => (6, edge),
            Self::BasinSize { node } => (7, node),
            Self::OnlyExit { from_end } => (8, from_end),
        };
        (subject * RULES + number) as u32
    }

    pub(crate) fn unpacked(word: u32) -> Self {
        let subject = word as usize / RULES;
        match word as usize % RULES {
            0 => Self::IslandSize { node: subject },
            1 => Self::SharedLeast { from_end: subject },
            2 => Self::SharedMost { from_end: subject },
            3 => Self::WithinIsland { edge: subject },
            4 => Self::RangesMiss { edge: subject },
            5 => Self::TooLarge { edge: subject },
            6 => Self::WalledApart { edge: subject },
            7 => Self::BasinSize { node: subject },
            _ => Self::OnlyExit { from_end: subject },
        }
    }
}
