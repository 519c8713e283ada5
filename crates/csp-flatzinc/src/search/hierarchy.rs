//! Several goals in order, where each breaks the ties of those before it.

use csp_core::{Expr, Improvements, IntVar, ModelError, Solution, Solver};

use crate::diagnostic::{Diagnostic, Location};
use crate::program::{Program, SolveGoal};

/// Starts the search for the best solution under one goal or several.
pub(super) fn optimize(
    solver: &Solver,
    goals: &[SolveGoal<IntVar>],
) -> Result<Improvements, ModelError> {
    match *goals {
        [SolveGoal::Minimize(objective)] => solver.minimize(objective),
        [SolveGoal::Maximize(objective)] => solver.maximize(objective),
        _ => solver.minimize_in_order(goals.iter().map(|&goal| cost(goal))),
    }
}

/// What must be least for the goal to be best met.
fn cost(goal: SolveGoal<IntVar>) -> Expr {
    match goal {
        SolveGoal::Satisfy => 0.into(),
        SolveGoal::Minimize(objective) => objective.into(),
        SolveGoal::Maximize(objective) => -Expr::from(objective),
    }
}

/// A hierarchy maximises an objective by negating it, and the least integer has no negation.
pub(super) fn check_negations(program: &Program) -> Result<(), Diagnostic> {
    if program.later_goals.is_empty() {
        return Ok(());
    }
    for goal in program.goals() {
        let SolveGoal::Maximize(objective) = goal else { continue };
        let variable = objective.variable().map(|index| &program.variables[index]);
        let may_be_least = match variable {
            Some(variable) => variable.domain.contains(i64::MIN),
            None => objective.number() == i64::MIN,
        };
        if may_be_least {
            let at = variable.map_or(Location::START, |variable| variable.at);
            return Err(at.says(format!(
                "`goal_hierarchy` cannot maximise what may be {}; give it a smaller domain",
                i64::MIN
            )));
        }
    }
    Ok(())
}

/// What no solution can beat under the first goal, as far as the search has proved that.
pub(super) fn first_bound(search: &Improvements, goals: &[SolveGoal<IntVar>]) -> Option<i64> {
    match goals {
        // A hierarchy minimises the negation.
        [SolveGoal::Maximize(_), _, ..] => search.bound_of(0)?.checked_neg(),
        _ => search.bound_of(0),
    }
}

/// Whether a solution is better than another, by the first goal in which they differ.
pub(super) fn beats(solution: &Solution, other: &Solution, goals: &[SolveGoal<IntVar>]) -> bool {
    for &goal in goals {
        let Some(objective) = goal.objective() else { continue };
        let value = solution.value(objective);
        let other_value = other.value(objective);
        if value != other_value {
            return (value < other_value) == matches!(goal, SolveGoal::Minimize(_));
        }
    }
    false
}
