//! Turns a model that has no mistake into a [graph](super::graph).

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use smallvec::SmallVec;

use super::choices::Choices;
use super::graph::Graph;
use super::pace::sort_by_key;
use super::probes::Probes;
use super::rules::*;
use crate::domain::Domain;
use crate::model::expr::{Atom, Call, Function};
use crate::model::logic::{Comparison, Connective, Global, Logic};
use crate::model::{Constraint, Expr, Meaning, Model};
use crate::propagation::limits::{StopReason, Watchdog};
use crate::store::IntVar;

type Built<T = Operand> = Result<T, StopReason>;

/// Scores that must all hold. The guards of functions that can be undefined are among them.
type Scores = Vec<Operand>;

pub(super) fn graph(
    model: &Model,
    choices: &Choices,
    probes: Probes,
    clock: &mut Watchdog,
) -> Built<Graph> {
    let graph = Graph::new(choices, probes);
    let (calls, scores, required) = Default::default();
    let mut compiler = Compiler { graph, choices, clock, calls, scores, required };
    model.constraints.iter().try_for_each(|it| compiler.require(it, true))?;
    compiler.graph.finish(compiler.clock)
}

struct Compiler<'a> {
    graph: Graph,
    choices: &'a Choices,
    clock: &'a mut Watchdog,
    // Shared parts are built once. A call has a value and perhaps a guard.
    calls: HashMap<*const Call, (Operand, Option<Operand>)>,
    scores: HashMap<*const Logic, Operand>,
    required: HashSet<(*const Logic, bool)>,
}

