//! The flat model that an engine was compiled from, so that a part of it can be compiled again.

use std::sync::{Arc, OnceLock};

use crate::domain::Domain;
use crate::flat::{Flat, FlatModel, Reification, Statement, Variables};
use crate::learning::{LearningEngine, Representation};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::occurrences::Occurrences;

/// The work of narrowing a variable, and of looking at a mention of one.
const WORK_FOR_A_VARIABLE: usize = 24;
const WORK_FOR_A_MENTION: usize = 2;

/// All threads share one.
#[derive(Debug)]
pub(crate) struct Source {
    /// It is presolved.
    pub(crate) model: FlatModel,
    /// By index, for each variable that the engine has.
    pub(crate) representations: Vec<Option<Representation>>,
    occurrences: OnceLock<Occurrences>,
}

impl Source {
    pub(super) fn new(model: FlatModel, representations: Vec<Option<Representation>>) -> Self {
        Self { model, representations, occurrences: OnceLock::new() }
    }

    pub(crate) fn occurrences(&self) -> &Occurrences {
        self.occurrences.get_or_init(|| Occurrences::of(&self.model))
    }

    /// The model as a clone of its engine has narrowed it.
    pub(super) fn left_by(
        &self,
        engine: &LearningEngine,
        budget: &mut Budget,
    ) -> Result<FlatModel, StopReason> {
        budget.spend(WORK_FOR_A_VARIABLE * self.model.variables.len())?;
        let variables = self.variables_left(engine);

        let mut constraints = Vec::new();
        for flat in self.model.constraints.iter() {
            budget.spend(WORK_FOR_A_MENTION * flat.size())?;
            constraints.extend(what_is_left(flat, &variables));
        }
        Ok(FlatModel { variables, constraints: Arc::new(constraints), ..self.model })
    }

    fn variables_left(&self, engine: &LearningEngine) -> Variables {
        let trail = &engine.trail;
        let mut variables = self.model.variables.clone();
        for (index, representation) in self.representations.iter().enumerate().take(variables.len())
        {
            let Some(representation) = representation else { continue };
            let (low, high) = representation.bounds(trail);
            let inner = representation.inner_values(trail, &engine.values).iter();
            let gone = Domain::from_iter(
                inner.filter(|value| trail.is_false(value.lit)).map(|value| value.value),
            );
            if low == high {
                variables.fix(index, low);
            } else if (low, high) != variables.declared(index).bounds() || !gone.is_empty() {
                variables.narrow(variables.handle(index), &Domain::from(low..=high).without(&gone));
            }
        }
        variables
    }
}

/// `None` if the constraint is settled. The engine has propagated it, so it is then taken to hold.
fn what_is_left(flat: &Flat, variables: &Variables) -> Option<Flat> {
    let truth = flat.reification.literal().map_or(Some(1), |literal| variables.only_value(literal));
    let mut is_open = matches!(flat.statement, Statement::Propagator(_));
    flat.statement.visit_views(&mut |view| is_open |= variables.width(view) > 0);
    let is_satisfied = match &flat.statement {
        Statement::Clause(literals) => {
            literals.iter().any(|&literal| variables.only_value(literal) == Some(1))
        }
        _ => false,
    };

    match (truth, flat.reification) {
        (Some(_), _) if !is_open || is_satisfied => None,
        (Some(0), Reification::Implied(_)) => None,
        (Some(1), Reification::Implied(_) | Reification::Reified(_)) => {
            Some(Flat { reification: Reification::Required, defines: None, ..flat.clone() })
        }
        _ => Some(flat.clone()),
    }
}
