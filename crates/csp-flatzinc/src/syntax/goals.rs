//! `goal_hierarchy`: objectives in order of importance.

use super::Parser;
use super::annotations::{Annotation, AnnotationTerm};
use crate::diagnostic::{Location, Result, quoted};
use crate::program::SolveGoal;
use crate::value::{BOOL, INT, Value};

impl Parser<'_> {
    /// A goal that cannot be followed is an error, since the best solution would be another.
    pub(super) fn goal_hierarchy(
        &mut self,
        arguments: &[Annotation<'_>],
        at: Location,
    ) -> Result<()> {
        let [Annotation { term: AnnotationTerm::List(goals), .. }] = arguments else {
            return Err(at.says("`goal_hierarchy` takes a list of goals"));
        };
        // MiniZinc does not keep the order of a solve item's annotations.
        if !self.program.later_goals.is_empty() {
            return Err(at.says("this is a second `goal_hierarchy`; list all the goals in one"));
        }
        for goal in goals {
            let goal = self.goal(goal)?;
            self.program.later_goals.push(goal);
        }
        Ok(())
    }

    fn goal(&self, annotation: &Annotation<'_>) -> Result<SolveGoal> {
        let at = annotation.at;
        let AnnotationTerm::Call(name, ref arguments) = annotation.term else {
            return Err(at.says("expected a goal, such as `min_goal(x)`"));
        };
        let direction = match name {
            "min_goal" | "int_min_goal" => SolveGoal::Minimize,
            // True is the greater value of a Boolean.
            "max_goal" | "int_max_goal" | "sat_goal" => SolveGoal::Maximize,
            _ => {
                return Err(at.says(format!(
                    "the goal {} is not supported; use `min_goal` or `max_goal` of an integer, \
                     or `sat_goal`",
                    quoted(name)
                )));
            }
        };

        let [argument] = &arguments[..] else {
            return Err(at.says(format!("`{name}` takes one variable")));
        };
        let objective = self.value_of(argument)?;
        check_objective(objective, &format!("the objective of `{name}`"), argument.at)?;
        Ok(direction(objective))
    }

    /// The solve item's own objective comes first, so the hierarchy only breaks its ties.
    pub(super) fn set_goal(&mut self, goal: SolveGoal) {
        let program = &mut self.program;
        program.goal = match goal {
            SolveGoal::Satisfy if !program.later_goals.is_empty() => program.later_goals.remove(0),
            own => own,
        };
    }
}

/// `subject` is what an error calls the objective.
pub(super) fn check_objective(objective: Value, subject: &str, at: Location) -> Result<()> {
    if INT.accepts(objective) || BOOL.accepts(objective) {
        return Ok(());
    }
    Err(at.says(format!("{subject} must be `var int`, but is {}", objective.type_of())))
}
