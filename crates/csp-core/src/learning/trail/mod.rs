//! What is known now, and in which order it came to be known.
//!
//! Nothing is recorded at the root, where no fact is ever undone or explained.

mod ladders;
mod levels;
mod past;

use std::collections::VecDeque;

use super::fact::{Fact, Lit, Side, View};
pub(super) use past::Past;

/// A place on the trail.
pub(crate) type Position = u32;
/// The place of every fact that holds at the root.
pub(crate) const ROOT: Position = 0;
/// A bound that has risen more often than this is creeping, and its entries get shortcuts.
const LONGEST_WALK: u32 = 64;

/// Why a fact holds. `reasons.rs` expands each into its premises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Decision,
    /// All the decisions before it, since its own reason has been forgotten.
    Decisions,
    Clause(u32),
    Binary {
        premise: Lit,
        clause: u32,
    },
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
    Sum {
        sum: u32,
        term: u32,
    },
    /// The premises were written down at once.
    Stored(u32),
    /// The propagator gives them when it is asked, from a note to itself.
    Lazy {
        propagator: u32,
        note: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) fact: Fact,
    pub(crate) reason: Reason,
    pub(crate) level: u32,
    /// For a bound, the entry of the one before it, and of that or an earlier one.
    previous: Position,
    shortcut: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Truth {
    True,
    False,
    Unknown,
}

#[derive(Clone, Copy, Debug)]
struct Boolean {
    position: Position,
    /// Its positive literal says `side >= bound`, unless the side is [`Side::ZERO`].
    side: Side,
    bound: i64,
}

#[derive(Clone, Debug)]
struct SideState {
    /// The bound at the root, and the last that the engine has reacted to.
    root: i64,
    heard: i64,
    latest: Position,
    /// How often it has risen since a rise was undone.
    streak: u32,
    /// The literals of its bounds, ascending, and how many of them are true.
    ladder: Vec<(i64, Lit)>,
    climbed: u32,
}

/// How long each list was when the level began.
#[derive(Clone, Copy, Debug)]
struct Level {
    entries: usize,
    literals: usize,
    stored: usize,
    premises: usize,
}

/// A deduction has met its opposite. The trail holds the details.
#[derive(Debug)]
pub(crate) struct Conflict;

pub(crate) type Deduced<T = ()> = Result<T, Conflict>;

#[derive(Clone, Debug)]
pub(crate) struct Trail {
    /// By literal.
    pub(super) truths: Vec<Truth>,
    booleans: Vec<Boolean>,
    /// The least value of each side.
    bounds: Vec<i64>,
    sides: Vec<SideState>,
    pub(crate) entries: Vec<Entry>,
    levels: Vec<Level>,
    /// Every literal that has become true, those of bounds too.
    pub(crate) literals: Vec<Lit>,
    /// The sides whose bounds the engine has still to react to.
    raised: VecDeque<Side>,
    /// Each stored reason's first premise, and the origin of its constraint.
    stored: Vec<(u32, u32)>,
    premises: Vec<Fact>,
    /// The fact that could not be made true, at its weakest, and why it should have been.
    pub(super) conflict: (Fact, Reason),
    /// Counts the facts found at the root.
    pub(crate) root_facts: u64,
    /// The first entry and the first literal that [`read_level`](Self::read_level) has not given.
    pub(super) unread: (usize, usize),
    /// Booleans of bounds that are out of use.
    spare: Vec<u32>,
    /// The Booleans from this one on were made for bounds during the search.
    first_transient: usize,
}

impl Trail {
    pub(super) fn new() -> Self {
        let root = Entry {
            fact: Fact::ALWAYS,
            reason: Reason::Decision,
            level: 0,
            previous: ROOT,
            shortcut: ROOT,
        };
        let mut trail = Self {
            truths: Vec::new(),
            booleans: Vec::new(),
            bounds: Vec::new(),
            sides: Vec::new(),
            entries: vec![root],
            levels: Vec::new(),
            literals: Vec::new(),
            raised: VecDeque::new(),
            stored: Vec::new(),
            premises: Vec::new(),
            conflict: (Fact::NEVER, Reason::Decision),
            root_facts: 0,
            unread: (0, 0),
            spare: Vec::new(),
            first_transient: usize::MAX,
        };
        let always = trail.add_boolean();
        trail.set_true(always, ROOT);
        trail.add_integer(0, 0);
        trail
    }

    pub(crate) fn add_boolean(&mut self) -> Lit {
        self.truths.extend([Truth::Unknown; 2]);
        self.booleans.push(Boolean { position: ROOT, side: Side::ZERO, bound: 0 });
        Lit::new(self.booleans.len() - 1, true)
    }

    pub(super) fn add_integer(&mut self, min: i64, max: i64) -> Side {
        for root in [min, !max] {
            self.bounds.push(root);
            let ladder = Vec::new();
            self.sides.push(SideState {
                root,
                heard: root,
                latest: ROOT,
                streak: 0,
                ladder,
                climbed: 0,
            });
        }
        Side::of(self.integers() - 1)
    }

    pub(crate) fn booleans(&self) -> usize {
        self.booleans.len()
    }

    pub(crate) fn integers(&self) -> usize {
        self.bounds.len() / 2
    }

