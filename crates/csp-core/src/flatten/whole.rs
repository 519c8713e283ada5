//! Flattens what a user states: a constraint, an objective, a model or some assumptions.

use super::flattener::{Flattener, stated};
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Reification, Statement};
use crate::model::constraints::Constraints;
use crate::model::{Constraint, Expr, Model, ModelError};
use crate::propagation::limits::{Clock, StopReason};
use crate::propagation::verifier::Verifier;
use crate::store::IntVar;

/// Why flattening cannot fail in a compiler.
pub(crate) const CHECKED: &str =
    "a constraint has a mistake that it did not have when it was first made";

/// What errors and failures call the constraint that computes the objective.
pub(crate) const OBJECTIVE: &str = "the objective";

/// A variable or a view, and the values that it must keep to.
pub(crate) type Restriction = (IntVar, Domain);

impl Flattener {
    pub(crate) fn require(
        &mut self,
        constraint: &Constraint,
        position: usize,
    ) -> Result<(), Fault> {
        self.origin = position as u32;
        self.mentions.clear();
        self.constraint(constraint, stated(true))?;
        self.check_size()
    }

    /// The same for a constraint that is known to have no mistake. A limit can stop it within a long one,
    /// such as the conjunction that `no_overlap` is.
    pub(crate) fn require_in_time(
        &mut self,
        constraint: &Constraint,
        position: usize,
        clock: &Clock,
    ) -> Result<(), StopReason> {
        self.clock = Some(clock.clone());
        let required = self.require(constraint, position);
        self.clock = None;
        match required {
            Ok(()) => Ok(()),
            Err(Fault::Stopped(reason)) => Err(reason),
            Err(fault) => panic!("{CHECKED}: {fault:?}"),
        }
    }

    /// What equals the objective, which is required to be defined.
    pub(crate) fn objective(&mut self, objective: &Expr, position: usize) -> Result<IntVar, Fault> {
        self.origin = position as u32;
        self.mentions.clear();
        let value = self.expression(objective, &mut None)?;
        self.check_size().map(|()| value)
    }

    /// Sets up the users' propagators among the flat constraints from this one on.
    pub(crate) fn prepare(&self, first: usize, verifier: &mut Verifier) -> Result<(), Fault> {
        for flat in &self.flats[first..] {
            if let Statement::Propagator(propagator) = &flat.statement {
                verifier.prepare(propagator, || self.variables.domains())?;
            }
        }
        Ok(())
    }
}

impl Model {
    /// Flattens constraints on the model's variables, up to their first mistake. After each, `take`
    /// may empty the list of flat ones.
    pub(crate) fn flatten(
        &self,
        constraints: &Constraints,
        mut take: impl FnMut(&Constraint, &mut Flattener),
    ) -> Result<Flattener, ModelError> {
        let (mut flattener, mut verifier) =
            (Flattener::new(self.flat_variables()?), Verifier::default());
        for (position, constraint) in constraints.iter().enumerate() {
            let first = flattener.flats.len();
            (flattener.require(&constraint, position))
                .and_then(|()| flattener.prepare(first, &mut verifier))
                .map_err(|fault| self.blame(fault, &constraint, position))?;
            take(&constraint, &mut flattener);
        }
        Ok(flattener)
    }

    /// What the constraints require of single variables, and the position of the first that says more.
    pub(crate) fn restrictions(
        &self,
        constraints: &Constraints,
    ) -> Result<(Vec<Restriction>, Option<usize>), ModelError> {
        let (mut restrictions, mut first_other) = (Vec::new(), None);
        self.flatten(constraints, |_, flattener| {
            for flat in flattener.flats.drain(..) {
                match (flat.statement, flat.reification) {
                    (Statement::Member(var, values), Reification::Required) => {
                        restrictions.push((var, values))
                    }
                    _ => first_other = first_other.or(Some(flat.origin as usize)),
                }
            }
        })?;
        Ok((restrictions, first_other))
    }

    /// The same, where a constraint that says more is a mistake.
    pub(crate) fn on_single_variables(
        &self,
        constraints: Vec<Constraint>,
    ) -> Result<Vec<Restriction>, ModelError> {
        let (restrictions, other) = self.restrictions(&constraints.clone().into())?;
        let fault = Fault::Invalid("must be about one variable, as `x.equals(3)` is");
        other.map_or(Ok(restrictions), |at| {
            Err(fault.in_constraint(self.name_of(&constraints[at]), None))
        })
    }

    pub(crate) fn check_preferences(&self) -> Result<(), ModelError> {
        if self.preferences().is_empty() {
            return Ok(());
        }
        let mut flattener = Flattener::new(self.flat_variables()?);
        for preference in self.preferences() {
            let checked = match preference.weight {
                ..0 => Err(Fault::Invalid("has a negative weight")),
                weight => flattener.objective(&(weight * &preference.breaches), 0),
            };
            (checked.and_then(|_| flattener.prepare(0, &mut Verifier::default())))
                .map_err(|fault| fault.in_constraint(self.name_of(&preference.wish), None))?;
            flattener.flats.clear();
        }
        Ok(())
    }

    /// Finds an objective's mistakes. Returns it if it is just a variable, a view or a constant.
    pub(crate) fn view_of(&self, objective: &Expr) -> Result<Option<IntVar>, ModelError> {
        let mut flattener = Flattener::new(self.flat_variables()?);
        let value = (flattener.objective(objective, 0))
            .and_then(|value| flattener.prepare(0, &mut Verifier::default()).map(|()| value))
            .map_err(|fault| fault.in_constraint(OBJECTIVE.into(), None))?;
        Ok(flattener.flats.is_empty().then_some(value))
    }
}

#[test]
fn a_limit_stops_the_flattening_of_one_long_conjunction() {
    use crate::propagation::limits::Limits;

    let mut model = Model::new();
    let x = model.ints("x", 100_000, 0..9);
    let chain = crate::model::all(x.windows(2).map(|pair| pair[0].at_most(pair[1])));
    let mut clock = Clock::start(Limits::default());
    clock.allow(100_000);
    let mut flattener = Flattener::new(model.flat_variables().unwrap());
    assert!(flattener.require_in_time(&chain, 0, &clock).is_err());
    assert!((100..10_000).contains(&flattener.flats.len()), "{}", flattener.flats.len());
}
