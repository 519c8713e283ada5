//! Which variable to change, and to what: a random descent from a broken requirement or from the cost.

use super::{NO_RULE, RuleNode, ScoreGraph, SumGain, Summand};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::local::candidates::Candidates;
use crate::search::local::rules::{Inputs, Operand, Pull};
use crate::structure::dataflow::ValueTable;

/// A node may blame an input that cannot move as wanted, so it is asked up to so many times.
const TRIES: usize = 32;
/// Overshooting with one term may be the only way to an exact sum, so one descent in so many allows it.
const DESCENTS_PER_OVERSHOOT: u8 = 16;

/// An input of a rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(super) rule: u32,
    pub(super) position: u32,
}

/// A variable, or on the way there any cell, that could mend something by changing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Culprit {
    pub(crate) variable: usize,
    pub(crate) pull: Pull,
    /// A value that would do, as far as that can be told. It need not be in the domain.
    pub(crate) target: i64,
}

impl Culprit {
    pub(crate) fn to_be_zero(variable: usize) -> Self {
        Self { variable, pull: Pull::Down, target: 0 }
    }

    fn new(cell: usize, value: i64, pull: Pull, distance: u64, rng: &mut Rng) -> Self {
        let goes_up = pull == Pull::Up || (pull == Pull::Either && rng.bool());
        let target = if goes_up {
            value.saturating_add_unsigned(distance)
        } else {
            value.saturating_sub_unsigned(distance)
        };
        Self { variable: cell, pull, target }
    }
}

