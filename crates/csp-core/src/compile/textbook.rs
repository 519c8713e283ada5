//! Compiles for backtracking and forward checking, where a constraint acts on the user's variables
//! however it is written. So the flat form of each is evaluated as one, and never propagated.

use rustc_hash::FxHashSet;
use std::sync::Arc;

use super::blueprint::Blueprint;
use crate::flat::evaluate::Assignment;
use crate::flat::global::Consistency;
use crate::flat::{Flat, Global, Reification, Statement};
use crate::flatten::{CHECKED, Flattener};
use crate::model::constraints::Constraints;
use crate::model::syntax::{Connective, Logic};
use crate::model::{Constraint, Expr, globals};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::provenance::{Origin, Provenance};
use crate::propagators;
use crate::propagators::checks::{Checks, ConstraintCheck};
use crate::store::IntVar;

/// An all-different of up to this many computed terms has a check for each pair.
const MOST_FOR_PAIRS: usize = 500;

struct Compiler<'a> {
    flattener: Flattener,
    budget: &'a mut Budget,
    provenance: Provenance,
    propagators: Vec<(BoxedPropagator, Origin)>,
    checks: Vec<ConstraintCheck>,
    assignment: Assignment,
    may_propagate: bool,
}

pub(super) fn compile(
    flattener: Flattener,
    constraints: &Constraints,
    objective: Option<&Expr>,
    budget: &mut Budget,
) -> Result<Blueprint, StopReason> {
    let mut compiler = Compiler::run(flattener, constraints, true, budget)?;
    let objective = objective.map(|it| compiler.objective(it, constraints.len()));

    let Compiler { flattener, provenance, mut propagators, checks, assignment, .. } = compiler;
    if !checks.is_empty() {
        propagators.push((Box::new(Checks::new(checks, assignment)), Origin::default()));
    }
    Ok(Blueprint {
        variables: flattener.variables,
        provenance,
        propagators,
        objective,
        items: None,
    })
}

/// Every constraint as a check, also those that have a propagator of their own.
pub(super) fn checks(
    flattener: Flattener,
    constraints: &Constraints,
    budget: &mut Budget,
) -> Result<Checks, StopReason> {
    let Compiler { checks, assignment, .. } = Compiler::run(flattener, constraints, false, budget)?;
    Ok(Checks::new(checks, assignment))
}

impl<'a> Compiler<'a> {
    fn run(
        flattener: Flattener,
        constraints: &Constraints,
        may_propagate: bool,
        budget: &'a mut Budget,
    ) -> Result<Self, StopReason> {
        let (propagators, checks, mut assignment): (_, _, Assignment) = Default::default();
        assignment.values.resize(flattener.variables.len(), 0);
        let provenance = Provenance::new();
        let mut compiler =
            Self { flattener, budget, provenance, propagators, checks, assignment, may_propagate };
        for (position, constraint) in constraints.iter().enumerate() {
            compiler.split(&constraint, position, &mut FxHashSet::default())?;
        }
        Ok(compiler)
    }

    /// A conjunction is a list of constraints. `seen` has the addresses of its parts so far.
    fn split(
        &mut self,
        constraint: &Constraint,
        position: usize,
        seen: &mut FxHashSet<usize>,
    ) -> Result<(), StopReason> {
        let Logic::Join(Connective::And, parts) = constraint.logic.decomposed() else {
            return self.require(constraint, position);
        };
        parts.iter().try_for_each(|part| match seen.insert(Arc::as_ptr(&part.logic).addr()) {
            true => self.split(part, position, seen),
            false => Ok(()),
        })
    }

