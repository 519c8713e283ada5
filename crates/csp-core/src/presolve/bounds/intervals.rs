//! The least and the greatest value of each variable, as far as the simplest constraints tell.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::domain::Domain;
use crate::domain::interval::{Interval, floor_quotient};
use crate::flat::{Flat, FlatModel, Function, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::store::IntVar;

/// Bounds can creep round a ring for very long. So narrowing ends after about this many passes over the model, which is
/// enough for a chain that is stated in its order or against it.
const MOST_PASSES: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Intervals<'a> {
    pub(super) model: &'a FlatModel,
    /// By variable.
    bounds: Vec<Interval>,
    /// By variable, the positions of the constraints that narrow by it.
    readers: Arc<Lists<u32>>,
    /// The size of those constraints in all.
    size: usize,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    is_empty: bool,
}

fn narrows(flat: &Flat) -> bool {
    let is_simple = matches!(
        flat.statement,
        Statement::Linear(_, Relation::AtMost | Relation::Equal)
            | Statement::Function { .. }
            | Statement::Member(..)
    );
    is_simple && !matches!(flat.reification, Reification::Implied(_))
}

impl<'a> Intervals<'a> {
    pub(super) fn new(model: &'a FlatModel, budget: &mut Budget) -> Result<Self, StopReason> {
        let variables = &model.variables;
        let mut mentions = Vec::new();
        let mut queue = VecDeque::new();
        let mut size = 0;
        for (position, flat) in
            (0..).zip(model.constraints.iter()).filter(|(_, flat)| narrows(flat))
        {
            budget.spend(4 * flat.size())?;
            size += flat.size();
            queue.push_back(position);
            flat.statement.visit_views(&mut |view| {
                if !view.is_constant() {
                    mentions.push((view.index() as u32, position));
                }
            });
        }
        Ok(Self {
            model,
            bounds: (0..variables.len())
                .map(|index| variables.bounds(variables.handle(index)))
                .collect(),
            readers: Arc::new(Lists::grouped(variables.len(), &mentions)),
            size,
            queue,
            is_queued: model.constraints.iter().map(narrows).collect(),
            is_empty: false,
        })
    }

    pub(super) fn of(&self, view: IntVar) -> Interval {
        let Interval { low, high } =
            self.bounds[view.index()].times(if view.is_negated() { -1 } else { 1 });
        Interval::new(low + i128::from(view.offset()), high + i128::from(view.offset()))
    }

    pub(super) fn keep_at_most(&mut self, view: IntVar, limit: i128) {
        self.keep_within(view, Interval::new(self.of(view).low, limit));
    }

    fn keep_at_least(&mut self, view: IntVar, limit: i128) {
        self.keep_within(view, Interval::new(limit, self.of(view).high));
    }

    fn keep_within(&mut self, view: IntVar, allowed: Interval) {
        let old = self.of(view);
        let new = old.meet(allowed);
        if new.low > new.high {
            self.is_empty = true;
        } else if new != old {
            let offset = i128::from(view.offset());
            let shifted = Interval::new(new.low - offset, new.high - offset);
            self.bounds[view.index()] = shifted.times(if view.is_negated() { -1 } else { 1 });
            // The latest change goes first, so that it runs along a chain at once.
            for &reader in self.readers.get(view.index()) {
                if !std::mem::replace(&mut self.is_queued[reader as usize], true) {
                    let is_short = self.model.constraints[reader as usize].size() <= 4;
                    if is_short {
                        self.queue.push_front(reader);
                    } else {
                        self.queue.push_back(reader);
                    }
                }
            }
        }
    }

    /// False only if there is no solution within the intervals.
    pub(super) fn narrow(&mut self, budget: &mut Budget) -> Result<bool, StopReason> {
        budget.spend(self.bounds.len())?;
        let mut size_left = MOST_PASSES * self.size;
        while let Some(position) =
            self.queue.pop_front().filter(|_| !self.is_empty && size_left > 0)
        {
            self.is_queued[position as usize] = false;
            let flat = &self.model.constraints[position as usize];
            budget.spend(8 * flat.size())?;
            size_left = size_left.saturating_sub(flat.size());
            self.narrow_by(flat);
        }
        Ok(!self.is_empty)
    }

    fn narrow_by(&mut self, flat: &Flat) {
        match (&flat.statement, flat.reification) {
            (Statement::Linear(sum, relation), Reification::Required) => {
                self.keep_at_most_zero(sum, 1);
                if *relation == Relation::Equal {
                    self.keep_at_most_zero(sum, -1);
                }
            }
            (Statement::Linear(sum, Relation::AtMost), Reification::Reified(truth)) => {
                if self.least_of(sum, 1) > 0 {
                    self.keep_at_most(truth, 0);
                } else if self.least_of(sum, -1) >= 0 {
                    self.keep_at_least(truth, 1);
                }
            }
            (Statement::Member(view, values), Reification::Reified(truth)) => {
                let Interval { low, high } = self.of(*view);
                let range = Domain::from_ranges([(low, high)], false);
                let outside = range.without(values);
                if outside.is_empty() {
                    self.keep_at_least(truth, 1);
                } else if outside == range {
                    self.keep_at_most(truth, 0);
                }
            }
            (Statement::Function { function, operands, result }, _) => {
                self.narrow_function(*function, operands, *result)
            }
            _ => {}
        }
    }

    /// The least value of a sum times a sign.
    pub(super) fn least_of(&self, sum: &Sum, sign: i128) -> i128 {
        let least_of_term = |&(weight, var): &(i128, IntVar)| {
            weight.abs() * self.of(var).times(sign * weight.signum()).low
        };
        sign * sum.constant + sum.terms.iter().map(least_of_term).sum::<i128>()
    }

    fn keep_at_most_zero(&mut self, sum: &Sum, sign: i128) {
        let slack = -self.least_of(sum, sign);
        for &(weight, var) in &sum.terms {
            let reach = floor_quotient(slack, weight.abs());
            if sign * weight > 0 {
                self.keep_at_most(var, self.of(var).low + reach);
            } else {
                self.keep_at_least(var, self.of(var).high - reach);
            }
        }
    }

    fn narrow_function(&mut self, function: Function, operands: &[IntVar], result: IntVar) {
        match function {
            Function::Maximum => {
                let Interval { high, .. } = self.of(result);
                for &operand in operands {
                    self.keep_at_most(operand, high);
                    self.keep_at_least(result, self.of(operand).low);
                }
            }
            Function::Minimum => {
                let Interval { low, .. } = self.of(result);
                for &operand in operands {
                    self.keep_at_least(operand, low);
                    self.keep_at_most(result, self.of(operand).high);
                }
            }
            Function::Element => {
                let index = operands[0];
                let mut chosen = Interval::EMPTY;
                for (position, &item) in (0..).zip(&operands[1..]) {
                    if self.of(index).contains(position.into())
                        && self.model.variables.contains(index, position)
                    {
                        chosen = chosen.join(self.of(item));
                    }
                }
                self.keep_within(result, chosen);
            }
            _ => {}
        }
    }
}
