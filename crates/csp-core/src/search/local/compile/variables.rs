//! The nodes for defined variables, for functions and for the cost.

use smallvec::SmallVec;

use super::{Built, GraphCompiler, TruthScore};
use crate::domain::Domain;
use crate::flat::{Flat, Function, Reification, Relation, Statement, Sum};
use crate::search::local::graph::{CellSum, SumShape};
use crate::search::local::rules::{Binary, Element, Maximum, Operand, Output, ValueCount, WideSum};
use crate::store::IntVar;
use crate::structure::dataflow::Form;

impl GraphCompiler<'_> {
    pub(super) fn define_what_is_needed(&mut self, requirements: &[&Flat]) -> Built<()> {
        let dataflow = self.dataflow;
        let mut may_fail = vec![false; dataflow.variables.len()];
        for &variable in &dataflow.defined {
            self.budget.tick()?;
            may_fail[variable] = !dataflow.keeps_to_its_domain(variable);
        }
        let mut is_needed = may_fail.clone();
        for flat in requirements {
            self.budget.spend(flat.size())?;
            dataflow.mark_read_by(flat, &mut is_needed);
        }
        if let Some(objective) = dataflow.objective {
            is_needed[objective.index()] = true;
        }
        dataflow.mark_sources(&mut is_needed);

        for &variable in dataflow.defined.iter().filter(|&&variable| is_needed[variable]) {
            self.budget.tick()?;
            if !dataflow.is_inlined(variable) {
                self.values[variable] = Some(self.define(variable)?);
            }
            if may_fail[variable] {
                let var = dataflow.variables.handle(variable);
                self.require_within(var, dataflow.variables.declared(variable));
            }
        }
        Ok(())
    }

    fn define(&mut self, variable: usize) -> Built {
        let flat = self.dataflow.definition(variable).expect("it is defined");
        self.budget.spend(flat.work_to_read())?;
        if let Some(form) = self.dataflow.form_of_definition(variable) {
            return Ok(self.node_for(&form, SumShape::Total));
        }
        Ok(match (&flat.statement, flat.reification) {
            (Statement::Function { function, operands, result }, _) => {
                beneath(*result, self.function(*function, operands))
            }
            (Statement::Linear(sum, _), Reification::Required) => {
                let is_own = |&(_, var): &(i128, IntVar)| var.index() == variable;
                let (own, others): (Vec<_>, Vec<_>) = sum.terms.iter().copied().partition(is_own);
                let (own_weight, _) = own[0];
                let terms = others.into_iter().map(|(weight, var)| (-own_weight * weight, var));
                let total = Sum { terms: terms.collect(), constant: -own_weight * sum.constant };
                self.wide_sum(&total, Output::Value)
            }
            (statement, reification) => {
                let truth = reification.literal().expect("only a truth is left");
                let (mut score, value) = self.truth(statement)?;
                if truth.is_negated() {
                    score.score = score.score.opposite();
                    score.has_degrees.reverse();
                }
                self.scores[variable] = Some(score);
                beneath(truth, value)
            }
        })
    }

    /// A statement's score, and its truth as 1 or 0.
    fn truth(&mut self, statement: &Statement) -> Built<(TruthScore, Operand)> {
        let score = self.score(statement)?;
        let has_degrees = match statement {
            Statement::Clause(literals) => [self.has_degrees(literals), true],
            _ => [true, true],
        };
        // The truth is read from the form if it can be, since the score may be of no other use.
        let value = match (statement, self.form_of_statement(statement)) {
            (Statement::Linear(_, Relation::Equal), Some(form)) => {
                self.node_for(&form, SumShape::IsNotZero).opposite()
            }
            (Statement::Linear(_, Relation::NotEqual), Some(form)) => {
                self.node_for(&form, SumShape::IsNotZero)
            }
            (_, Some(form)) => self.node_for(&form, SumShape::IsPositive).opposite(),
            (_, None) => self.builder.sum(CellSum::of(score), SumShape::IsPositive).opposite(),
        };
        Ok((TruthScore { score, has_degrees }, value))
    }

    pub(super) fn value(&mut self, view: IntVar) -> Operand {
        if let Some(value) = self.dataflow.constant_value(view) {
            return Operand::constant(value);
        }
        let underlying = self.value_of_variable(view.index());
        let signed = if view.is_negated() { underlying.negated() } else { underlying };
        signed.plus(view.offset())
    }

    fn value_of_variable(&mut self, variable: usize) -> Operand {
        if let Some(value) = self.values[variable] {
            return value;
        }
        let Some(form) = self.dataflow.inlined_form(variable) else {
            return Operand::of_cell(variable);
        };
        let value = self.node_for(form, SumShape::Total);
        *self.values[variable].insert(value)
    }

    pub(super) fn values<'v>(
        &mut self,
        views: impl IntoIterator<Item = &'v IntVar>,
    ) -> Vec<Operand> {
        views.into_iter().map(|&view| self.value(view)).collect()
    }

    pub(super) fn cell_sum(&mut self, form: &Form) -> CellSum {
        let mut sum = CellSum::of(Operand::constant(form.constant));
        for term in &form.terms {
            sum.add(term.weight, self.value_of_variable(term.variable));
        }
        for table in &form.tables {
            let mut of_cell = table.clone();
            let value = self.value_of_variable(table.variable);
            of_cell.variable = self.builder.cell_for(value);
            if of_cell.variable != table.variable {
                self.values[table.variable] = Some(Operand::of_cell(of_cell.variable));
            }
            sum.tables.push(of_cell);
        }
        sum
    }

    pub(super) fn node_for(&mut self, form: &Form, shape: SumShape) -> Operand {
        let sum = self.cell_sum(form);
        self.builder.sum(sum, shape)
    }

    pub(super) fn wide_sum(&mut self, sum: &Sum, output: Output) -> Operand {
        let terms =
            Vec::from_iter(sum.terms.iter().map(|&(weight, var)| (weight, self.value(var))));
        self.wide_sum_of(&terms, sum.constant, output)
    }

    pub(super) fn wide_sum_of(
        &mut self,
        terms: &[(i128, Operand)],
        total: i128,
        output: Output,
    ) -> Operand {
        let (weights, inputs): (_, SmallVec<[Operand; 4]>) = terms.iter().copied().unzip();
        self.builder.rule(WideSum { weights, total, output }, &inputs)
    }

    /// The function's value. The function is also required to be defined.
    pub(super) fn function(&mut self, function: Function, operands: &[IntVar]) -> Operand {
        if let Some(value) = self.function_as_sum(function, operands) {
            return value;
        }
        let inputs = self.values(operands);
        match function {
            Function::Product => self.builder.rule(Binary(function), &inputs),
            Function::Quotient | Function::Remainder => {
                self.require_unless_sure(operands[1], &Domain::from([0]).complement());
                self.builder.rule(Binary(function), &inputs)
            }
            Function::Absolute => self.builder.rule(Maximum, &[inputs[0], inputs[0].negated()]),
            Function::Maximum => self.builder.rule(Maximum, &inputs),
            Function::Minimum => {
                let mirrored = Vec::from_iter(inputs.into_iter().map(Operand::mirrored));
                self.builder.rule(Maximum, &mirrored).mirrored()
            }
            Function::Count(value) => {
                self.builder.rule(ValueCount::new(value, inputs.len()), &inputs)
            }
            Function::Element => {
                self.require_unless_sure(operands[0], &(0..inputs.len() - 1).into());
                self.builder.rule(Element, &inputs)
            }
            Function::Cell { width } => {
                let height = (inputs.len() - 2) / width;
                self.require_unless_sure(operands[0], &(0..height).into());
                self.require_unless_sure(operands[1], &(0..width).into());
                let mut index = CellSum::of(inputs[1]);
                index.add(width as i64, inputs[0]);
                let index = self.builder.sum(index, SumShape::Total);
                self.builder.rule(Element, &[&[index], &inputs[2..]].concat())
            }
        }
    }

    /// An absolute value, or the greater or the less of a form and a constant.
    fn function_as_sum(&mut self, function: Function, operands: &[IntVar]) -> Option<Operand> {
        let (sign, view, constant) = match (function, operands) {
            (Function::Absolute, &[view]) => {
                return Some(self.node_for(&self.dataflow.form_of(view)?, SumShape::Size));
            }
            (Function::Maximum | Function::Minimum, &[one, other]) => {
                let [view, constant] = if one.is_constant() { [other, one] } else { [one, other] };
                let sign = if function == Function::Maximum { 1 } else { -1 };
                (sign, view, self.dataflow.constant_value(constant)?)
            }
            _ => return None,
        };
        let beyond = self.dataflow.form_of_sum(&[(sign, view)], -sign * i128::from(constant))?;
        let excess = self.node_for(&beyond, SumShape::Excess);
        Some(if sign == 1 { excess } else { excess.negated() }.plus(constant))
    }

    pub(super) fn cost(&mut self) -> Operand {
        let Some(objective) = self.dataflow.objective else { return Operand::constant(0) };
        let value = self.value(objective);
        if self.dataflow.is_maximized { value.mirrored() } else { value }
    }

    /// Each operand of a maximum is kept under the ceiling by itself, so that lowering any one is a gain.
    pub(super) fn keep_under(&mut self, cost: Operand, ceiling: Operand) {
        let form = self.dataflow.cost().unwrap_or_default();
        let operands =
            form.as_shifted().and_then(|variable| self.dataflow.operands_of_maximum(variable));
        let Some(operands) = operands else {
            let mut excess = CellSum::of(cost);
            excess.add(-1, ceiling);
            return self.builder.require(excess, SumShape::Excess);
        };
        for operand in operands {
            let mut excess = self.cell_sum(&operand);
            excess.add(-1, ceiling.plus(-form.constant));
            self.builder.require(excess, SumShape::Excess);
        }
    }
}

/// The variable beneath a view, given the view.
fn beneath(view: IntVar, shown: Operand) -> Operand {
    let difference = shown.plus(view.offset().wrapping_neg());
    if view.is_negated() { difference.negated() } else { difference }
}
