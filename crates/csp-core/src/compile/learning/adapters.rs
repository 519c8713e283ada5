//! What is left to the propagators of the other engine: users' own, and any constraint that is too
//! large for clauses or too near the ends of 64 bits.

use super::encoder::{Adapted, Encoder};
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::learning::Lit;
use crate::learning::explained::Adapter;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::sandbox;
use crate::propagators::{self, Reified};
use crate::store::IntVar;

/// A variable with up to this many values gets literals for them, so that its holes are kept.
const MOST_VALUES: u64 = 256;

/// An estimate of the work of setting an adapter up, for each variable in its scope.
const WORK_FOR_A_VARIABLE: usize = 256;

impl Encoder {
    /// `truth` is 1 just when all the propagators' constraints hold.
    pub(super) fn adapt(&mut self, on: Lit, propagators: Vec<BoxedPropagator>, truth: IntVar) {
        let origin = self.engine.origin;
        let is_shared = propagators.len() == 1 || truth == IntVar::from(1);
        let whole = self.literal(truth);

        let mut broken = Vec::new();
        for propagator in propagators {
            let truth = if is_shared { truth } else { self.add_variable(Interval::new(0, 1)) };
            let holds = self.literal(truth);
            self.clause(on, [!whole, holds]);
            broken.push(!holds);
            self.adapted.push(Adapted { on, propagator, truth, origin });
        }
        self.clause(on, broken.into_iter().chain([whole]));
    }

    pub(super) fn adapt_function(
        &mut self,
        on: Lit,
        function: Function,
        operands: Vec<IntVar>,
        result: IntVar,
    ) {
        self.adapt(on, vec![propagators::of_function(function, operands, result)], 1.into());
    }

    pub(super) fn finish_adapters(&mut self) -> Result<(), StopReason> {
        if self.adapted.is_empty() {
            return Ok(());
        }

        let mut domains = self.variables.domains();
        let mut ready = Vec::new();
        for Adapted { on, propagator, truth, origin } in std::mem::take(&mut self.adapted) {
            let mut propagator = Reified::new(propagator, truth);
            let scope = sandbox::set_up(&mut propagator, &mut domains);
            for &var in &scope {
                self.spend(WORK_FOR_A_VARIABLE)?;
                if self.size(var) <= MOST_VALUES && self.affords_values(&[var], 1) {
                    self.encode(var);
                }
            }
            ready.push((on, propagator, scope, self.literal(truth), origin));
        }

        // Only now has every value that an adapter may have to hear of got its literal.
        for (on, propagator, scope, truth, origin) in ready {
            let mut represented = Vec::with_capacity(scope.len());
            for var in scope {
                represented.push((var, self.representation(var.index())));
            }
            let adapter = Adapter::new(propagator, represented, truth.into(), &self.engine.values);
            self.engine.origin = origin;
            self.engine.add_propagator(on, adapter);
        }
        self.engine.set_sandbox(domains);
        Ok(())
    }
}