/// Constraints.
impl Compiler<'_> {
    /// Splits it as far as it can, so that each part gets a weight of its own.
    fn require(&mut self, constraint: &Constraint, truth: bool) -> Built<()> {
        let logic = &constraint.logic;
        if Arc::strong_count(logic) > 1 && !self.required.insert((Arc::as_ptr(logic), truth)) {
            return Ok(());
        }
        let scores = match (&**logic, truth) {
            (Logic::Not(inner), _) => return self.require(inner, !truth),
            (Logic::Join(Connective::And, parts), true)
            | (Logic::Join(Connective::Or, parts), false) => {
                return parts.iter().try_for_each(|it| self.require(it, truth));
            }
            (_, true) => self.parts(logic)?,
            (_, false) => vec![self.score(constraint)?.opposite()],
        };
        scores.into_iter().for_each(|score| self.graph.require(score));
        Ok(())
    }

    fn score(&mut self, constraint: &Constraint) -> Built {
        let address = Arc::as_ptr(&constraint.logic);
        if let Some(&score) = self.scores.get(&address) {
            return Ok(score);
        }
        let parts = self.parts(&constraint.logic)?;
        let score = self.all(parts)?;
        if Arc::strong_count(&constraint.logic) > 1 {
            self.scores.insert(address, score);
        }
        Ok(score)
    }

    fn parts(&mut self, logic: &Logic) -> Built<Scores> {
        self.clock.tick()?;
        let mut scores = Scores::new();
        let last = match logic {
            Logic::Faulty(_) => unreachable!("the model has no mistake"),
            Logic::Literal(literal) => self.view(*literal).opposite(),
            Logic::Not(inner) => self.score(inner)?.opposite(),
            Logic::Compare(left, comparison, right) => {
                self.comparison(left, *comparison, right, &mut scores)?
            }
            Logic::Member(expr, set) => {
                let value = self.expression(expr, &mut scores)?;
                self.member(value, set.clone())?
            }
            Logic::Global(Global { meaning: Meaning::Propagator(_), .. }) => {
                let number = self.graph.probes.number(logic);
                let scope = self.graph.probes.scope(number).iter().map(|&var| self.view(var));
                self.add(Probed::new(number), &scope.collect::<Vec<_>>())?
            }
            Logic::Global(global) => self.global(global, &mut scores)?,
            Logic::Join(Connective::And, parts) => return self.scores_of(parts),
            Logic::Join(Connective::Or, parts) => {
                let parts = self.scores_of(parts)?;
                self.any(parts)?
            }
            Logic::Join(Connective::Xor, parts) => {
                let truths = parts.iter().map(|part| Ok((1, self.truth(part)?)));
                let truths = truths.collect::<Built<_>>()?;
                let total = self.sum(truths, 0, Output::Value)?;
                self.add(Binary(|x, y| x % y), &[total, Operand::constant(2)])?.opposite()
            }
            Logic::Implies([one, other]) | Logic::Iff([one, other]) => {
                let (one, other) = (self.score(one)?, self.score(other)?);
                if matches!(logic, Logic::Iff(_)) {
                    scores.push(self.any(vec![one, other.opposite()])?);
                }
                self.any(vec![one.opposite(), other])?
            }
        };
        scores.push(last);
        Ok(scores)
    }

    fn scores_of(&mut self, constraints: &[Constraint]) -> Built<Scores> {
        constraints.iter().map(|it| self.score(it)).collect()
    }

    fn all(&mut self, mut scores: Scores) -> Built {
        sort_by_key(&mut scores, |&it| it, self.clock)?;
        scores.dedup();
        match scores[..] {
            [only] => Ok(only),
            _ => self.add(Conjunction::new(scores.len()), &scores),
        }
    }

    fn any(&mut self, scores: Scores) -> Built {
        Ok(self.all(scores.into_iter().map(Operand::opposite).collect())?.opposite())
    }

    fn member(&mut self, value: Operand, set: Domain) -> Built {
        self.clock.spend(set.runs().len())?;
        self.add(Member::new(set), &[value])
    }

    fn comparison(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        guards: &mut Scores,
    ) -> Built {
        let (output, gap, is_negated) = match comparison {
            Comparison::Equal => (Output::Zero, 0, false),
            Comparison::NotEqual => (Output::Zero, 0, true),
            Comparison::AtMost => (Output::AtMostZero, 0, false),
            Comparison::Greater => (Output::AtMostZero, 0, true),
            Comparison::Less => (Output::AtMostZero, 1, false),
            Comparison::AtLeast => (Output::AtMostZero, 1, true),
        };
        let mut terms = self.terms(left, 1, guards)?;
        terms.extend(self.terms(right, -1, guards)?);
        let constant = i128::from(left.constant) - i128::from(right.constant) + gap;
        let score = self.sum(terms, constant, output)?;
        Ok(if is_negated { score.opposite() } else { score })
    }

    fn global(&mut self, global: &Global, scores: &mut Scores) -> Built {
        let inputs = self.expressions(global.lists.iter().flatten(), scores)?;
        let first = global.lists[0].len();
        match &global.meaning {
            Meaning::Distinct(exception) => return self.distinct(&inputs[..first], *exception),
            Meaning::Cardinality(counted) => {
                let inputs = [&inputs[..first], &inputs[first + counted.len()..]].concat();
                return self.add(Quotas::new(first, counted), &inputs);
            }
            // Implied, but they guide the start and bring swaps.
            Meaning::Circuit | Meaning::Inverse => {
                for list in inputs.chunks(first.max(1)) {
                    scores.push(self.distinct(list, None)?);
                }
            }
            _ => {}
        }
        self.add(Measured::new(global.meaning.clone()), &inputs)
    }

    fn distinct(&mut self, terms: &[Operand], exception: Option<i64>) -> Built {
        let guess = 4 * terms.len() as i64;
        let ends = terms.iter().flat_map(|term| {
            if term.cell() >= self.choices.variables() {
                return [-guess, guess];
            }
            let (least, greatest) = self.choices.of(term.cell()).domain.bounds();
            [term.show(least), term.show(greatest)]
        });
        let expected = ends.fold((i64::MAX, i64::MIN), |(a, b), end| (a.min(end), b.max(end)));
        let rule = Distinct::new(terms.len(), expected, exception, self.clock)?;
        self.add(rule, terms)
    }
}

type Terms = SmallVec<[(i128, Operand); 2]>;

