//! The nodes for the scores of constraints, and the requirements on them.

use super::{Built, GraphCompiler};
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::{Flat, Function, Global, Reification, Relation, Statement};
use crate::search::local::graph::{CellSum, SumShape};
use crate::search::local::rules::{
    Binary, Conjunction, Distinct, Measured, Member, Operand, Output, ValueQuotas, Verified,
};
use crate::store::IntVar;
use crate::structure::dataflow::Form;

impl GraphCompiler<'_> {
    /// The statement is split as far as it can be, so that each part gets a weight of its own.
    pub(super) fn require(&mut self, flat: &Flat) -> Built<()> {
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
            Statement::Clause(literals) if !self.has_degrees(literals) => Some(SumShape::Excess),
            Statement::Linear(_, Relation::AtMost) => Some(SumShape::Excess),
            Statement::Linear(_, Relation::Equal) => Some(SumShape::Size),
            _ => None,
        };
        if let Some((shape, form)) = shape.zip(self.form_of_statement(statement)) {
            let always_holds = form.range(&self.dataflow.variables).high <= 0;
            if shape == SumShape::Size || !always_holds {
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

    pub(super) fn require_score(&mut self, score: Operand) {
        self.builder.require(CellSum::of(score), SumShape::Excess);
    }

    /// The view is known to keep to its domain, or that is required elsewhere.
    pub(super) fn require_unless_sure(&mut self, view: IntVar, values: &Domain) {
        let variables = &self.dataflow.variables;
        let first_run = variables.first_run(view, values);
        if first_run.is_none_or(|first| first.run != variables.bounds(view)) {
            self.require_within(view, values);
        }
    }

    pub(super) fn require_within(&mut self, view: IntVar, values: &Domain) {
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
                    self.builder.require(sum, SumShape::Excess);
                }
                None => {
                    let score = self.member(view, values);
                    self.require_score(score);
                }
            }
        }
    }

    /// The sum of a comparison, or for a clause 1 less the number of its true literals.
    pub(super) fn form_of_statement(&self, statement: &Statement) -> Option<Form> {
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
    pub(super) fn has_degrees(&self, literals: &[IntVar]) -> bool {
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

    pub(super) fn score(&mut self, statement: &Statement) -> Built {
        let parts = self.parts(statement)?;
        Ok(self.all(parts))
    }

    /// Scores that all hold exactly when the statement does.
    fn parts(&mut self, statement: &Statement) -> Built<Vec<Operand>> {
        let score = match (statement, self.form_of_statement(statement)) {
            (Statement::Clause(literals), Some(form)) if !self.has_degrees(literals) => {
                self.node_for(&form, SumShape::Total)
            }
            (Statement::Clause(literals), _) => {
                let scores = literals.iter().map(|&literal| self.literal(literal)).collect();
                self.any(scores)
            }
            (Statement::Parity(literals), _) => return Ok(self.parity(literals)),
            (Statement::Linear(sum, relation), form) => {
                let (shape, output) = match relation {
                    Relation::AtMost => (SumShape::Total, Output::AtMostZero),
                    Relation::Equal | Relation::NotEqual => (SumShape::Size, Output::Zero),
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
                let inputs = [self.builder.sum(sum, SumShape::Total), Operand::constant(2)];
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
                    self.builder.rule(ValueQuotas::new(terms.len(), values, mosts), &inputs),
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
