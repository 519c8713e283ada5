//! Several ways to search one program, side by side.

use csp_core::Solver;
use csp_core::compare::Comparison;

use super::Search;
use crate::program::SolveGoal;

impl Search {
    /// A comparison whose rows do what [`run`](Self::run) would: find the best solution, or one, or count
    /// them all. `rows` makes it from the solver, and sets the limit of each. Their orders replace those of
    /// the search annotation, whose variables are still decided first.
    ///
    /// `None` if some variable has no bounds or there are several goals, since each of those takes
    /// several searches.
    pub fn comparison(&self, rows: impl FnOnce(Solver) -> Comparison) -> Option<Comparison> {
        if !self.is_bounded() || !self.compiled.translator.program.later_goals.is_empty() {
            return None;
        }
        let solution_limit = self.options.solution_limit.unwrap_or(u64::MAX);
        let comparison = rows(self.compiled.solver.clone().solution_limit(solution_limit));

        let goal = self.compiled.goal();
        match goal {
            SolveGoal::Satisfy if self.options.lists(goal) => Some(comparison),
            SolveGoal::Satisfy => Some(comparison.first_solution()),
            SolveGoal::Minimize(objective) => comparison.minimizing(objective).ok(),
            SolveGoal::Maximize(objective) => comparison.maximizing(objective).ok(),
        }
    }
}
