//! Global constraints, and users' propagators.

use super::compiler::Compiler;
use crate::flat::Global;
use crate::flat::global::Test;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagators::{self, PreparedTable, Reified, for_each_tuple};
use crate::store::IntVar;

/// A closure with up to this many tuples of arguments becomes a table.
const MOST_TO_TABULATE: u64 = 10_000;

impl Compiler<'_> {
    pub(super) fn global(
        &mut self,
        global: Global,
        lists: Vec<Vec<IntVar>>,
        truth: IntVar,
    ) -> Result<(), StopReason> {
        let sizes = lists[0].iter().map(|var| self.variables().declared(var.index()).size());
        let propagators = match global {
            Global::Predicate(test) if sizes.fold(1, u64::saturating_mul) <= MOST_TO_TABULATE => {
                vec![self.tabulate(&test, &lists[0])?]
            }
            _ => propagators::of_global(global, lists, truth == 1.into()),
        };
        self.all_of(propagators, truth);
        Ok(())
    }

    /// `truth` holds exactly when they all do.
    pub(super) fn all_of(&mut self, propagators: Vec<BoxedPropagator>, truth: IntVar) {
        if truth == 1.into() {
            return propagators.into_iter().for_each(|it| self.post_boxed(it));
        }
        let mut broken = Vec::new();
        for propagator in propagators {
            let holds = self.add_literal();
            self.defining(holds, |this| this.post(Reified::new(propagator, holds)));
            broken.push(1 - holds);
        }
        self.clause(&broken, 1 - truth);
    }

    fn tabulate(&mut self, test: &Test, vars: &[IntVar]) -> Result<BoxedPropagator, StopReason> {
        let values_of = |var: &IntVar| {
            Vec::from_iter(self.variables().declared(var.index()).values().map(|raw| var.show(raw)))
        };
        let values = Vec::from_iter(vars.iter().map(values_of));
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        self.clock.shorten_stride();
        for_each_tuple(&values, |tuple| {
            if test.0(tuple) { &mut passing } else { &mut failing }.push(tuple.to_vec());
            self.clock.tick()
        })?;
        // Allowed rows propagate faster, so they are kept unless they are far more.
        let allows = passing.len() <= 16 * failing.len();
        Ok(PreparedTable::new(vars.len(), if allows { passing } else { failing }, allows)
            .on(vars.to_vec()))
    }
}
