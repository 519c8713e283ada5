//! The model as a circuit, through which a change to a variable flows as far as it matters.
//!
//! Each variable and each node has a *cell*. Most nodes are sums, cut down to a range: that makes totals, truths and
//! penalties. The others have a [`Rule`]. The value of a constraint is its *score*: above 0 it is broken by that much,
//! and otherwise it holds. So `1 - score` is the score of its negation.
//!
//! A move [sets](ScoreGraph::set) some variables and [settles](ScoreGraph::settle) the graph. Then it is kept or undone.

mod blame;
mod builder;
mod waking;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

pub(super) use blame::{Culprit, Use};
pub(super) use builder::{CellSum, GraphBuilder, SumShape};

use super::random::Pool;
use super::rules::{Inputs, Operand, Rule};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::propagation::verifier::Verifier;
use crate::structure::dataflow::ValueTable;

/// The `rule` of a cell that is a variable or a sum.
const NO_RULE: u32 = u32::MAX;
/// The work of telling a rule of a change, and of evaluating it. Adding to a sum is 1.
const WORK_FOR_A_RULE: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Node {
    total: i64,
    /// The value of a sum is its total or the size of that, kept within these.
    low: i64,
    high: i64,
    /// It is above the levels of all its inputs. A variable's is 0.
    level: u32,
    /// Above 0 for a requirement, whose value is its violation.
    weight: u32,
    rule: u32,
    is_absolute: bool,
    /// Whether it is queued, or has not been [woken](waking).
    is_waiting: bool,
}

impl Node {
    #[inline]
    fn value_of_sum(&self) -> i64 {
        let total = if self.is_absolute { self.total.wrapping_abs() } else { self.total };
        total.max(self.low).min(self.high)
    }
}

#[derive(Debug)]
struct RuleNode {
    rule: Box<dyn Rule>,
    cell: u32,
    inputs: Range<u32>,
    /// Whether what the rule has worked out is of a move that was undone.
    is_outdated: bool,
}

/// What a sum gains when one of its inputs rises by 1, or takes a certain value.
#[derive(Clone, Copy, Debug)]
struct SumGain {
    cell: u32,
    weight: i64,
}

/// The lists of `Wiring::by_value` for one cell, one for each value from `first` on.
#[derive(Clone, Copy, Debug, Default)]
struct ValueLists {
    first: i64,
    first_list: u32,
    count: u32,
}

/// One part of a sum.
#[derive(Clone, Copy, Debug)]
enum Summand {
    Term(SumGain),
    /// A position in `Wiring::tables`.
    Table(u32),
}

/// What reads what. It never changes.
#[derive(Debug)]
struct Wiring {
    /// By cell, the sums that have it as a term.
    sums: Lists<SumGain>,
    value_lists: Vec<ValueLists>,
    /// The sums that have a table of a cell.
    by_value: Lists<SumGain>,
    /// By cell, the rules that read it.
    uses: Lists<Use>,
    /// By cell.
    summands: Lists<Summand>,
    /// The variable of each is a cell.
    tables: Vec<ValueTable>,
    /// The rules' inputs, end to end.
    operands: Vec<Operand>,
    /// By variable, whether the start [places](waking) it. Structures set the others.
    is_placed_in_turn: Vec<bool>,
}

impl Wiring {
    #[inline]
    fn sums_at(&self, lists: ValueLists, value: i64) -> &[SumGain] {
        let place = value.wrapping_sub(lists.first) as u64;
        if place >= lists.count.into() {
            return &[];
        }
        self.by_value.get(lists.first_list as usize + place as usize)
    }

    fn operands_of(&self, node: &RuleNode) -> &[Operand] {
        &self.operands[node.inputs.start as usize..node.inputs.end as usize]
    }
}

/// What a cell's value or total was.
#[derive(Clone, Copy, Debug)]
struct Earlier {
    cell: u32,
    number: i64,
}

#[derive(Clone, Copy, Debug)]
struct RuleUpdate {
    place: Use,
    old: i64,
    new: i64,
}

/// A node that has not been [woken](waking).
#[derive(Clone, Copy, Debug)]
struct Sleeper {
    cell: u32,
    /// The variable with which it wakes. That is 0 for one that depends only on variables that structures set.
    wakes_with: u32,
}

/// The nodes to evaluate again. Lower levels go first, so none is evaluated twice.
#[derive(Debug, Default)]
struct LevelQueue {
    by_level: Vec<Vec<u32>>,
    /// The levels that have any.
    levels: BinaryHeap<Reverse<u32>>,
}

