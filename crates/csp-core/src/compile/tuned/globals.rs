//! Global constraints, and users' propagators.

use super::compiler::Compiler;
use crate::flat::Global;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagators::{self, PreparedTable, Reified, TabulatedRows, tabulate};
use crate::store::IntVar;

impl Compiler<'_> {
    pub(super) fn global(
        &mut self,
        global: Global,
        lists: Vec<Vec<IntVar>>,
        truth: IntVar,
    ) -> Result<(), StopReason> {
        let table = match &global {
            Global::Predicate(test) => {
                tabulate(test, &lists[0], &self.flattener.variables, self.budget)?
            }
            _ => None,
        };
        let propagators = match table {
            Some(TabulatedRows { rows, allows }) => {
                vec![PreparedTable::new(lists[0].len(), rows, allows).on(lists[0].clone())]
            }
            None => propagators::of_global(global, lists, truth == IntVar::from(1)),
        };
        self.all_of(propagators, truth);
        Ok(())
    }

    /// `truth` holds exactly when they all do.
    pub(super) fn all_of(&mut self, propagators: Vec<BoxedPropagator>, truth: IntVar) {
        if truth == IntVar::from(1) {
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
}
