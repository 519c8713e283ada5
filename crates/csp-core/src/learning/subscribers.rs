//! Who is told when a literal becomes true, or a bound rises.

use super::fact::{Lit, Side};
use super::shared_lists::SharedLists;

#[derive(Clone, Copy, Debug)]
pub(super) enum Subscriber {
    /// The literal says that the side has this value.
    Takes(Side, i64),
    /// The literal says that the side lacks this value.
    Loses(Side, i64),
    AtMostOne(u32),
    /// The literal is the condition of an edge.
    Edge {
        from: Side,
        slot: u32,
    },
    /// The literal or the side is a term of a sum, or with the weight 0 its condition.
    Sum {
        sum: u32,
        weight: i64,
    },
    Propagator(u32),
    /// A propagator that is also told what has changed, by a tag of its own.
    Listener {
        propagator: u32,
        tag: u32,
    },
}

/// Constants never change, and so have no subscribers.
#[derive(Clone, Debug, Default)]
pub(super) struct Subscribers {
    by_literal: SharedLists<Subscriber>,
    by_side: SharedLists<Subscriber>,
}

impl Subscribers {
    pub(super) fn add_to_literal(&mut self, lit: Lit, subscriber: Subscriber) {
        if lit.boolean() != Lit::TRUE.boolean() {
            self.by_literal.push(lit.index(), subscriber);
        }
    }

    pub(super) fn add_to_side(&mut self, side: Side, subscriber: Subscriber) {
        if side.integer() != Side::ZERO.integer() {
            self.by_side.push(side.index(), subscriber);
        }
    }

    pub(super) fn freeze(&mut self) {
        self.by_literal.freeze();
        self.by_side.freeze();
    }

    #[inline]
    pub(super) fn of_literal(&self, lit: Lit) -> &[Subscriber] {
        self.by_literal.get(lit.index())
    }

    #[inline]
    pub(super) fn of_side(&self, side: Side) -> &[Subscriber] {
        self.by_side.get(side.index())
    }
}
