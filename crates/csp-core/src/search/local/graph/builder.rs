//! Puts a graph together from its nodes, and leaves out those that no requirement and no cost depends on.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Sleeper;
use super::{
    LevelQueue, NO_RULE, Node, RuleNode, ScoreGraph, SumGain, Summand, Use, ValueLists, Wiring,
};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::propagation::verifier::Verifier;
use crate::search::local::random::Pool;
use crate::search::local::rules::{LookUp, Operand, Rule};
use crate::sorting;
use crate::structure::dataflow::ValueTable;

/// A longer table is looked up by a rule, since listing it by value would take more memory than it saves time.
const LONGEST_LISTED: usize = 256;
/// The tables of a cell are listed by value only this near to the first of them.
const FURTHEST_LISTED: u64 = 1 << 12;

/// What the node of a sum gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SumShape {
    Total,
    /// The total, or 0 if that is more.
    Excess,
    /// 1 if the total is above 0, and otherwise 0.
    IsPositive,
    Size,
    IsNotZero,
}

/// A sum of cells, and of tables whose variables are cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellSum {
    pub(crate) constant: i64,
    terms: Vec<SumGain>,
    pub(crate) tables: Vec<ValueTable>,
}

impl CellSum {
    pub(crate) fn of(operand: Operand) -> Self {
        let mut sum = Self::default();
        sum.add(1, operand);
        sum
    }

    pub(crate) fn add(&mut self, weight: i64, operand: Operand) {
        self.constant = self.constant.wrapping_add(weight.wrapping_mul(operand.show(0)));
        if !operand.is_constant() {
            let weight = if operand.is_negated() { weight.wrapping_neg() } else { weight };
            self.terms.push(SumGain { cell: operand.cell() as u32, weight });
        }
    }
}

#[derive(Debug)]
pub(crate) struct GraphBuilder {
    values: Vec<i64>,
    nodes: Vec<Node>,
    rules: Vec<RuleNode>,
    summands: Lists<Summand>,
    tables: Vec<ValueTable>,
    operands: Vec<Operand>,
    /// By variable.
    is_placed_in_turn: Vec<bool>,
    /// By cell: the last variable in turn that it depends on, and whether it has a use before that is placed.
    last_variables: Vec<u32>,
    is_awake: Vec<bool>,
    /// By cell, the first value of the first table of it.
    table_anchors: FxHashMap<usize, i64>,
}

const VARIABLE: Node = Node {
    total: 0,
    low: i64::MIN,
    high: i64::MAX,
    level: 0,
    weight: 0,
    rule: NO_RULE,
    is_absolute: false,
    is_waiting: false,
};

impl GraphBuilder {
    /// For each variable there is a placeholder, and whether it will be [placed](ScoreGraph::place) in turn.
    pub(crate) fn new(placeholders: Vec<i64>, is_placed_in_turn: Vec<bool>) -> Self {
        let count = placeholders.len();
        let mut summands = Lists::new();
        let mut last_variables = Vec::with_capacity(count);
        for (variable, &is_in_turn) in (0..).zip(&is_placed_in_turn) {
            summands.push(&[]);
            last_variables.push(if is_in_turn { variable } else { 0 });
        }
        Self {
            values: placeholders,
            nodes: vec![VARIABLE; count],
            rules: Vec::new(),
            summands,
            tables: Vec::new(),
            operands: Vec::new(),
            is_placed_in_turn,
            last_variables,
            is_awake: vec![true; count],
            table_anchors: FxHashMap::default(),
        }
    }

    pub(crate) fn sum(&mut self, sum: CellSum, shape: SumShape) -> Operand {
        let node = node_of(shape);
        match (&sum.terms[..], shape) {
            _ if !sum.tables.is_empty() => {}
            ([], _) => {
                return Operand::constant(Node { total: sum.constant, ..node }.value_of_sum());
            }
            (&[SumGain { cell, weight: weight @ (1 | -1) }], SumShape::Total) => {
                let operand = Operand::of_cell(cell as usize);
                return if weight == 1 { operand } else { operand.negated() }.plus(sum.constant);
            }
            _ => {}
        }
        Operand::of_cell(self.add_sum(sum, node))
    }

    /// The violation is the sum in this shape, which is never below 0.
    pub(crate) fn require(&mut self, sum: CellSum, shape: SumShape) {
        self.add_sum(sum, Node { weight: 1, ..node_of(shape) });
    }

    /// A cell that equals the operand.
    pub(crate) fn cell_for(&mut self, operand: Operand) -> usize {
        if operand == Operand::of_cell(operand.cell()) {
            return operand.cell();
        }
        self.add_sum(CellSum::of(operand), node_of(SumShape::Total))
    }

