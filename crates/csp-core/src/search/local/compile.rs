//! Turns the flat form into a [graph](super::graph). Each auxiliary variable becomes a node, so the
//! search moves only the user's.

use smallvec::SmallVec;

use super::candidates::Candidates;
use super::graph::Graph;
use super::rules::*;
use crate::domain::Domain;
use crate::flat::{self, Flat, Function, Global, Reification, Relation, Statement};
use crate::flatten::{CHECKED, Flattener};
use crate::model::Model;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

type Built<T = Operand> = Result<T, StopReason>;

/// The model must have no mistake.
pub(super) fn graph(model: &Model, candidates: &Candidates, budget: &mut Budget) -> Built<Graph> {
    let flattener = Flattener::new(model.flat_variables().expect(CHECKED));
    let (graph, auxiliaries) = (Graph::new(candidates), Vec::new());
    let mut compiler = Compiler { flattener, graph, candidates, budget, auxiliaries };
    let mut flats = Vec::new();
    for (position, constraint) in model.constraints.iter().enumerate() {
        compiler.flattener.in_time(compiler.budget, |this| this.require(&constraint, position))?;
        compiler.flattener.prepare(0, &mut compiler.graph.verifier).expect(CHECKED);
        std::mem::swap(&mut flats, &mut compiler.flattener.flats);
        flats.drain(..).try_for_each(|flat| compiler.take(flat))?;
    }
    compiler.graph.finish(compiler.budget)
}

#[derive(Clone, Copy)]
enum Auxiliary {
    Value(Operand),
    /// A truth keeps its score, which has degrees. Its value is made if something needs it.
    Truth {
        score: Operand,
        value: Option<Operand>,
    },
}

struct Compiler<'a> {
    flattener: Flattener,
    graph: Graph,
    candidates: &'a Candidates,
    budget: &'a mut Budget,
    /// They are defined in the order of their indices.
    auxiliaries: Vec<Auxiliary>,
}

