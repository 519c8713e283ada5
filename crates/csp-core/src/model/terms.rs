//! The terms of a sum, as a list whose clones share all but its last few.
//!
//! Each total of a running sum is a clone of the one before, so without sharing they would take
//! memory by the square.

use std::sync::Arc;
use std::{fmt, mem, slice};

use smallvec::{SmallVec, smallvec};

/// A list with more parts than this becomes one stem.
const MOST_PARTS: usize = 32;

#[derive(Clone)]
pub(crate) struct Terms<L>(SmallVec<[(i64, Part<L>); 1]>);

#[derive(Clone)]
pub(crate) enum Part<L> {
    Leaf(L),
    Stem(Arc<Stem<L>>),
}

/// Parts that no longer change. The weight of a stem multiplies theirs.
pub(crate) struct Stem<L> {
    pub(crate) parts: Terms<L>,
    pub(crate) length: usize,
    /// The least and the greatest weight of a term.
    weights: [i64; 2],
}

impl<L> Default for Terms<L> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<L> Terms<L> {
    pub(crate) fn one(weight: i64, leaf: L) -> Self {
        Self(smallvec![(weight, Part::Leaf(leaf))])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|(_, part)| if let Part::Stem(it) = part { it.length } else { 1 }).sum()
    }

    /// Whether other sums may have the same terms, though no leaf shows it.
    pub(crate) fn has_stem(&self) -> bool {
        self.0.iter().any(|(_, part)| matches!(part, Part::Stem(_)))
    }

    pub(crate) fn parts(&self) -> &[(i64, Part<L>)] {
        &self.0
    }

    /// The term, if there is exactly one.
    pub(crate) fn only(&self) -> Option<(i64, &L)> {
        if let [(weight, Part::Leaf(leaf))] = &self.0[..] { Some((*weight, leaf)) } else { None }
    }

    pub(crate) fn only_mut(&mut self) -> Option<(i64, &mut L)> {
        match &mut self.0[..] {
            [(weight, Part::Leaf(leaf))] => Some((*weight, leaf)),
            _ => None,
        }
    }

    pub(crate) fn iter(&self) -> Iter<'_, L> {
        Iter { current: (1, self.0.iter()), above: Vec::new() }
    }

    #[inline]
    pub(crate) fn append(&mut self, mut other: Self) {
        match other.0.len() {
            0 => {}
            1 => self.0.push(other.0.swap_remove(0)),
            _ => self.0.append(&mut other.0),
        }
        if self.0.len() > MOST_PARTS {
            self.0.shrink_to_fit();
            self.0 = smallvec![(1, Part::Stem(Arc::new(Stem::new(mem::take(self)))))];
        }
    }

    /// `None` if a weight overflows.
    pub(crate) fn scaled(mut self, factor: i64) -> Option<Self> {
        for (weight, part) in &mut self.0 {
            for extreme in part.weights(*weight) {
                extreme.checked_mul(factor)?;
            }
            *weight = weight.checked_mul(factor)?;
        }
        Some(self)
    }
}

impl<L> Part<L> {
    /// The extreme weights of its terms, in either order.
    fn weights(&self, own: i64) -> [i64; 2] {
        match self {
            Self::Leaf(_) => [own; 2],
            Self::Stem(stem) => stem.weights.map(|it| it * own),
        }
    }
}

impl<L> Stem<L> {
    fn new(parts: Terms<L>) -> Self {
        let weights = (parts.0.iter().flat_map(|(weight, part)| part.weights(*weight)))
            .fold([i64::MAX, i64::MIN], |[least, most], it| [least.min(it), most.max(it)]);
        Self { length: parts.len(), weights, parts }
    }
}

/// Stems nest too deep for recursion.
impl<L> Drop for Stem<L> {
    fn drop(&mut self) {
        let mut parts = mem::take(&mut self.parts.0);
        while let Some((_, part)) = parts.pop() {
            if let Part::Stem(stem) = part
                && let Some(mut stem) = Arc::into_inner(stem)
            {
                parts.append(&mut stem.parts.0);
            }
        }
    }
}

impl<L> FromIterator<(i64, L)> for Terms<L> {
    fn from_iter<I: IntoIterator<Item = (i64, L)>>(terms: I) -> Self {
        let mut all = Self::default();
        terms.into_iter().for_each(|(weight, leaf)| all.append(Self::one(weight, leaf)));
        all
    }
}

impl<L: fmt::Debug> fmt::Debug for Terms<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The parts that are left of one list, and the factor of their weights.
type Rest<'a, L> = (i64, slice::Iter<'a, (i64, Part<L>)>);

pub(crate) struct Iter<'a, L> {
    current: Rest<'a, L>,
    above: Vec<Rest<'a, L>>,
}

impl<'a, L> Iterator for Iter<'a, L> {
    type Item = (i64, &'a L);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some((weight, part)) = self.current.1.next() else {
                self.current = self.above.pop()?;
                continue;
            };
            // It may wrap at a stem, but the weight of each term fits, and so comes out right.
            let weight = weight.wrapping_mul(self.current.0);
            match part {
                Part::Leaf(leaf) => return Some((weight, leaf)),
                Part::Stem(stem) => {
                    self.above.push(mem::replace(&mut self.current, (weight, stem.parts.0.iter())));
                }
            }
        }
    }
}
