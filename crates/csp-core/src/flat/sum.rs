//! Weighted sums of variables.

use smallvec::SmallVec;

use super::fault::Fault;
use crate::domain::Domain;
use crate::domain::interval::{Interval, ceiling_quotient, floor_quotient};
use crate::sorting;
use crate::store::IntVar;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sum {
    /// No variable is a view or a constant. Once merged, none occurs twice or has the weight 0.
    pub(crate) terms: SmallVec<[(i128, IntVar); 3]>,
    pub(crate) constant: i128,
}

/// How a sum compares with 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    AtMost,
    Equal,
    NotEqual,
}

impl Sum {
    pub(crate) fn constant(constant: i128) -> Self {
        Self { terms: SmallVec::new(), constant }
    }

    pub(crate) fn add(&mut self, weight: i128, view: IntVar) -> Result<(), Fault> {
        if view.offset() != 0 {
            let shift = weight.checked_mul(view.offset().into());
            let shifted = shift.and_then(|shift| shift.checked_add(self.constant));
            self.constant = shifted.ok_or(Fault::Overflow)?;
        }
        if !view.is_constant() {
            self.terms.push((if view.is_negated() { -weight } else { weight }, view.underlying()));
        }
        Ok(())
    }

    /// Sorts the terms, adds up those of one variable, and drops those that cancel.
    pub(crate) fn merge(&mut self) {
        let kept = sorting::merge_terms(&mut self.terms, IntVar::index);
        self.terms.truncate(kept);
    }

    /// The comparison that holds exactly when this one does not.
    pub(crate) fn opposite(self, relation: Relation) -> (Self, Relation) {
        match relation {
            Relation::Equal => (self, Relation::NotEqual),
            Relation::NotEqual => (self, Relation::Equal),
            Relation::AtMost => (self.above_zero(), relation),
        }
    }

    /// The sum that is at most 0 exactly when this one is above 0.
    pub(crate) fn above_zero(self) -> Self {
        let mut sum = self.negated();
        sum.constant += 1;
        sum
    }

    pub(crate) fn negated(mut self) -> Self {
        for (weight, _) in &mut self.terms {
            *weight = -*weight;
        }
        self.constant = -self.constant;
        self
    }
}

impl Relation {
    pub(crate) fn holds_for(self, total: i128) -> bool {
        match self {
            Self::AtMost => total <= 0,
            Self::Equal => total == 0,
            Self::NotEqual => total != 0,
        }
    }

    /// The values of `x` for which the relation holds of `weight * x + rest`. The weight is not 0.
    pub(crate) fn solutions(self, weight: i128, rest: i128) -> Domain {
        let above = ceiling_quotient(-rest, weight);
        let below = floor_quotient(-rest, weight);
        let Interval { low, high } = match self {
            Self::AtMost if weight > 0 => Interval::new(i64::MIN, below),
            Self::AtMost => Interval::new(above, i64::MAX),
            Self::Equal | Self::NotEqual => Interval::new(above, below),
        };
        let fitting = (low.max(i64::MIN.into()), high.min(i64::MAX.into()));
        let values = Domain::from_ranges([fitting], false);
        if self == Self::NotEqual { values.complement() } else { values }
    }
}
