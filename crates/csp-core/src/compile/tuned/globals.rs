//! Global constraints, and users' propagators.

use super::compiler::TunedCompiler;
use crate::flat::Global;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagators::{self, PreparedTable, Reified, TabulatedRows, tabulate};
use crate::store::IntVar;

impl TunedCompiler<'_> {
    pub(super) fn global(
        &mut self,
        global: Global<IntVar>,
        truth: IntVar,
    ) -> Result<(), StopReason> {
        let is_required = truth == IntVar::from(1);
        if is_required && self.try_pair(&global)? {
            return Ok(());
        }
        if let Global::Predicate { terms, test } = &global
            && let Some(TabulatedRows { rows, allows }) =
                tabulate(test, terms, &self.flattener.variables, self.budget)?
        {
            let table = PreparedTable::new(terms.len(), rows, allows);
            self.all_of(vec![table.on(terms.clone())], truth);
        } else {
            self.all_of(propagators::of_global(global, is_required), truth);
        }
        Ok(())
    }

    /// `truth` holds exactly when all the propagators' constraints do.
    pub(super) fn all_of(&mut self, propagators: Vec<BoxedPropagator>, truth: IntVar) {
        if truth == IntVar::from(1) {
            for propagator in propagators {
                self.post_boxed(propagator);
            }
            return;
        }

        let mut broken = Vec::new();
        for propagator in propagators {
            let holds = self.add_literal();
            self.defining(holds, |this| this.post(Reified::new(propagator, holds)));
            broken.push(1 - holds);
        }
        self.clause(&broken, 1 - truth);
    }
}
