//! Turns the flat form into a [graph](super::graph). Each auxiliary variable becomes a node, so the
//! search moves only the user's.

use smallvec::SmallVec;

use super::candidates::Candidates;
use super::graph::ScoreGraph;
use super::rules::{
    Binary, Conjunction, Distinct, Element, Maximum, Measured, Member, Operand, Output, Quotas,
    Rule, TruthValue, ValueCount, Verified, WeightedSum,
};
use crate::domain::Domain;
use crate::flat::{Flat, Function, Global, Reification, Relation, Statement, Sum};
use crate::flatten::{CHECKED, Flattener};
use crate::model::Model;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

type Built<T = Operand> = Result<T, StopReason>;

/// The model must have no mistake.
pub(super) fn graph(
    model: &Model,
    candidates: &Candidates,
    budget: &mut Budget,
) -> Built<ScoreGraph> {
    let mut builder = GraphBuilder {
        flattener: Flattener::new(model.flat_variables().expect(CHECKED)),
        graph: ScoreGraph::new(candidates),
        candidates,
        budget,
        auxiliaries: Vec::new(),
    };
    let mut flats = Vec::new();
    for (position, constraint) in model.constraints.iter().enumerate() {
        builder
            .flattener
            .in_time(builder.budget, |flattener| flattener.require(&constraint, position))?;
        builder.flattener.prepare(0, &mut builder.graph.verifier).expect(CHECKED);
        std::mem::swap(&mut flats, &mut builder.flattener.flats);
        for flat in flats.drain(..) {
            builder.take(flat)?;
        }
    }
    builder.graph.finish(builder.budget)
}

/// What stands for an auxiliary variable in the graph.
#[derive(Clone, Copy)]
enum Auxiliary {
    Value(Operand),
    /// A truth keeps its score, which has degrees. Its value is made if something needs it.
    Truth {
        score: Operand,
        value: Option<Operand>,
    },
}

struct GraphBuilder<'a> {
    flattener: Flattener,
    graph: ScoreGraph,
    candidates: &'a Candidates,
    budget: &'a mut Budget,
    /// Auxiliaries are defined in the order of their indices.
    auxiliaries: Vec<Auxiliary>,
}

