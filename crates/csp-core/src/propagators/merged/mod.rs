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
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::provenance::{Origin, Provenance};
use crate::store::IntVar;

#[derive(Debug)]
pub(crate) struct Merger {
    provenance: Provenance,
    clauses: clauses::Gathered,
    indicators: Vec<(IntVar, Indicator)>,
    precedences: Vec<(Signed, Edge)>,
}

impl Merger {
    pub(crate) fn new() -> Self {
        let clauses = clauses::Gathered::default();
        Self {
            provenance: Provenance::new(),
            clauses,
            indicators: Vec::new(),
            precedences: Vec::new(),
        }
    }

    /// At least one of the literals is true. They are of different variables.
    pub(crate) fn add_clause(&mut self, literals: &[Literal], origin: Origin) {
        let id = self.provenance.add(literals.iter().map(|literal| literal.index()), origin);
        self.clauses.add(literals, id);
    }

    /// `truth` holds exactly when `var`, which is no view, takes the value.
    pub(crate) fn add_indicator(
        &mut self,
        var: IntVar,
        value: i64,
        truth: Literal,
        origin: Origin,
    ) {
        let id = self.provenance.add([var.index(), truth.index()].into_iter(), origin);
        self.indicators.push((var, Indicator { value, truth, id }));
    }

    /// If `condition` holds, two different variables add up to at most `limit`. Sums and
    /// differences of the three must fit 64 bits.
    pub(crate) fn add_precedence(
        &mut self,
        condition: Literal,
        [one, other]: [Signed; 2],
        limit: i64,
        origin: Origin,
    ) {
        if condition == Literal::FALSE {
            return;
        }
        let id = self
            .provenance
            .add([condition.index(), one.index(), other.index()].into_iter(), origin);
        for (from, to, listens) in [(one, other, true), (other, one, false)] {
            self.precedences.push((from, Edge { to, limit, condition, id, listens }));
        }
    }

    pub(crate) fn finish(mut self, variables: usize) -> (Provenance, Vec<BoxedPropagator>) {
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
        (self.provenance, propagators)
    }
}
