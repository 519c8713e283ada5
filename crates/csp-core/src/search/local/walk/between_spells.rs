//! What a walk does between two [spells](super::spells): it leaves a draft, and goes back to the best that is known.

use super::Walk;
use super::spells::{SpellMethod, StartingPoint};
use crate::propagation::limits::StopReason;
use crate::search::local::state::Hint;

impl Walk {
    pub(super) fn change_spell(&mut self) -> Result<(), StopReason> {
        let known_cost =
            self.next_start.iter().filter_map(|start| start.cost).chain(self.best_cost).min();
        self.leave_draft(known_cost);
        self.spells.change(self.best_cost, known_cost, self.work());
        self.annealing.reheat(self.spells.cooling().hot);

        let start = self.starting_point();
        self.set_ceiling(None)?;
        self.start_groups(Hint { values: &start.values, keeps_times: false })?;
        // A solution may need some tasks to be later than they could be.
        let graph = &self.state.graph;
        if self.has_structure()
            && start.cost.is_some_and(|cost| graph.violation() > 0 || graph.cost() > cost)
        {
            self.start_groups(Hint { values: &start.values, keeps_times: true })?;
        }
        self.note_if_solution();
        self.set_ceiling(self.best_cost.filter(|_| self.spells.method() == SpellMethod::Repair))
    }

    /// A cooling may end with its structures whole and cheap, and other requirements broken.
    fn leave_draft(&mut self, known_cost: Option<i64>) {
        let graph = &self.state.graph;
        let is_cheap = known_cost.is_none_or(|known| graph.cost() < known);
        if !self.has_structure()
            || self.spells.is_cut_short()
            || graph.violation() == 0
            || self.excess() > 0
            || !is_cheap
        {
            return;
        }
        let mut draft = vec![None; self.dataflow.variables.first_auxiliary()];
        for group in self.groups.iter().filter(|group| group.excess_variable.is_some()) {
            for &variable in &group.variables {
                self.dataflow.put_in_users_terms(variable, graph.value(variable), &mut draft);
            }
        }
        self.draft = Some(draft);
        self.spells.note_draft(graph.cost());
    }

    /// What another worker has given it, or its best solution, or else where it stands.
    fn starting_point(&mut self) -> StartingPoint {
        let is_better = |start: &StartingPoint| {
            start.cost.zip(self.best_cost).is_none_or(|(cost, best)| cost < best)
        };
        self.next_start.take().filter(is_better).unwrap_or_else(|| {
            let graph = &self.state.graph;
            let values = if self.best_cost.is_some() { graph.saved() } else { graph.values() };
            StartingPoint {
                values: values.iter().copied().map(Some).collect(),
                cost: self.best_cost,
            }
        })
    }

    fn start_groups(&mut self, hint: Hint<'_>) -> Result<(), StopReason> {
        for (number, group) in self.groups.iter_mut().enumerate() {
            let source = if number == 0 { self.spells.method().leading_source() } else { 0 };
            group.sources[source].start(hint, &mut self.state)?;
        }
        self.state.keep()
    }
}
