//! Turns a [dataflow](crate::structure::dataflow) into a [graph](super::graph).
//!
//! What has a [`Form`] becomes a sum. Rules do the rest: functions, global constraints, sums beyond 64 bits, and
//! logic whose parts are broken by degrees.

use smallvec::SmallVec;

use super::graph::{CellSum, GraphBuilder, ScoreGraph, Shape};
use super::rules::{
    Binary, Conjunction, Distinct, Element, Maximum, Measured, Member, Operand, Output, Quotas,
    ValueCount, Verified, WideSum,
};
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::{Flat, Function, Global, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::dataflow::{Dataflow, Form};

type Built<T = Operand> = Result<T, StopReason>;

/// What the graph has beside the dataflow.
pub(super) struct GraphPlan<'a> {
    /// By requirement, whether a structure keeps it.
    pub(super) is_covered: &'a [bool],
    /// Variables that are required to be 0.
    pub(super) excesses: &'a [usize],
    /// A variable that the cost is required not to exceed.
    pub(super) ceiling: Option<usize>,
}

pub(super) fn graph(
    dataflow: &Dataflow,
    plan: &GraphPlan<'_>,
    builder: GraphBuilder,
    budget: &mut Budget,
) -> Built<ScoreGraph> {
    let count = dataflow.variables.len();
    let mut compiler = GraphCompiler {
        dataflow,
        builder,
        budget,
        values: vec![None; count],
        scores: vec![None; count],
    };
    let requirements = dataflow.requirements().filter(|&(number, _)| !plan.is_covered[number]);
    let requirements = Vec::from_iter(requirements.map(|(_, flat)| flat));
    compiler.define_what_is_needed(&requirements)?;
    for flat in requirements {
        compiler.require(flat)?;
    }
    for &excess in plan.excesses {
        compiler.require_score(Operand::of_cell(excess));
    }
    if dataflow.is_infeasible {
        compiler.require_score(Operand::constant(1));
    }

    let cost = compiler.cost();
    if let Some(ceiling) = plan.ceiling {
        compiler.keep_under(cost, Operand::of_cell(ceiling));
    }
    compiler.builder.finish(cost, dataflow.verifier.clone(), compiler.budget)
}

/// The score of a truth, which has degrees.
#[derive(Clone, Copy)]
struct TruthScore {
    score: Operand,
    /// Whether it can be above 1, and whether it can be below 0.
    has_degrees: [bool; 2],
}

struct GraphCompiler<'a> {
    dataflow: &'a Dataflow,
    builder: GraphBuilder,
    budget: &'a mut Budget,
    /// By defined variable. An inlined one gets its own only when a rule reads it.
    values: Vec<Option<Operand>>,
    /// By variable that is a truth, the score of its having its greater value.
    scores: Vec<Option<TruthScore>>,
}

