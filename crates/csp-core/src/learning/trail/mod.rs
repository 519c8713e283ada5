//! The trail: what is known now, and in which order it came to be known.
//!
//! The truth of each literal and the bound of each side are in arrays, for propagation to read.
//! Each fact that is decided or deduced also gets an *entry*, with its reason, for conflict
//! analysis to read and for a backjump to undo. The entries of one side are linked, from the latest
//! back.
//!
//! Nothing is recorded at the root, where no fact is ever undone or explained.

mod ladders;
mod levels;
mod past;
mod reason;
mod records;
mod stored;

use std::collections::VecDeque;

use super::fact::{Fact, Lit, Side, View};
pub(super) use past::{Located, Past};
pub(crate) use reason::Reason;
use records::{LevelStart, Rung, StoredReason, TrailCursor};

/// A place on the trail.
pub(crate) type Position = u32;
/// The place of every fact that holds at the root.
pub(crate) const ROOT: Position = 0;
/// Once a bound has risen more often than this, its entries get shortcuts. Up to here, a walk along
/// them is short enough not to be worth the upkeep.
const LONGEST_WALK: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) fact: Fact,
    pub(crate) reason: Reason,
    pub(crate) level: u32,
    /// For a bound, the entry of the side's bound before it.
    previous: Position,
    /// The same as `previous`, or a still earlier entry of the side.
    shortcut: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LitTruth {
    True,
    False,
    Open,
}

#[derive(Clone, Copy, Debug)]
struct Boolean {
    /// The entry that settled it, if it is not open.
    position: Position,
    /// Its positive literal says `side >= bound`, unless the side is [`Side::ZERO`].
    side: Side,
    bound: i64,
}

#[derive(Clone, Debug)]
struct SideState {
    /// The bound at the root.
    root: i64,
    /// The last bound that the engine has reacted to.
    heard: i64,
    /// The entry of the current bound.
    latest: Position,
    /// How often the bound has risen since a rise was undone.
    streak: u32,
    /// The literals of its bounds, ascending.
    ladder: Vec<Rung>,
    /// How many rungs of the ladder are true.
    climbed: u32,
}

/// A side whose bound has risen, and the bound that the engine last heard of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rise {
    pub(super) side: Side,
    pub(super) old: i64,
}

/// A fact that could not be made true, at its weakest, and why it should have been.
#[derive(Clone, Copy, Debug)]
pub(super) struct FailedDeduction {
    pub(super) fact: Fact,
    pub(super) reason: Reason,
}

/// A deduction has met its opposite. The trail holds the details, so that results stay small.
#[derive(Debug)]
pub(crate) struct TrailConflict;

pub(crate) type Deduced<T = ()> = Result<T, TrailConflict>;

#[derive(Clone, Debug)]
pub(crate) struct Trail {
    /// By literal.
    pub(super) truths: Vec<LitTruth>,
    booleans: Vec<Boolean>,
    /// The least value of each side.
    bounds: Vec<i64>,
    sides: Vec<SideState>,
    pub(crate) entries: Vec<Entry>,
    levels: Vec<LevelStart>,
    /// Every literal that has become true, those of bounds too.
    pub(crate) literals: Vec<Lit>,
    /// The sides whose bounds the engine has still to react to.
    raised: VecDeque<Side>,
    stored: Vec<StoredReason>,
    /// The premises of all stored reasons, end to end.
    premises: Vec<Fact>,
    /// The last conflict.
    pub(super) conflict: FailedDeduction,
    /// Counts the facts found at the root.
    pub(crate) root_facts: u64,
    /// The first entry and the first literal that [`read_level`](Self::read_level) has not given.
    pub(super) unread: TrailCursor,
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
            conflict: FailedDeduction { fact: Fact::NEVER, reason: Reason::Decision },
            root_facts: 0,
            unread: TrailCursor::default(),
            spare: Vec::new(),
            first_transient: usize::MAX,
        };

        // These are `Lit::TRUE` and `Side::ZERO`.
        let always = trail.add_boolean();
        trail.set_true(always, ROOT);
        trail.add_integer(0, 0);
        trail
    }

    pub(crate) fn add_boolean(&mut self) -> Lit {
        self.truths.extend([LitTruth::Open; 2]);
        self.booleans.push(Boolean { position: ROOT, side: Side::ZERO, bound: 0 });
        Lit::new(self.booleans.len() - 1, true)
    }

    pub(super) fn add_integer(&mut self, min: i64, max: i64) -> Side {
        for root in [min, !max] {
            self.bounds.push(root);
            self.sides.push(SideState {
                root,
                heard: root,
                latest: ROOT,
                streak: 0,
                ladder: Vec::new(),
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
    pub(super) fn truth(&self, lit: Lit) -> LitTruth {
        self.truths[lit.index()]
    }

    #[inline]
    pub(crate) fn is_true(&self, lit: Lit) -> bool {
        self.truth(lit) == LitTruth::True
    }

    #[inline]
    pub(crate) fn is_false(&self, lit: Lit) -> bool {
        self.truth(lit) == LitTruth::False
    }

    #[inline]
    pub(crate) fn is_open(&self, lit: Lit) -> bool {
        self.truth(lit) == LitTruth::Open
    }

    /// `None` if the literal is open.
    #[inline]
    pub(crate) fn value_of(&self, lit: Lit) -> Option<bool> {
        let truth = self.truth(lit);
        // This takes no branch, which the processor could not predict.
        (truth != LitTruth::Open).then_some(truth == LitTruth::True)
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
                LitTruth::True => {}
                LitTruth::False => return Err(self.fail(lit.into(), reason)),
                LitTruth::Open => self.assign(lit, reason),
            },
            Fact::AtLeast(side, bound) if bound <= self.low(side) => {}
            Fact::AtLeast(side, bound) if bound <= self.high(side) => {
                self.raise(side, bound, reason)
            }
            Fact::AtLeast(side, _) => {
                // The weakest bound that fails has the most general premises.
                return Err(self.fail(side.at_least(self.high(side) + 1), reason));
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn fail(&mut self, fact: Fact, reason: Reason) -> TrailConflict {
        self.conflict = FailedDeduction { fact, reason };
        TrailConflict
    }

    /// Makes an open literal true. The literal of a bound does so by raising that bound.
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

    /// The bound must be above the side's least value, and not above the greatest.
    fn raise(&mut self, side: Side, bound: i64, reason: Reason) {
        let position = self.record(side.at_least(bound), reason, self.sides[side.index()].latest);
        let state = &mut self.sides[side.index()];
        let old = std::mem::replace(&mut self.bounds[side.index()], bound);
        // Otherwise the side is in the queue already.
        if state.heard == old {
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

    /// Adds an entry, unless this is the root, and returns its position.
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
        self.truths[lit.index()] = LitTruth::True;
        self.truths[(!lit).index()] = LitTruth::False;
        self.booleans[lit.boolean()].position = position;
    }

    /// Takes the next side that has risen off the queue. Its bound then counts as heard.
    #[inline]
    pub(super) fn next_rise(&mut self) -> Option<Rise> {
        let side = self.raised.pop_front()?;
        let bound = self.low(side);
        let old = std::mem::replace(&mut self.sides[side.index()].heard, bound);
        Some(Rise { side, old })
    }

    /// The entry of a side's present bound.
    pub(super) fn latest_rise(&self, side: Side) -> Position {
        self.sides[side.index()].latest
    }

    /// The last bound of a side that the engine has reacted to.
    pub(super) fn heard(&self, side: Side) -> i64 {
        self.sides[side.index()].heard
    }
}
