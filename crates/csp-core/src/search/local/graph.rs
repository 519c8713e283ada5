//! The model as a circuit, through which a change to one variable flows as far as it matters.
//!
//! Each variable and each node has a *cell*, which is empty until it has a value. The value of a
//! constraint is its *score*: above 0 it is broken by that much, and otherwise it holds. So
//! `1 - score` is the score of its negation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::candidates::Candidates;
use super::random::Pool;
use super::rules::{Inputs, Operand, Pull, Rule};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::random::Rng;

struct Node {
    rule: Box<dyn Rule>,
    inputs: Range<u32>,
    /// How many of its inputs are empty.
    missing: u32,
    is_stale: bool,
}

/// A place where a cell is read: an input of a node, or one of the required scores.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Use {
    node: u32,
    position: u32,
}

/// The node of a [`Use`] that is a required score.
const REQUIRED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct RequiredScore {
    score: Operand,
    /// What its violation is multiplied by, in the cost.
    weight: u32,
}

/// A value for a variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct NewValue {
    pub(super) variable: usize,
    pub(super) value: i64,
}

#[derive(Default)]
pub(super) struct ScoreGraph {
    /// The variables' cells, then the nodes'. A node reads only earlier cells.
    cells: Vec<Option<i64>>,
    nodes: Vec<Node>,
    /// The nodes' inputs, end to end.
    operands: Vec<Operand>,
    pub(super) verifier: Verifier,
    /// The uses of cell `i` are `uses[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    uses: Vec<Use>,
    /// The nodes to evaluate again. The earliest goes first, so none is evaluated twice.
    stale: BinaryHeap<Reverse<u32>>,
    required: Vec<RequiredScore>,
    /// Positions in `required`.
    broken: Pool,
    /// The sum of the violations, and the same with each times its weight.
    violation: i128,
    cost: i128,
}

/// Freeing millions of nodes one by one would keep a stopped search from returning.
impl Drop for ScoreGraph {
    fn drop(&mut self) {
        /// Starting a thread pays only for a large graph.
        const MOST_TO_FREE_HERE: usize = 1 << 18;
        if self.nodes.len() > MOST_TO_FREE_HERE {
            let nodes = std::mem::take(&mut self.nodes);
            // If the system refuses the thread, they are freed here after all.
            let _ = std::thread::Builder::new().spawn(move || drop(nodes));
        }
    }
}

/// Building.
impl ScoreGraph {
    pub(super) fn new(candidates: &Candidates) -> Self {
        let mut graph = Self::default();
        graph.cells.extend((0..candidates.variables()).map(|variable| candidates.only(variable)));
        graph
    }

    /// Adds a node, and returns its value.
    pub(super) fn add(
        &mut self,
        mut rule: impl Rule,
        inputs: &[Operand],
        budget: &mut Budget,
    ) -> Result<Operand, StopReason> {
        let mut missing = 0;
        for (position, input) in inputs.iter().enumerate() {
            budget.tick()?;
            match input.read(&self.cells) {
                Some(value) => rule.update(position, None, value),
                None => missing += 1,
            }
        }
        let mut value = None;
        if missing == 0 || rule.is_eager() {
            let inputs = Inputs::new(inputs, &self.cells);
            value = Some(rule.evaluate(&inputs, &mut self.verifier, budget)?);
        }
        if let Some(constant) = value
            && inputs.iter().all(|input| input.is_constant())
        {
            return Ok(Operand::constant(constant));
        }

        let first = self.operands.len() as u32;
        self.operands.extend(inputs);
        let end = u32::try_from(self.operands.len()).expect("a model has under 2^32 terms");
        self.nodes.push(Node {
            rule: Box::new(rule),
            inputs: first..end,
            missing,
            is_stale: false,
        });
        self.cells.push(value);
        Ok(Operand::of_cell(self.cells.len() - 1))
    }

    pub(super) fn require(&mut self, score: Operand) {
        self.required.push(RequiredScore { score, weight: 1 });
    }

    /// Makes the graph ready to search, once all the nodes are there.
    pub(super) fn finish(mut self, budget: &mut Budget) -> Result<Self, StopReason> {
        self.list_uses(budget)?;
        self.broken = Pool::new(self.required.len());
        for number in 0..self.required.len() {
            if let Some(score) = self.required[number].score.read(&self.cells) {
                self.rescore(number, None, score);
            }
        }
        Ok(self)
    }

