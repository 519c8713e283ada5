//! A tournament tree, which keeps the least of many keys as they change, so that a large model
//! needs no scan at each node.
//!
//! The keys are the leaves of a binary tree, and each inner node holds the lesser of its children.
//! When a key changes, only the nodes on its way to the root are played again.

use std::any::Any;
use std::marker::PhantomData;

/// When more than one key in this many has changed, playing the whole tournament again is quicker
/// than each key's way up.
const REPLAY_ABOVE_ONE_IN: usize = 4;

/// Ordered by key, and then by position, so that the earliest among equals wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entrant<K> {
    key: K,
    position: u32,
}

/// The keys `K` of the order `O`.
struct Tournament<O, K> {
    /// Node `i` holds the lesser of nodes `2i` and `2i + 1`. A leaf that takes no part is `None`.
    tree: Vec<Option<Entrant<K>>>,
    /// Tells apart the tournaments of two orders whose keys have the same type.
    order: PhantomData<fn() -> O>,
}

fn lesser<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        (one, other) => one.or(other),
    }
}

impl<O, K: Ord + Copy> Tournament<O, K> {
    fn new() -> Self {
        Self { tree: Vec::new(), order: PhantomData }
    }

    /// Builds the whole tree from the keys.
    fn play(&mut self, leaves: usize, key: impl Fn(usize) -> Option<K>) {
        let leaf = |position| Some(Entrant { key: key(position)?, position: position as u32 });
        self.tree.resize(leaves, None);
        self.tree.extend((0..leaves).map(leaf));
        for node in (1..leaves).rev() {
            self.tree[node] = lesser(self.tree[2 * node], self.tree[2 * node + 1]);
        }
    }

    /// Changes one leaf, and the nodes above it up to the first that stays the same.
    fn update(&mut self, position: usize, key: Option<K>) {
        let mut node = self.tree.len() / 2 + position;
        let mut winner = key.map(|key| Entrant { key, position: position as u32 });
        while node > 0 && self.tree[node] != winner {
            self.tree[node] = winner;
            winner = lesser(winner, self.tree[node ^ 1]);
            node /= 2;
        }
    }
}

/// One group's tournament, and the positions whose keys may have changed.
#[derive(Debug, Default)]
pub(super) struct GroupTournament {
    /// The [`Tournament`] of whichever order asked last.
    tournament: Option<Box<dyn Any + Send + Sync>>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl GroupTournament {
    /// The position of the least key of the order `O`, and the earliest among equals.
    pub(super) fn winner<O: 'static, K: Ord + Copy + Send + Sync + 'static>(
        &mut self,
        leaves: usize,
        key: impl Fn(usize) -> Option<K>,
    ) -> Option<usize> {
        let is_own = self.tournament.as_ref().is_some_and(|boxed| boxed.is::<Tournament<O, K>>());
        if !is_own {
            self.tournament = Some(Box::new(Tournament::<O, K>::new()));
        }
        let tournament = self.tournament.as_mut()?.downcast_mut::<Tournament<O, K>>()?;

        if tournament.tree.is_empty() || REPLAY_ABOVE_ONE_IN * self.stale.len() > leaves {
            tournament.play(leaves, &key);
            self.stale.clear();
            self.is_stale.clear();
            self.is_stale.resize(leaves, false);
        }
        for position in self.stale.drain(..) {
            let position = position as usize;
            self.is_stale[position] = false;
            tournament.update(position, key(position));
        }
        tournament.tree[1].map(|winner| winner.position as usize)
    }
}

/// The tournaments, by group. Each is built when it is first asked, so a clone starts with none.
#[derive(Debug, Default)]
pub(super) struct Tournaments(Vec<GroupTournament>);

impl Tournaments {
    #[inline]
    pub(super) fn has_any(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn of(&mut self, group: usize) -> &mut GroupTournament {
        if self.0.len() <= group {
            self.0.resize_with(group + 1, GroupTournament::default);
        }
        &mut self.0[group]
    }

    /// Notes that a key may have changed, if the group has a tournament.
    #[inline]
    pub(super) fn mark(&mut self, group: usize, position: usize) {
        if let Some(tournament) = self.0.get_mut(group)
            && tournament.is_stale.get(position) == Some(&false)
        {
            tournament.is_stale[position] = true;
            tournament.stale.push(position as u32);
        }
    }
}

impl Clone for Tournaments {
    fn clone(&self) -> Self {
        Self::default()
    }
}
