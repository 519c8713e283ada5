//! A model as local search sees it: *free* variables, the variables that are computed from those, and
//! *requirements* on them all. Equal models come to much the same dataflow, however they were spelled.
//!
//! 1. Booleans of which just one is true become the values of one variable ([`one_hots`]).
//! 2. Results, truths and totals are [defined](super::definitions) by their constraints.
//! 3. A variable that is pushed one way, and held back only by simple constraints, is defined by those ([`slacks`]).
//! 4. Sums, and functions of one variable, are written out as [forms](form) wherever they are read ([`inlining`]).
//!
//! Only step 3 loses solutions, and it keeps a best one. Views read requirements as [`conditions`].

mod conditions;
mod form;
mod inlining;
mod one_hots;
mod pushes;
mod slacks;
mod subjects;

use std::sync::Arc;

pub(crate) use conditions::Condition;
pub(crate) use form::{Form, FormTerm, ValueTable};

use super::definitions::Definitions;
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{Flat, FlatModel, Reification, Statement, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::store::IntVar;
use one_hots::OneHot;
use pushes::{Holding, PushSurvey};

/// Defining one slack may show that another is one. Models seldom nest them deeper than this.
const ROUNDS_OF_SLACKS: usize = 3;

#[derive(Debug)]
pub(crate) struct Dataflow {
    /// A defined variable is also required to keep to its domain.
    pub(crate) variables: Variables,
    constraints: Arc<Vec<Flat>>,
    /// By variable, the position of the constraint that defines it.
    definers: Vec<Option<usize>>,
    /// The defined variables, each after all that it is computed from.
    pub(crate) defined: Vec<usize>,
    /// The positions of the constraints that define nothing.
    requirements: Vec<usize>,
    /// By variable, what is written out in its place.
    inlined: Vec<Option<Box<Form>>>,
    one_hots: Vec<OneHot>,
    /// The defined variables that are the user's, and all that those are computed from, in order.
    outputs: Vec<usize>,
    pub(crate) objective: Option<IntVar>,
    pub(crate) is_maximized: bool,
    /// Whether presolve has shown that there is no solution.
    pub(crate) is_infeasible: bool,
    /// It has all the user's propagators prepared.
    pub(crate) verifier: Verifier,
}

impl Dataflow {
    /// The model's required memberships must have been applied to its domains.
    pub(crate) fn of(mut model: FlatModel, budget: &mut Budget) -> Result<Self, StopReason> {
        let verifier = verifier_for(&model);
        let one_hots = one_hots::merge(&mut model, budget)?;

        let pinned = subjects::of(&model);
        let mut definitions = Definitions::exact(&model, &pinned, budget)?;
        for _ in 0..ROUNDS_OF_SLACKS {
            let has_changed = slacks::define(&mut model, &definitions, &pinned, &verifier, budget)?;
            if !has_changed {
                break;
            }
            definitions = Definitions::exact(&model, &pinned, budget)?;
        }

        let mut dataflow = Self {
            inlined: vec![None; model.variables.len()],
            definers: vec![None; model.variables.len()],
            variables: model.variables,
            constraints: model.constraints,
            defined: Vec::new(),
            requirements: Vec::new(),
            one_hots,
            outputs: Vec::new(),
            objective: model.objective,
            is_maximized: model.is_maximized,
            is_infeasible: model.is_infeasible,
            verifier,
        };
        dataflow.take_definitions(&definitions);
        dataflow.inline(&definitions, budget)?;
        dataflow.list_outputs();
        Ok(dataflow)
    }

    /// A variable with one value needs no definition, so its constraint is a requirement.
    fn take_definitions(&mut self, definitions: &Definitions) {
        for &position in &definitions.order {
            let flat = &self.constraints[position];
            match definitions.defined_by(position) {
                Some(variable) if self.variables.declared(variable).size() > 1 => {
                    self.definers[variable] = Some(position);
                    self.defined.push(variable);
                }
                _ if is_in_the_domains(flat) => {}
                _ => self.requirements.push(position),
            }
        }
    }

    fn list_outputs(&mut self) {
        let mut is_needed = vec![false; self.variables.len()];
        is_needed[..self.variables.first_auxiliary()].fill(true);
        self.mark_sources(&mut is_needed);
        self.outputs = self.defined.iter().copied().filter(|&index| is_needed[index]).collect();
    }

    /// Marks, by variable, all that the marked ones are computed from.
    pub(crate) fn mark_sources(&self, is_marked: &mut [bool]) {
        for &variable in self.defined.iter().rev() {
            if let Some(flat) = self.definition(variable).filter(|_| is_marked[variable]) {
                self.mark_read_by(flat, is_marked);
            }
        }
    }

    /// Marks, by variable, those that a constraint names.
    pub(crate) fn mark_read_by(&self, flat: &Flat, is_marked: &mut [bool]) {
        let mut views = flat.statement.views();
        views.extend(flat.reification.literal());
        for view in views {
            is_marked[view.index()] = true;
        }
        if let Statement::Propagator(propagator) = &flat.statement {
            let number = self.verifier.number_of(propagator).expect("all have been prepared");
            for var in self.verifier.scope(number) {
                is_marked[var.index()] = true;
            }
        }
    }

    pub(crate) fn definition(&self, variable: usize) -> Option<&Flat> {
        Some(&self.constraints[self.definers[variable]?])
    }

    /// Whether a variable has several values, and no definition.
    pub(crate) fn is_free(&self, variable: usize) -> bool {
        self.definers[variable].is_none() && self.variables.declared(variable).size() > 1
    }

    /// Each with its number, by which a view says that it covers it.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = (usize, &Flat)> {
        self.requirements.iter().map(|&position| &self.constraints[position]).enumerate()
    }

    pub(crate) fn requirement_count(&self) -> usize {
        self.requirements.len()
    }

    /// The objective, turned so that less is better. `None` if there is none, or its numbers are huge.
    pub(crate) fn cost(&self) -> Option<Form> {
        let objective = self.objective?;
        if self.is_maximized {
            self.form_of_sum(&[(-1, objective)], -1)
        } else {
            self.form_of(objective)
        }
    }

    /// A value for each free variable, from values for some of the user's. Others get `None`.
    pub(crate) fn free_values(&self, users: &[Option<i64>]) -> Vec<Option<i64>> {
        let mut values = users.to_vec();
        values.resize(self.variables.len(), None);
        for one_hot in &self.one_hots {
            values[one_hot.variable] = one_hot.value_in(&values);
        }
        values
    }

    /// Notes what a free variable's value says of the user's variables.
    pub(crate) fn put_in_users_terms(
        &self,
        variable: usize,
        value: i64,
        users: &mut [Option<i64>],
    ) {
        if let Some(own) = users.get_mut(variable) {
            *own = Some(value);
        } else if let Ok(position) =
            self.one_hots.binary_search_by_key(&variable, |one_hot| one_hot.variable)
        {
            let literal = self.one_hots[position].literals[value as usize];
            users[literal.index()] = literal.try_raw(1);
        }
    }

    /// The user's variables, given the free ones. They keep to their domains if all requirements hold.
    pub(crate) fn users_values(
        &self,
        free_values: &[i64],
        budget: &mut Budget,
    ) -> Result<Vec<i64>, StopReason> {
        let mut assignment = FlatAssignment::default();
        assignment.values = free_values[..self.variables.len()].to_vec();
        assignment.verifier = self.verifier.clone();
        for &variable in &self.outputs {
            let flat = self.definition(variable).expect("an output is defined");
            assignment.define(variable, flat, budget)?;
            // A value outside the domain might overflow in what reads it.
            let (least, greatest) = self.variables.declared(variable).bounds();
            assignment.values[variable] = assignment.values[variable].clamp(least, greatest);
        }
        assignment.values.truncate(self.variables.first_auxiliary());
        Ok(assignment.values)
    }
}

