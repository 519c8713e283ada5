//! Wraps a propagator, and tests each [`Status`] at the moment that it is claimed.

use std::sync::{Arc, OnceLock};

use super::instance::{Instance, current};
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};

#[derive(Clone)]
pub(super) struct Auditor {
    pub(super) audited: BoxedPropagator,
    pub(super) instance: Arc<Instance>,
    pub(super) first_fault: Arc<OnceLock<String>>,
}

impl Propagator for Auditor {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        self.audited.setup(setup);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let status = self.audited.propagate(context)?;
        let left = current(&self.instance.variables, context);
        let is_true = match status {
            Status::Active => true,
            Status::AtFixpoint => {
                self.audited.propagate(context).is_ok()
                    && current(&self.instance.variables, context) == left
            }
            Status::Entailed => {
                self.instance.solutions_within(&left).count() == left.iter().map(Vec::len).product()
            }
        };
        if !is_true {
            self.first_fault.get_or_init(|| format!("a false claim of {status:?} in {left:?}"));
        }
        Ok(status)
    }

    fn on_decided(&mut self, tag: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.audited.on_decided(tag, context)
    }
}
