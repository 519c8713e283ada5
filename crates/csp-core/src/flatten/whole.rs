//! Flattens what a user states: a constraint, an objective, a model or some assumptions.

use super::flattener::{Flattener, stated};
use super::flattening::Flattening;
use super::size::ModelSize;
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Reification, Statement};
use crate::model::constraints::Constraints;
use crate::model::{Constraint, Expr, Model, ModelError};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::store::IntVar;

/// Why flattening cannot fail in a compiler.
pub(crate) const CHECKED: &str =
    "a constraint has a mistake that it did not have when it was first made";

/// What errors and failures call the constraint that computes the objective.
pub(crate) const OBJECTIVE: &str = "the objective";

/// The search for mistakes does not write out a larger decomposition, which it would not keep anyway.
const LARGEST_TO_DECOMPOSE: u64 = 1 << 16;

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

    /// Flattens what is known to have no mistake, on a search's budget. So a limit can stop it even
    /// within one long constraint.
    pub(crate) fn in_time<T>(
        &mut self,
        budget: &mut Budget,
        flatten: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, StopReason> {
        std::mem::swap(&mut self.budget, budget);
        let flattened = flatten(self);
        std::mem::swap(&mut self.budget, budget);
        match flattened {
            Ok(value) => Ok(value),
            Err(Fault::Stopped(reason)) => Err(reason),
            Err(fault) => panic!("{CHECKED}: {fault:?}"),
        }
    }

    /// As [`objective`](Self::objective), for one that may have a mistake.
    pub(crate) fn checked_objective(
        &mut self,
        objective: &Expr,
        position: usize,
    ) -> Result<IntVar, ModelError> {
        let blame = |fault: Fault| fault.in_constraint(OBJECTIVE.into(), None);
        let first = self.flats.len();
        let value = self.objective(objective, position).map_err(blame)?;
        self.prepare(first, &mut Verifier::default()).map_err(blame)?;
        Ok(value)
    }

    /// What equals the objective, which is required to be defined.
    pub(crate) fn objective(&mut self, objective: &Expr, position: usize) -> Result<IntVar, Fault> {
        self.origin = position as u32;
        self.mentions.clear();
        let value = self.expression(objective, &mut None)?;
        self.check_size()?;
        Ok(value)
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
        let mut flattener = Flattener::new(self.flat_variables()?);
        flattener.least_to_keep_whole = LARGEST_TO_DECOMPOSE;
        let mut verifier = Verifier::default();
        for (position, constraint) in constraints.iter().enumerate() {
            let blame = |fault| self.blame(fault, &constraint, position);
            let first = flattener.flats.len();
            flattener.require(&constraint, position).map_err(blame)?;
            flattener.prepare(first, &mut verifier).map_err(blame)?;
            take(&constraint, &mut flattener);
        }
        Ok(flattener)
    }

    /// Finds the constraints' first mistake. Returns their size, and their flattening unless that has more
    /// than so many flat constraints.
    pub(crate) fn flatten_if_small(
        &self,
        constraints: &Constraints,
        most_flats: usize,
    ) -> Result<(ModelSize, Option<Flattening>), ModelError> {
        let mut flattener = Flattener::new(self.flat_variables()?);
        flattener.least_to_keep_whole = LARGEST_TO_DECOMPOSE;
        let mut verifier = Verifier::default();
        // The checker flattens what has been set aside, only to find its mistakes.
        let mut checker: Option<Flattener> = None;
        let mut is_small = true;
        let mut size = ModelSize::default();
        for (position, constraint) in constraints.iter().enumerate() {
            let blame = |fault| self.blame(fault, &constraint, position);
            let first_flat = flattener.flats.len();
            let first_binary = flattener.binary_constraints.len();
            flattener.require_or_set_aside(&constraint, position).map_err(blame)?;
            flattener.prepare(first_flat, &mut verifier).map_err(blame)?;

            for binary in &flattener.binary_constraints[first_binary..] {
                let checker = match &mut checker {
                    Some(checker) => checker,
                    None => checker.insert(Flattener::new(self.flat_variables()?)),
                };
                checker.require(&binary.constraint, position).map_err(blame)?;
                checker.flats.clear();
                checker.start_afresh();
            }

            size.add(&flattener.flats[first_flat..], &flattener.variables);
            is_small &= flattener.flats.len() <= most_flats && !flattener.has_kept_whole;
            if !is_small {
                flattener.flats.clear();
            }
        }
        size.has_whole_globals = flattener.could_keep_whole;
        Ok((size, is_small.then(|| flattener.finish(None))))
    }

    /// What the constraints require of single variables, and the position of the first that says more.
    pub(crate) fn restrictions(
        &self,
        constraints: &Constraints,
    ) -> Result<(Vec<Restriction>, Option<usize>), ModelError> {
        let mut restrictions = Vec::new();
        let mut first_other = None;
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

    /// As [`restrictions`](Self::restrictions), where a constraint that says more is a mistake.
    pub(crate) fn on_single_variables(
        &self,
        constraints: Vec<Constraint>,
    ) -> Result<Vec<Restriction>, ModelError> {
        let (restrictions, other) = self.restrictions(&constraints.clone().into())?;
        let Some(position) = other else { return Ok(restrictions) };
        let fault = Fault::Invalid("must be about one variable, as `x.equals(3)` is");
        Err(fault.in_constraint(self.name_of(&constraints[position]), None))
    }

    pub(crate) fn check_preferences(&self) -> Result<(), ModelError> {
        if self.preferences().is_empty() {
            return Ok(());
        }
        let mut flattener = Flattener::new(self.flat_variables()?);
        for preference in self.preferences() {
            let blame = |fault: Fault| fault.in_constraint(self.name_of(&preference.wish), None);
            if preference.weight < 0 {
                return Err(blame(Fault::Invalid("has a negative weight")));
            }
            flattener.objective(&(preference.weight * &preference.breaches), 0).map_err(blame)?;
            flattener.prepare(0, &mut Verifier::default()).map_err(blame)?;
            flattener.flats.clear();
        }
        Ok(())
    }

    /// Finds an objective's mistakes.
    pub(crate) fn check_objective(&self, objective: &Expr) -> Result<(), ModelError> {
        Flattener::new(self.flat_variables()?).checked_objective(objective, 0)?;
        Ok(())
    }
}

#[test]
fn a_limit_stops_the_flattening_of_one_long_conjunction() {
    use crate::propagation::limits::Limits;

    let mut model = Model::new();
    let x = model.ints("x", 100_000, 0..9);
    let chain = crate::model::all(x.windows(2).map(|pair| pair[0].at_most(pair[1])));
    let cancel = Some(std::sync::Arc::new(true.into()));
    let mut budget = Budget::start(&Limits { cancel, ..Limits::default() });
    let mut flattener = Flattener::new(model.flat_variables().unwrap());
    assert!(flattener.in_time(&mut budget, |this| this.require(&chain, 0)).is_err());
    assert!(flattener.flats.is_empty());

    let mut budget = Budget::unlimited();
    flattener.in_time(&mut budget, |this| this.require(&chain, 0)).unwrap();
    assert!(
        budget.work() >= 100_000,
        "each part must count, or no limit would be checked within it"
    );
}