    fn add_sum(&mut self, mut sum: CellSum, mut node: Node) -> usize {
        let mut summands = Vec::with_capacity(sum.terms.len() + sum.tables.len());
        let mut inputs = Vec::with_capacity(summands.capacity());
        for table in std::mem::take(&mut sum.tables) {
            let cell = table.variable;
            let anchor = *self.table_anchors.entry(cell).or_insert(table.first);
            if table.results.len() > LONGEST_LISTED
                || anchor.abs_diff(table.first) > FURTHEST_LISTED
            {
                let result = self.rule(LookUp(table), &[Operand::of_cell(cell)]);
                sum.add(1, result);
                continue;
            }
            node.total = node.total.wrapping_add(table.at(self.values[cell]));
            summands.push(Summand::Table(self.tables.len() as u32));
            self.tables.push(table);
            inputs.push(cell);
        }
        node.total = node.total.wrapping_add(sum.constant);
        for share in sum.terms {
            let part = share.weight.wrapping_mul(self.values[share.cell as usize]);
            node.total = node.total.wrapping_add(part);
            summands.push(Summand::Term(share));
            inputs.push(share.cell as usize);
        }

        // A requirement that the placeholders keep, such as a capacity, can guide the start from its first step.
        let is_broken = node.weight > 0 && node.value_of_sum() > 0;
        let is_awake = !is_broken && inputs.iter().all(|&cell| self.is_awake[cell]);
        let value = if is_awake { node.value_of_sum() } else { 0 };
        self.summands.push(&summands);
        self.add_node(node, value, is_awake, &inputs)
    }

    pub(crate) fn rule(&mut self, mut rule: impl Rule, inputs: &[Operand]) -> Operand {
        let cells = Vec::from_iter(inputs.iter().map(|input| input.cell()));
        let is_variable = |cell: usize| cell < self.is_placed_in_turn.len();
        for (position, (input, &cell)) in inputs.iter().zip(&cells).enumerate() {
            let is_held_back = rule.is_eager() && is_variable(cell) && self.is_placed_in_turn[cell];
            if !is_held_back {
                rule.update(position, None, input.read(&self.values));
            }
        }
        let is_awake = rule.is_eager() && cells.iter().all(|&cell| is_variable(cell));

        let first = self.operands.len() as u32;
        self.operands.extend(inputs);
        let end = u32::try_from(self.operands.len()).expect("a model has under 2^32 terms");
        let node = Node { rule: self.rules.len() as u32, ..VARIABLE };
        self.summands.push(&[]);
        let cell = self.add_node(node, 0, is_awake, &cells);
        self.rules.push(RuleNode {
            rule: Box::new(rule),
            cell: cell as u32,
            inputs: first..end,
            is_outdated: false,
        });
        Operand::of_cell(cell)
    }

    fn add_node(&mut self, mut node: Node, value: i64, is_awake: bool, inputs: &[usize]) -> usize {
        node.level = 1 + inputs.iter().map(|&cell| self.nodes[cell].level).max().unwrap_or(0);
        node.is_waiting = !is_awake;
        let last_variable = inputs.iter().map(|&cell| self.last_variables[cell]).max();
        self.last_variables.push(last_variable.unwrap_or(0));
        self.is_awake.push(is_awake);
        self.nodes.push(node);
        self.values.push(value);
        self.nodes.len() - 1
    }

