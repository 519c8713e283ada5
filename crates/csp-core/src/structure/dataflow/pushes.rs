//! Finds the *slacks*: variables that are only bounded, as `finish` is by `end <= finish` for each task, or a half-reified
//! literal by its constraints.
//!
//! 1. Find which way each variable is *pushed*: by the cost, and by the constraints that a change could break.
//! 2. A *holder* is a constraint that is simple enough to be solved for the variable. Find the free variables that
//!    only holders keep from going the way that they are pushed.
//! 3. Each is a slack, unless another such variable has one of its holders too.

use crate::flat::{Flat, FlatModel, Function, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::verifier::Verifier;
use crate::store::IntVar;
use crate::structure::definitions::Definitions;

/// What minds a variable's going one way.
#[derive(Clone, Debug, Default)]
struct Resistance {
    /// Whether anything but holders does.
    is_firm: bool,
    /// Positions among all the holders.
    holders: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Holder {
    /// A sum that is at most 0, and the position of its constraint. The bound of a defined total has none.
    Inequality(Sum, Option<usize>),
    /// The position of a clause of two literals.
    Pair(usize),
    /// The position of a half-reified constraint.
    Implication(usize),
}

pub(super) struct Slack {
    /// The variable or its negation, whichever is better high.
    pub(super) rising: IntVar,
    pub(super) held_by: Vec<usize>,
}

/// What may hold a slack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holding {
    /// Holders that can be solved for the variable without a division.
    Solvable,
    /// Any holder, or just the variable's domain.
    Any,
}

pub(super) struct PushSurvey<'a> {
    model: &'a FlatModel,
    definitions: &'a Definitions,
    holding: Holding,
    /// By variable: against its rising, and against its falling.
    resistances: Vec<[Resistance; 2]>,
    pub(super) holders: Vec<Holder>,
}

impl<'a> PushSurvey<'a> {
    pub(super) fn new(
        model: &'a FlatModel,
        definitions: &'a Definitions,
        holding: Holding,
    ) -> Self {
        let resistances = vec![Default::default(); model.variables.len()];
        Self { model, definitions, holding, resistances, holders: Vec::new() }
    }

    fn against_raising(&mut self, view: IntVar) -> &mut Resistance {
        &mut self.resistances[view.index()][usize::from(view.is_negated())]
    }

    pub(super) fn resist_both(&mut self, view: IntVar) {
        for resistance in &mut self.resistances[view.index()] {
            resistance.is_firm = true;
        }
    }

    fn minds_raising(&self, view: IntVar) -> bool {
        let resistance = &self.resistances[view.index()][usize::from(view.is_negated())];
        resistance.is_firm || !resistance.holders.is_empty()
    }

    /// Step 1. Readers come before the definitions of what they read.
    pub(super) fn read_all(
        &mut self,
        verifier: &Verifier,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        if let Some(cost) = self.model.cost() {
            self.against_raising(cost).is_firm = true;
        }
        for &position in self.definitions.order.iter().rev() {
            let flat = &self.model.constraints[position];
            budget.spend(flat.work_to_read())?;
            if let Statement::Propagator(propagator) = &flat.statement {
                let number = verifier.number_of(propagator).expect("all have been prepared");
                for &var in verifier.scope(number) {
                    self.resist_both(var);
                }
            }
            match self.definitions.defined_by(position) {
                Some(variable) => self.read_definition(self.model.variables.handle(variable), flat),
                None => self.read_requirement(position, flat),
            }
        }
        Ok(())
    }

    fn read_requirement(&mut self, position: usize, flat: &Flat) {
        match (&flat.statement, flat.reification) {
            (Statement::Member(..), Reification::Required) => {}
            (Statement::Linear(sum, Relation::AtMost), Reification::Required) => {
                self.read_inequality(sum.clone(), Some(position));
            }
            (Statement::Clause(literals), Reification::Required) if literals.len() == 2 => {
                let number = self.holders.len();
                self.holders.push(Holder::Pair(position));
                for &literal in literals {
                    self.against_raising(1 - literal).holders.push(number);
                }
            }
            (statement, Reification::Required) => self.read_statement(statement, true),
            (statement, Reification::Implied(literal)) => {
                let number = self.holders.len();
                self.holders.push(Holder::Implication(position));
                self.against_raising(literal).holders.push(number);
                self.read_statement(statement, true);
            }
            (statement, Reification::Reified(truth)) => {
                self.resist_both(truth);
                self.read_statement(statement, true);
                self.read_statement(statement, false);
            }
        }
    }

    fn read_inequality(&mut self, sum: Sum, position: Option<usize>) {
        let number = self.holders.len();
        let fits = self.model.variables.fits_64_bits(&sum);
        for &(weight, var) in &sum.terms {
            let is_solvable = fits && (weight.abs() == 1 || is_boolean(self.model, var));
            let is_holder = is_solvable || self.holding == Holding::Any;
            let resistance = self.against_raising(signed(weight, var));
            if is_holder {
                resistance.holders.push(number);
            } else {
                resistance.is_firm = true;
            }
        }
        self.holders.push(Holder::Inequality(sum, position));
    }

    /// Something wants the statement to have this truth.
    fn read_statement(&mut self, statement: &Statement, truth: bool) {
        let sign = if truth { 1 } else { -1 };
        match statement {
            Statement::Clause(literals) => {
                for &literal in literals {
                    self.against_raising(signed(-sign, literal)).is_firm = true;
                }
            }
            Statement::Linear(sum, Relation::AtMost) => {
                for &(weight, var) in &sum.terms {
                    self.against_raising(signed(sign * weight, var)).is_firm = true;
                }
            }
            _ => {
                for view in statement.views() {
                    self.resist_both(view);
                }
            }
        }
    }

