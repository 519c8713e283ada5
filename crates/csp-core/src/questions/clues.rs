//! For setters: the fewest clues that still leave one solution.

use std::sync::Arc;

use super::Solver;
use crate::compile::Problem;
use crate::compile::learning::Request;
use crate::learning::Fact;
use crate::model::{Constraint, ModelError};
use crate::propagation::limits::StopReason;
use crate::search::conflict_driven::{ConflictDriven, Verdict};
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
    /// let clues = [seat[0].equals(1), seat[1].equals(2), seat[1].less_than(seat[2]), seat[0].less_than(seat[1])];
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
        self.model().flatten(&clues.clone().into(), |_, it| it.flats.clear())?;
        let (mut model, mut constraints) = (self.model().clone(), self.requirements());
        let switches = model.bools("is given", clues.len());
        switches
            .iter()
            .zip(clues)
            .for_each(|(switch, clue)| _ = constraints.push(switch.implies(clue)));
        let problem = Arc::new(Problem::new(&model, Arc::new(constraints))?);
        let switches = Vec::from_iter(switches.iter().map(IntVar::from));
        Ok(self.reduce(&problem, &switches).unwrap_or_else(MinimalClues::Stopped))
    }

    fn reduce(
        &self,
        problem: &Arc<Problem>,
        switches: &[IntVar],
    ) -> Result<MinimalClues, StopReason> {
        let plan = Plan { decision_limit: self.plan.decision_limit, ..Plan::new() };
        let mut learner =
            ConflictDriven::new(problem, &plan, Request::default(), self.start_clock())?;
        let given: Vec<Fact> =
            switches.iter().map(|it| learner.variables[it.index()].at_least(1)).collect();
        let is_solved = |learner: &mut ConflictDriven, given: &[Fact]| {
            learner.assume(given.to_vec());
            learner.advance(u64::MAX).map(|it| it == Verdict::Solution)
        };
        if !is_solved(&mut learner, &given)? {
            return Ok(MinimalClues::NoSolution);
        }
        let intended = learner.values();
        learner.assume(Vec::new());
        learner.exclude(&intended[..self.model().next_index()], self.plan.projection.as_deref());
        if is_solved(&mut learner, &given)? {
            return Ok(MinimalClues::Several);
        }
        let mut kept = Vec::new();
        for (position, &clue) in given.iter().enumerate() {
            let is_needed = is_solved(&mut learner, &given[position + 1..])?;
            learner.backjump(0);
            learner.engine.add_fact(if is_needed { clue } else { !clue });
            kept.extend(is_needed.then_some(position));
        }
        Ok(MinimalClues::Kept(kept))
    }
}
