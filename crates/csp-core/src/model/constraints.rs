//! A model's list of constraints, of which long series are made only while they are needed.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use super::Constraint;

type Make = Arc<dyn Fn(usize) -> Constraint + Send + Sync>;

#[derive(Clone)]
struct Series {
    positions: Range<usize>,
    /// How many stored constraints come before it.
    stored_before: usize,
    make: Make,
}

/// It also reads as a slice, but that makes and keeps every series.
#[derive(Clone, Default)]
pub(crate) struct Constraints {
    stored: Vec<Constraint>,
    series: Vec<Series>,
    all: OnceLock<Vec<Constraint>>,
}

impl Constraints {
    pub(crate) fn len(&self) -> usize {
        let made = self.series.last().map_or(0, |it| it.positions.end - it.stored_before);
        self.stored.len() + made
    }

    pub(super) fn push(&mut self, constraint: Constraint) -> &mut Constraint {
        self.all.take();
        let position = self.stored.len();
        self.stored.push(constraint);
        &mut self.stored[position]
    }

    pub(super) fn push_series(&mut self, count: usize, make: Make) {
        self.all.take();
        let positions = self.len()..self.len().saturating_add(count);
        assert!(u32::try_from(positions.end).is_ok(), "a model has under 2^32 constraints");
        self.series.push(Series { positions, stored_before: self.stored.len(), make });
    }

    pub(crate) fn at(&self, position: usize) -> Option<Cow<'_, Constraint>> {
        let begun = self.series.partition_point(|it| it.positions.start <= position);
        let stored = match self.series[..begun].last() {
            Some(series) if position < series.positions.end => {
                return Some(Cow::Owned((series.make)(position - series.positions.start)));
            }
            Some(series) => series.stored_before + (position - series.positions.end),
            None => position,
        };
        self.stored.get(stored).map(Cow::Borrowed)
    }

    /// Keeps none of those that it makes.
    pub(crate) fn one_by_one(&self) -> impl Iterator<Item = Cow<'_, Constraint>> {
        (0..).map_while(|position| self.at(position))
    }
}

impl From<Vec<Constraint>> for Constraints {
    fn from(stored: Vec<Constraint>) -> Self {
        Self { stored, ..Self::default() }
    }
}

impl Deref for Constraints {
    type Target = [Constraint];

    fn deref(&self) -> &[Constraint] {
        if self.series.is_empty() {
            return &self.stored;
        }
        self.all.get_or_init(|| self.one_by_one().map(Cow::into_owned).collect())
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.one_by_one()).finish()
    }
}
