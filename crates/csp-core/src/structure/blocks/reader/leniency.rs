//! What is done with a constraint that cannot be put in terms of marks. Leaving it out makes the view a *relaxation*,
//! whose bound still holds.
//!
//! - A rule on a few decisions is read as the combinations of values that it forbids.
//! - A term of the cost counts as its best value.
//! - Anything else is left out, with all that depends on it.

use super::BlockReader;
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{Flat, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::blocks::form::{FAR, MarkForm};
use crate::structure::blocks::marks::{Mark, MarkTerm};
use crate::structure::definitions::Definitions;

/// The most combinations of values that are tried for one rule, and the most definitions that it may rest on.
const MOST_COMBINATIONS: usize = 1 << 10;
const MOST_DEFINITIONS: usize = 32;

/// With more terms left out, the view's cost says too little of the model's.
const MOST_COSTS_PER_BLOCK: usize = 2;

/// Reads constraints one by one, and remembers what it has left out.
pub(crate) struct LenientReader<'a> {
    pub(crate) reader: BlockReader<'a>,
    definitions: &'a Definitions,
    /// By variable, whether its definition has been left out.
    is_unread: Vec<bool>,
    scratch: FlatAssignment,
    /// The size of the constraints that could not be read.
    pub(crate) size_left_out: usize,
    /// Whether a rule or a term of the cost has been left out for good.
    pub(crate) is_relaxed: bool,
}

impl<'a> LenientReader<'a> {
    pub(crate) fn new(reader: BlockReader<'a>, definitions: &'a Definitions) -> Self {
        let variables = reader.variables;
        let mut scratch = FlatAssignment::default();
        scratch.values = (0..variables.len())
            .map(|index| variables.declared(index).bounds())
            .map(|(least, _)| least)
            .collect();
        Self {
            reader,
            definitions,
            is_unread: vec![false; variables.len()],
            scratch,
            size_left_out: 0,
            is_relaxed: false,
        }
    }

    pub(crate) fn read(&mut self, position: usize, budget: &mut Budget) -> Result<(), StopReason> {
        let flat = &self.reader.model.constraints[position];
        let mentions = self.definitions.mentions.get(position).iter().map(|&index| index as usize);
        let defined = Vec::from_iter(
            mentions.clone().filter(|&index| self.definitions.definers[index] == Some(position)),
        );
        let has_unread = mentions.clone().any(|index| self.is_unread[index]);
        if !has_unread && super::knows_the_kind_of(flat) && self.reader.read(flat).is_some() {
            return Ok(());
        }

        let is_read = match defined[..] {
            [] => self.forbid_combinations(position, budget)?,
            [total] => self.read_cost(total, flat).is_some(),
            _ => false,
        };
        if !is_read {
            self.size_left_out += flat.size();
            self.is_relaxed |= defined.is_empty()
                || defined.iter().any(|&index| index < self.reader.variables.first_auxiliary());
            for index in defined {
                self.is_unread[index] = true;
                self.reader.forms[index] = None;
            }
        }
        Ok(())
    }

    /// Reads the equation for the cost with each unread term at its best. Nothing else may then read the cost.
    fn read_cost(&mut self, total: usize, flat: &Flat) -> Option<()> {
        let model = self.reader.model;
        let cost = model.cost().filter(|cost| cost.index() == total)?;
        let (Statement::Linear(sum, Relation::Equal), Reification::Required) =
            (&flat.statement, flat.reification)
        else {
            return None;
        };
        let mentions = self.definitions.mentions.joined(0..model.constraints.len());
        if mentions.iter().filter(|&&index| index as usize == total).count() > 1 {
            return None;
        }

        let &(own, _) = sum.terms.iter().find(|(_, var)| var.index() == total)?;
        let towards_cost = if cost.is_negated() { own } else { -own };
        let mut rest = Sum::constant(sum.constant);
        for &(weight, var) in &sum.terms {
            let bounds = model.variables.bounds(var);
            if self.is_unread[var.index()] {
                rest.constant +=
                    weight * if towards_cost * weight > 0 { bounds.low } else { bounds.high };
            } else {
                rest.terms.push((weight, var));
            }
        }
        let unread = sum.terms.len() - rest.terms.len();
        if unread >= rest.terms.len()
            || unread > MOST_COSTS_PER_BLOCK * self.reader.outline.steps.len()
        {
            return None;
        }
        self.is_relaxed = true;
        self.reader
            .read(&Flat { statement: Statement::Linear(rest, Relation::Equal), ..flat.clone() })
    }

    /// Returns whether the rule is on few enough decisions.
    fn forbid_combinations(
        &mut self,
        position: usize,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let mut decisions = Vec::new();
        let mut defined = Vec::new();
        if self.find_sources(position, 0, &mut decisions, &mut defined).is_none() {
            return Ok(false);
        }
        let marks =
            Vec::from_iter(decisions.iter().map(|&decision| self.reader.marks[decision].clone()));
        let combinations =
            marks.iter().try_fold(1_usize, |count, marks| count.checked_mul(marks.len()));
        let Some(combinations) = combinations.filter(|&count| count <= MOST_COMBINATIONS) else {
            return Ok(false);
        };

        for mut digits in 0..combinations {
            let mut terms = Vec::new();
            for (&decision, marks) in decisions.iter().zip(&marks) {
                let mark = marks.start + (digits % marks.len()) as Mark;
                digits /= marks.len();
                self.scratch.values[decision] = self.reader.outline.values[mark as usize];
                terms.push(MarkTerm::unit(mark));
            }
            if !self.holds(position, &defined, budget)? {
                let limit = terms.len() as i64 - 1;
                let form = self.reader.merged(MarkForm::of(terms));
                if form.and_then(|form| self.reader.require(form, [-FAR, limit])).is_none() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn holds(
        &mut self,
        position: usize,
        defined: &[(usize, usize)],
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let model = self.reader.model;
        for &(variable, definer) in defined {
            let is_defined = self.scratch.define(variable, &model.constraints[definer], budget)?;
            if !is_defined
                || !model.variables.declared(variable).contains(self.scratch.values[variable])
            {
                return Ok(false);
            }
        }
        self.scratch.satisfies(std::slice::from_ref(&model.constraints[position]), budget)
    }

    /// Lists the decisions that a constraint depends on, and in order the variables between, each with its definition.
    /// `None` if there are too many of those, or one is not computed exactly.
    fn find_sources(
        &self,
        position: usize,
        depth: usize,
        decisions: &mut Vec<usize>,
        defined: &mut Vec<(usize, usize)>,
    ) -> Option<()> {
        let flat = &self.reader.model.constraints[position];
        if matches!(flat.statement, Statement::Propagator(_))
            || depth > MOST_DEFINITIONS
            || defined.len() > MOST_DEFINITIONS
        {
            return None;
        }
        for index in self.definitions.mentions.get(position).iter().map(|&index| index as usize) {
            match self.definitions.definers[index] {
                None if self.reader.marks.get(index)?.is_empty() || decisions.contains(&index) => {}
                None => decisions.push(index),
                Some(definer) if definer == position || defined.contains(&(index, definer)) => {}
                Some(definer) => {
                    let definition = &self.reader.model.constraints[definer];
                    let is_exact = definition.defines.is_some()
                        || matches!(definition.statement, Statement::Function { .. })
                        || matches!(definition.reification, Reification::Reified(_));
                    if !is_exact {
                        return None;
                    }
                    self.find_sources(definer, depth + 1, decisions, defined)?;
                    defined.push((index, definer));
                }
            }
        }
        Some(())
    }
}
