//! The commonest small constraints, gathered from a whole model and run many to a call.
//!
//! A tuned engine has one propagator for all clauses, and for each variable one for all its
//! comparisons with constants and one for the precedences on each of its bounds.

mod clauses;
mod indicators;
mod precedences;

use clauses::Clauses;
use indicators::{Indicator, Indicators};
use precedences::{Edge, Precedences};

use super::{Literal, Signed};
use crate::propagation::pieces::{Pieces, Source};
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

#[derive(Debug)]
pub(crate) struct Merger {
    pieces: Pieces,
    clauses: clauses::Gathered,
    indicators: Vec<(IntVar, Indicator)>,
    precedences: Vec<(Signed, Edge)>,
}

impl Merger {
    pub(crate) fn new() -> Self {
        let clauses = clauses::Gathered::default();
        Self { pieces: Pieces::new(), clauses, indicators: Vec::new(), precedences: Vec::new() }
    }

    #[cfg(feature = "testing")]
    pub(crate) fn is_empty(&self) -> bool {
        self.pieces.all().next().is_none()
    }

    /// At least one of the literals is true. They are of different variables.
    pub(crate) fn add_clause(&mut self, literals: &[Literal], source: Source) {
        let piece = self.pieces.add(literals.iter().map(|literal| literal.index()), source);
        self.clauses.add(literals, piece);
    }

    /// `truth` holds exactly when `var`, which is no view, takes the value.
    pub(crate) fn add_indicator(
        &mut self,
        var: IntVar,
        value: i64,
        truth: Literal,
        source: Source,
    ) {
        let piece = self.pieces.add([var.index(), truth.index()].into_iter(), source);
        self.indicators.push((var, Indicator { value, truth, piece }));
    }

    /// If `condition` holds, two different variables add up to at most `limit`. Sums and
    /// differences of the three must fit 64 bits.
    pub(crate) fn add_precedence(
        &mut self,
        condition: Literal,
        [one, other]: [Signed; 2],
        limit: i64,
        source: Source,
    ) {
        let piece =
            self.pieces.add([condition.index(), one.index(), other.index()].into_iter(), source);
        for (from, to, listens) in [(one, other, true), (other, one, false)] {
            self.precedences.push((from, Edge { to, limit, condition, piece, listens }));
        }
    }

    pub(crate) fn finish(mut self, variables: usize) -> (Pieces, Vec<BoxedPropagator>) {
        let mut propagators: Vec<BoxedPropagator> = Vec::new();
        if let Some(clauses) = Clauses::new(self.clauses, variables) {
            propagators.push(Box::new(clauses));
        }
        self.indicators.sort_by_key(|(var, indicator)| (var.index(), indicator.value));
        for group in self.indicators.chunk_by(|a, b| a.0 == b.0) {
            propagators.push(Box::new(Indicators::new(group[0].0, group.iter().map(|it| it.1))));
        }
        self.precedences.sort_by_key(|&(from, _)| from);
        let by_source = self.precedences.chunk_by(|a, b| a.0 == b.0);
        let groups = by_source.map(|it| Precedences::new(it[0].0, it.iter().map(|it| it.1)));
        for group in precedences::upstream_first(groups.collect(), variables) {
            propagators.push(Box::new(group));
        }
        (self.pieces, propagators)
    }
}
