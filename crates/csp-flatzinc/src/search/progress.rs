//! What a run has found so far, over one search or several.

use std::io::{self, Write};
use std::ops::ControlFlow;

use csp_core::{IntVar, Solution, Solver, Statistics, StopReason, Workers};

use super::hierarchy::{first_bound, optimize};
use super::printer::SolutionPrinter;
use crate::diagnostic::Diagnostic;
use crate::program::SolveGoal;

/// Whether a search goes on after a solution, or why not.
pub(super) type Next = ControlFlow<StopReason>;

/// How a run ended.
#[derive(Debug)]
pub(super) enum RunEnd {
    Complete,
    Stopped(StopReason),
    /// The widest ranges have been searched, and nothing is known beyond them.
    Unproved(Diagnostic),
}

/// The solutions and statistics of a run, and where it reports them.
pub(super) struct RunProgress<'a> {
    pub(super) goal: SolveGoal<IntVar>,
    /// The goal, and then the later ones of a hierarchy.
    pub(super) goals: &'a [SolveGoal<IntVar>],
    pub(super) printer: &'a mut SolutionPrinter,
    pub(super) out: &'a mut dyn Write,
    pub(super) on_improvement: &'a mut dyn FnMut(i64),
    pub(super) on_search: &'a mut dyn FnMut(Solver) -> Solver,
    /// There until it has been told the workers of the first search.
    pub(super) on_workers: Option<fn(&Workers)>,
    /// Whether each solution is printed as it comes. Otherwise only the last is, at the end.
    pub(super) prints_each: bool,
    pub(super) last: Option<Solution>,
    pub(super) statistics: Statistics,
    /// The last search's bound on the first objective.
    pub(super) bound: Option<i64>,
}

impl RunProgress<'_> {
    /// Hands each solution to `visit`. Returns why the search ended early, if it did.
    pub(super) fn search(
        &mut self,
        solver: Solver,
        visit: impl FnMut(&mut Self, Solution) -> io::Result<Next>,
    ) -> io::Result<Option<StopReason>> {
        let solver = (self.on_search)(solver);
        match self.goal {
            SolveGoal::Satisfy => {
                let mut solutions = solver.solutions();
                if let Some(tell) = self.on_workers.take() {
                    tell(&solutions.workers());
                }
                let stopped = self.visit_each(&mut solutions, visit)?.or(solutions.stopped());
                self.statistics.add_work(&solutions.statistics());
                Ok(stopped)
            }
            SolveGoal::Minimize(_) | SolveGoal::Maximize(_) => {
                let mut improvements = optimize(&solver, self.goals).map_err(io::Error::other)?;
                if let Some(tell) = self.on_workers.take() {
                    tell(&improvements.workers());
                }
                let stopped = self.visit_each(&mut improvements, visit)?.or(improvements.stopped());
                self.bound = first_bound(&improvements, self.goals);
                self.statistics.add_work(&improvements.statistics());
                Ok(stopped)
            }
        }
    }

    /// Returns why `visit` ended the search, if it did.
    fn visit_each(
        &mut self,
        solutions: &mut dyn Iterator<Item = Solution>,
        mut visit: impl FnMut(&mut Self, Solution) -> io::Result<Next>,
    ) -> io::Result<Option<StopReason>> {
        for solution in solutions {
            if let Next::Break(reason) = visit(self, solution)? {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }

    /// Takes a solution that is new, and when optimising better than the last.
    pub(super) fn accept(&mut self, solution: Solution) -> io::Result<()> {
        self.statistics.solutions += 1;
        if let Some(objective) = self.goal.objective() {
            (self.on_improvement)(solution.value(objective));
        }
        let solution = self.last.insert(solution);
        if self.prints_each {
            self.printer.print(solution, self.out)?;
        }
        Ok(())
    }

    /// The first objective's best value.
    pub(super) fn best(&self) -> Option<i64> {
        let objective = self.goal.objective()?;
        let solution = self.last.as_ref()?;
        Some(solution.value(objective))
    }
}
