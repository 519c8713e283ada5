//! A conflict set: the depths of the decisions that are to blame for a dead end.

use smallvec::SmallVec;

#[derive(Clone, Debug, Default)]
pub(super) struct BlamedDepths {
    /// Every lesser depth is blamed. A solution blames all, and then this is all that there is.
    all_below: usize,
    /// The others, ascending.
    listed: SmallVec<[usize; 8]>,
}

impl BlamedDepths {
    pub(super) fn all_below(depth: usize) -> Self {
        Self { all_below: depth, listed: SmallVec::new() }
    }

    pub(super) fn last(&self) -> Option<usize> {
        self.listed.last().copied().or(self.all_below.checked_sub(1))
    }

    pub(super) fn pop_last(&mut self) -> Option<usize> {
        let last = self.last()?;
        if self.listed.pop().is_none() {
            self.all_below = last;
        }
        Some(last)
    }

    pub(super) fn insert(&mut self, depth: usize) {
        if depth >= self.all_below
            && let Err(place) = self.listed.binary_search(&depth)
        {
            self.listed.insert(place, depth);
        }
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        if other.all_below > self.all_below {
            self.all_below = other.all_below;
            self.listed.retain(|depth| *depth >= other.all_below);
        }
        if self.listed.is_empty() && self.all_below == other.all_below {
            return self.listed.extend_from_slice(&other.listed);
        }
        for &depth in &other.listed {
            self.insert(depth);
        }
    }
}
