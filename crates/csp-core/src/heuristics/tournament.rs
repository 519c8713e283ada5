//! Keeps the least of many keys as they change, so that a large model needs no scan at each node.

use std::any::Any;

/// Node `i` holds the lesser of nodes `2i` and `2i + 1`. The leaves are the keys with their
/// positions, or `None` for those that take no part.
pub(super) struct Tournament<K> {
    tree: Vec<Option<(K, u32)>>,
}

fn lesser<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        (one, other) => one.or(other),
    }
}

impl<K: Ord + Copy> Tournament<K> {
    fn play(&mut self, leaves: usize, key: impl Fn(usize) -> Option<K>) {
        self.tree.resize(leaves, None);
        self.tree.extend((0..leaves).map(|position| Some((key(position)?, position as u32))));
        for node in (1..leaves).rev() {
            self.tree[node] = lesser(self.tree[2 * node], self.tree[2 * node + 1]);
        }
    }

    fn update(&mut self, position: usize, key: Option<K>) {
        let mut node = self.tree.len() / 2 + position;
        let mut winner = key.map(|key| (key, position as u32));
        while node > 0 && self.tree[node] != winner {
            self.tree[node] = winner;
            winner = lesser(winner, self.tree[node ^ 1]);
            node /= 2;
        }
    }
}

/// One group's tournament, and the positions whose keys may have changed.
#[derive(Debug, Default)]
pub(super) struct Standing {
    /// A tournament beside a marker of the order `O` whose keys it holds.
    tournament: Option<Box<dyn Any + Send + Sync>>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Standing {
    /// The position of the least key of the order `O`, and the earliest among equals.
    pub(super) fn winner<O: 'static, K: Ord + Copy + Send + Sync + 'static>(
        &mut self,
        leaves: usize,
        key: impl Fn(usize) -> Option<K>,
    ) -> Option<usize> {
        type Marked<O, K> = (Tournament<K>, std::marker::PhantomData<fn() -> O>);
        if !self.tournament.as_ref().is_some_and(|it| it.is::<Marked<O, K>>()) {
            let marked: Marked<O, K> = (Tournament { tree: Vec::new() }, Default::default());
            self.tournament = Some(Box::new(marked));
        }
        let (tournament, _) = self.tournament.as_mut()?.downcast_mut::<Marked<O, K>>()?;
        // When many keys have changed, playing it all again is quicker than each one's way up.
        if tournament.tree.is_empty() || 4 * self.stale.len() > leaves {
            tournament.play(leaves, &key);
            self.stale.clear();
            self.is_stale.clear();
            self.is_stale.resize(leaves, false);
        }
        for position in self.stale.drain(..).map(|it| it as usize) {
            self.is_stale[position] = false;
            tournament.update(position, key(position));
        }
        tournament.tree[1].map(|(_, position)| position as usize)
    }
}

/// By group. Each is built when it is first asked, so a clone starts with none.
#[derive(Debug, Default)]
pub(super) struct Tournaments(Vec<Standing>);

impl Tournaments {
    #[inline]
    pub(super) fn has_any(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn of(&mut self, group: usize) -> &mut Standing {
        if self.0.len() <= group {
            self.0.resize_with(group + 1, Standing::default);
        }
        &mut self.0[group]
    }

    #[inline]
    pub(super) fn mark(&mut self, group: usize, position: usize) {
        if let Some(standing) = self.0.get_mut(group)
            && standing.is_stale.get(position) == Some(&false)
        {
            standing.is_stale[position] = true;
            standing.stale.push(position as u32);
        }
    }
}

impl Clone for Tournaments {
    fn clone(&self) -> Self {
        Self::default()
    }
}
