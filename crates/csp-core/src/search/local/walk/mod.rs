//! The search itself. It is [built](start) with a value for each variable, and then makes one move at a time, in
//! [`spells`] of one method each.

mod annealed;
mod between_spells;
mod spells;
mod start;

use super::annealing::Annealing;
use super::moves::MoveGroup;
use super::repair::Repair;
use super::state::WalkState;
use super::weights::RequirementWeights;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::dataflow::Dataflow;
use spells::{SpellMethod, Spells, StartingPoint};
pub(crate) use start::Structures;

/// The ceiling while it is not in use. No cost that has a form reaches it.
const NO_CEILING: i64 = 1 << 61;
/// The temperature, the penalty, the weights and the spell are reviewed after so many moves, or so much work.
const MOVES_PER_REVIEW: u64 = 64;
const WORK_PER_REVIEW: u64 = 1_000_000;

#[derive(Debug)]
pub(crate) struct Walk {
    dataflow: Dataflow,
    state: WalkState,
    /// The largest structure is first, and the variables that belong to none are last.
    groups: Vec<MoveGroup>,
    /// By variable.
    group_of: Vec<Option<u32>>,
    /// A variable that the cost is required not to exceed. There is one only in a model with no structure.
    ceiling: Option<usize>,
    spells: Spells,
    annealing: Annealing,
    repair: Repair,
    weights: RequirementWeights,
    moves: u64,
    reviewed_at: u64,
    /// The cost of the values that the graph has saved, if those are a solution.
    best_cost: Option<i64>,
    /// What another worker has given it for the next spell.
    next_start: Option<StartingPoint>,
    /// Values of the structures' variables that are cheaper than any solution, for the learner to finish.
    draft: Option<Vec<Option<i64>>>,
}

impl Walk {
    pub(crate) fn budget(&self) -> &Budget {
        &self.state.budget
    }

    pub(crate) fn work(&self) -> u64 {
        self.state.budget.work()
    }

    pub(crate) fn has_structure(&self) -> bool {
        self.groups[0].excess_variable.is_some()
    }

    /// Whether the structures have more variables than are left loose.
    pub(crate) fn is_mostly_structure(&self) -> bool {
        let count = |is_structure: bool| -> usize {
            let groups =
                self.groups.iter().filter(|group| group.excess_variable.is_some() == is_structure);
            groups.map(|group| group.variables.len()).sum()
        };
        count(true) > count(false)
    }

    /// The names of its sources of moves.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &'static str> {
        self.groups.iter().flat_map(|group| &group.sources).map(|source| source.name())
    }

    /// Without an objective, a solution costs 0.
    pub(crate) fn best_cost(&self) -> Option<i64> {
        self.best_cost
    }

    /// The user's variables in the best solution, by index.
    pub(crate) fn best_values(&mut self) -> Result<Vec<i64>, StopReason> {
        self.dataflow.users_values(self.state.graph.saved(), &mut self.state.budget)
    }

    /// If it stands at a solution: the name of the leading source of moves, the user's variables, and the cost.
    #[cfg(test)]
    pub(crate) fn present_solution(&self) -> Option<(&'static str, Vec<i64>, i64)> {
        let graph = &self.state.graph;
        let source = &self.groups[0].sources[self.spells.method().leading_source()];
        let values =
            || self.dataflow.users_values(graph.values(), &mut Budget::unlimited()).unwrap();
        (graph.violation() == 0).then(|| (source.name(), values(), graph.cost()))
    }

    /// Values for some of the user's variables, by index, which it could not make a solution of.
    pub(crate) fn take_draft(&mut self) -> Option<Vec<Option<i64>>> {
        self.draft.take()
    }

    /// The next spell starts from these values of the user's variables, unless it has a better solution by then.
    /// Values with no cost are a mere hint.
    pub(crate) fn go_on_from(&mut self, values: &[Option<i64>], cost: Option<i64>) {
        self.next_start = Some(StartingPoint { values: self.dataflow.free_values(values), cost });
        self.spells.hear_of(cost, self.best_cost.is_some());
    }

    /// Makes one move, or tries to.
    pub(crate) fn step(&mut self) -> Result<(), StopReason> {
        let method = self.spells.method();
        match method {
            SpellMethod::Annealing(_) | SpellMethod::Drafting => self.anneal(method)?,
            SpellMethod::Repair => {
                self.repair.step(&self.groups[0].variables, &mut self.weights, &mut self.state)?
            }
        }
        self.note_if_solution();
        if method == SpellMethod::Repair && self.state.graph.violation() == 0 {
            self.set_ceiling(self.best_cost)?;
        }

        self.moves += 1;
        if self.moves.is_multiple_of(MOVES_PER_REVIEW)
            || self.work() > self.reviewed_at + WORK_PER_REVIEW
        {
            self.reviewed_at = self.work();
            self.review(method)?;
        }
        Ok(())
    }

    #[inline]
    fn note_if_solution(&mut self) {
        let graph = &mut self.state.graph;
        // Taking a solution that is just as good lets the best drift along a plateau.
        if graph.violation() == 0 && self.best_cost.is_none_or(|best| graph.cost() <= best) {
            graph.save();
            self.best_cost = Some(graph.cost());
            self.annealing.note_solution(graph.cost());
        }
    }

    /// Requires the cost to be below this one, or lifts that requirement.
    fn set_ceiling(&mut self, cost_to_beat: Option<i64>) -> Result<(), StopReason> {
        let Some(ceiling) = self.ceiling else { return Ok(()) };
        self.state.graph.set(ceiling, cost_to_beat.map_or(NO_CEILING, |cost| cost - 1));
        self.repair.forget_record();
        self.state.keep()
    }

    fn review(&mut self, method: SpellMethod) -> Result<(), StopReason> {
        let progress = self.spells.progress(self.work());
        // Repair has nothing to go back to until it has found a solution.
        let may_end =
            method != SpellMethod::Repair || self.best_cost.is_some() || self.next_start.is_some();
        if progress >= 1.0 && may_end {
            return self.change_spell();
        }
        if method != SpellMethod::Repair {
            self.review_cooling(method, progress);
        }
        Ok(())
    }
}
