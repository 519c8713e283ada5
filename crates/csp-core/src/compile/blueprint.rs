//! What the tuned or the textbook compiler makes, and the engine that is built from it.

use std::sync::Arc;

use crate::flat::Variables;
use crate::flatten::CHECKED;
use crate::propagation::budget::Budget;
use crate::propagation::engine::Engine;
use crate::propagation::limits::StopReason;
use crate::propagation::network::NetworkBuilder;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::provenance::{Origin, Provenance};
use crate::propagation::relations::BinaryRelation;
use crate::store::{Domains, IntVar};
use crate::structure::exact_cover::Item;

#[derive(Debug)]
pub(crate) struct Blueprint {
    pub(crate) is_tuned: bool,
    pub(crate) variables: Variables,
    /// The provenance of the constraints that have no propagator of their own.
    pub(crate) provenance: Provenance,
    pub(crate) propagators: Vec<(BoxedPropagator, Origin)>,
    pub(crate) relations: Vec<BinaryRelation>,
    pub(crate) objective: Option<IntVar>,
    pub(crate) items: Option<Vec<Item>>,
}

/// Each search starts from a clone.
#[derive(Clone, Debug)]
pub(crate) struct Compiled {
    pub(crate) engine: Engine,
    pub(crate) domains: Domains,
    /// What equals the objective, if one was compiled.
    pub(crate) objective: Option<IntVar>,
    /// The items, if the constraints are those of an exact cover, and no others.
    pub(crate) items: Option<Arc<[Item]>>,
}

impl Blueprint {
    pub(crate) fn build(self, budget: &mut Budget) -> Result<Compiled, StopReason> {
        let mut network =
            NetworkBuilder::new(self.variables.domains(), self.provenance, self.propagators.len());
        drop(self.variables);
        for (propagator, origin) in self.propagators {
            budget.tick()?;
            network.add(propagator, origin).expect(CHECKED);
        }
        let (engine, domains) = Engine::new(network, self.relations, self.is_tuned);
        Ok(Compiled {
            engine,
            domains,
            objective: self.objective,
            items: self.items.map(Into::into),
        })
    }
}