    /// Groups the uses by cell, with a counting sort.
    fn list_uses(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        // Filling a cell's list moves the entry after its own from that list's start to its end.
        let mut starts = vec![0_u32; self.cells.len() + 2];
        for (operand, _) in self.all_uses() {
            starts[operand.cell() + 2] += 1;
            budget.spend(1)?;
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }

        let mut uses = vec![Use::default(); starts[starts.len() - 1] as usize];
        for (operand, place) in self.all_uses() {
            let next = &mut starts[operand.cell() + 1];
            uses[*next as usize] = place;
            *next += 1;
            budget.tick()?;
        }
        self.starts = starts;
        self.uses = uses;
        Ok(())
    }

    /// Each operand that is no constant, with the place where it is read.
    fn all_uses(&self) -> impl Iterator<Item = (Operand, Use)> {
        let of_nodes = self.nodes.iter().zip(0..).flat_map(|(node, number)| {
            let inputs = self.operands_of(node).iter().zip(0..);
            inputs.map(move |(&input, position)| (input, Use { node: number, position }))
        });
        let required = self.required.iter().zip(0..);
        let of_required =
            required.map(|(required, position)| (required.score, Use { node: REQUIRED, position }));
        of_nodes.chain(of_required).filter(|(operand, _)| !operand.is_constant())
    }
}

/// Changing.
impl ScoreGraph {
    /// Gives a variable a value, and brings the nodes up to date. After a stop, the graph is of no more use.
    pub(super) fn assign(
        &mut self,
        variable: usize,
        value: i64,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        self.write(variable, value, budget)?;
        while let Some(Reverse(number)) = self.stale.pop() {
            let node = &mut self.nodes[number as usize];
            node.is_stale = false;
            let operands = &self.operands[node.inputs.start as usize..node.inputs.end as usize];
            let inputs = Inputs::new(operands, &self.cells);
            let value = node.rule.evaluate(&inputs, &mut self.verifier, budget)?;
            self.write(self.variables() + number as usize, value, budget)?;
        }
        Ok(())
    }

    /// Fills a cell, and tells all that read it.
    fn write(&mut self, cell: usize, value: i64, budget: &mut Budget) -> Result<(), StopReason> {
        let before = self.cells[cell].replace(value);
        if before == Some(value) {
            return budget.spend(1);
        }
        for place in self.starts[cell]..self.starts[cell + 1] {
            budget.spend(1)?;
            let place = self.uses[place as usize];
            let position = place.position as usize;
            let operand = self.operand_at(place);
            let old = before.map(|raw| operand.show(raw));
            let new = operand.show(value);

            let Some(node) = self.nodes.get_mut(place.node as usize) else {
                self.rescore(position, old, new);
                continue;
            };
            node.rule.update(position, old, new);
            node.missing -= u32::from(old.is_none());
            if !node.is_stale && (node.missing == 0 || node.rule.is_eager()) {
                node.is_stale = true;
                self.stale.push(Reverse(place.node));
            }
        }
        Ok(())
    }

    fn rescore(&mut self, number: usize, old: Option<i64>, new: i64) {
        let old_violation = old.unwrap_or(0).max(0);
        let new_violation = new.max(0);
        let growth = i128::from(new_violation - old_violation);
        self.violation += growth;
        self.cost += growth * i128::from(self.required[number].weight);
        self.broken.change(number, old_violation > 0, new_violation > 0);
    }

    pub(super) fn set_weight(&mut self, number: usize, weight: u32) {
        let required = &mut self.required[number];
        let violation = required.score.read(&self.cells).unwrap_or(0).max(0);
        self.cost += (i128::from(weight) - i128::from(required.weight)) * i128::from(violation);
        required.weight = weight;
    }
}

/// Asking.
impl ScoreGraph {
    pub(super) fn value(&self, variable: usize) -> Option<i64> {
        self.cells[variable]
    }

    pub(super) fn violation(&self) -> i128 {
        self.violation
    }

    pub(super) fn cost(&self) -> i128 {
        self.cost
    }

    pub(super) fn weight(&self, number: usize) -> u32 {
        self.required[number].weight
    }