    /// Passes on to the operands what minds a change of the result.
    fn read_definition(&mut self, defined: IntVar, flat: &Flat) {
        match (&flat.statement, flat.reification) {
            (Statement::Linear(sum, _), Reification::Required) => self.read_total(defined, sum),
            (statement, Reification::Reified(truth)) => {
                let is_fixed = self.model.variables.width(truth) == 0;
                for (wanted, unwanted_if_high) in [(true, 1 - truth), (false, truth)] {
                    if is_fixed || self.minds_raising(unwanted_if_high) {
                        self.read_statement(statement, wanted);
                    }
                }
            }
            (
                Statement::Function {
                    function: function @ (Function::Maximum | Function::Minimum),
                    operands,
                    result,
                },
                _,
            ) if self.model.variables.declared(result.index()).runs().len() == 1 => {
                let variables = &self.model.variables;
                let Ok(possible) = function.results(operands, variables) else {
                    return self.read_statement(&flat.statement, true);
                };
                let (least, greatest) = possible.bounds();
                let bounds = variables.bounds(*result);
                let is_capped = bounds.high < greatest.into();
                let is_floored = bounds.low > least.into();
                for (sign, is_bounded) in [(1, is_capped), (-1, is_floored)] {
                    if is_bounded || self.minds_raising(signed(sign, *result)) {
                        for &operand in operands {
                            self.against_raising(signed(sign, operand)).is_firm = true;
                        }
                    }
                }
            }
            (statement, _) => self.read_statement(statement, true),
        }
    }

    fn read_total(&mut self, total: IntVar, equation: &Sum) {
        let own = equation.terms.iter().find(|&&(_, var)| var == total);
        let sign = own.map_or(1, |&(weight, _)| -weight);
        let variables = &self.model.variables;
        if variables.declared(total.index()).runs().len() > 1 {
            self.resist_both(total);
        }

        for direction in [1, -1] {
            // This sum is the total, or its negation.
            let mut sum = Sum::constant(direction * sign * equation.constant);
            for &(weight, var) in equation.terms.iter().filter(|&&(_, var)| var != total) {
                sum.terms.push((direction * sign * weight, var));
            }
            if self.minds_raising(signed(direction, total)) {
                for &(weight, var) in &sum.terms {
                    self.against_raising(signed(weight, var)).is_firm = true;
                }
            }
            sum.constant -= variables.bounds(total).times(direction).high;
            if variables.range(&sum).high > 0 {
                self.read_inequality(sum, None);
            }
        }
    }

    /// Takes a slack to follow its holders, so that what pushes it also pushes the other variables of those.
    pub(super) fn pass_on_push(&mut self, slack: &Slack) {
        for &number in &slack.held_by {
            let Holder::Inequality(sum, _) = &self.holders[number] else { continue };
            let (_, rest) = split(sum, slack.rising);
            for &(weight, var) in &rest.terms {
                self.against_raising(signed(weight, var)).is_firm = true;
            }
        }
    }

    /// Steps 2 and 3.
    pub(super) fn slacks(&self) -> Vec<Slack> {
        let variables = &self.model.variables;
        let is_implication =
            |&number: &usize| matches!(self.holders[number], Holder::Implication(_));
        let mut slacks = Vec::new();
        let mut claims = vec![0_u32; self.holders.len()];
        for index in 1..variables.first_auxiliary() {
            let domain = variables.declared(index);
            let is_free = self.definitions.definers[index].is_none() && domain.size() > 1;
            let (least, greatest) = domain.bounds();
            let is_tame =
                domain.runs().len() == 1 && least > i64::MIN / 2 && greatest < i64::MAX / 2;
            if !is_free || !is_tame {
                continue;
            }
            let [against_rising, against_falling] = &self.resistances[index];
            for (sign, ahead, behind) in
                [(1, against_rising, against_falling), (-1, against_falling, against_rising)]
            {
                let is_pushed = behind.is_firm || ahead.holders.iter().any(is_implication);
                let is_held = !ahead.holders.is_empty() || self.holding == Holding::Any;
                if is_pushed && is_held && !ahead.is_firm {
                    for &number in &ahead.holders {
                        claims[number] += 1;
                    }
                    let rising = signed(sign, variables.handle(index));
                    slacks.push(Slack { rising, held_by: ahead.holders.clone() });
                    break;
                }
            }
        }
        slacks.retain(|slack| slack.held_by.iter().all(|&number| claims[number] == 1));
        slacks
    }
}

/// The variable beneath a view or its negation, whichever rises with the view times the weight.
fn signed(weight: i128, view: IntVar) -> IntVar {
    if (weight > 0) == view.is_negated() { -view.underlying() } else { view.underlying() }
}

pub(super) fn is_boolean(model: &FlatModel, view: IntVar) -> bool {
    model.variables.width(view) == 1
}

/// The weight of the variable beneath a view, and the rest of the sum.
pub(super) fn split(sum: &Sum, view: IntVar) -> (i128, Sum) {
    let own = sum.terms.iter().find(|(_, var)| var.index() == view.index());
    let mut rest = sum.clone();
    rest.terms.retain(|(_, var)| var.index() != view.index());
    (own.map_or(0, |&(weight, _)| weight), rest)
}
