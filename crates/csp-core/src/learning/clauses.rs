//! The clause database: the model's clauses and the learnt ones, end to end in one *arena* of
//! words.
//!
//! A clause is a header and then its literals, and is known by the index of its first word.
//! `watched_literals.rs` propagates the clauses, and `reduction.rs` deletes learnt ones.

use super::fact::Lit;

// The words of a header, in order.
/// A learnt clause's glue, or else [`PERMANENT`].
const GLUE: usize = 0;
/// The bits of a learnt clause's activity, or a permanent clause's origin.
const ACTIVITY_OR_ORIGIN: usize = 1;
/// Where the last search for a literal to watch ended.
pub(super) const RESUME: usize = 2;
const LENGTH: usize = 3;
const HEADER_WORDS: usize = 4;

/// No learnt clause has this glue, since each spans at least one level.
const PERMANENT: u32 = 0;

/// A clause watches this many literals, at its front.
pub(super) const WATCHED: usize = 2;
/// The bit that marks the watch of a clause of two literals. No clause's index reaches it.
pub(super) const BINARY: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(super) struct ClauseWatch {
    /// Another literal of the clause. If that is true, the clause need not be read.
    pub(super) blocker: Lit,
    /// The clause's index in the arena, perhaps with the bit [`BINARY`].
    pub(super) clause: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ClauseKind {
    /// Never deleted. The origin is the position of the user's constraint that it comes from.
    Permanent { origin: u32 },
    /// The glue is the number of levels that its literals were on when it was learnt. The activity
    /// grows when it takes part in a conflict.
    Learnt { glue: u32, activity: f32 },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clauses {
    pub(super) arena: Vec<u32>,
    /// For each literal, the clauses that watch its negation, and so are visited when it becomes
    /// true.
    pub(super) watches: Vec<Vec<ClauseWatch>>,
    /// How many of the trail's literals have had their watches visited.
    pub(super) followed: usize,
}

impl Clauses {
    /// Adds a clause of at least two literals, of which the first two must be the last to be false.
    pub(super) fn add(&mut self, literals: &[Lit], kind: ClauseKind) -> u32 {
        assert!(self.arena.len() < BINARY as usize, "the clauses have under 2^31 literals");
        let clause = self.arena.len() as u32;

        let (glue, activity_or_origin) = match kind {
            ClauseKind::Permanent { origin } => (PERMANENT, origin),
            ClauseKind::Learnt { glue, activity } => (glue, activity.to_bits()),
        };
        self.arena.extend([glue, activity_or_origin, WATCHED as u32, literals.len() as u32]);
        self.arena.extend(literals.iter().map(|&Lit(word)| word));

        self.watch_first_two(clause, literals);
        clause
    }

    #[inline]
    pub(super) fn literals(&self, clause: u32) -> impl ExactSizeIterator<Item = Lit> + Clone {
        let length = self.arena[clause as usize + LENGTH] as usize;
        self.arena[clause as usize + HEADER_WORDS..][..length].iter().copied().map(Lit)
    }

    pub(super) fn kind(&self, clause: u32) -> ClauseKind {
        let header = &self.arena[clause as usize..];
        match header[GLUE] {
            PERMANENT => ClauseKind::Permanent { origin: header[ACTIVITY_OR_ORIGIN] },
            glue => {
                ClauseKind::Learnt { glue, activity: f32::from_bits(header[ACTIVITY_OR_ORIGIN]) }
            }
        }
    }

    /// `None` for a learnt clause.
    pub(super) fn origin(&self, clause: u32) -> Option<u32> {
        match self.kind(clause) {
            ClauseKind::Permanent { origin } => Some(origin),
            ClauseKind::Learnt { .. } => None,
        }
    }

    /// Adds to the activity of a clause, if it is a learnt one.
    #[inline]
    pub(super) fn bump_activity(&mut self, clause: u32, increment: f32) {
        let header = &mut self.arena[clause as usize..];
        if header[GLUE] != PERMANENT {
            let activity = f32::from_bits(header[ACTIVITY_OR_ORIGIN]) + increment;
            header[ACTIVITY_OR_ORIGIN] = activity.to_bits();
        }
    }

    /// Every clause, in the order of the arena.
    pub(super) fn all(&self) -> Vec<u32> {
        let mut clauses = Vec::new();
        let mut start = 0;
        while start < self.arena.len() {
            clauses.push(start as u32);
            start += HEADER_WORDS + self.arena[start + LENGTH] as usize;
        }
        clauses
    }

    /// Moves every clause out into a database that has no watches, and keeps room to add them back.
    pub(super) fn take_all(&mut self) -> Self {
        for watches in &mut self.watches {
            watches.shrink_to(2 * watches.len());
            watches.clear();
        }
        let room = Vec::with_capacity(self.arena.len());
        Self { arena: std::mem::replace(&mut self.arena, room), ..Self::default() }
    }
}