    fn require(&mut self, constraint: &Constraint, position: usize) -> Result<(), StopReason> {
        self.budget.tick()?;
        self.flattener.in_time(self.budget, |this| this.require(constraint, position))?;
        if let Some(own) =
            self.may_propagate.then(|| own_propagators(&self.flattener.flats)).flatten()
        {
            let origin = Origin { position: Some(position as u32), defines: None };
            self.propagators.extend(own.into_iter().map(|it| (it, origin)));
            self.flattener.flats.clear();
            self.flattener.start_afresh();
            return Ok(());
        }
        self.add_check(position, None);
        let Logic::Global(call) = &*constraint.logic else {
            return Ok(());
        };
        match &call.global {
            Global::AllDifferent { terms, exception, .. } if terms.len() <= MOST_FOR_PAIRS => {
                // The pairs say all that the whole does, but that its terms are defined.
                self.checks.pop_if(|it| {
                    it.flats.len() == 1
                        && it.flats[0].defines.is_none()
                        && matches!(it.flats[0].statement, Statement::Global(..))
                });
                pairs(terms, *exception).try_for_each(|pair| self.require(&pair, position))
            }
            Global::Circuit { .. } | Global::Subcircuit { .. } | Global::Inverse { .. } => call
                .global
                .lists()
                .try_for_each(|list| self.require(&globals::all_different(list), position)),
            _ => Ok(()),
        }
    }

    fn objective(&mut self, objective: &Expr, position: usize) -> IntVar {
        let value = self.flattener.objective(objective, position).expect(CHECKED);
        self.add_check(position, Some(value)).expect("it has an objective")
    }

    /// Makes a check of what has just been flattened. Returns the engine's variable for the objective.
    fn add_check(&mut self, position: usize, objective: Option<IntVar>) -> Option<IntVar> {
        let (flattener, Assignment { values, verifier, .. }) =
            (&mut self.flattener, &mut self.assignment);
        flattener.prepare(0, verifier).expect(CHECKED);
        values.resize(values.len().max(flattener.variables.len()), 0);
        let (flats, mut scope) =
            (Vec::from_iter(flattener.flats.drain(..)), flattener.mentions.clone());
        for flat in &flats {
            if let Statement::Propagator(propagator) = &flat.statement {
                let own =
                    verifier.scope(verifier.number_of(propagator).expect("it has been prepared"));
                scope.extend(own.iter().map(|var| var.index() as u32));
            }
        }
        scope.retain(|&index| index as usize != IntVar::ZERO_INDEX);
        scope.sort_unstable();
        scope.dedup();
        scope.resize(scope.len().max(1), IntVar::ZERO_INDEX as u32);

        let range = objective.map(|it| flattener.variables.bounds(it));
        flattener.start_afresh();
        let defines = range
            .map(|it| flattener.variables.add_auxiliary((it.low as i64..=it.high as i64).into()));
        let indices = scope.iter().map(|&index| index as usize).chain(defines.map(IntVar::index));
        let id = self.provenance.add(indices, Origin { position: Some(position as u32), defines });
        self.checks.push(ConstraintCheck {
            scope,
            flats,
            objective: objective.zip(defines).map(Into::into),
            id,
        });
        defines
    }
}

/// Those that run as they are, once after each decision: a user's, and a global constraint's on
/// plain variables. A table or a closure is only another way to write a constraint, and gets a check.
fn own_propagators(flats: &[Flat]) -> Option<Vec<BoxedPropagator>> {
    let [Flat { statement, reification: Reification::Required, .. }] = flats else { return None };
    let global = match statement.clone() {
        Statement::Propagator(propagator) => return Some(vec![dyn_clone::clone_box(&*propagator)]),
        Statement::Global(Global::Table { .. } | Global::Predicate { .. }) => return None,
        // This level does just what a check for each pair would.
        Statement::Global(Global::AllDifferent { terms, exception, .. }) => {
            Global::AllDifferent { terms, level: Some(Consistency::Value), exception }
        }
        Statement::Global(global) => global,
        _ => return None,
    };
    Some(propagators::of_global(global, false))
}

fn pairs(terms: &[Expr], exception: Option<i64>) -> impl Iterator<Item = Constraint> {
    terms.iter().enumerate().flat_map(move |(position, term)| {
        terms[..position].iter().map(move |earlier| match exception {
            Some(value) => earlier.not_equals(term) | term.equals(value),
            None => earlier.not_equals(term),
        })
    })
}
