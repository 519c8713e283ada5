//! Ties a literal to the truth of any propagator, so that it can stand inside `or` and `not`.
//!
//! While the literal is true, the propagator prunes as usual. Otherwise it only checks, once its
//! whole scope is fixed.

use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::setup::Declared;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Reified {
    inner: BoxedPropagator,
    truth: IntVar,
    declared: Declared,
    scope: Vec<IntVar>,
    /// For each variable that the inner propagator listens to, whether it has been told of the
    /// decision.
    told: Vec<Trailed>,
}

impl Reified {
    pub(crate) fn new(inner: BoxedPropagator, truth: IntVar) -> Self {
        Self { inner, truth, declared: Declared::default(), scope: Vec::new(), told: Vec::new() }
    }

    /// Does all that the engine would have done for the inner propagator.
    fn enforce(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        context.spend(self.declared.listens.len())?;
        for [x, y] in self.declared.differs() {
            context.spend(1)?;
            super::NotEqual(x, y).propagate(context)?;
        }
        if self.declared.is_just_differs() {
            return Ok(Status::Active);
        }
        for (&(index, tag), &told) in self.declared.listens.iter().zip(&self.told) {
            if context.size_at(index) == 1 && context.get(told) == 0 {
                context.set(told, 1);
                self.inner.on_decided(tag, context)?;
            }
        }
        let status = self.inner.propagate(context)?;
        Ok(if self.declared.reacts_to_decisions() { Status::Active } else { status })
    }
}

impl Propagator for Reified {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        self.declared = setup.capture(|inner_setup| self.inner.setup(inner_setup));
        self.told = self.declared.listens.iter().map(|_| setup.trailed(0)).collect();
        self.scope = self.declared.scope(&setup.layouts);

        for &(index, event) in &self.declared.watches {
            setup.watch(setup.layouts.handle(index), event);
        }
        if self.declared.reacts_to_decisions() {
            setup.watch_all(&self.scope, Event::Fixed);
        }
        setup.watch(self.truth, Event::Fixed);
        setup.cost(self.declared.cost);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if context.value(self.truth) == Some(1) {
            return self.enforce(context);
        }
        context.spend(self.scope.len())?;
        if !self.scope.iter().all(|&var| context.is_fixed(var)) {
            return Ok(Status::AtFixpoint);
        }
        let holds = context.passes(|context| self.enforce(context))?;
        context.fix(self.truth, holds.into())?;
        Ok(Status::Entailed)
    }
}