/// The indices of the user's open variables that are neither defined nor [slacks](pushes). `None` if there is no slack.
pub(crate) fn choices_beside_slacks(
    model: &FlatModel,
    budget: &mut Budget,
) -> Result<Option<Vec<usize>>, StopReason> {
    let definitions = Definitions::exact(model, &[], budget)?;
    let mut survey = PushSurvey::new(model, &definitions, Holding::Any);
    survey.read_all(&verifier_for(model), budget)?;

    let mut is_slack = vec![false; model.variables.len()];
    for _ in 0..ROUNDS_OF_SLACKS {
        for slack in survey.slacks() {
            if !is_slack[slack.rising.index()] {
                is_slack[slack.rising.index()] = true;
                survey.pass_on_push(&slack);
            }
        }
    }
    if !is_slack.contains(&true) {
        return Ok(None);
    }

    let is_choice = |&index: &usize| {
        let is_open = model.variables.declared(index).size() > 1;
        is_open && definitions.definers[index].is_none() && !is_slack[index]
    };
    Ok(Some((1..model.variables.first_auxiliary()).filter(is_choice).collect()))
}

fn is_in_the_domains(flat: &Flat) -> bool {
    matches!(flat.statement, Statement::Member(..)) && flat.reification == Reification::Required
}

fn verifier_for(model: &FlatModel) -> Verifier {
    let mut verifier = Verifier::default();
    for flat in model.constraints.iter() {
        if let Statement::Propagator(propagator) = &flat.statement {
            let prepared = verifier.prepare(propagator, || model.variables.domains());
            prepared.expect("the model has been checked");
        }
    }
    verifier
}
