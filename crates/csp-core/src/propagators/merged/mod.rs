//! The commonest small constraints, gathered from a whole model and run many to a call.
//!
//! A tuned engine has one propagator for all clauses, and one for all that is required of single variables.
//! Each variable has one for its comparisons with constants, one for its closures, and one for the
//! precedences on each of its bounds.

mod clauses;
mod indicators;
mod precedences;
mod predicates;
mod restrictions;

use clauses::{GatheredClauses, MergedClauses};
use indicators::{Indicator, Indicators};
use precedences::{PrecedenceEdge, Precedences};
pub(crate) use predicates::WIDEST_FOR_ANSWERS;
use predicates::{PredicateArc, Predicates};
use restrictions::{Restriction, Restrictions};

use super::{BitLiteral, Signed};
use crate::domain::Domain;
use crate::flat::global::PredicateTest;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::provenance::{ConstraintId, Origin, Provenance};
use crate::sorting;
use crate::store::IntVar;

/// An indicator, with the variable whose value it stands for.
#[derive(Clone, Copy, Debug)]
struct GatheredIndicator {
    var: IntVar,
    indicator: Indicator,
}

/// An edge, with the bound that it starts from.
#[derive(Clone, Copy, Debug)]
struct GatheredEdge {
    from: Signed,
    edge: PrecedenceEdge,
}

#[derive(Debug)]
pub(crate) struct Merger {
    provenance: Provenance,
    restrictions: Vec<Restriction>,
    clauses: GatheredClauses,
    indicators: Vec<GatheredIndicator>,
    precedences: Vec<GatheredEdge>,
    predicates: Vec<PredicateArc>,
}

impl Merger {
    pub(crate) fn new() -> Self {
        Self {
            provenance: Provenance::new(),
            restrictions: Vec::new(),
            clauses: GatheredClauses::default(),
            indicators: Vec::new(),
            precedences: Vec::new(),
            predicates: Vec::new(),
        }
    }

    /// The view keeps to these values.
    pub(crate) fn add_restriction(&mut self, view: IntVar, values: Domain, origin: Origin) {
        let id = self.provenance.add(std::iter::once(view.index()), origin);
        self.restrictions.push(Restriction { view, values, id });
    }

    /// At least one of the literals is true. They are of different variables.
    pub(crate) fn add_clause(&mut self, literals: &[BitLiteral], origin: Origin) {
        let id = self.provenance.add(literals.iter().map(|literal| literal.index()), origin);
        self.clauses.add(literals, id);
    }

    /// `truth` holds exactly when `var`, which is no view, takes the value.
    pub(crate) fn add_indicator(
        &mut self,
        var: IntVar,
        value: i64,
        truth: BitLiteral,
        origin: Origin,
    ) {
        let id = self.provenance.add([var.index(), truth.index()].into_iter(), origin);
        self.indicators.push(GatheredIndicator { var, indicator: Indicator { value, truth, id } });
    }

    /// If `condition` holds, two different variables add up to at most `limit`. Sums and
    /// differences of the three must fit 64 bits.
    pub(crate) fn add_precedence(
        &mut self,
        condition: BitLiteral,
        [one, other]: [Signed; 2],
        limit: i64,
        origin: Origin,
    ) {
        if condition == BitLiteral::FALSE {
            return;
        }
        let scope = [condition.index(), one.index(), other.index()];
        let id = self.provenance.add(scope.into_iter(), origin);
        self.add_edges(condition, [one, other], limit, id);
    }

    /// A precedence that follows from a constraint on other variables. It counts as on those, so that degrees
    /// and blame stay with what the user wrote.
    pub(crate) fn add_consequence(
        &mut self,
        pair: [Signed; 2],
        limit: i64,
        scope: &[IntVar],
        origin: Origin,
    ) {
        let id = self.provenance.add(scope.iter().map(|var| var.index()), origin);
        self.add_edges(BitLiteral::TRUE, pair, limit, id);
    }

    fn add_edges(
        &mut self,
        condition: BitLiteral,
        [one, other]: [Signed; 2],
        limit: i64,
        id: ConstraintId,
    ) {
        for (from, to, listens) in [(one, other, true), (other, one, false)] {
            let edge = PrecedenceEdge { to, limit, condition, id, listens };
            self.precedences.push(GatheredEdge { from, edge });
        }
    }

    /// A closure accepts views of two different variables, neither wider than [`WIDEST_FOR_ANSWERS`].
    pub(crate) fn add_predicate(
        &mut self,
        terms: [IntVar; 2],
        test: &PredicateTest,
        origin: Origin,
    ) {
        let id = self.provenance.add(terms.into_iter().map(IntVar::index), origin);
        for side in 0..2 {
            self.predicates.push(PredicateArc { terms, side, test: test.clone(), id });
        }
    }

    pub(crate) fn finish(mut self, variables: usize) -> (Provenance, Vec<BoxedPropagator>) {
        let mut propagators: Vec<BoxedPropagator> = Vec::new();
        if !self.restrictions.is_empty() {
            propagators.push(Box::new(Restrictions(self.restrictions.into())));
        }
        if let Some(clauses) = MergedClauses::new(self.clauses, variables) {
            propagators.push(Box::new(clauses));
        }

        self.indicators.sort_by_key(|gathered| (gathered.var.index(), gathered.indicator.value));
        for group in self.indicators.chunk_by(|gathered, next| gathered.var == next.var) {
            let indicators = group.iter().map(|gathered| gathered.indicator);
            propagators.push(Box::new(Indicators::new(group[0].var, indicators)));
        }

        self.precedences.sort_by_key(|gathered| gathered.from);
        let mut groups = Vec::new();
        for group in self.precedences.chunk_by(|gathered, next| gathered.from == next.from) {
            let edges = group.iter().map(|gathered| gathered.edge);
            groups.push(Precedences::new(group[0].from, edges));
        }
        for group in precedences::upstream_first(groups, variables) {
            propagators.push(Box::new(group));
        }

        sorting::sort_by_key(&mut self.predicates, |arc| arc.source().index());
        for arcs in self.predicates.chunk_by(|arc, next| arc.source() == next.source()) {
            propagators.push(Box::new(Predicates::new(arcs)));
        }
        (self.provenance, propagators)
    }
}