    pub(crate) fn finish(
        mut self,
        cost: Operand,
        verifier: Verifier,
        budget: &mut Budget,
    ) -> Result<ScoreGraph, StopReason> {
        let live = self.live_nodes(cost, budget)?;
        let mut sums = Vec::new();
        let mut tables = Vec::new();
        let mut uses = Vec::new();
        let mut sleepers = Vec::new();
        let highest = self.nodes.iter().map(|node| node.level).max().unwrap_or(0);
        let mut queue = LevelQueue {
            by_level: vec![Vec::new(); highest as usize + 1],
            levels: BinaryHeap::new(),
        };

        for &cell in &live {
            budget.spend(1 + self.summands.get(cell as usize).len())?;
            for &summand in self.summands.get(cell as usize) {
                match summand {
                    Summand::Term(input) => sums.push((input.cell, SumGain { cell, ..input })),
                    Summand::Table(number) => tables.push((cell, &self.tables[number as usize])),
                }
            }
            let rule = self.nodes[cell as usize].rule;
            for (position, input) in (0..).zip(self.inputs_of_rule(rule)) {
                budget.spend(1)?;
                if !input.is_constant() {
                    uses.push((input.cell() as u32, Use { rule, position }));
                }
            }

            if !self.is_awake[cell as usize] {
                sleepers.push(Sleeper { cell, wakes_with: self.last_variables[cell as usize] });
            } else if rule != NO_RULE {
                queue.push(cell, &mut self.nodes[cell as usize]);
            }
        }
        sorting::sort_by_key(&mut sleepers, |sleeper| u32::MAX - sleeper.wakes_with);

        let cells = self.nodes.len();
        let uses_by_cell = Lists::grouped(cells, &uses);
        drop(uses);
        let (value_lists, by_value) = list_by_value(&tables, cells, budget)?;
        let variable_count = self.is_placed_in_turn.len();
        Ok(ScoreGraph {
            wiring: Wiring {
                sums: Lists::grouped(cells, &sums),
                value_lists,
                by_value,
                uses: uses_by_cell,
                summands: self.summands,
                tables: self.tables,
                operands: self.operands,
                is_placed_in_turn: self.is_placed_in_turn,
            },
            saved: self.values[..variable_count].to_vec(),
            values: self.values,
            nodes: self.nodes,
            rules: self.rules,
            verifier,
            variable_count,
            cost,
            queue,
            work: 0,
            earlier_values: Vec::new(),
            earlier_totals: Vec::new(),
            rule_updates: Vec::new(),
            violation: 0,
            kept_violation: 0,
            plain_violation: 0,
            kept_values: vec![0; cells],
            broken: Pool::new(cells),
            unsaved: Pool::new(variable_count),
            sleepers,
        })
    }

    fn inputs_of_rule(&self, rule: u32) -> &[Operand] {
        match self.rules.get(rule as usize) {
            Some(node) => &self.operands[node.inputs.start as usize..node.inputs.end as usize],
            None => &[],
        }
    }

    /// The requirements, the cost and the nodes that those depend on, in order.
    fn live_nodes(&self, cost: Operand, budget: &mut Budget) -> Result<Vec<u32>, StopReason> {
        let mut is_read = vec![false; self.nodes.len()];
        is_read[cost.cell()] = true;
        let mut live = Vec::new();
        for cell in (self.is_placed_in_turn.len()..self.nodes.len()).rev() {
            if !is_read[cell] && self.nodes[cell].weight == 0 {
                continue;
            }
            budget.spend(1)?;
            live.push(cell as u32);
            for summand in self.summands.get(cell) {
                match *summand {
                    Summand::Term(input) => is_read[input.cell as usize] = true,
                    Summand::Table(number) => is_read[self.tables[number as usize].variable] = true,
                }
            }
            for input in self.inputs_of_rule(self.nodes[cell].rule) {
                is_read[input.cell()] = true;
            }
        }
        live.reverse();
        Ok(live)
    }
}

fn node_of(shape: SumShape) -> Node {
    let is_absolute = matches!(shape, SumShape::Size | SumShape::IsNotZero);
    match shape {
        SumShape::Total => VARIABLE,
        SumShape::Excess | SumShape::Size => Node { low: 0, is_absolute, ..VARIABLE },
        SumShape::IsPositive | SumShape::IsNotZero => {
            Node { low: 0, high: 1, is_absolute, ..VARIABLE }
        }
    }
}

/// Each table comes with the cell of the sum that has it.
fn list_by_value(
    tables: &[(u32, &ValueTable)],
    cells: usize,
    budget: &mut Budget,
) -> Result<(Vec<ValueLists>, Lists<SumGain>), StopReason> {
    let mut windows = vec![None; cells];
    for (_, table) in tables {
        let (first, last) = table.window().into_inner();
        let (least, greatest) = windows[table.variable].get_or_insert((first, last));
        *least = first.min(*least);
        *greatest = last.max(*greatest);
    }

    let mut value_lists = Vec::with_capacity(cells);
    let mut first_list = 0;
    for window in windows {
        let (first, last) = window.unwrap_or((0, -1));
        let count = (last - first + 1) as u32;
        value_lists.push(ValueLists { first, first_list, count });
        first_list += count;
    }

    let mut shares = Vec::new();
    for &(cell, table) in tables {
        budget.spend(table.results.len())?;
        let lists = value_lists[table.variable];
        for (list, &weight) in
            (lists.first_list + (table.first - lists.first) as u32..).zip(&*table.results)
        {
            if weight != 0 {
                shares.push((list, SumGain { cell, weight }));
            }
        }
    }
    Ok((value_lists, Lists::grouped(first_list as usize, &shares)))
}
