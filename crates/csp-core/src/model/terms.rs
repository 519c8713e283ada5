//! The terms of a sum, as a list whose clones share all but its last few.
//!
//! Each total of a running sum is a clone of the one before, so without sharing they would take
//! memory by the square.

use std::sync::Arc;
use std::{fmt, mem, slice};

use smallvec::{SmallVec, smallvec};

use super::expr::{Atom, Call};

/// A list with more parts than this becomes one stem.
const MOST_PARTS: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Terms(SmallVec<[(i64, Part); 1]>);

#[derive(Clone)]
pub(super) enum Part {
    Atom(Atom),
    Stem(Arc<Stem>),
}

/// Parts that no longer change. The weight of a stem multiplies theirs.
pub(super) struct Stem {
    pub(super) parts: Terms,
    pub(super) length: usize,
    /// The least and the greatest weight of a term.
    weights: [i64; 2],
    /// A second handle, since a call with only one is taken to be used just once.
    _calls: Vec<Arc<Call>>,
}

impl Terms {
    pub(super) fn one(weight: i64, atom: Atom) -> Self {
        Self(smallvec![(weight, Part::Atom(atom))])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|(_, part)| if let Part::Stem(it) = part { it.length } else { 1 }).sum()
    }

    pub(super) fn parts(&self) -> &[(i64, Part)] {
        &self.0
    }

    /// The term, if there is exactly one.
    pub(super) fn only(&self) -> Option<(i64, &Atom)> {
        if let [(weight, Part::Atom(atom))] = &self.0[..] { Some((*weight, atom)) } else { None }
    }

    pub(super) fn only_mut(&mut self) -> Option<(i64, &mut Atom)> {
        match &mut self.0[..] {
            [(weight, Part::Atom(atom))] => Some((*weight, atom)),
            _ => None,
        }
    }

    pub(crate) fn iter(&self) -> Iter<'_> {
        Iter { current: (1, self.0.iter()), above: Vec::new() }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
        if self.0.len() > MOST_PARTS {
            self.0.shrink_to_fit();
            self.0 = smallvec![(1, Part::Stem(Arc::new(Stem::new(mem::take(self)))))];
        }
    }

    /// `None` if a weight overflows.
    pub(super) fn scaled(mut self, factor: i64) -> Option<Self> {
        for (weight, part) in &mut self.0 {
            for extreme in part.weights(*weight) {
                extreme.checked_mul(factor)?;
            }
            *weight = weight.checked_mul(factor)?;
        }
        Some(self)
    }
}

impl Part {
    /// The extreme weights of its terms, in either order.
    fn weights(&self, own: i64) -> [i64; 2] {
        match self {
            Self::Atom(_) => [own; 2],
            Self::Stem(stem) => stem.weights.map(|it| it * own),
        }
    }
}

impl Stem {
    fn new(parts: Terms) -> Self {
        let weights = (parts.0.iter().flat_map(|(weight, part)| part.weights(*weight)))
            .fold([i64::MAX, i64::MIN], |[least, most], it| [least.min(it), most.max(it)]);
        let calls = parts.0.iter().filter_map(|(_, part)| match part {
            Part::Atom(Atom::Call(call)) => Some(Arc::clone(call)),
            _ => None,
        });
        Self { length: parts.len(), weights, _calls: calls.collect(), parts }
    }
}

/// Stems nest too deep for recursion.
impl Drop for Stem {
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

impl FromIterator<(i64, Atom)> for Terms {
    fn from_iter<I: IntoIterator<Item = (i64, Atom)>>(terms: I) -> Self {
        let mut all = Self::default();
        terms.into_iter().for_each(|(weight, atom)| all.append(Self::one(weight, atom)));
        all
    }
}

impl fmt::Debug for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The parts that are left of one list, and the factor of their weights.
type Rest<'a> = (i64, slice::Iter<'a, (i64, Part)>);

pub(crate) struct Iter<'a> {
    current: Rest<'a>,
    above: Vec<Rest<'a>>,
}

impl<'a> Iterator for Iter<'a> {
    type Item = (i64, &'a Atom);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some((weight, part)) = self.current.1.next() else {
                self.current = self.above.pop()?;
                continue;
            };
            // It may wrap at a stem, but the weight of each term fits, and so comes out right.
            let weight = weight.wrapping_mul(self.current.0);
            match part {
                Part::Atom(atom) => return Some((weight, atom)),
                Part::Stem(stem) => {
                    self.above.push(mem::replace(&mut self.current, (weight, stem.parts.0.iter())));
                }
            }
        }
    }
}