impl GraphBuilder<'_> {
    fn take(&mut self, Flat { statement, reification, defines, .. }: Flat) -> Built<()> {
        self.budget.tick()?;
        let auxiliary = match (statement, reification, defines) {
            (Statement::Function { function, operands, .. }, _, Some(_)) => {
                Auxiliary::Value(self.function(function, &operands)?)
            }
            (Statement::Linear(mut sum, _), Reification::Required, Some(_)) => {
                // The last term is the auxiliary itself.
                sum.terms.pop();
                Auxiliary::Value(self.linear(&sum, Output::Value)?)
            }
            (statement, _, Some(_)) => {
                Auxiliary::Truth { score: self.score(statement)?, value: None }
            }
            (statement, _, None) => return self.require(statement, reification),
        };
        self.auxiliaries.push(auxiliary);
        Ok(())
    }

    /// The statement is split as far as it can be, so that each part gets a weight of its own.
    fn require(&mut self, statement: Statement, reification: Reification) -> Built<()> {
        let scores = match reification {
            Reification::Required => self.parts(statement)?,
            Reification::Reified(truth) if truth.is_constant() => {
                vec![self.score(statement)?.opposite()]
            }
            Reification::Implied(condition) => {
                let either = vec![self.literal(1 - condition)?, self.score(statement)?];
                vec![self.any(either)?]
            }
            Reification::Reified(truth) => {
                let truth = self.literal(truth)?;
                let score = self.score(statement)?;
                self.equivalence(truth, score)?
            }
        };
        for score in scores {
            self.graph.require(score);
        }
        Ok(())
    }

    fn score(&mut self, statement: Statement) -> Built {
        let parts = self.parts(statement)?;
        self.all(parts)
    }

    /// Scores that all hold exactly when the statement does.
    fn parts(&mut self, statement: Statement) -> Built<Vec<Operand>> {
        let score = match statement {
            Statement::Clause(literals) => {
                let mut scores = Vec::with_capacity(literals.len());
                for literal in literals {
                    scores.push(self.literal(literal)?);
                }
                self.any(scores)?
            }
            Statement::Parity(literals) => return self.parity(&literals),
            Statement::Linear(sum, Relation::AtMost) => self.linear(&sum, Output::AtMostZero)?,
            Statement::Linear(sum, Relation::Equal) => self.linear(&sum, Output::Zero)?,
            Statement::Linear(sum, Relation::NotEqual) => {
                self.linear(&sum, Output::Zero)?.opposite()
            }
            Statement::Member(var, values) => self.member(var, values)?,
            Statement::Function { function, operands, result } => {
                let terms = [(1, self.function(function, &operands)?), (-1, self.value(result)?)];
                self.sum(&terms, 0, Output::Zero)?
            }
            Statement::Global(global) => return self.global(&global),
            Statement::Propagator(propagator) => {
                let number =
                    self.graph.verifier.number_of(&propagator).expect("it has been prepared");
                let scope = self.graph.verifier.scope(number).to_vec();
                let inputs = self.values(&scope)?;
                self.add(Verified::new(number), &inputs)?
            }
        };
        Ok(vec![score])
    }

    /// An odd number of the literals are true.
    fn parity(&mut self, literals: &[IntVar]) -> Built<Vec<Operand>> {
        match *literals {
            [only] => Ok(vec![self.literal(only)?]),
            [one, other] => {
                let one_holds = self.literal(one)?;
                let other_fails = self.literal(1 - other)?;
                self.equivalence(one_holds, other_fails)
            }
            _ => {
                let mut terms = Vec::with_capacity(literals.len());
                for &literal in literals {
                    terms.push((1, self.value(literal)?));
                }
                let total = self.sum(&terms, 0, Output::Value)?;
                let is_odd =
                    self.add(Binary(Function::Remainder), &[total, Operand::constant(2)])?;
                Ok(vec![is_odd.opposite()])
            }
        }
    }

    fn equivalence(&mut self, one: Operand, other: Operand) -> Built<Vec<Operand>> {
        let other_implies_one = self.any(vec![one, other.opposite()])?;
        let one_implies_other = self.any(vec![one.opposite(), other])?;
        Ok(vec![other_implies_one, one_implies_other])
    }

    fn all(&mut self, scores: Vec<Operand>) -> Built {
        match scores[..] {
            [only] => Ok(only),
            _ => self.add(Conjunction::new(scores.len()), &scores),
        }
    }

    fn any(&mut self, scores: Vec<Operand>) -> Built {
        let negations = scores.into_iter().map(Operand::opposite).collect();
        Ok(self.all(negations)?.opposite())
    }

    fn member(&mut self, var: IntVar, set: Domain) -> Built {
        self.budget.spend(set.runs().len())?;
        let value = self.value(var)?;
        self.add(Member::new(set), &[value])
    }

    fn global(&mut self, global: &Global<IntVar>) -> Built<Vec<Operand>> {
        let mut scores = Vec::new();
        match global {
            Global::AllDifferent { terms, exception, .. } => {
                return Ok(vec![self.distinct(terms, *exception)?]);
            }
            Global::Cardinality { terms, values, leasts, mosts } => {
                let inputs = self.values(terms.iter().chain(leasts))?;
                return Ok(vec![self.add(Quotas::new(terms.len(), values, mosts), &inputs)?]);
            }
            // An all-different is implied, but it guides the start and brings swaps.
            Global::Circuit { .. } | Global::Subcircuit { .. } | Global::Inverse { .. } => {
                for list in global.lists() {
                    scores.push(self.distinct(list, None)?);
                }
            }
            _ => {}
        }
        let inputs = self.values(global.terms())?;
        scores.push(self.add(Measured::new(global), &inputs)?);
        Ok(scores)
    }

    fn distinct(&mut self, terms: &[IntVar], exception: Option<i64>) -> Built {
        let inputs = self.values(terms)?;
        let mut least = i64::MAX;
        let mut greatest = i64::MIN;
        for &term in terms {
            let (low, high) = self.domain_of(term.index()).bounds();
            for end in [term.show(low), term.show(high)] {
                least = least.min(end);
                greatest = greatest.max(end);
            }
        }
        let rule = Distinct::new(terms.len(), least, greatest, exception, self.budget)?;
        self.add(rule, &inputs)
    }

    fn domain_of(&self, index: usize) -> &Domain {
        if index < self.candidates.variables() {
            &self.candidates.of(index).domain
        } else {
            self.flattener.variables.declared(index)
        }
    }

    fn linear(&mut self, sum: &Sum, output: Output) -> Built {
        let mut terms = SmallVec::<[_; 4]>::with_capacity(sum.terms.len());
        for &(weight, var) in &sum.terms {
            terms.push((weight, self.value(var)?));
        }
        self.sum(&terms, sum.constant, output)
    }

    fn sum(&mut self, terms: &[(i128, Operand)], constant: i128, output: Output) -> Built {
        let (weights, inputs): (_, SmallVec<[Operand; 4]>) = terms.iter().copied().unzip();
        self.add(WeightedSum { weights, total: constant, output }, &inputs)
    }

    /// The function's value. The function is also required to be defined.
    fn function(&mut self, function: Function, operands: &[IntVar]) -> Built {
        let inputs = self.values(operands)?;
        match function {
            Function::Product => self.add(Binary(function), &inputs),
            Function::Quotient | Function::Remainder => {
                self.require_within(operands[1], Domain::from([0]).complement())?;
                self.add(Binary(function), &inputs)
            }
            Function::Absolute => self.add(Maximum, &[inputs[0], inputs[0].negated()]),
            Function::Maximum => self.add(Maximum, &inputs),
            Function::Minimum => {
                // Unlike negation, this reverses the order of all of `i64`.
                let mirror = |operand: Operand| operand.negated().plus(-1);
                let mirrored = Vec::from_iter(inputs.into_iter().map(mirror));
                Ok(mirror(self.add(Maximum, &mirrored)?))
            }
            Function::Count(value) => self.add(ValueCount::new(value, inputs.len()), &inputs),
            Function::Element => {
                self.require_within(operands[0], (0..inputs.len() - 1).into())?;
                self.add(Element, &inputs)
            }
            Function::Cell { width } => {
                let height = (inputs.len() - 2) / width;
                self.require_within(operands[0], (0..height).into())?;
                self.require_within(operands[1], (0..width).into())?;
                let index =
                    self.sum(&[(width as i128, inputs[0]), (1, inputs[1])], 0, Output::Value)?;
                self.add(Element, &[&[index], &inputs[2..]].concat())
            }
        }
    }

    fn require_within(&mut self, var: IntVar, values: Domain) -> Built<()> {
        let variables = &self.flattener.variables;
        let first_run = variables.first_run(var, &values);
        let always_holds = first_run.is_some_and(|first| first.run == variables.bounds(var));
        if !always_holds {
            let score = self.member(var, values)?;
            self.graph.require(score);
        }
        Ok(())
    }

    /// The score of a literal.
    fn literal(&mut self, literal: IntVar) -> Built {
        let position = literal.index().checked_sub(self.candidates.variables());
        match position.map(|position| self.auxiliaries[position]) {
            Some(Auxiliary::Truth { score, .. }) if literal.is_negated() => Ok(score.opposite()),
            Some(Auxiliary::Truth { score, .. }) => Ok(score),
            _ => self.value(literal).map(Operand::opposite),
        }
    }

    fn value(&mut self, var: IntVar) -> Built {
        let index = var.index();
        let underlying = match index.checked_sub(self.candidates.variables()) {
            None => self.candidates.only(index).map_or(Operand::of_cell(index), Operand::constant),
            Some(position) => self.value_of_auxiliary(position)?,
        };
        let signed = if var.is_negated() { underlying.negated() } else { underlying };
        Ok(signed.plus(var.offset()))
    }

    fn value_of_auxiliary(&mut self, position: usize) -> Built {
        match self.auxiliaries[position] {
            Auxiliary::Value(value) | Auxiliary::Truth { value: Some(value), .. } => Ok(value),
            Auxiliary::Truth { score, value: None } => {
                let value = self.add(TruthValue, &[score])?;
                self.auxiliaries[position] = Auxiliary::Truth { score, value: Some(value) };
                Ok(value)
            }
        }
    }

    fn values<'v>(&mut self, vars: impl IntoIterator<Item = &'v IntVar>) -> Built<Vec<Operand>> {
        let mut values = Vec::new();
        for &var in vars {
            values.push(self.value(var)?);
        }
        Ok(values)
    }

    fn add(&mut self, rule: impl Rule, inputs: &[Operand]) -> Built {
        self.graph.add(rule, inputs, self.budget)
    }
}
