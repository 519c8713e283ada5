//! Wraps each propagator of a case, and tests each [`Status`] at the moment that it is claimed.

use std::sync::{Arc, OnceLock};

use super::instance::{SmallInstance, current};
use crate::compile::{Blueprint, Compiled, Problem};
use crate::propagation::budget::Budget;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::textbook::Textbook;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};

/// An engine for the case, which notes the first false claim.
pub(super) fn audited(
    instance: &SmallInstance,
    problem: &Problem,
    textbook: Option<Textbook>,
    first_fault: &Arc<OnceLock<String>>,
) -> Compiled {
    const UNLIMITED: &str = "there is no limit to meet";
    let model = &instance.model;
    let budget = &mut Budget::unlimited();
    let mut blueprint = problem.blueprint(textbook, budget).expect(UNLIMITED);

    let Blueprint { variables, propagators, relations, .. } = &mut blueprint;
    let is_whole =
        propagators.len() == 1 && relations.is_empty() && variables.len() == model.next_index();
    for (propagator, _) in propagators {
        *propagator = Box::new(Auditor {
            audited: propagator.clone(),
            whole_of: is_whole.then(|| Arc::new(instance.clone())),
            is_aliased: false,
            first_fault: Arc::clone(first_fault),
        });
    }
    blueprint.build(budget).expect(UNLIMITED)
}

#[derive(Clone)]
struct Auditor {
    audited: BoxedPropagator,
    /// The case, if this propagator is all of it. Only then are its own solutions known.
    whole_of: Option<Arc<SmallInstance>>,
    is_aliased: bool,
    first_fault: Arc<OnceLock<String>>,
}

/// The size of every domain.
fn sizes(context: &Context<'_>) -> Vec<u64> {
    (0..context.layouts.len()).map(|index| context.size_at(index)).collect()
}

impl Propagator for Auditor {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        self.audited.setup(setup);
        self.is_aliased = setup.is_aliased();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let status = self.audited.propagate(context)?;
        let is_true = match (status, &self.whole_of) {
            (Status::AtFixpoint, _) if !self.is_aliased => {
                let before = sizes(context);
                self.audited.propagate(context).is_ok() && sizes(context) == before
            }
            (Status::Entailed, Some(instance)) => {
                let left = current(&instance.variables, context);
                let assignments: usize = left.iter().map(|set| set.len()).product();
                instance.solutions_within(&left).count() == assignments
            }
            _ => true,
        };
        if !is_true {
            self.first_fault.get_or_init(|| format!("a false claim of {status:?}"));
        }
        Ok(status)
    }

    fn on_decided(&mut self, tag: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.audited.on_decided(tag, context)
    }
}