impl LevelQueue {
    #[inline]
    fn push(&mut self, cell: u32, node: &mut Node) {
        node.is_waiting = true;
        let cells = &mut self.by_level[node.level as usize];
        if cells.is_empty() {
            self.levels.push(Reverse(node.level));
        }
        cells.push(cell);
    }
}

#[derive(Debug)]
pub(super) struct ScoreGraph {
    wiring: Wiring,
    /// By cell: the variables', then the nodes'.
    values: Vec<i64>,
    nodes: Vec<Node>,
    rules: Vec<RuleNode>,
    verifier: Verifier,
    variable_count: usize,
    cost: Operand,
    queue: LevelQueue,
    /// The work since the graph last settled.
    work: usize,
    /// What the move has changed, in order.
    earlier_values: Vec<Earlier>,
    earlier_totals: Vec<Earlier>,
    rule_updates: Vec<RuleUpdate>,
    /// The sum of the violations, each times its weight: now, and before the move.
    violation: i128,
    kept_violation: i128,
    plain_violation: i128,
    /// By cell, a requirement's violation before the move.
    kept_values: Vec<i64>,
    /// The cells of the requirements that were broken before the move.
    broken: Pool,
    /// The variables' values when they were last [saved](Self::save), and those that may have changed since.
    saved: Vec<i64>,
    unsaved: Pool,
    /// The nodes that have still to be woken, the next one last.
    sleepers: Vec<Sleeper>,
}

/// Freeing millions of rules one by one would keep a stopped search from returning.
impl Drop for ScoreGraph {
    fn drop(&mut self) {
        /// Starting a thread pays only for a large graph.
        const MOST_TO_FREE_HERE: usize = 1 << 18;
        if self.rules.len() > MOST_TO_FREE_HERE {
            let rules = std::mem::take(&mut self.rules);
            // If the system refuses the thread, they are freed here after all.
            let _ = std::thread::Builder::new().spawn(move || drop(rules));
        }
    }
}

/// Changing.
impl ScoreGraph {
    #[inline]
    pub(super) fn set(&mut self, variable: usize, value: i64) {
        if self.values[variable] != value {
            self.write(variable, value);
        }
    }

    /// Brings the nodes up to date. After a stop, the graph is of no more use.
    pub(super) fn settle(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        while let Some(Reverse(level)) = self.queue.levels.pop() {
            while let Some(cell) = self.queue.by_level[level as usize].pop() {
                self.evaluate(cell as usize, budget)?;
            }
        }
        budget.spend(std::mem::take(&mut self.work))
    }

    #[inline]
    fn evaluate(&mut self, cell: usize, budget: &mut Budget) -> Result<(), StopReason> {
        let node = &mut self.nodes[cell];
        node.is_waiting = false;
        let weight = node.weight;
        let value = match node.rule {
            NO_RULE => node.value_of_sum(),
            rule => self.evaluate_rule(rule as usize, budget)?,
        };
        let old = self.values[cell];
        if value == old {
            return Ok(());
        }
        if weight > 0 {
            self.violation += i128::from(weight) * i128::from(value - old);
        }
        self.write(cell, value);
        Ok(())
    }

    fn evaluate_rule(&mut self, number: usize, budget: &mut Budget) -> Result<i64, StopReason> {
        let node = &mut self.rules[number];
        node.is_outdated = false;
        budget.spend(WORK_FOR_A_RULE)?;
        let inputs = Inputs::new(self.wiring.operands_of(node), &self.values);
        node.rule.evaluate(&inputs, &mut self.verifier, budget)
    }

    /// Gives a cell another value, and tells all that read it.
    fn write(&mut self, cell: usize, new: i64) {
        let old = std::mem::replace(&mut self.values[cell], new);
        self.earlier_values.push(Earlier { cell: cell as u32, number: old });

        let Self { wiring, values, nodes, queue, earlier_totals, .. } = self;
        let totals_before = earlier_totals.len();
        let mut add = |shares: &[SumGain], factor: i64| {
            for &SumGain { cell, weight } in shares {
                let node = &mut nodes[cell as usize];
                earlier_totals.push(Earlier { cell, number: node.total });
                node.total = node.total.wrapping_add(weight.wrapping_mul(factor));
                if !node.is_waiting && node.value_of_sum() != values[cell as usize] {
                    queue.push(cell, node);
                }
            }
        };
        add(wiring.sums.get(cell), new.wrapping_sub(old));
        let lists = wiring.value_lists[cell];
        if lists.count > 0 {
            add(wiring.sums_at(lists, old), -1);
            add(wiring.sums_at(lists, new), 1);
        }
        self.work += 2 + earlier_totals.len() - totals_before;

        for &place in wiring.uses.get(cell) {
            let node = &mut self.rules[place.rule as usize];
            let operand = wiring.operands_of(node)[place.position as usize];
            let update = RuleUpdate { place, old: operand.show(old), new: operand.show(new) };
            node.rule.update(place.position as usize, Some(update.old), update.new);
            self.rule_updates.push(update);
            self.work += WORK_FOR_A_RULE;
            if !nodes[node.cell as usize].is_waiting {
                queue.push(node.cell, &mut nodes[node.cell as usize]);
            }
        }
    }

