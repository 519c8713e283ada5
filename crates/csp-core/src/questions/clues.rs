//! For setters: the fewest clues that still leave one solution.

use std::sync::Arc;

use super::Solver;
use crate::compile::Problem;
use crate::learning::Fact;
use crate::model::{Constraint, ModelError};
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::{Learner, Steering};
use crate::search::plan::Plan;
use crate::store::IntVar;

/// The answer of [`Solver::minimal_clues`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum MinimalClues {
    /// The positions of the clues to keep, ascending. Without any one of them there are more solutions.
    Kept(Vec<usize>),
    /// Even all the clues leave several solutions.
    Several,
    /// They leave none.
    NoSolution,
    /// The work ended before it was done.
    Stopped(StopReason),
}

impl Solver {
    /// Of some clues that leave just one solution, a minimal set that does too. It tries to do without
    /// each in turn, so shuffle them for another puzzle, and put last those that you would rather keep.
    ///
    /// It compiles once, for the [learner](crate::Learning), which keeps its clauses from one trial to
    /// the next. The limits are for all the trials together. Under a [projection](Self::projected_on),
    /// only those variables must be unique.
    ///
    /// ```
    /// use csp_core::{MinimalClues, Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let seat = model.ints("seat", 3, 1..=3);
    /// model.require(all_different(&seat));
    ///
    /// let clues = [
    ///     seat[0].equals(1),
    ///     seat[1].equals(2),
    ///     seat[1].less_than(seat[2]),
    ///     seat[0].less_than(seat[1]),
    /// ];
    /// assert_eq!(model.solver()?.minimal_clues(clues)?, MinimalClues::Kept(vec![2, 3]));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first mistake in a clue.
    pub fn minimal_clues(
        &self,
        clues: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<MinimalClues, ModelError> {
        let clues = Vec::from_iter(clues.into_iter().map(Into::into));
        // A mistake is to be named as the user wrote it, without its switch.
        self.model().flatten_if_small(&clues.clone().into(), 0)?;

        let mut model = self.model().clone();
        let mut constraints = self.requirements();
        let mut switches = Vec::new();
        for (switch, clue) in model.bools("is given", clues.len()).into_iter().zip(clues) {
            constraints.push(switch.implies(clue));
            switches.push(IntVar::from(switch));
        }
        let problem = Arc::new(Problem::new(&model, Arc::new(constraints))?);
        Ok(self.reduce(&problem, &switches).unwrap_or_else(MinimalClues::Stopped))
    }

    /// Finds the intended solution and forbids it. Then a clue is needed if without it there is still a solution.
    fn reduce(
        &self,
        problem: &Arc<Problem>,
        switches: &[IntVar],
    ) -> Result<MinimalClues, StopReason> {
        let mut learner = Learner::compile(problem, &Plan::new(), self.start_budget())?;
        let given: Vec<Fact> =
            switches.iter().map(|switch| learner.variables[switch.index()].at_least(1)).collect();
        if !has_solution(&mut learner, &given)? {
            return Ok(MinimalClues::NoSolution);
        }
        let intended = learner.values();
        learner.return_to_root();
        learner.exclude(&intended[..self.model().next_index()], self.plan.projection.as_deref());
        if has_solution(&mut learner, &given)? {
            return Ok(MinimalClues::Several);
        }

        let mut kept = Vec::new();
        for (position, &is_given) in given.iter().enumerate() {
            let is_needed = has_solution(&mut learner, &given[position + 1..])?;
            learner.return_to_root();
            if is_needed {
                learner.engine.add_fact(is_given);
                kept.push(position);
            } else {
                learner.engine.add_fact(!is_given);
            }
        }
        Ok(MinimalClues::Kept(kept))
    }
}

fn has_solution(learner: &mut Learner, assumptions: &[Fact]) -> Result<bool, StopReason> {
    Ok(learner.search(Steering::assuming(assumptions))? == Verdict::Solution)
}
