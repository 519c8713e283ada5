//! A model's list of constraints, of which long series are made only while they are needed.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::syntax::Constraint;

type Make = Arc<dyn Fn(usize) -> Constraint + Send + Sync>;

#[derive(Clone)]
struct Series {
    positions: Range<usize>,
    /// How many stored constraints come before it.
    stored_before: usize,
    make: Make,
}

#[derive(Clone, Default)]
pub(crate) struct Constraints {
    stored: Vec<Constraint>,
    series: Vec<Series>,
}

impl Constraints {
    pub(crate) fn len(&self) -> usize {
        let made = self.series.last().map_or(0, |it| it.positions.end - it.stored_before);
        self.stored.len() + made
    }

    pub(crate) fn push(&mut self, constraint: Constraint) -> &mut Constraint {
        let position = self.stored.len();
        self.stored.push(constraint);
        &mut self.stored[position]
    }

    pub(super) fn push_series(&mut self, count: usize, make: Make) {
        let positions = self.len()..self.len() + count;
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
    pub(crate) fn iter(&self) -> impl Iterator<Item = Cow<'_, Constraint>> {
        (0..).map_while(|position| self.at(position))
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