    /// Ends a move that has settled.
    pub(super) fn keep(&mut self) {
        for Earlier { cell, .. } in self.earlier_values.drain(..) {
            let cell = cell as usize;
            if cell < self.variable_count {
                self.unsaved.put(cell, true);
            } else if self.nodes[cell].weight > 0 {
                let new = self.values[cell];
                let old = std::mem::replace(&mut self.kept_values[cell], new);
                self.plain_violation += i128::from(new - old);
                self.broken.put(cell, new > 0);
            }
        }
        self.earlier_totals.clear();
        self.rule_updates.clear();
        self.kept_violation = self.violation;
    }

    /// Takes back a move, which need not have settled.
    pub(super) fn undo(&mut self) {
        while let Some(Reverse(level)) = self.queue.levels.pop() {
            for cell in self.queue.by_level[level as usize].drain(..) {
                self.nodes[cell as usize].is_waiting = false;
            }
        }
        for Earlier { cell, number } in self.earlier_values.drain(..).rev() {
            self.values[cell as usize] = number;
        }
        for Earlier { cell, number } in self.earlier_totals.drain(..).rev() {
            self.nodes[cell as usize].total = number;
        }
        for RuleUpdate { place, old, new } in self.rule_updates.drain(..).rev() {
            let node = &mut self.rules[place.rule as usize];
            node.rule.update(place.position as usize, Some(new), old);
            node.is_outdated = true;
        }
        self.violation = self.kept_violation;
    }

    /// Between moves. A weight is above 0.
    pub(super) fn set_weight(&mut self, requirement: usize, weight: u32) {
        let old = std::mem::replace(&mut self.nodes[requirement].weight, weight);
        let growth = i128::from(weight) - i128::from(old);
        self.violation += growth * i128::from(self.values[requirement]);
        self.kept_violation = self.violation;
    }

    /// Between moves. It takes time by the variables that have changed since it was last called.
    pub(super) fn save(&mut self) {
        while let Some(variable) = self.unsaved.pop() {
            self.saved[variable] = self.values[variable];
        }
    }
}

/// Asking.
impl ScoreGraph {
    #[inline]
    pub(super) fn value(&self, variable: usize) -> i64 {
        self.values[variable]
    }

    /// By variable. Only a free one's value means anything.
    pub(super) fn values(&self) -> &[i64] {
        &self.values[..self.variable_count]
    }

    pub(super) fn saved(&self) -> &[i64] {
        &self.saved
    }

    /// The sum of the violations, each times its weight.
    #[inline]
    pub(super) fn violation(&self) -> i128 {
        self.violation
    }

    #[inline]
    pub(super) fn cost(&self) -> i64 {
        self.cost.read(&self.values)
    }

    pub(super) fn requirement_count(&self) -> usize {
        self.nodes.iter().filter(|node| node.weight > 0).count()
    }

    pub(super) fn weight(&self, requirement: usize) -> u32 {
        self.nodes[requirement].weight
    }

    /// The requirements that were broken before the move.
    pub(super) fn broken(&self) -> &Pool {
        &self.broken
    }

    /// The sum of the violations without their weights, between moves.
    pub(super) fn plain_violation(&self) -> i128 {
        self.plain_violation
    }

    /// The requirements that are broken now, and that the move has changed. One may come twice.
    pub(super) fn broken_by_move(&self) -> impl Iterator<Item = usize> {
        let cells = self.earlier_values.iter().map(|earlier| earlier.cell as usize);
        cells.filter(|&cell| self.nodes[cell].weight > 0 && self.values[cell] > 0)
    }

    /// Whether any node reads the variable.
    pub(super) fn reads(&self, variable: usize) -> bool {
        let wiring = &self.wiring;
        !wiring.sums.get(variable).is_empty()
            || !wiring.uses.get(variable).is_empty()
            || wiring.value_lists[variable].count > 0
            || self.cost.cell() == variable
    }
}
