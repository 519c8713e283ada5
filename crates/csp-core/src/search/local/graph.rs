//! The model as a circuit, through which a change to one variable flows as far as it matters.
//!
//! Each variable and each node has a *cell*, which is empty until it has a value. The value of a
//! constraint is its *score*: above 0 it is broken by that much, and otherwise it holds. So
//! `1 - score` is the score of its negation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::random::Rng;

use super::candidates::Candidates;
use super::random::Pool;
use super::rules::{Inputs, Operand, Pull, Rule};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;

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

const REQUIRED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Graph {
    /// The variables', then the nodes'. A node reads only earlier ones.
    cells: Vec<Option<i64>>,
    nodes: Vec<Node>,
    operands: Vec<Operand>,
    pub(super) verifier: Verifier,
    /// The uses of cell `i` are `uses[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    uses: Vec<Use>,
    stale: BinaryHeap<Reverse<u32>>,
    /// Each score that must hold, and its weight.
    required: Vec<(Operand, u32)>,
    broken: Pool,
    /// The sum of the violations, and the same with each times its weight.
    violation: i128,
    cost: i128,
}

/// Freeing millions of nodes one by one would keep a stopped search from returning.
impl Drop for Graph {
    fn drop(&mut self) {
        const MOST_TO_FREE_HERE: usize = 1 << 18;
        if self.nodes.len() > MOST_TO_FREE_HERE {
            let nodes = std::mem::take(&mut self.nodes);
            // If the system refuses the thread, they are freed here after all.
            let _ = std::thread::Builder::new().spawn(move || drop(nodes));
        }
    }
}

/// Building.
impl Graph {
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
        let is_ready = missing == 0 || rule.is_eager();
        let evaluate =
            || rule.evaluate(&Inputs::new(inputs, &self.cells), &mut self.verifier, budget);
        let value = is_ready.then(evaluate).transpose()?;
        if let (Some(constant), 0) = (value, missing)
            && inputs.iter().all(|it| it.is_constant())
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
        self.required.push((score, 1));
    }

    /// Links each cell to its uses, once all the nodes are there.
    pub(super) fn finish(mut self, budget: &mut Budget) -> Result<Self, StopReason> {
        let all_uses = || {
            let of_nodes = self.nodes.iter().zip(0..).flat_map(|(it, node)| {
                let inputs = self.operands_of(it).iter().zip(0..);
                inputs.map(move |(&input, position)| (input, Use { node, position }))
            });
            let required = (self.required.iter().zip(0..))
                .map(|(&(score, _), position)| (score, Use { node: REQUIRED, position }));
            of_nodes.chain(required).filter(|(operand, _)| !operand.is_constant())
        };
        // Filling a cell's list moves the entry after its own from that list's start to its end.
        let mut starts = vec![0; self.cells.len() + 2];
        all_uses().try_for_each(|(operand, _)| {
            starts[operand.cell() + 2] += 1;
            budget.spend(1)
        })?;
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut uses = vec![Use::default(); starts[starts.len() - 1] as usize];
        all_uses().try_for_each(|(operand, place)| {
            let next: &mut u32 = &mut starts[operand.cell() + 1];
            uses[*next as usize] = place;
            *next += 1;
            budget.tick()
        })?;

        self.starts = starts;
        self.uses = uses;
        self.broken = Pool::new(self.required.len());
        for number in 0..self.required.len() {
            if let Some(score) = self.required[number].0.read(&self.cells) {
                self.rescore(number, None, score);
            }
        }
        Ok(self)
    }
}

/// Changing.
impl Graph {
    /// After a stop, the graph is of no more use.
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

    fn write(&mut self, cell: usize, value: i64, budget: &mut Budget) -> Result<(), StopReason> {
        let before = self.cells[cell].replace(value);
        if before == Some(value) {
            return budget.spend(1);
        }
        for place in self.starts[cell]..self.starts[cell + 1] {
            budget.spend(1)?;
            let place = self.uses[place as usize];
            let (operand, position) = (self.operand_at(place), place.position as usize);
            let (old, new) = (before.map(|it| operand.show(it)), operand.show(value));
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
        let (old, new) = (old.unwrap_or(0).max(0), new.max(0));
        self.violation += i128::from(new - old);
        self.cost += i128::from(new - old) * i128::from(self.required[number].1);
        self.broken.change(number, old > 0, new > 0);
    }

    /// Changes a requirement's weight, and returns the new one.
    pub(super) fn reweigh(&mut self, number: usize, change: impl FnOnce(u32) -> u32) -> u32 {
        let (score, old) = self.required[number];
        let new = change(old);
        self.required[number].1 = new;
        let violation = score.read(&self.cells).unwrap_or(0).max(0);
        self.cost += (i128::from(new) - i128::from(old)) * i128::from(violation);
        new
    }
}

/// Asking.
impl Graph {
    pub(super) fn value(&self, variable: usize) -> Option<i64> {
        self.cells[variable]
    }

    pub(super) fn violation(&self) -> i128 {
        self.violation
    }

    pub(super) fn cost(&self) -> i128 {
        self.cost
    }

    pub(super) fn broken(&self) -> &Pool {
        &self.broken
    }

    /// A variable that has a part in breaking a requirement. It may not find one.
    pub(super) fn culprit(
        &self,
        broken: usize,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<usize>, StopReason> {
        const TRIES: usize = 32;
        let (mut operand, mut pull) = (self.required[broken].0, Pull::Down);
        'down: while let Some(node) = self.node_behind(operand) {
            let (inputs, wanted) = (self.inputs_of(node), operand.pass(pull));
            for _ in 0..TRIES {
                budget.spend(node.inputs.len())?;
                let (position, on_input) = node.rule.culprit(&inputs, wanted, rng);
                let input = self.operands_of(node)[position];
                if self.can_follow(input, on_input, candidates) {
                    operand = input;
                    pull = on_input;
                    continue 'down;
                }
            }
            return Ok(None);
        }
        Ok(Some(operand.cell()).filter(|_| !operand.is_constant()))
    }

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
        self.some_uses(variable, rng).find_map(|place| {
            let node = self.nodes.get(place.node as usize)?;
            let shown = node.rule.hint(place.position as usize, &self.inputs_of(node), rng)?;
            Some(self.operand_at(place).raw(shown))
        })
    }

    /// A use of the variable among terms that leave few values free, and so had better trade them.
    pub(super) fn market(&self, variable: usize, rng: &mut Rng) -> Option<Use> {
        let trades = |it: &Use| self.nodes.get(it.node as usize).is_some_and(|it| it.rule.trades());
        self.some_uses(variable, rng).find(trades)
    }

    /// If a variable is to go `from` one value `to` another: the variable that is in its way in
    /// the market, and the value that would make that a swap.
    pub(super) fn trade(&self, market: Use, from: i64, to: i64) -> Option<(usize, i64)> {
        let (node, own) = (&self.nodes[market.node as usize], self.operand_at(market));
        let other = self.operands_of(node)[node.rule.holder(own.show(to))?];
        let is_another = other.cell() < self.variables() && other.cell() != own.cell();
        is_another.then(|| (other.cell(), other.raw(own.show(from))))
    }

    /// A few neighbouring uses, from a random one on.
    fn some_uses(&self, cell: usize, rng: &mut Rng) -> impl Iterator<Item = Use> + use<'_> {
        const MAX_COUNT: usize = 8;
        let uses = &self.uses[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let (before, after) = uses.split_at(rng.usize(..uses.len().max(1)));
        after.iter().chain(before).take(MAX_COUNT).copied()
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
            None => self.required[place.position as usize].0,
        }
    }
}
