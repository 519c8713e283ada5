//! Turns a program into a solver that searches as its annotations say.

use super::printer::Printer;
use super::{Options, Search};
use crate::diagnostic::Result;
use crate::presolve::bounds;
use crate::program::{Goal, Program};
use crate::translate::Translation;

impl Program {
    /// Builds the model and its solver.
    ///
    /// # Errors
    ///
    /// If a constraint's arithmetic can overflow 64 bits.
    pub fn compile(mut self, options: &Options) -> Result<Search> {
        let assumption = bounds::close(&mut self);
        let translation = Translation::of(&mut self, options.names);
        let assumption = assumption.filter(|_| !self.is_contradictory);
        let handles = &translation.handles;
        let printer = Printer::new(&self, handles);
        let goal = self.goal.map(|objective| handles.int(objective));
        let mut strategy = std::mem::take(&mut self.strategy);
        if options.free_search {
            strategy = Default::default();
        }
        // Freed before the engine is built, which is when memory peaks.
        drop(self);

        let mut solver = translation.solver()?.seed(options.seed).threads(options.threads);
        for phase in &strategy.phases {
            let vars = phase.variables.iter().map(|&it| handles.int(it));
            solver = solver.phase(vars, phase.selection.order(), phase.choice);
        }
        if let Some(restarts) = strategy.restarts {
            solver = solver.restarts(restarts);
        }
        if let Some(flag) = &options.cancel {
            solver = solver.cancel_on(flag.clone());
        }
        let lists = options.all_solutions || options.solution_limit.is_some_and(|it| it > 1);
        if lists && matches!(goal, Goal::Satisfy) {
            // The annotated variables are among them, or the projection would change their order.
            let annotated = strategy.phases.iter().flat_map(|phase| &phase.variables);
            solver = solver
                .projected_on(annotated.map(|&it| handles.int(it)).chain(printer.variables()));
        }
        Ok(Search { solver, goal, printer, assumption, options: options.clone() })
    }
}
