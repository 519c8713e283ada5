//! The terms of a sum, as a list whose clones share all but its last few.
//!
//! Each total of a running sum is a clone of the one before, so without sharing they would take
//! quadratic memory. A list that grows long is therefore frozen into a *stem*, which clones share and
//! which counts as one part of the list from then on.

use std::sync::Arc;
use std::{fmt, mem, slice};

use smallvec::{SmallVec, smallvec};

/// A list with more parts than this becomes one stem. A higher limit would make each clone copy more,
/// and a lower one would make more stems to allocate and to walk through.
const MOST_PARTS: usize = 32;

/// Weighted leaves of type `L`. A list of one, such as a plain variable, needs no allocation.
#[derive(Clone)]
pub(crate) struct TermList<L>(SmallVec<[WeightedPart<L>; 1]>);

#[derive(Clone)]
pub(crate) struct WeightedPart<L> {
    pub(crate) weight: i64,
    pub(crate) part: SumPart<L>,
}

#[derive(Clone)]
pub(crate) enum SumPart<L> {
    Leaf(L),
    Stem(Arc<Stem<L>>),
}

/// Parts that no longer change. The weight of a stem multiplies theirs.
pub(crate) struct Stem<L> {
    pub(crate) parts: TermList<L>,
    /// The number of terms, counting those of inner stems.
    pub(crate) length: usize,
    /// The least and the greatest weight of a term, so that scaling finds an overflow without a walk.
    extreme_weights: [i64; 2],
}

impl<L> Default for TermList<L> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<L> TermList<L> {
    pub(crate) fn one(weight: i64, leaf: L) -> Self {
        Self(SmallVec::from_buf([WeightedPart { weight, part: SumPart::Leaf(leaf) }]))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of terms, counting those in stems.
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(WeightedPart::term_count).sum()
    }

    /// Whether other sums may share these terms, though no leaf's reference count shows it.
    pub(crate) fn has_stem(&self) -> bool {
        self.0.iter().any(|weighted| matches!(weighted.part, SumPart::Stem(_)))
    }

    pub(crate) fn parts(&self) -> &[WeightedPart<L>] {
        &self.0
    }

    /// The weight and the leaf of the term, if there is exactly one.
    pub(crate) fn only(&self) -> Option<(i64, &L)> {
        match &self.0[..] {
            [WeightedPart { weight, part: SumPart::Leaf(leaf) }] => Some((*weight, leaf)),
            _ => None,
        }
    }

    pub(crate) fn only_mut(&mut self) -> Option<(i64, &mut L)> {
        match &mut self.0[..] {
            [WeightedPart { weight, part: SumPart::Leaf(leaf) }] => Some((*weight, leaf)),
            _ => None,
        }
    }

    /// The weight and the leaf of every term, in order.
    pub(crate) fn iter(&self) -> Iter<'_, L> {
        Iter { current: PartsLeft { factor: 1, parts: self.0.iter() }, above: Vec::new() }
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
            let stem = Arc::new(Stem::new(mem::take(self)));
            self.0 = smallvec![WeightedPart { weight: 1, part: SumPart::Stem(stem) }];
        }
    }

    /// Multiplies every weight. `None` if one overflows.
    pub(crate) fn scaled(mut self, factor: i64) -> Option<Self> {
        for weighted in &mut self.0 {
            for extreme in weighted.extreme_weights() {
                extreme.checked_mul(factor)?;
            }
            weighted.weight = weighted.weight.checked_mul(factor)?;
        }
        Some(self)
    }
}

impl<L> WeightedPart<L> {
    fn term_count(&self) -> usize {
        match &self.part {
            SumPart::Leaf(_) => 1,
            SumPart::Stem(stem) => stem.length,
        }
    }

    /// The least and the greatest weight of the part's terms, in either order.
    fn extreme_weights(&self) -> [i64; 2] {
        match &self.part {
            SumPart::Leaf(_) => [self.weight; 2],
            SumPart::Stem(stem) => stem.extreme_weights.map(|inner| inner * self.weight),
        }
    }
}

impl<L> Stem<L> {
    fn new(parts: TermList<L>) -> Self {
        let mut least = i64::MAX;
        let mut greatest = i64::MIN;
        for weight in parts.parts().iter().flat_map(WeightedPart::extreme_weights) {
            least = least.min(weight);
            greatest = greatest.max(weight);
        }
        Self { length: parts.len(), extreme_weights: [least, greatest], parts }
    }
}

/// Stems nest too deep for recursion, so a loop drops the inner ones.
impl<L> Drop for Stem<L> {
    fn drop(&mut self) {
        let TermList(mut waiting) = mem::take(&mut self.parts);
        while let Some(weighted) = waiting.pop() {
            let SumPart::Stem(shared) = weighted.part else { continue };
            if let Some(mut stem) = Arc::into_inner(shared) {
                let TermList(inner) = &mut stem.parts;
                waiting.append(inner);
            }
        }
    }
}

impl<L> FromIterator<(i64, L)> for TermList<L> {
    fn from_iter<I: IntoIterator<Item = (i64, L)>>(terms: I) -> Self {
        let mut list = Self::default();
        for (weight, leaf) in terms {
            list.append(Self::one(weight, leaf));
        }
        list
    }
}

impl<L: fmt::Debug> fmt::Debug for TermList<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The parts of one list that an [`Iter`] has yet to visit.
struct PartsLeft<'a, L> {
    /// The product of the weights of the stems around the list.
    factor: i64,
    parts: slice::Iter<'a, WeightedPart<L>>,
}

/// Walks through the terms depth first.
pub(crate) struct Iter<'a, L> {
    current: PartsLeft<'a, L>,
    /// The lists to come back to, the outermost first.
    above: Vec<PartsLeft<'a, L>>,
}

impl<'a, L> Iterator for Iter<'a, L> {
    type Item = (i64, &'a L);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some(WeightedPart { weight, part }) = self.current.parts.next() else {
                self.current = self.above.pop()?;
                continue;
            };

            // The product may wrap at a stem, but the weight of each term fits, and so comes out right.
            let weight = weight.wrapping_mul(self.current.factor);
            match part {
                SumPart::Leaf(leaf) => return Some((weight, leaf)),
                SumPart::Stem(stem) => {
                    let inner = PartsLeft { factor: weight, parts: stem.parts.parts().iter() };
                    let outer = mem::replace(&mut self.current, inner);
                    self.above.push(outer);
                }
            }
        }
    }
}
