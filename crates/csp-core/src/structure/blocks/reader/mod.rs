//! Puts flat constraints in terms of marks. Each method gives `None` for what cannot be put so.
//!
//! Constraints must come in the order of [`definitions`](crate::structure::definitions). A variable that has no form yet is then
//! one that the constraint defines.

mod functions;
mod globals;
mod leniency;
mod rules;
mod truths;
mod views;

use std::ops::Range;

pub(super) use leniency::LenientReader;

use super::form::{DerivedVariable, FAR, Kink, MarkForm, weight};
use super::marks::{Mark, MarkTerm, negated};
use super::outline::{MarkInequality, Outline};
use crate::flat::{Flat, FlatModel, Global, Reification, Statement, Variables};
use crate::store::IntVar;

/// It bounds the memory of the tables that are by mark.
const MOST_MARKS: usize = 1 << 23;

/// A quick test, by which most models are ruled out before any blocks are sought.
pub(super) fn knows_the_kind_of(flat: &Flat) -> bool {
    match &flat.statement {
        Statement::Propagator(_) => false,
        Statement::Global(
            Global::AllDifferent { .. }
            | Global::Cardinality { .. }
            | Global::Regular { .. }
            | Global::Table { .. },
        ) => flat.reification == Reification::Required,
        Statement::Global(_) => false,
        _ => true,
    }
}

pub(crate) struct BlockReader<'a> {
    model: &'a FlatModel,
    variables: &'a Variables,
    outline: Outline,
    /// By variable, once it is known.
    forms: Vec<Option<MarkForm>>,
    /// For each of the user's variables. They are empty if it is in no block.
    marks: Vec<Range<Mark>>,
}

impl<'a> BlockReader<'a> {
    pub(super) fn new(blocks: &[Vec<usize>], model: &'a FlatModel) -> Option<Self> {
        let variables = &model.variables;
        let mut reader = Self {
            model,
            variables,
            outline: Outline::default(),
            forms: vec![None; variables.len()],
            marks: vec![0..0; variables.first_auxiliary()],
        };
        for index in 0..variables.first_auxiliary() {
            let (least, greatest) = variables.declared(index).bounds();
            if least == greatest {
                reader.forms[index] = Some(MarkForm::constant(least.into())?);
            }
        }
        for block in blocks {
            reader.outline.start_block();
            for &index in block {
                reader.add_step(index)?;
            }
        }
        Some(reader)
    }

    fn add_step(&mut self, index: usize) -> Option<()> {
        if self.outline.places.len() >= MOST_MARKS {
            return None;
        }
        let marks = self.outline.add_step(index, self.variables.declared(index).values());
        let mut terms = Vec::with_capacity(marks.len());
        for mark in marks.clone() {
            terms.push(MarkTerm { mark, weight: weight(self.outline.values[mark as usize])? });
        }
        self.forms[index] = Some(self.merged(MarkForm::of(terms))?);
        self.marks[index] = marks;
        Some(())
    }

    pub(super) fn read(&mut self, flat: &Flat) -> Option<()> {
        match (&flat.statement, flat.reification) {
            (Statement::Function { function, operands, result }, _) => {
                let form = self.function(*function, operands)?;
                if !form.is_linear() && result.index() < self.variables.first_auxiliary() {
                    self.bound_operands(*function, operands, *result)?;
                }
                self.equate(*result, form)
            }
            (Statement::Global(global), Reification::Required) => self.global(global),
            (statement, Reification::Required) => self.state(statement),
            (statement, Reification::Implied(literal)) if self.is_known(literal) => {
                let mut slack = self.truth_of(statement)?;
                self.add(&mut slack, -1, literal)?;
                self.require(self.merged(slack)?, [0, FAR])
            }
            (statement, Reification::Reified(literal) | Reification::Implied(literal)) => {
                let truth = self.truth_of(statement)?;
                self.equate(literal, truth)
            }
        }
    }

    /// Takes the objective as the cost, in which each kink becomes a link with a penalty.
    pub(super) fn finish(self, objective: IntVar) -> Option<Outline> {
        let cost = if self.model.is_maximized {
            self.sum(&[(-1, objective)], -1)?
        } else {
            self.sum(&[(1, objective)], 0)?
        };

        let mut outline = self.outline;
        for (index, (marks, form)) in self.marks.iter().zip(self.forms).enumerate() {
            if let Some(form) = form
                && marks.is_empty()
            {
                outline.derived.push(DerivedVariable { index, form });
            }
        }

        outline.costs = cost.terms;
        outline.constant = cost.constant;
        for Kink { mut terms, mut limit, is_step, weight } in cost.kinks {
            if weight < 0 {
                if !is_step {
                    return None;
                }
                // A reward for exceeding is a penalty for not exceeding.
                terms = negated(&terms);
                limit = -limit - 1;
                outline.constant += i64::from(weight);
            }
            outline.may_overcharge |= is_step && outline.most(&terms) > limit + 1;
            outline.links.push(MarkInequality { terms, limit, penalty: Some(weight.abs().into()) });
        }
        Some(outline)
    }
}