impl ScoreGraph {
    /// A variable that has a part in breaking a requirement, if the descent finds one.
    pub(crate) fn culprit(
        &mut self,
        requirement: usize,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Culprit>, StopReason> {
        self.descend(Culprit::to_be_zero(requirement), candidates, rng, budget)
    }

    /// A variable that has a part in the cost.
    pub(crate) fn culprit_of_cost(
        &mut self,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Culprit>, StopReason> {
        let cell = self.cost.cell();
        // Every order of magnitude is as likely a gain.
        let gain = 1 << rng.u32(..=(self.cost().unsigned_abs() | 1).ilog2());
        let start = Culprit::new(cell, self.values[cell], self.cost.pass(Pull::Down), gain, rng);
        self.descend(start, candidates, rng, budget)
    }

    fn descend(
        &mut self,
        mut blamed: Culprit,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Culprit>, StopReason> {
        while blamed.variable >= self.variable_count {
            let input = match self.nodes[blamed.variable].rule {
                NO_RULE => self.blame_summand(blamed, candidates, rng, budget),
                rule => self.blame_input(rule as usize, blamed, candidates, rng, budget)?,
            };
            budget.spend(1)?;
            let Some(input) = input else { return Ok(None) };
            blamed = input;
        }
        Ok(candidates.only(blamed.variable).is_none().then_some(blamed))
    }

    fn blame_summand(
        &self,
        sum: Culprit,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Culprit> {
        let node = &self.nodes[sum.variable];
        let mut pull = sum.pull;
        if node.is_absolute {
            let may_go_either_way = node.total == 0 || rng.u8(..DESCENTS_PER_OVERSHOOT) == 0;
            pull = if may_go_either_way { Pull::Either } else { pull.reversed_if(node.total < 0) };
        }
        let size = if node.is_absolute { node.total.wrapping_abs() } else { node.total };
        let distance = size.abs_diff(sum.target.clamp(node.low, node.high)).max(1);

        // A few draws find one fairly where many can move, and a scan finds one where few can.
        let summands = self.wiring.summands.get(sum.variable);
        let start = rng.usize(..summands.len().max(1));
        let draws = if summands.len() > 2 { 4 } else { 0 };
        for turn in 0..draws + summands.len() {
            budget.charge(2);
            let position =
                if turn < draws { rng.usize(..summands.len()) } else { start + turn - draws };
            let blamed = match summands[position % summands.len()] {
                Summand::Term(SumGain { cell, weight }) => {
                    let cell = cell as usize;
                    let pull = pull.reversed_if(weight < 0);
                    let steps = distance.div_ceil(weight.unsigned_abs().max(1));
                    let can_follow = self.can_follow(cell, pull, candidates);
                    can_follow.then(|| Culprit::new(cell, self.values[cell], pull, steps, rng))
                }
                Summand::Table(number) => {
                    self.blame_table(&self.wiring.tables[number as usize], pull, candidates, rng)
                }
            };
            if blamed.is_some() {
                return blamed;
            }
        }
        None
    }

    /// The table's cell, with a value at which the table goes the way that it is pulled.
    fn blame_table(
        &self,
        table: &ValueTable,
        pull: Pull,
        candidates: &Candidates,
        rng: &mut Rng,
    ) -> Option<Culprit> {
        /// More would make the blame fairer to tables in which few values will do, and slower.
        const DRAWS: usize = 3;

        let cell = table.variable;
        let now = table.at(self.values[cell]);
        let is_variable = cell < self.variable_count;
        // Outside its window a table is 0, so any value may do only if the result is not 0 now.
        let mut is_any_tried = now != 0 && is_variable;
        for _ in 0..DRAWS {
            let target = match table.results.len() {
                _ if is_any_tried => candidates.of(cell).any(rng),
                _ if now != 0 && !is_variable => self.values[cell].wrapping_add(rng.i64(-2..=2)),
                length => table.first + rng.usize(..length) as i64,
            };
            is_any_tried &= table.results.len() == 1;
            let follows = match pull {
                Pull::Down => table.at(target) < now,
                Pull::Up => table.at(target) > now,
                Pull::Either => table.at(target) != now,
            };
            if follows && (!is_variable || candidates.of(cell).domain.contains(target)) {
                let pull = Pull::Up.reversed_if(target < self.values[cell]);
                return Some(Culprit { variable: cell, pull, target });
            }
            if now == 0 && table.results.len() == 1 {
                break;
            }
        }
        None
    }

    fn blame_input(
        &mut self,
        rule: usize,
        output: Culprit,
        candidates: &Candidates,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Culprit>, StopReason> {
        if self.rules[rule].is_outdated {
            self.evaluate_rule(rule, budget)?;
        }
        let node = &self.rules[rule];
        let inputs = self.inputs_of(node);
        let distance = self.values[output.variable].abs_diff(output.target);
        for _ in 0..TRIES.min(TRIES * node.inputs.len()) {
            budget.spend(node.rule.work_to_blame(&inputs))?;
            let blame = node.rule.blame(&inputs, output.pull, rng);
            let input = self.wiring.operands_of(node)[blame.position];
            let cell = input.cell();
            let pull = input.pass(blame.pull);
            if self.can_follow(cell, pull, candidates) {
                let mut culprit = Culprit::new(cell, self.values[cell], pull, distance, rng);
                if let Some(shown) = node.rule.hint(blame.position, &inputs, rng) {
                    culprit.target = input.raw(shown);
                }
                return Ok(Some(culprit));
            }
        }
        Ok(None)
    }

    /// Whether the cell has room to go the way that it is pulled.
    fn can_follow(&self, cell: usize, pull: Pull, candidates: &Candidates) -> bool {
        let (least, greatest) = if cell < self.variable_count {
            candidates.of(cell).domain.bounds()
        } else {
            (self.nodes[cell].low, self.nodes[cell].high)
        };
        match pull {
            Pull::Down => self.values[cell] > least,
            Pull::Up => self.values[cell] < greatest,
            Pull::Either => least != greatest,
        }
    }

    /// A value for the variable that would suit one of the nodes that read it.
    pub(crate) fn hint(&self, variable: usize, rng: &mut Rng) -> Option<i64> {
        let sums = self.wiring.sums.get(variable);
        let lists = self.wiring.value_lists[variable];
        let readers = sums.len() + self.wiring.uses.get(variable).len();
        let chosen = rng.usize(..(readers + usize::from(lists.count > 0)).max(1));
        if chosen == readers {
            return (lists.count > 0).then(|| lists.first + i64::from(rng.u32(..lists.count)));
        }
        // What brings the sum to 0, or just to either side of it.
        if let Some(&SumGain { cell, weight }) = sums.get(chosen) {
            let aside = rng.one_of(&[0, 0, 1, -1])?;
            let step = self.nodes[cell as usize].total.checked_div(weight)?.checked_add(aside)?;
            return self.values[variable].checked_sub(step);
        }
        for place in self.some_uses(variable, rng) {
            let node = &self.rules[place.rule as usize];
            let hint = node.rule.hint(place.position as usize, &self.inputs_of(node), rng);
            if let Some(shown) = hint {
                return Some(self.operand_at(place).raw(shown));
            }
        }
        None
    }

    /// Another variable that a node reads beside this one, if a draw finds one.
    pub(crate) fn sibling(&self, variable: usize, rng: &mut Rng) -> Option<usize> {
        let wiring = &self.wiring;
        let sums = wiring.sums.get(variable);
        let at_value = wiring.sums_at(wiring.value_lists[variable], self.values[variable]);
        let uses = wiring.uses.get(variable);
        let chosen = rng.usize(..(sums.len() + at_value.len() + uses.len()).max(1));
        let cell = match sums.iter().chain(at_value).nth(chosen) {
            Some(sum) => match rng.one_of(wiring.summands.get(sum.cell as usize))? {
                Summand::Term(input) => input.cell as usize,
                Summand::Table(number) => wiring.tables[number as usize].variable,
            },
            None => {
                let node = &self.rules[rng.one_of(uses)?.rule as usize];
                rng.one_of(wiring.operands_of(node))?.cell()
            }
        };
        (cell < self.variable_count && cell != variable).then_some(cell)
    }

    /// A use of the variable among terms that leave few values free, and so had better swap them.
    pub(crate) fn use_for_swaps(&self, variable: usize, rng: &mut Rng) -> Option<Use> {
        let mut uses = self.some_uses(variable, rng);
        uses.find(|place| self.rules[place.rule as usize].rule.favours_swaps())
    }

    /// The other half of a swap, if the variable at this place goes `from` one value `to` another:
    /// the variable that is in its way, with the value that it leaves.
    pub(crate) fn swap_partner(&self, place: Use, from: i64, to: i64) -> Option<(usize, i64)> {
        let node = &self.rules[place.rule as usize];
        let own = self.operand_at(place);
        let other = self.wiring.operands_of(node)[node.rule.holder(own.show(to))?];
        let is_another_variable = other.cell() < self.variable_count && other.cell() != own.cell();
        is_another_variable.then(|| (other.cell(), other.raw(own.show(from))))
    }

    /// A few neighbouring uses, from a random one on.
    fn some_uses(&self, cell: usize, rng: &mut Rng) -> impl Iterator<Item = Use> + use<'_> {
        /// Keeps a draw cheap for a variable that many rules read.
        const MOST_USES: usize = 8;

        let uses = self.wiring.uses.get(cell);
        let (before, after) = uses.split_at(rng.usize(..uses.len().max(1)));
        after.iter().chain(before).take(MOST_USES).copied()
    }

    fn inputs_of(&self, node: &RuleNode) -> Inputs<'_> {
        Inputs::new(self.wiring.operands_of(node), &self.values)
    }

    fn operand_at(&self, place: Use) -> Operand {
        self.wiring.operands_of(&self.rules[place.rule as usize])[place.position as usize]
    }
}
