//! Compiles for backtracking and forward checking, where a constraint acts on the user's variables
//! however it is written. So the flat form of each is evaluated as one, and never propagated.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::blueprint::Blueprint;
use crate::domain::interval::Interval;
use crate::flat::evaluate::FlatAssignment;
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

/// An all-different of up to this many computed terms has a check for each pair. The pairs prune
/// sooner than the whole, but they grow with its square.
const MOST_FOR_PAIRS: usize = 500;

struct TextbookCompiler<'a> {
    flattener: Flattener,
    budget: &'a mut Budget,
    provenance: Provenance,
    propagators: Vec<(BoxedPropagator, Origin)>,
    checks: Vec<ConstraintCheck>,
    assignment: FlatAssignment,
    /// Whether a constraint that has propagators of its own gets those, in place of a check.
    may_propagate: bool,
}

pub(super) fn compile(
    flattener: Flattener,
    constraints: &Constraints,
    objective: Option<&Expr>,
    budget: &mut Budget,
) -> Result<Blueprint, StopReason> {
    let mut compiler = TextbookCompiler::run(flattener, constraints, true, budget)?;
    let mut objective_var = None;
    if let Some(objective) = objective {
        let position = constraints.len();
        let value = compiler.flattener.objective(objective, position).expect(CHECKED);
        objective_var = compiler.add_check(position, Some(value));
    }

    let TextbookCompiler { flattener, provenance, mut propagators, checks, assignment, .. } =
        compiler;
    if !checks.is_empty() {
        let checks = Checks::new(checks, assignment, &flattener.variables);
        propagators.push((Box::new(checks), Origin::default()));
    }
    Ok(Blueprint {
        is_tuned: false,
        variables: flattener.variables,
        provenance,
        propagators,
        relations: Vec::new(),
        objective: objective_var,
        items: None,
    })
}

/// Every constraint as a check, also one that has a propagator of its own.
pub(super) fn checks(
    flattener: Flattener,
    constraints: &Constraints,
    budget: &mut Budget,
) -> Result<Checks, StopReason> {
    let TextbookCompiler { flattener, checks, assignment, .. } =
        TextbookCompiler::run(flattener, constraints, false, budget)?;
    Ok(Checks::new(checks, assignment, &flattener.variables))
}

impl<'a> TextbookCompiler<'a> {
    fn run(
        flattener: Flattener,
        constraints: &Constraints,
        may_propagate: bool,
        budget: &'a mut Budget,
    ) -> Result<Self, StopReason> {
        let mut assignment = FlatAssignment::default();
        assignment.values.resize(flattener.variables.len(), 0);
        let mut compiler = Self {
            flattener,
            budget,
            provenance: Provenance::new(),
            propagators: Vec::new(),
            checks: Vec::new(),
            assignment,
            may_propagate,
        };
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
        for part in parts {
            let is_new = seen.insert(Arc::as_ptr(&part.logic).addr());
            if is_new {
                self.split(part, position, seen)?;
            }
        }
        Ok(())
    }

    fn require(&mut self, constraint: &Constraint, position: usize) -> Result<(), StopReason> {
        self.budget.tick()?;
        self.flattener.in_time(self.budget, |this| this.require(constraint, position))?;
        if self.may_propagate
            && let Some(propagators) = own_propagators(&self.flattener.flats)
        {
            let origin = Origin { position: Some(position as u32), defines: None };
            for propagator in propagators {
                self.propagators.push((propagator, origin));
            }
            self.flattener.flats.clear();
            self.flattener.start_afresh();
            return Ok(());
        }

        self.add_check(position, None);
        match &*constraint.logic {
            Logic::Global(call) => self.require_implied(&call.global, position),
            _ => Ok(()),
        }
    }

    /// The check of a global constraint waits for nearly all its variables, so smaller ones are added.
    fn require_implied(
        &mut self,
        global: &Global<Expr>,
        position: usize,
    ) -> Result<(), StopReason> {
        match global {
            Global::AllDifferent { terms, exception, .. } if terms.len() <= MOST_FOR_PAIRS => {
                // The pairs say all that the whole does, but that its terms are defined.
                self.checks.pop_if(|check| {
                    matches!(
                        check.flats[..],
                        [Flat { statement: Statement::Global(_), defines: None, .. }]
                    )
                });
                for pair in pairs(terms, *exception) {
                    self.require(&pair, position)?;
                }
            }
            Global::Circuit { .. } | Global::Subcircuit { .. } | Global::Inverse { .. } => {
                for list in global.lists() {
                    self.require(&globals::all_different(list), position)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Makes a check of what has just been flattened. Returns the engine's variable for the objective,
    /// if that is what it was.
    fn add_check(&mut self, position: usize, objective: Option<IntVar>) -> Option<IntVar> {
        let FlatAssignment { values, verifier, .. } = &mut self.assignment;
        self.flattener.prepare(0, verifier).expect(CHECKED);
        values.resize(values.len().max(self.flattener.variables.len()), 0);
        let flats = Vec::from_iter(self.flattener.flats.drain(..));
        let scope = self.scope_of(&flats);

        // The auxiliaries are the check's own. Only the objective gets a variable in the engine.
        let range = objective.map(|value| self.flattener.variables.bounds(value));
        self.flattener.start_afresh();
        let mut defines = None;
        if let Some(Interval { low, high }) = range {
            let domain = (low as i64..=high as i64).into();
            defines = Some(self.flattener.variables.add_auxiliary(domain));
        }

        let indices = scope.iter().map(|&index| index as usize).chain(defines.map(IntVar::index));
        let id = self.provenance.add(indices, Origin { position: Some(position as u32), defines });
        let objective = objective.zip(defines).map(Into::into);
        self.checks.push(ConstraintCheck { scope, flats, objective, id });
        defines
    }

    /// The indices of the user's variables in what has just been flattened, ascending. If there are
    /// none, the variable under all constants stands in.
    fn scope_of(&self, flats: &[Flat]) -> Vec<u32> {
        let verifier = &self.assignment.verifier;
        let mut scope = self.flattener.mentions.clone();
        for flat in flats {
            if let Statement::Propagator(propagator) = &flat.statement {
                let number = verifier.number_of(propagator).expect("it has been prepared");
                scope.extend(verifier.scope(number).iter().map(|var| var.index() as u32));
            }
        }

        scope.retain(|&index| index as usize != IntVar::ZERO_INDEX);
        scope.sort_unstable();
        scope.dedup();
        if scope.is_empty() {
            scope.push(IntVar::ZERO_INDEX as u32);
        }
        scope
    }
}

/// The propagators that run as they are, once after each decision: a user's, and a global constraint's on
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

/// An all-different, as a constraint for each pair of its terms.
fn pairs(terms: &[Expr], exception: Option<i64>) -> impl Iterator<Item = Constraint> {
    terms.iter().enumerate().flat_map(move |(position, term)| {
        terms[..position].iter().map(move |earlier| match exception {
            Some(value) => earlier.not_equals(term) | term.equals(value),
            None => earlier.not_equals(term),
        })
    })
}
