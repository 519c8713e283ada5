//! Checks a model and turns it into an engine.

use std::borrow::Cow;

use super::declaration::Declaration;
use super::error::Fault;
use super::lower::{Lowering, Variables};
use super::{Constraint, Model, ModelError};
use crate::domain::Domain;
use crate::propagation::engine::Engine;
use crate::propagation::network::NetworkBuilder;
use crate::store::IntVar;

/// A variable or a view, and the values that it must keep to.
pub(crate) type Restriction = (IntVar, Domain);

impl Model {
    /// An engine for the model's variables under these constraints, which need not be its own.
    pub(crate) fn compile(&self, constraints: &[Constraint]) -> Result<Engine, ModelError> {
        self.build(self.lower(constraints, None)?, constraints)
    }

    /// The constraints as restrictions, if each concerns single variables alone.
    pub(crate) fn restrictions(
        &self,
        constraints: &[Constraint],
    ) -> Result<Option<Vec<Restriction>>, ModelError> {
        let lowering = self.lower(constraints, Some(Vec::new()))?;
        Ok(lowering.restrictions.filter(|_| lowering.posted.is_empty()))
    }

    pub(crate) fn lower(
        &self,
        constraints: &[Constraint],
        restrictions: Option<Vec<Restriction>>,
    ) -> Result<Lowering<'_>, ModelError> {
        self.declarations.iter().try_for_each(Declaration::check)?;
        let variables = (self.declarations.iter())
            .flat_map(|it| it.indices.clone().map(|_| (it.owner, Cow::Borrowed(&it.domain))));
        let mut lowering = Lowering::new(Variables::new(variables));
        lowering.restrictions = restrictions;
        self.lower_each(&mut lowering, constraints, Some(true))?;
        Ok(lowering)
    }

    /// Returns each constraint's literal.
    pub(super) fn lower_each(
        &self,
        lowering: &mut Lowering<'_>,
        constraints: &[Constraint],
        wanted: Option<bool>,
    ) -> Result<Vec<IntVar>, ModelError> {
        let lower = |(position, constraint)| {
            lowering.origin = position;
            lowering
                .constraint(constraint, wanted)
                .map_err(|it| self.blame(it, constraints, position))
        };
        constraints.iter().enumerate().map(lower).collect()
    }

    pub(crate) fn build(
        &self,
        lowering: Lowering<'_>,
        constraints: &[Constraint],
    ) -> Result<Engine, ModelError> {
        lowering.into_engine().map_err(|(fault, position)| self.blame(fault, constraints, position))
    }

    pub(super) fn blame(
        &self,
        fault: Fault,
        constraints: &[Constraint],
        position: usize,
    ) -> ModelError {
        let constraint = &constraints[position];
        fault.in_constraint(match &constraint.name {
            Some(name) => name.to_string(),
            None => format!("#{}: {}", position + 1, self.text_of(constraint)),
        })
    }
}

impl Lowering<'_> {
    /// A fault comes with the position of its constraint.
    pub(super) fn into_engine(self) -> Result<Engine, (Fault, usize)> {
        let mut network = NetworkBuilder::new(self.variables.domains());
        for posted in self.posted {
            network
                .add(posted.propagator, posted.computes)
                .map_err(|it| (it.into(), posted.origin))?;
        }
        Ok(Engine::new(network))
    }
}