/// Variables.
impl GraphCompiler<'_> {
    fn define_what_is_needed(&mut self, requirements: &[&Flat]) -> Built<()> {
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
            return Ok(self.node_for(&form, Shape::Total));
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
                self.node_for(&form, Shape::IsNotZero).opposite()
            }
            (Statement::Linear(_, Relation::NotEqual), Some(form)) => {
                self.node_for(&form, Shape::IsNotZero)
            }
            (_, Some(form)) => self.node_for(&form, Shape::IsPositive).opposite(),
            (_, None) => self.builder.sum(CellSum::of(score), Shape::IsPositive).opposite(),
        };
        Ok((TruthScore { score, has_degrees }, value))
    }

    fn value(&mut self, view: IntVar) -> Operand {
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
        let value = self.node_for(form, Shape::Total);
        *self.values[variable].insert(value)
    }

    fn values<'v>(&mut self, views: impl IntoIterator<Item = &'v IntVar>) -> Vec<Operand> {
        views.into_iter().map(|&view| self.value(view)).collect()
    }

    fn cell_sum(&mut self, form: &Form) -> CellSum {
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

    fn node_for(&mut self, form: &Form, shape: Shape) -> Operand {
        let sum = self.cell_sum(form);
        self.builder.sum(sum, shape)
    }

    fn wide_sum(&mut self, sum: &Sum, output: Output) -> Operand {
        let terms =
            Vec::from_iter(sum.terms.iter().map(|&(weight, var)| (weight, self.value(var))));
        self.wide_sum_of(&terms, sum.constant, output)
    }

    fn wide_sum_of(&mut self, terms: &[(i128, Operand)], total: i128, output: Output) -> Operand {
        let (weights, inputs): (_, SmallVec<[Operand; 4]>) = terms.iter().copied().unzip();
        self.builder.rule(WideSum { weights, total, output }, &inputs)
    }

    /// The function's value. The function is also required to be defined.
    fn function(&mut self, function: Function, operands: &[IntVar]) -> Operand {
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
                let index = self.builder.sum(index, Shape::Total);
                self.builder.rule(Element, &[&[index], &inputs[2..]].concat())
            }
        }
    }

    /// An absolute value, or the greater or the less of a form and a constant.
    fn function_as_sum(&mut self, function: Function, operands: &[IntVar]) -> Option<Operand> {
        let (sign, view, constant) = match (function, operands) {
            (Function::Absolute, &[view]) => {
                return Some(self.node_for(&self.dataflow.form_of(view)?, Shape::Size));
            }
            (Function::Maximum | Function::Minimum, &[one, other]) => {
                let [view, constant] = if one.is_constant() { [other, one] } else { [one, other] };
                let sign = if function == Function::Maximum { 1 } else { -1 };
                (sign, view, self.dataflow.constant_value(constant)?)
            }
            _ => return None,
        };
        let beyond = self.dataflow.form_of_sum(&[(sign, view)], -sign * i128::from(constant))?;
        let excess = self.node_for(&beyond, Shape::Excess);
        Some(if sign == 1 { excess } else { excess.negated() }.plus(constant))
    }

    fn cost(&mut self) -> Operand {
        let Some(objective) = self.dataflow.objective else { return Operand::constant(0) };
        let value = self.value(objective);
        if self.dataflow.is_maximized { value.mirrored() } else { value }
    }

    /// Each operand of a maximum is kept under the ceiling by itself, so that lowering any one is a gain.
    fn keep_under(&mut self, cost: Operand, ceiling: Operand) {
        let form = self.dataflow.cost().unwrap_or_default();
        let operands =
            form.as_shifted().and_then(|variable| self.dataflow.operands_of_maximum(variable));
        let Some(operands) = operands else {
            let mut excess = CellSum::of(cost);
            excess.add(-1, ceiling);
            return self.builder.require(excess, Shape::Excess);
        };
        for operand in operands {
            let mut excess = self.cell_sum(&operand);
            excess.add(-1, ceiling.plus(-form.constant));
            self.builder.require(excess, Shape::Excess);
        }
    }
}

