//! Several goals in order, where each breaks the ties of those before it.

use csp_core::{Expr, Improvements, IntVar, ModelError, Solution, Solver};

use crate::diagnostic::{Diagnostic, Location};
use crate::program::{Goal, Program};

/// Starts the search for the best solution under one goal or several.
pub(super) fn optimize(
    solver: &Solver,
    goals: &[Goal<IntVar>],
) -> Result<Improvements, ModelError> {
    match *goals {
        [Goal::Minimize(objective)] => solver.minimize(objective),
        [Goal::Maximize(objective)] => solver.maximize(objective),
        _ => solver.minimize_in_order(goals.iter().map(|&goal| cost(goal))),
    }
}

/// What must be least for the goal to be best met.
fn cost(goal: Goal<IntVar>) -> Expr {
    match goal {
        Goal::Satisfy => 0.into(),
        Goal::Minimize(objective) => objective.into(),
        Goal::Maximize(objective) => -Expr::from(objective),
    }
}

/// A hierarchy maximises an objective by negating it, and the least integer has no negation.
pub(super) fn check_negations(program: &Program) -> Result<(), Diagnostic> {
    if program.later_goals.is_empty() {
        return Ok(());
    }
    for goal in program.goals() {
        let Goal::Maximize(objective) = goal else { continue };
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
pub(super) fn first_bound(
    search: &Improvements,
    goals: &[Goal<IntVar>],
    best: Option<i64>,
    gap_limit: f64,
) -> Option<i64> {
    if search.stage() > 0 {
        // A gap moves on to the next goal with no proof of this one.
        return if gap_limit == 0.0 { best } else { None };
    }
    match goals {
        // A hierarchy minimises the negation.
        [Goal::Maximize(_), _, ..] => search.bound()?.checked_neg(),
        _ => search.bound(),
    }
}

/// Whether a solution is better than another, by the first goal in which they differ.
pub(super) fn beats(solution: &Solution, other: &Solution, goals: &[Goal<IntVar>]) -> bool {
    for &goal in goals {
        let Some(objective) = goal.objective() else { continue };
        let value = solution.value(objective);
        let other_value = other.value(objective);
        if value != other_value {
            return (value < other_value) == matches!(goal, Goal::Minimize(_));
        }
    }
    false
}
