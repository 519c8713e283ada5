//! A model's list of constraints, of which long series are made only while they are needed.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashSet;

use super::syntax::{Constraint, Logic};

type MakeConstraint = dyn Fn(usize) -> Constraint + Send + Sync;
type ConstraintMaker = Arc<MakeConstraint>;

/// The constraints of one call of [`require_lazily`](super::Model::require_lazily).
#[derive(Clone)]
struct Series {
    /// Where the series lies among all the model's constraints.
    positions: Range<usize>,
    /// How many stored constraints come before the series.
    stored_before: usize,
    make: ConstraintMaker,
}

#[derive(Clone, Default)]
pub(crate) struct Constraints {
    stored: Vec<Constraint>,
    series: Vec<Series>,
}

impl Constraints {
    pub(crate) fn len(&self) -> usize {
        let in_series =
            self.series.last().map_or(0, |last| last.positions.end - last.stored_before);
        self.stored.len() + in_series
    }

    pub(crate) fn push(&mut self, constraint: Constraint) -> &mut Constraint {
        let position = self.stored.len();
        self.stored.push(constraint);
        &mut self.stored[position]
    }

    pub(super) fn push_series(&mut self, count: usize, make: ConstraintMaker) {
        let positions = self.len()..self.len() + count;
        self.series.push(Series { positions, stored_before: self.stored.len(), make });
    }

    pub(crate) fn at(&self, position: usize) -> Option<Cow<'_, Constraint>> {
        let begun = self.series.partition_point(|series| series.positions.start <= position);
        let stored_position = match self.series[..begun].last() {
            Some(series) if position < series.positions.end => {
                let constraint = (series.make)(position - series.positions.start);
                return Some(Cow::Owned(constraint));
            }
            Some(series) => series.stored_before + (position - series.positions.end),
            None => position,
        };
        self.stored.get(stored_position).map(Cow::Borrowed)
    }

    /// Every constraint, in order. A series makes each of its own afresh, and keeps none.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Cow<'_, Constraint>> {
        (0..).map_while(|position| self.at(position))
    }
}

impl Constraints {
    pub(super) fn identities(&self) -> impl Iterator<Item = ConstraintIdentity> {
        let stored = self.stored.iter().map(ConstraintIdentity::of_stored);
        stored.chain(self.series.iter().map(ConstraintIdentity::of_series))
    }

    /// The others, perhaps in another order.
    pub(super) fn without(&self, known: &FxHashSet<ConstraintIdentity>) -> Self {
        let mut others = Self::default();
        for constraint in &self.stored {
            if !known.contains(&ConstraintIdentity::of_stored(constraint)) {
                others.push(constraint.clone());
            }
        }
        for series in &self.series {
            if !known.contains(&ConstraintIdentity::of_series(series)) {
                others.push_series(series.positions.len(), Arc::clone(&series.make));
            }
        }
        others
    }
}

/// What a constraint or a series has in common with its clones alone: an address. The weak pointer keeps
/// that from being used again.
pub(super) enum ConstraintIdentity {
    Stored(Weak<Logic>),
    Series(Weak<MakeConstraint>),
}

impl ConstraintIdentity {
    fn of_stored(constraint: &Constraint) -> Self {
        Self::Stored(Arc::downgrade(&constraint.logic))
    }

    fn of_series(series: &Series) -> Self {
        Self::Series(Arc::downgrade(&series.make))
    }

    fn address(&self) -> usize {
        match self {
            Self::Stored(logic) => logic.as_ptr().addr(),
            Self::Series(make) => make.as_ptr().addr(),
        }
    }
}

impl PartialEq for ConstraintIdentity {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for ConstraintIdentity {}

impl Hash for ConstraintIdentity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl From<Vec<Constraint>> for Constraints {
    fn from(stored: Vec<Constraint>) -> Self {
        Self { stored, ..Self::default() }
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
