//! Compiles for the engine that learns. Whatever clauses, differences and sums state well becomes
//! those. A few constraints have a propagator that gives reasons, and all else runs through an adapter.
//!
//! Every constraint is posted *on* a literal, and holds if that is true. So a reified constraint is
//! posted twice, and a selector can switch any constraint off.

mod adapters;
mod arithmetic;
mod distinct;
mod encoder;
mod equalities;
mod logic;
mod lookups;
mod objective;
mod routes;
mod scheduling;
mod sequences;
mod statements;
mod sums;
mod tables;

use super::presolve::implied_parities;
use crate::flat::Variables;
use crate::flatten::{CHECKED, Flattener, Restriction};
use crate::learning::{Engine, Inequality, Lit, Representation};
use crate::model::Expr;
use crate::model::constraints::Constraints;
use crate::propagation::limits::{Clock, StopReason};
use crate::store::{Domains, IntVar};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    pub(crate) restrictions: &'a [Restriction],
    /// What another search has left of the user's variables.
    pub(crate) root: Option<&'a Domains>,
    /// The objective unless one is compiled, and whether it is maximised.
    pub(crate) goal: Option<(IntVar, bool)>,
    /// Whether each constraint holds only if its selector is true.
    pub(crate) has_selectors: bool,
    pub(crate) presolves: bool,
    /// How many literals it may spend on clauses where there is a smaller and weaker way.
    pub(crate) room: usize,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Self {
            restrictions: &[],
            root: None,
            goal: None,
            has_selectors: false,
            presolves: true,
            room: 1 << 24,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Encoded {
    pub(crate) engine: Engine,
    /// Each of the user's variables, at its index.
    pub(crate) variables: Vec<Representation>,
    /// What is left of their domains, since the engine knows of no other values.
    pub(crate) narrowed: Variables,
    /// What equals the objective, if one was compiled.
    pub(crate) objective: Option<(IntVar, Representation)>,
    /// The terms of the cost, with the cost itself on their other side, if it is a sum.
    pub(crate) cost_terms: Option<Inequality>,
    /// One for each constraint, if they were asked for.
    pub(crate) selectors: Vec<Lit>,
}

pub(super) fn compile(
    mut variables: Variables,
    constraints: &Constraints,
    objective: Option<&Expr>,
    request: &Request<'_>,
    mut clock: Clock,
) -> Result<Encoded, StopReason> {
    let (users, mut is_possible) = (variables.len(), true);
    for (index, root) in
        request.root.iter().flat_map(|&it| (0..users).map(move |index| (index, it)))
    {
        let var = root.layouts.handle(index);
        clock.spend(16)?;
        if root.size(var) < variables.declared(index).size() {
            is_possible &= variables.narrow(var, &root.domain(var));
        }
    }
    for (var, values) in request.restrictions {
        is_possible &= variables.narrow(*var, values);
    }

    let mut flattener = Flattener::new(variables);
    for (position, constraint) in constraints.iter().enumerate() {
        clock.tick()?;
        flattener.require_in_time(&constraint, position, &clock)?;
        if request.has_selectors {
            flattener.stop_sharing();
        }
    }
    let objective = objective.map(|it| flattener.objective(it, constraints.len()).expect(CHECKED));

    if request.presolves && !request.has_selectors {
        let implied = implied_parities(&flattener.flats, &flattener.variables, Engine::NO_ORIGIN);
        flattener.flats.extend(implied);
    }
    let mut encoder = encoder::Encoder::new(flattener.variables, request.room, clock);
    encoder.engine.is_refuted = !is_possible;
    let count = if request.has_selectors { constraints.len() } else { 0 };
    let selectors = Vec::from_iter((0..count).map(|_| encoder.engine.trail.add_boolean()));
    let cost = request.goal.map(|(var, is_maximized)| {
        let var = objective.unwrap_or(var);
        if var.is_negated() == is_maximized { var.underlying() } else { -var.underlying() }
    });
    let cost_terms = cost.and_then(|it| encoder.terms_of_cost(&flattener.flats, it));
    if let Some(cost_terms) = &cost_terms {
        encoder.note_prices(&flattener.flats, cost_terms)?;
    }
    encoder.post_all(flattener.flats, &selectors)?;
    let cost_terms = cost_terms.map(|it| encoder.normalize(&it, Vec::new()));
    let variables = (0..users).map(|index| encoder.representation(index)).collect();
    let objective = objective.map(|var| (var, encoder.representation(var.index())));
    encoder.engine.origin = Engine::NO_ORIGIN;
    encoder.engine.trail.end_compiling();
    Ok(Encoded {
        engine: encoder.engine,
        variables,
        narrowed: encoder.variables,
        objective,
        cost_terms,
        selectors,
    })
}
