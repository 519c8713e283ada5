//! Checks a model and turns it into an engine.

use std::borrow::Cow;
use std::sync::Arc;

use super::declaration::Declaration;
use super::error::Fault;
use super::lower::{Lowering, Variables};
use super::{Constraint, Expr, Model, ModelError};
use crate::domain::Domain;
use crate::propagation::engine::Engine;
use crate::propagation::network::NetworkBuilder;
use crate::store::IntVar;

/// A variable or a view, and the values that it must keep to.
pub(crate) type Restriction = (IntVar, Domain);

/// What errors and failures call the constraint that computes the objective.
pub(crate) const OBJECTIVE: &str = "the objective";

/// An engine, with all that it was compiled from.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) model: Model,
    /// They need not be the model's own.
    pub(crate) constraints: Arc<Vec<Constraint>>,
    pub(crate) engine: Engine,
}

impl Model {
    /// An engine for the model's variables under these constraints.
    pub(crate) fn compile(
        &self,
        constraints: Arc<Vec<Constraint>>,
    ) -> Result<Compiled, ModelError> {
        let engine = self.build(self.lower(&constraints, None)?, &constraints)?;
        Ok(Compiled { model: self.clone(), constraints, engine })
    }

    /// The same, with a variable that equals the objective, which must then be defined.
    pub(crate) fn compile_with_objective(
        &self,
        constraints: Arc<Vec<Constraint>>,
        objective: &Expr,
    ) -> Result<(Compiled, IntVar), ModelError> {
        let mut lowering = self.lower(&constraints, None)?;
        lowering.origin = constraints.len();
        let var = (lowering.defined_value_of(objective))
            .map_err(|fault| fault.in_constraint(OBJECTIVE.into()))?;
        let engine = self.build(lowering, &constraints)?;
        Ok((Compiled { model: self.clone(), constraints, engine }, var))
    }

    /// `None` unless the expression is just a variable, a view or a constant.
    pub(crate) fn view_of(&self, expr: &Expr) -> Result<Option<IntVar>, ModelError> {
        let mut lowering = self.lower(&[], None)?;
        let var = (lowering.defined_value_of(expr))
            .map_err(|fault| fault.in_constraint(OBJECTIVE.into()))?;
        Ok(lowering.posted.is_empty().then_some(var))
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
        let Some(constraint) = constraints.get(position) else {
            return fault.in_constraint(OBJECTIVE.into());
        };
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
                .add(posted.propagator, posted.computes, posted.origin as u32)
                .map_err(|it| (it.into(), posted.origin))?;
        }
        Ok(Engine::new(network))
    }
}
