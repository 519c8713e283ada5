//! What a run has found so far, over one search or several.

use std::io::{self, Write};
use std::ops::ControlFlow;

use csp_core::{IntVar, Solution, Solver, Statistics, StopReason};

use super::hierarchy::{first_bound, optimize};
use super::printer::Printer;
use crate::diagnostic::Diagnostic;
use crate::program::Goal;

/// Whether a search goes on after a solution, or why not.
pub(super) type Next = ControlFlow<StopReason>;

/// How a run ended.
#[derive(Debug)]
pub(super) enum End {
    Complete,
    Stopped(StopReason),
    /// The widest ranges have been searched, and nothing is known beyond them.
    Unproved(Diagnostic),
}

pub(super) struct Progress<'a> {
    pub(super) goal: Goal<IntVar>,
    /// The goal, and then the later ones of a hierarchy.
    pub(super) goals: &'a [Goal<IntVar>],
    pub(super) gap_limit: f64,
    pub(super) printer: &'a mut Printer,
    pub(super) out: &'a mut dyn Write,
    pub(super) on_improvement: &'a mut dyn FnMut(i64),
    pub(super) on_search: &'a mut dyn FnMut(Solver) -> Solver,
    /// Otherwise only the last is printed, at the end.
    pub(super) prints_each: bool,
    pub(super) last: Option<Solution>,
    pub(super) statistics: Statistics,
    /// The last search's bound on the first objective.
    pub(super) bound: Option<i64>,
}

impl Progress<'_> {
    /// Hands each solution to `visit`. Returns why the search ended early, if it did.
    pub(super) fn search(
        &mut self,
        solver: Solver,
        mut visit: impl FnMut(&mut Self, Solution) -> io::Result<Next>,
    ) -> io::Result<Option<StopReason>> {
        let solver = (self.on_search)(solver);
        let (goal, goals) = (self.goal, self.goals);
        let mut drain = |solutions: &mut dyn Iterator<Item = Solution>| {
            for solution in solutions {
                if let Next::Break(reason) = visit(self, solution)? {
                    return Ok(Some(reason));
                }
            }
            io::Result::Ok(None)
        };
        let (stopped, work) = match goal {
            Goal::Satisfy => {
                let mut solutions = solver.solutions();
                (drain(&mut solutions)?.or(solutions.stopped()), solutions.statistics())
            }
            Goal::Minimize(_) | Goal::Maximize(_) => {
                let mut improvements = optimize(&solver, goals).map_err(io::Error::other)?;
                let stopped = drain(&mut improvements)?.or(improvements.stopped());
                self.bound = first_bound(&improvements, goals, self.best(), self.gap_limit);
                (stopped, improvements.statistics())
            }
        };
        self.statistics.add_work(&work);
        Ok(stopped)
    }

    /// Takes a solution that is new, and when optimising better than the last.
    pub(super) fn accept(&mut self, solution: Solution) -> io::Result<()> {
        self.statistics.solutions += 1;
        if let Some(objective) = self.goal.objective() {
            (self.on_improvement)(solution.value(objective));
        }
        let solution = self.last.insert(solution);
        if self.prints_each { self.printer.print(solution, &mut self.out) } else { Ok(()) }
    }

    /// The first objective's best value.
    pub(super) fn best(&self) -> Option<i64> {
        Some(self.last.as_ref()?.value(self.goal.objective()?))
    }
}