/// Constraints.
impl GraphCompiler<'_> {
    /// The statement is split as far as it can be, so that each part gets a weight of its own.
    fn require(&mut self, flat: &Flat) -> Built<()> {
        self.budget.spend(flat.work_to_read())?;
        let statement = &flat.statement;
        let truth =
            flat.reification.literal().map_or(Some(1), |truth| self.dataflow.constant_value(truth));
        let scores = match (flat.reification, truth) {
            (_, Some(1)) => return self.require_statement(statement),
            (Reification::Reified(_), Some(_)) => vec![self.score(statement)?.opposite()],
            (Reification::Reified(truth), None) => {
                let truth = self.literal(truth);
                let score = self.score(statement)?;
                self.equivalence(truth, score)
            }
            (Reification::Implied(condition), None) => {
                let either = vec![self.literal(1 - condition), self.score(statement)?];
                vec![self.any(either)]
            }
            _ => Vec::new(),
        };
        for score in scores {
            self.require_score(score);
        }
        Ok(())
    }

    fn require_statement(&mut self, statement: &Statement) -> Built<()> {
        let shape = match statement {
            Statement::Clause(literals) if !self.has_degrees(literals) => Some(Shape::Excess),
            Statement::Linear(_, Relation::AtMost) => Some(Shape::Excess),
            Statement::Linear(_, Relation::Equal) => Some(Shape::Size),
            _ => None,
        };
        if let Some((shape, form)) = shape.zip(self.form_of_statement(statement)) {
            let always_holds = form.range(&self.dataflow.variables).high <= 0;
            if shape == Shape::Size || !always_holds {
                let sum = self.cell_sum(&form);
                self.builder.require(sum, shape);
            }
            return Ok(());
        }
        for score in self.parts(statement)? {
            self.require_score(score);
        }
        Ok(())
    }

    fn require_score(&mut self, score: Operand) {
        self.builder.require(CellSum::of(score), Shape::Excess);
    }

    /// The view is known to keep to its domain, or that is required elsewhere.
    fn require_unless_sure(&mut self, view: IntVar, values: &Domain) {
        let variables = &self.dataflow.variables;
        let first_run = variables.first_run(view, values);
        if first_run.is_none_or(|first| first.run != variables.bounds(view)) {
            self.require_within(view, values);
        }
    }

    fn require_within(&mut self, view: IntVar, values: &Domain) {
        let dataflow = self.dataflow;
        let form = dataflow.inlined_form(view.index()).and_then(|_| dataflow.form_of(view));
        let (Some(form), &[run]) = (form, values.runs()) else {
            let score = self.member(view, values);
            return self.require_score(score);
        };
        let range = form.range(&dataflow.variables);
        for (sign, limit, may_pass) in [
            (1, run.last, range.high > run.last.into()),
            (-1, run.first, range.low < run.first.into()),
        ] {
            if !may_pass {
                continue;
            }
            match dataflow.form_of_sum(&[(sign, view)], -sign * i128::from(limit)) {
                Some(excess) => {
                    let sum = self.cell_sum(&excess);
                    self.builder.require(sum, Shape::Excess);
                }
                None => {
                    let score = self.member(view, values);
                    self.require_score(score);
                }
            }
        }
    }

    /// The sum of a comparison, or for a clause 1 less the number of its true literals.
    fn form_of_statement(&self, statement: &Statement) -> Option<Form> {
        match statement {
            Statement::Linear(sum, _) => self.dataflow.form_of_sum(&sum.terms, sum.constant),
            Statement::Clause(literals) => {
                let terms = Vec::from_iter(literals.iter().map(|&literal| (-1, literal)));
                self.dataflow.form_of_sum(&terms, 1)
            }
            _ => None,
        }
    }

    /// Whether one of the literals can be further from true than a step.
    fn has_degrees(&self, literals: &[IntVar]) -> bool {
        literals.iter().any(|literal| {
            let truth = self.scores[literal.index()];
            truth.is_some_and(|truth| truth.has_degrees[usize::from(literal.is_negated())])
        })
    }

    /// The score of a literal.
    fn literal(&mut self, literal: IntVar) -> Operand {
        match self.scores[literal.index()] {
            Some(truth) if literal.is_negated() => truth.score.opposite(),
            Some(truth) => truth.score,
            None => self.value(literal).opposite(),
        }
    }

    fn score(&mut self, statement: &Statement) -> Built {
        let parts = self.parts(statement)?;
        Ok(self.all(parts))
    }

    /// Scores that all hold exactly when the statement does.
    fn parts(&mut self, statement: &Statement) -> Built<Vec<Operand>> {
        let score = match (statement, self.form_of_statement(statement)) {
            (Statement::Clause(literals), Some(form)) if !self.has_degrees(literals) => {
                self.node_for(&form, Shape::Total)
            }
            (Statement::Clause(literals), _) => {
                let scores = literals.iter().map(|&literal| self.literal(literal)).collect();
                self.any(scores)
            }
            (Statement::Parity(literals), _) => return Ok(self.parity(literals)),
            (Statement::Linear(sum, relation), form) => {
                let (shape, output) = match relation {
                    Relation::AtMost => (Shape::Total, Output::AtMostZero),
                    Relation::Equal | Relation::NotEqual => (Shape::Size, Output::Zero),
                };
                let score = match form {
                    Some(form) => self.node_for(&form, shape),
                    None => self.wide_sum(sum, output),
                };
                if *relation == Relation::NotEqual { score.opposite() } else { score }
            }
            (Statement::Member(view, values), _) => {
                self.budget.spend(values.runs().len())?;
                self.member(*view, values)
            }
            (Statement::Function { function, operands, result }, _) => {
                let terms = [(1, self.function(*function, operands)), (-1, self.value(*result))];
                self.wide_sum_of(&terms, 0, Output::Zero)
            }
            (Statement::Global(global), _) => return self.global(global),
            (Statement::Propagator(propagator), _) => {
                let verifier = &self.dataflow.verifier;
                let number = verifier.number_of(propagator).expect("all have been prepared");
                let inputs = self.values(verifier.scope(number));
                self.builder.rule(Verified::new(number), &inputs)
            }
        };
        Ok(vec![score])
    }

    /// An odd number of the literals are true.
    fn parity(&mut self, literals: &[IntVar]) -> Vec<Operand> {
        match *literals {
            [only] => vec![self.literal(only)],
            [one, other] => {
                let one_holds = self.literal(one);
                let other_fails = self.literal(1 - other);
                self.equivalence(one_holds, other_fails)
            }
            _ => {
                let mut sum = CellSum::default();
                for &literal in literals {
                    sum.add(1, self.value(literal));
                }
                let inputs = [self.builder.sum(sum, Shape::Total), Operand::constant(2)];
                vec![self.builder.rule(Binary(Function::Remainder), &inputs).opposite()]
            }
        }
    }

    fn equivalence(&mut self, one: Operand, other: Operand) -> Vec<Operand> {
        vec![self.any(vec![one, other.opposite()]), self.any(vec![one.opposite(), other])]
    }

    fn all(&mut self, scores: Vec<Operand>) -> Operand {
        match scores[..] {
            [only] => only,
            _ => self.builder.rule(Conjunction::new(scores.len()), &scores),
        }
    }

    fn any(&mut self, scores: Vec<Operand>) -> Operand {
        self.all(scores.into_iter().map(Operand::opposite).collect()).opposite()
    }

    fn member(&mut self, view: IntVar, values: &Domain) -> Operand {
        let value = self.value(view);
        self.builder.rule(Member::new(values.clone()), &[value])
    }

    fn global(&mut self, global: &Global<IntVar>) -> Built<Vec<Operand>> {
        let mut scores = Vec::new();
        match global {
            Global::AllDifferent { terms, exception, .. } => {
                return Ok(vec![self.distinct(terms, *exception)?]);
            }
            Global::Cardinality { terms, values, leasts, mosts } => {
                let inputs = self.values(terms.iter().chain(leasts));
                return Ok(vec![
                    self.builder.rule(Quotas::new(terms.len(), values, mosts), &inputs),
                ]);
            }
            // An all-different is implied, but it guides the start and brings swaps.
            Global::Circuit { .. } | Global::Subcircuit { .. } | Global::Inverse { .. } => {
                for list in global.lists() {
                    scores.push(self.distinct(list, None)?);
                }
            }
            _ => {}
        }
        let inputs = self.values(global.terms());
        scores.push(self.builder.rule(Measured::new(global, &self.dataflow.variables), &inputs));
        Ok(scores)
    }

    fn distinct(&mut self, terms: &[IntVar], exception: Option<i64>) -> Built {
        let inputs = self.values(terms);
        let bounds = terms.iter().map(|&term| self.dataflow.variables.bounds(term));
        let Interval { low, high } = bounds.reduce(Interval::join).unwrap_or(Interval::new(0, 0));
        let rule = Distinct::new(terms.len(), low as i64, high as i64, exception, self.budget)?;
        Ok(self.builder.rule(rule, &inputs))
    }
}

/// The variable beneath a view, given the view.
fn beneath(view: IntVar, shown: Operand) -> Operand {
    let difference = shown.plus(view.offset().wrapping_neg());
    if view.is_negated() { difference.negated() } else { difference }
}