impl Compiler<'_> {
    fn take(&mut self, Flat { statement, reification, defines, .. }: Flat) -> Built<()> {
        self.budget.tick()?;
        let auxiliary = match (statement, reification, defines) {
            (Statement::Function { function, operands, .. }, _, Some(_)) => {
                Auxiliary::Value(self.function(function, &operands)?)
            }
            (Statement::Linear(mut sum, _), Reification::Required, Some(_)) => {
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

    /// It is split as far as it can be, so that each part gets a weight of its own.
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
                let (truth, score) = (self.literal(truth)?, self.score(statement)?);
                self.equivalence(truth, score)?
            }
        };
        scores.into_iter().for_each(|score| self.graph.require(score));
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
                let scores = literals.iter().map(|&it| self.literal(it)).collect::<Built<_>>()?;
                self.any(scores)?
            }
            Statement::Parity(literals) => match literals[..] {
                [only] => self.literal(only)?,
                [one, other] => {
                    let (one, other) = (self.literal(one)?, self.literal(1 - other)?);
                    return self.equivalence(one, other);
                }
                _ => {
                    let terms =
                        Vec::from_iter(self.values(&literals)?.into_iter().map(|it| (1, it)));
                    let total = self.sum(&terms, 0, Output::Value)?;
                    self.add(Binary(Function::Remainder), &[total, Operand::constant(2)])?
                        .opposite()
                }
            },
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

    fn equivalence(&mut self, one: Operand, other: Operand) -> Built<Vec<Operand>> {
        Ok(vec![self.any(vec![one, other.opposite()])?, self.any(vec![one.opposite(), other])?])
    }

    fn all(&mut self, scores: Vec<Operand>) -> Built {
        match scores[..] {
            [only] => Ok(only),
            _ => self.add(Conjunction::new(scores.len()), &scores),
        }
    }

    fn any(&mut self, scores: Vec<Operand>) -> Built {
        Ok(self.all(scores.into_iter().map(Operand::opposite).collect())?.opposite())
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
            // Implied, but they guide the start and bring swaps.
            Global::Circuit { .. } | Global::Subcircuit { .. } | Global::Inverse { .. } => {
                scores =
                    global.lists().map(|list| self.distinct(list, None)).collect::<Built<_>>()?;
            }
            _ => {}
        }
        let inputs = self.values(global.terms())?;
        scores.push(self.add(Measured::new(global), &inputs)?);
        Ok(scores)
    }

    fn distinct(&mut self, terms: &[IntVar], exception: Option<i64>) -> Built {
        let inputs = self.values(terms)?;
        let ends = terms.iter().flat_map(|&term| {
            let (least, greatest) = match term.index() < self.candidates.variables() {
                true => self.candidates.of(term.index()).domain.bounds(),
                false => self.flattener.variables.declared(term.index()).bounds(),
            };
            [term.show(least), term.show(greatest)]
        });
        let range = ends.fold((i64::MAX, i64::MIN), |(a, b), end| (a.min(end), b.max(end)));
        let rule = Distinct::new(terms.len(), range, exception, self.budget)?;
        self.add(rule, &inputs)
    }

    fn linear(&mut self, sum: &flat::Sum, output: Output) -> Built {
        let terms = sum.terms.iter().map(|&(weight, var)| Ok((weight, self.value(var)?)));
        let terms: SmallVec<[_; 4]> = terms.collect::<Built<_>>()?;
        self.sum(&terms, sum.constant, output)
    }

    fn sum(&mut self, terms: &[(i128, Operand)], total: i128, output: Output) -> Built {
        let (weights, inputs): (_, SmallVec<[Operand; 4]>) = terms.iter().copied().unzip();
        self.add(Sum { weights, total, output }, &inputs)
    }

    /// It also requires the function to be defined.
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
                let mirror = |it: Operand| it.negated().plus(-1);
                self.add(Maximum, &Vec::from_iter(inputs.into_iter().map(mirror))).map(mirror)
            }
            Function::Count(value) => self.add(Count::new(value, inputs.len()), &inputs),
            Function::Element => {
                self.require_within(operands[0], (0..inputs.len() - 1).into())?;
                self.add(Element, &inputs)
            }
            Function::Cell { width } => {
                self.require_within(operands[0], (0..(inputs.len() - 2) / width).into())?;
                self.require_within(operands[1], (0..width).into())?;
                let index =
                    self.sum(&[(width as i128, inputs[0]), (1, inputs[1])], 0, Output::Value)?;
                self.add(Element, &[&[index], &inputs[2..]].concat())
            }
        }
    }

    fn require_within(&mut self, var: IntVar, values: Domain) -> Built<()> {
        let variables = &self.flattener.variables;
        if variables.first_run(var, &values).is_none_or(|first| first.run != variables.bounds(var))
        {
            let score = self.member(var, values)?;
            self.graph.require(score);
        }
        Ok(())
    }

    /// The score of a literal.
    fn literal(&mut self, literal: IntVar) -> Built {
        let position = literal.index().checked_sub(self.candidates.variables());
        match position.map(|it| self.auxiliaries[it]) {
            Some(Auxiliary::Truth { score, .. }) if literal.is_negated() => Ok(score.opposite()),
            Some(Auxiliary::Truth { score, .. }) => Ok(score),
            _ => self.value(literal).map(Operand::opposite),
        }
    }

    fn value(&mut self, var: IntVar) -> Built {
        let index = var.index();
        let plain = match index.checked_sub(self.candidates.variables()) {
            None => self.candidates.only(index).map_or(Operand::of_cell(index), Operand::constant),
            Some(position) => match self.auxiliaries[position] {
                Auxiliary::Value(value) | Auxiliary::Truth { value: Some(value), .. } => value,
                Auxiliary::Truth { score, value: None } => {
                    let value = self.add(Truth, &[score])?;
                    self.auxiliaries[position] = Auxiliary::Truth { score, value: Some(value) };
                    value
                }
            },
        };
        Ok(if var.is_negated() { plain.negated() } else { plain }.plus(var.offset()))
    }

    fn values<'v>(&mut self, vars: impl IntoIterator<Item = &'v IntVar>) -> Built<Vec<Operand>> {
        vars.into_iter().map(|&var| self.value(var)).collect()
    }

    fn add(&mut self, rule: impl Rule, inputs: &[Operand]) -> Built {
        self.graph.add(rule, inputs, self.budget)
    }
}