    #[inline]
    pub(super) fn truth(&self, lit: Lit) -> Truth {
        self.truths[lit.index()]
    }

    #[inline]
    pub(crate) fn is_true(&self, lit: Lit) -> bool {
        self.truth(lit) == Truth::True
    }

    #[inline]
    pub(crate) fn is_false(&self, lit: Lit) -> bool {
        self.truth(lit) == Truth::False
    }

    #[inline]
    pub(crate) fn is_open(&self, lit: Lit) -> bool {
        self.truth(lit) == Truth::Unknown
    }

    #[inline]
    pub(crate) fn low(&self, side: Side) -> i64 {
        self.bounds[side.index()]
    }

    #[inline]
    pub(crate) fn high(&self, side: Side) -> i64 {
        !self.low(!side)
    }

    #[inline]
    pub(crate) fn min(&self, view: View) -> i64 {
        self.low(view.side) + view.offset
    }

    #[inline]
    pub(crate) fn max(&self, view: View) -> i64 {
        self.high(view.side) + view.offset
    }

    #[inline]
    pub(crate) fn holds(&self, fact: Fact) -> bool {
        match fact {
            Fact::True(lit) => self.is_true(lit),
            Fact::AtLeast(side, bound) => self.low(side) >= bound,
        }
    }

    /// Makes a fact true, unless its opposite is.
    #[inline(always)]
    pub(crate) fn deduce(&mut self, fact: impl Into<Fact>, reason: Reason) -> Deduced {
        match fact.into() {
            Fact::True(lit) => match self.truth(lit) {
                Truth::True => {}
                Truth::False => return Err(self.fail(lit.into(), reason)),
                Truth::Unknown => self.assign(lit, reason),
            },
            Fact::AtLeast(side, bound) if bound <= self.low(side) => {}
            Fact::AtLeast(side, bound) if bound <= self.high(side) => {
                self.raise(side, bound, reason)
            }
            Fact::AtLeast(side, _) => {
                return Err(self.fail(side.at_least(self.high(side) + 1), reason));
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn fail(&mut self, fact: Fact, reason: Reason) -> Conflict {
        self.conflict = (fact, reason);
        Conflict
    }

    /// The literal must be open.
    #[inline(always)]
    pub(super) fn assign(&mut self, lit: Lit, reason: Reason) {
        match self.meaning(lit) {
            Fact::AtLeast(side, bound) => self.raise(side, bound, reason),
            fact => {
                let position = self.record(fact, reason, ROOT);
                self.set_true(lit, position);
                self.literals.push(lit);
            }
        }
    }

    /// The bound must be above the least value, and not above the greatest.
    fn raise(&mut self, side: Side, bound: i64, reason: Reason) {
        let position = self.record(side.at_least(bound), reason, self.sides[side.index()].latest);
        let state = &mut self.sides[side.index()];
        if state.heard == std::mem::replace(&mut self.bounds[side.index()], bound) {
            self.raised.push_back(side);
        }
        state.latest = position;
        if position == ROOT {
            state.root = bound;
        } else {
            state.streak = state.streak.wrapping_add(1);
            if state.streak > LONGEST_WALK {
                self.add_shortcut(side);
            }
        }
        self.climb(side, bound, position);
    }

    #[inline(always)]
    fn record(&mut self, fact: Fact, reason: Reason, previous: Position) -> Position {
        if self.levels.is_empty() {
            self.root_facts += 1;
            return ROOT;
        }
        self.entries.push(Entry {
            fact,
            reason,
            level: self.levels.len() as u32,
            previous,
            shortcut: previous,
        });
        self.entries.len() as Position - 1
    }

    #[inline(always)]
    fn set_true(&mut self, lit: Lit, position: Position) {
        self.truths[lit.index()] = Truth::True;
        self.truths[(!lit).index()] = Truth::False;
        self.booleans[lit.boolean()].position = position;
    }

    /// The next side that has risen, and its bound when it was last taken from here.
    #[inline]
    pub(super) fn next_raised(&mut self) -> Option<(Side, i64)> {
        let side = self.raised.pop_front()?;
        let bound = self.low(side);
        Some((side, std::mem::replace(&mut self.sides[side.index()].heard, bound)))
    }

    pub(super) fn heard(&self, side: Side) -> i64 {
        self.sides[side.index()].heard
    }

    /// Writes down the premises of a reason, until the level is undone.
    #[inline]
    pub(crate) fn store(
        &mut self,
        origin: u32,
        write: impl FnOnce(&Self, &mut Vec<Fact>),
    ) -> Reason {
        if self.levels.is_empty() {
            return Reason::Decision;
        }
        let mut premises = std::mem::take(&mut self.premises);
        self.stored.push((premises.len() as u32, origin));
        write(self, &mut premises);
        self.premises = premises;
        Reason::Stored(self.stored.len() as u32 - 1)
    }

    /// A stored reason's premises, and its origin.
    pub(super) fn stored(&self, number: u32) -> (&[Fact], u32) {
        let (first, origin) = self.stored[number as usize];
        let next = self.stored.get(number as usize + 1);
        let end = next.map_or(self.premises.len(), |it| it.0 as usize);
        (&self.premises[first as usize..end], origin)
    }
}
