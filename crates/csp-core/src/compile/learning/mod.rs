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
mod routes;
mod scheduling;
mod sequences;
mod source;
mod statements;
mod subtotals;
mod sums;
mod tables;

use std::sync::Arc;

use super::Problem;
use crate::flat::{FlatModel, Variables};
use crate::learning::{Inequality, LearningEngine, Lit, Representation};
use crate::presolve::{Premises, presolve, representatives};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::relaxation::LinearModel;
use crate::store::IntVar;
use crate::structure::CostStructure;
use encoder::Encoder;
pub(crate) use source::Source;

/// A literal takes about 16 bytes in its clause and its watches, so this many take some 250 MB.
const ROOM: usize = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    pub(crate) premises: Premises<'a>,
    /// The objective unless one is compiled, and whether it is maximised.
    pub(crate) goal: Option<(IntVar, bool)>,
    /// Whether each constraint holds only if its selector is true. Nothing is presolved then.
    pub(crate) has_selectors: bool,
    /// Whether the search may use a linear relaxation.
    pub(crate) may_relax: bool,
    /// Whether parts of the model may be compiled again.
    pub(crate) keeps_source: bool,
    /// Whether the search may keep to [representatives].
    pub(crate) may_lose_solutions: bool,
    /// How many literals the compiler may spend on clauses where there is a smaller and weaker way.
    pub(crate) room: usize,
}

impl Default for Request<'_> {
    fn default() -> Self {
        Self {
            premises: Premises { wants_implied: true, ..Premises::default() },
            goal: None,
            has_selectors: false,
            may_relax: true,
            keeps_source: false,
            may_lose_solutions: false,
            room: ROOM,
        }
    }
}

/// Each thread's learner starts from a clone, so a fact means the same to all of them.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    pub(crate) engine: LearningEngine,
    /// Each of the user's variables, at its index.
    pub(crate) variables: Vec<Representation>,
    /// What is left of their domains, since the engine knows of no other values.
    pub(crate) narrowed: Arc<Variables>,
    /// What equals the objective, if there is one.
    pub(crate) objective: Option<(IntVar, Representation)>,
    pub(crate) structure: Arc<CostStructure>,
    /// The terms of the cost, with the cost itself on their other side, if it is a sum.
    pub(crate) cost_terms: Option<Inequality>,
    pub(crate) linear_model: Arc<LinearModel>,
    pub(crate) source: Option<Arc<Source>>,
    /// If this is true, only representatives are solutions.
    pub(crate) switch: Option<Lit>,
    /// One for each constraint, if they were asked for.
    pub(crate) selectors: Vec<Lit>,
    /// The root that the domains were narrowed to, for the watch.
    #[cfg(test)]
    pub(crate) root: Option<crate::store::Domains>,
}

fn presolved_for(
    mut model: FlatModel,
    premises: &Premises<'_>,
    goal: Option<(IntVar, bool)>,
    budget: &mut Budget,
) -> Result<FlatModel, StopReason> {
    if let Some((objective, is_maximized)) = goal {
        model.objective.get_or_insert(objective);
        model.is_maximized = is_maximized;
    }
    presolve(&mut model, premises, budget)?;
    Ok(model)
}

impl Problem {
    /// The flat model as one question sees it. `goal` is as in a [`Request`].
    pub(crate) fn presolved(
        &self,
        premises: &Premises<'_>,
        goal: Option<(IntVar, bool)>,
        budget: &mut Budget,
    ) -> Result<FlatModel, StopReason> {
        presolved_for(FlatModel::clone(&*self.flat_model(budget)?), premises, goal, budget)
    }

    /// The same, of the [whole](Self::whole_flat_model) flat model.
    pub(crate) fn presolved_whole(
        &self,
        premises: &Premises<'_>,
        goal: Option<(IntVar, bool)>,
        budget: &mut Budget,
    ) -> Result<FlatModel, StopReason> {
        presolved_for(self.whole_flat_model(budget)?, premises, goal, budget)
    }

    /// Compiles the problem for the engine that learns.
    pub(crate) fn encode(
        &self,
        request: &Request<'_>,
        mut budget: Budget,
    ) -> Result<Encoded, StopReason> {
        let model = if request.has_selectors {
            self.separable_flat_model(&mut budget)?
        } else {
            self.presolved(&request.premises, request.goal, &mut budget)?
        };
        let selector_count = if request.has_selectors { self.constraints.len() } else { 0 };
        let mut encoded = encode_flat(model, request, selector_count, budget)?;
        encoded.engine.budget.forget_work();
        Ok(encoded)
    }
}

impl Source {
    /// Compiles the model as a clone of its engine has narrowed it. The new engine's work goes on from that one's.
    pub(crate) fn encode_what_is_left(
        &self,
        engine: &LearningEngine,
    ) -> Result<Encoded, StopReason> {
        let mut budget = engine.budget.clone();
        let mut model = self.left_by(engine, &mut budget)?;
        let premises = Premises { may_rewrite: true, ..Premises::default() };
        presolve(&mut model, &premises, &mut budget)?;
        encode_flat(model, &Request { premises, ..Request::default() }, 0, budget)
    }
}

fn encode_flat(
    mut model: FlatModel,
    request: &Request<'_>,
    selector_count: usize,
    mut budget: Budget,
) -> Result<Encoded, StopReason> {
    let structure = CostStructure::of(&model);
    let kept_model = request.keeps_source.then(|| model.clone());
    let switch = if request.may_lose_solutions {
        representatives::add_switched(&mut model, &mut budget)?
    } else {
        None
    };
    let FlatModel { variables, constraints, objective, is_infeasible, .. } = model;
    let users = variables.first_auxiliary();

    let mut encoder = Encoder::new(variables, request.may_relax, request.room, budget);
    encoder.engine.is_refuted = is_infeasible;
    let selectors = Vec::from_iter((0..selector_count).map(|_| encoder.add_literal()));
    encoder.post_all(&constraints, &selectors)?;
    for graph in &structure.routes {
        encoder.add_route_arcs(graph)?;
    }

    let cost_terms = structure.terms.as_ref().map(|terms| encoder.normalize(terms, Vec::new()));
    let variables = (0..users).map(|index| encoder.representation(index)).collect();
    let objective = objective.map(|var| (var, encoder.representation(var.index())));

    let switch = switch.map(|switch| encoder.literal(switch));

    let mut engine = encoder.engine;
    engine.end_compiling();
    Ok(Encoded {
        engine,
        variables,
        narrowed: Arc::new(encoder.variables),
        objective,
        structure: Arc::new(structure),
        cost_terms,
        linear_model: Arc::new(encoder.linear_model),
        source: kept_model.map(|model| Arc::new(Source::new(model, encoder.representations))),
        switch,
        selectors,
        #[cfg(test)]
        root: request.premises.root.cloned(),
    })
}
