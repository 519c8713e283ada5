//! What a variable equals, in terms of marks.

use super::outline::{Mark, Place, Terms};

/// Far more than any sum of terms, and far from overflow.
pub(super) const FAR: i64 = 1 << 60;
const LARGEST_CONSTANT: u64 = 1 << 50;

/// By how much some terms exceed a limit, or just whether they do.
#[derive(Clone, Debug)]
pub(super) struct Kink {
    pub(super) terms: Terms,
    pub(super) limit: i64,
    pub(super) is_step: bool,
    pub(super) weight: i32,
}

/// The sum of all its parts. A method gives `None` if a number would be too large.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub(super) constant: i64,
    pub(super) terms: Terms,
    pub(super) kinks: Vec<Kink>,
}

/// A weight whose negation fits too.
pub(super) fn weight(number: impl Into<i128>) -> Option<i32> {
    i32::try_from(number.into()).ok().filter(|&it| it > i32::MIN)
}

impl Form {
    pub(super) fn constant(constant: i128) -> Option<Self> {
        let constant =
            i64::try_from(constant).ok().filter(|it| it.unsigned_abs() <= LARGEST_CONSTANT)?;
        Some(Self { constant, ..Self::default() })
    }

    pub(super) fn of(terms: Terms) -> Self {
        Self { terms, ..Self::default() }
    }

    pub(super) fn shift(&mut self, change: i128) -> Option<()> {
        self.constant = Self::constant(change.checked_add(self.constant.into())?)?.constant;
        Some(())
    }

    /// It must be [merged](Self::merged) afterwards.
    pub(super) fn add(&mut self, factor: i32, other: &Self) -> Option<()> {
        let scaled = |own: i32| weight(i64::from(factor) * i64::from(own));
        self.terms.reserve(other.terms.len());
        for &(mark, own) in &other.terms {
            self.terms.push((mark, scaled(own)?));
        }
        for kink in &other.kinks {
            self.kinks.push(Kink { weight: scaled(kink.weight)?, ..kink.clone() });
        }
        self.shift(i128::from(factor) * i128::from(other.constant))
    }

    /// With each mark once, by line and step.
    pub(super) fn merged(mut self, places: &[Place]) -> Option<Self> {
        let mut fits = true;
        self.terms.sort_by_key(|it| (places[it.0 as usize], it.0));
        self.terms.dedup_by(|next, kept| {
            let sum = weight(i64::from(kept.1) + if next.0 == kept.0 { next.1.into() } else { 0 });
            (fits, kept.1) = (fits && sum.is_some(), sum.unwrap_or(0));
            next.0 == kept.0
        });
        self.terms.retain(|it| it.1 != 0);
        fits.then_some(self)
    }

    pub(crate) fn value(&self, has: impl Fn(Mark) -> bool) -> Option<i64> {
        let total = |terms: &Terms| {
            terms.iter().filter(|it| has(it.0)).map(|it| i128::from(it.1)).sum::<i128>()
        };
        let kinks = self.kinks.iter().map(|it| {
            let excess = (total(&it.terms) - i128::from(it.limit)).max(0);
            i128::from(it.weight) * if it.is_step { excess.min(1) } else { excess }
        });
        (i128::from(self.constant) + total(&self.terms) + kinks.sum::<i128>()).try_into().ok()
    }
}

/// The user's variables that are in no line, by index.
pub(super) type Outsiders = Vec<(usize, Form)>;
