//! While a greedy start gives the variables their values in turn, the later ones have only placeholders.
//! So a node *sleeps* until the last variable that it depends on is placed, unless it makes sense sooner.

use super::ScoreGraph;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

impl ScoreGraph {
    /// Takes the variable's value in earnest, and wakes all that depends on no later one. Each variable is
    /// placed once, in the order of their indices, and before it is first set.
    pub(crate) fn place(&mut self, variable: usize, budget: &mut Budget) -> Result<(), StopReason> {
        self.admit(variable);
        while let Some(sleeper) =
            self.sleepers.pop_if(|sleeper| sleeper.wakes_with as usize <= variable)
        {
            self.queue.push(sleeper.cell, &mut self.nodes[sleeper.cell as usize]);
        }
        self.settle(budget)?;
        self.keep();
        Ok(())
    }

    /// An eager rule has not heard of the placeholder.
    fn admit(&mut self, variable: usize) {
        if !self.wiring.is_placed_in_turn[variable] {
            return;
        }
        for &place in self.wiring.uses.get(variable) {
            let node = &mut self.rules[place.rule as usize];
            if node.rule.is_eager() {
                let operand = self.wiring.operands_of(node)[place.position as usize];
                node.rule.update(place.position as usize, None, operand.read(&self.values));
                if !self.nodes[node.cell as usize].is_waiting {
                    self.queue.push(node.cell, &mut self.nodes[node.cell as usize]);
                }
            }
        }
    }
}
