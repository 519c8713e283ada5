//! What a variable equals, in terms of marks.

use super::marks::{Mark, MarkTerm, Place, Terms};
use crate::sorting;

/// Far more than any sum of terms, and far from overflow.
pub(super) const FAR: i64 = 1 << 60;
/// It leaves a constant room to be added to `FAR`, and to the terms.
const LARGEST_CONSTANT: u64 = 1 << 50;

/// By how much some terms exceed a limit, or just whether they do.
#[derive(Clone, Debug)]
pub(super) struct Kink {
    pub(super) terms: Terms,
    pub(super) limit: i64,
    /// Whether any excess counts as 1.
    pub(super) is_step: bool,
    pub(super) weight: i32,
}

/// The sum of all its parts. A method gives `None` if a number would be too large.
#[derive(Clone, Debug, Default)]
pub(super) struct MarkForm {
    pub(super) constant: i64,
    pub(super) terms: Terms,
    pub(super) kinks: Vec<Kink>,
}

/// A weight whose negation fits too.
pub(super) fn weight(number: impl Into<i128>) -> Option<i32> {
    i32::try_from(number.into()).ok().filter(|&weight| weight > i32::MIN)
}

impl MarkForm {
    pub(super) fn constant(constant: i128) -> Option<Self> {
        let constant = i64::try_from(constant).ok()?;
        (constant.unsigned_abs() <= LARGEST_CONSTANT).then(|| Self { constant, ..Self::default() })
    }

    pub(super) fn of(terms: Terms) -> Self {
        Self { terms, ..Self::default() }
    }

    pub(super) fn is_linear(&self) -> bool {
        self.kinks.is_empty()
    }

    pub(super) fn shift(&mut self, change: i128) -> Option<()> {
        self.constant = Self::constant(change.checked_add(self.constant.into())?)?.constant;
        Some(())
    }

    /// The result must be [merged](Self::merged) afterwards.
    pub(super) fn add(&mut self, factor: i32, other: &Self) -> Option<()> {
        let scaled = |own: i32| weight(i64::from(factor) * i64::from(own));
        self.terms.reserve(other.terms.len());
        for term in &other.terms {
            self.terms.push(MarkTerm { mark: term.mark, weight: scaled(term.weight)? });
        }
        for kink in &other.kinks {
            self.kinks.push(Kink { weight: scaled(kink.weight)?, ..kink.clone() });
        }
        self.shift(i128::from(factor) * i128::from(other.constant))
    }

    /// `total` less the form.
    pub(super) fn taken_from(&self, total: i128) -> Option<Self> {
        let mut difference = Self::constant(total)?;
        difference.add(-1, self)?;
        Some(difference)
    }

    /// With each mark once, by block and step. It checks each sum, which `sorting::merge_terms` does not.
    pub(super) fn merged(mut self, places: &[Place]) -> Option<Self> {
        sorting::sort_by_key(&mut self.terms, |term| (places[term.mark as usize], term.mark));
        let mut kept = 0;
        for next in 0..self.terms.len() {
            let term = self.terms[next];
            match self.terms[..kept].last_mut() {
                Some(last) if last.mark == term.mark => {
                    last.weight = weight(i64::from(last.weight) + i64::from(term.weight))?;
                }
                _ => {
                    self.terms[kept] = term;
                    kept += 1;
                }
            }
        }
        self.terms.truncate(kept);
        self.terms.retain(|term| term.weight != 0);
        Some(self)
    }

    /// The weight of a mark, in a merged form whose marks are all of one step.
    pub(super) fn weight_of(&self, mark: Mark) -> i64 {
        let found = self.terms.binary_search_by_key(&mark, |term| term.mark);
        found.map_or(0, |position| self.terms[position].weight.into())
    }

    /// `is_present` is by mark.
    pub(super) fn value(&self, is_present: &[bool]) -> Option<i64> {
        let total = |terms: &Terms| {
            let present = terms.iter().filter(|term| is_present[term.mark as usize]);
            present.map(|term| i128::from(term.weight)).sum::<i128>()
        };
        let mut value = i128::from(self.constant) + total(&self.terms);
        for kink in &self.kinks {
            let excess = (total(&kink.terms) - i128::from(kink.limit)).max(0);
            value += i128::from(kink.weight) * if kink.is_step { excess.min(1) } else { excess };
        }
        value.try_into().ok()
    }
}

/// A variable of the user's that is in no block.
#[derive(Debug)]
pub(super) struct DerivedVariable {
    pub(super) index: usize,
    pub(super) form: MarkForm,
}