    pub(super) fn broken(&self) -> &Pool {
        &self.broken
    }

    /// A variable that has a part in breaking a requirement, if a random descent from the score finds one.
    pub(super) fn culprit(
        &self,
        broken: usize,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<usize>, StopReason> {
        /// A node may blame an input that cannot move as wanted, so it is asked up to so many times.
        const TRIES: usize = 32;

        let mut operand = self.required[broken].score;
        let mut pull = Pull::Down;
        'down: while let Some(node) = self.node_behind(operand) {
            let inputs = self.inputs_of(node);
            let wanted = operand.pass(pull);
            for _ in 0..TRIES {
                budget.spend(node.inputs.len())?;
                let blame = node.rule.blame(&inputs, wanted, rng);
                let input = self.operands_of(node)[blame.position];
                if self.can_follow(input, blame.pull, candidates) {
                    operand = input;
                    pull = blame.pull;
                    continue 'down;
                }
            }
            return Ok(None);
        }
        Ok((!operand.is_constant()).then_some(operand.cell()))
    }

    /// Whether the operand has room to go the way that it is pulled.
    fn can_follow(&self, operand: Operand, pull: Pull, candidates: &Candidates) -> bool {
        let (least, greatest) = match self.node_behind(operand) {
            Some(node) => node.rule.bounds(),
            None => candidates.of(operand.cell()).domain.bounds(),
        };
        match operand.pass(pull) {
            Pull::Down => self.cells[operand.cell()] != Some(least),
            Pull::Up => self.cells[operand.cell()] != Some(greatest),
            Pull::Either => least != greatest,
        }
    }

    /// A value for the variable that would suit one of the nodes that read it.
    pub(super) fn hint(&self, variable: usize, rng: &mut Rng) -> Option<i64> {
        for place in self.some_uses(variable, rng) {
            let Some(node) = self.nodes.get(place.node as usize) else { continue };
            let hint = node.rule.hint(place.position as usize, &self.inputs_of(node), rng);
            if let Some(shown) = hint {
                return Some(self.operand_at(place).raw(shown));
            }
        }
        None
    }

    /// A use of the variable among terms that leave few values free, and so had better swap them.
    pub(super) fn use_for_swaps(&self, variable: usize, rng: &mut Rng) -> Option<Use> {
        self.some_uses(variable, rng).find(|place| {
            self.nodes.get(place.node as usize).is_some_and(|node| node.rule.favours_swaps())
        })
    }

    /// The other half of a swap, if the variable at this place goes `from` one value `to` another:
    /// the variable that is in its way, with the value that it leaves.
    pub(super) fn swap_partner(&self, place: Use, from: i64, to: i64) -> Option<NewValue> {
        let node = &self.nodes[place.node as usize];
        let own = self.operand_at(place);
        let other = self.operands_of(node)[node.rule.holder(own.show(to))?];
        let is_another_variable = other.cell() < self.variables() && other.cell() != own.cell();
        is_another_variable
            .then(|| NewValue { variable: other.cell(), value: other.raw(own.show(from)) })
    }

    /// A few neighbouring uses, from a random one on.
    fn some_uses(&self, cell: usize, rng: &mut Rng) -> impl Iterator<Item = Use> + use<'_> {
        /// Keeps a draw cheap for a variable that many nodes read.
        const MOST_USES: usize = 8;

        let uses = &self.uses[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let (before, after) = uses.split_at(rng.usize(..uses.len().max(1)));
        after.iter().chain(before).take(MOST_USES).copied()
    }

    fn variables(&self) -> usize {
        self.cells.len() - self.nodes.len()
    }

    fn node_behind(&self, operand: Operand) -> Option<&Node> {
        operand.cell().checked_sub(self.variables()).map(|number| &self.nodes[number])
    }

    fn operands_of(&self, node: &Node) -> &[Operand] {
        &self.operands[node.inputs.start as usize..node.inputs.end as usize]
    }

    fn inputs_of(&self, node: &Node) -> Inputs<'_> {
        Inputs::new(self.operands_of(node), &self.cells)
    }

    fn operand_at(&self, place: Use) -> Operand {
        match self.nodes.get(place.node as usize) {
            Some(node) => self.operands[(node.inputs.start + place.position) as usize],
            None => self.required[place.position as usize].score,
        }
    }
}