/// Expressions.
impl Compiler<'_> {
    fn add(&mut self, rule: impl Rule, inputs: &[Operand]) -> Built {
        self.graph.add(rule, inputs, self.clock)
    }

    fn view(&self, var: IntVar) -> Operand {
        let plain = (self.choices.only(var.index()))
            .map_or(Operand::of_cell(var.index()), Operand::constant);
        if var.is_negated() { plain.negated() } else { plain }.plus(var.offset())
    }

    fn expressions<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e Expr>,
        guards: &mut Scores,
    ) -> Built<Vec<Operand>> {
        list.into_iter().map(|it| self.expression(it, guards)).collect()
    }

    fn expression(&mut self, expr: &Expr, guards: &mut Scores) -> Built {
        let terms = self.terms(expr, 1, guards)?;
        match terms[..] {
            [] => Ok(Operand::constant(expr.constant)),
            [(1, only)] => Ok(only.plus(expr.constant)),
            [(-1, only)] => Ok(only.negated().plus(expr.constant)),
            _ => self.sum(terms, expr.constant.into(), Output::Value),
        }
    }

    fn terms(&mut self, expr: &Expr, sign: i128, guards: &mut Scores) -> Built<Terms> {
        let mut terms = Terms::new();
        for (weight, atom) in expr.terms.iter() {
            self.clock.tick()?;
            let operand = match atom {
                Atom::Var(var) => self.view(*var),
                Atom::Call(call) => self.call(call, guards)?,
            };
            terms.push((sign * i128::from(weight), operand));
        }
        Ok(terms)
    }

    fn sum(&mut self, mut terms: Terms, mut total: i128, output: Output) -> Built {
        sort_by_key(&mut terms, |&(_, operand)| operand, self.clock)?;
        terms.dedup_by(|next, kept| (next.1 == kept.1).then(|| kept.0 += next.0).is_some());
        terms.retain(|&mut (weight, operand)| {
            if operand.is_constant() {
                total = total.wrapping_add(weight.wrapping_mul(operand.show(0).into()));
            }
            weight != 0 && !operand.is_constant()
        });
        let (weights, inputs): (_, SmallVec<[Operand; 2]>) = terms.into_iter().unzip();
        self.add(Sum { weights, total, output }, &inputs)
    }

    fn truth(&mut self, constraint: &Constraint) -> Built {
        let score = self.score(constraint)?;
        self.add(Truth, &[score])
    }

    fn call(&mut self, call: &Arc<Call>, guards: &mut Scores) -> Built {
        let (value, guard) = match self.calls.get(&Arc::as_ptr(call)) {
            Some(&built) => built,
            None => {
                let mut own = Scores::new();
                let operands = self.expressions(&call.operands, &mut own)?;
                let value = self.function(&call.function, &operands, &mut own)?;
                own.retain(|guard| !guard.is_constant() || guard.show(0) > 0);
                (value, if own.is_empty() { None } else { Some(self.all(own)?) })
            }
        };
        if Arc::strong_count(call) > 1 {
            self.calls.insert(Arc::as_ptr(call), (value, guard));
        }
        guards.extend(guard);
        Ok(value)
    }

    fn function(&mut self, function: &Function, inputs: &[Operand], guards: &mut Scores) -> Built {
        if matches!(function, Function::Quotient | Function::Remainder) {
            guards.push(self.member(inputs[1], [0].into())?.opposite());
        }
        match *function {
            Function::Faulty(_) => unreachable!("the model has no mistake"),
            Function::Truth(ref constraint) => self.truth(constraint),
            Function::Product => self.add(Binary(i64::wrapping_mul), inputs),
            Function::Quotient => self.add(Binary(|x, y| x.checked_div(y).unwrap_or(0)), inputs),
            Function::Remainder => self.add(Binary(|x, y| x.checked_rem(y).unwrap_or(0)), inputs),
            Function::Absolute => self.add(Maximum, &[inputs[0], inputs[0].negated()]),
            Function::Maximum => self.add(Maximum, inputs),
            Function::Minimum => {
                // Unlike negation, this reverses the order of all of `i64`.
                let mirror = |it: Operand| it.negated().plus(-1);
                let mirrored: Vec<Operand> = inputs.iter().copied().map(mirror).collect();
                self.add(Maximum, &mirrored).map(mirror)
            }
            Function::Count(value) => self.add(Count::new(value, inputs.len()), inputs),
            Function::Element => {
                guards.push(self.member(inputs[0], (0..inputs.len() - 1).into())?);
                self.add(Element, inputs)
            }
            Function::Cell { width } => {
                let (row, column, cells) = (inputs[0], inputs[1], &inputs[2..]);
                guards.push(self.member(row, (0..cells.len() / width.max(1)).into())?);
                guards.push(self.member(column, (0..width).into())?);
                let index =
                    self.sum([(width as i128, row), (1, column)].into(), 0, Output::Value)?;
                self.add(Element, &[&[index], cells].concat())
            }
        }
    }
}
