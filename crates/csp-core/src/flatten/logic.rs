//! Flattens constraints. Each returns its truth, which is the one that was given if there is one.

use std::sync::Arc;

use smallvec::smallvec;

use super::flattener::{Flattened, Flattener, GivenTruth, Guards, opposite, stated};
use crate::flat::fault::Fault;
use crate::flat::{Literals, Reification, Statement};
use crate::model::Constraint;
use crate::model::syntax::{Comparator, Connective, Logic};
use crate::store::IntVar;

/// Flattening a comparison or a connective takes about this much work.
const WORK_FOR_A_PART: usize = 64;

impl Flattener {
    pub(super) fn constraint(
        &mut self,
        constraint: &Constraint,
        truth: GivenTruth,
    ) -> Flattened<IntVar> {
        self.budget.spend(WORK_FOR_A_PART).map_err(Fault::Stopped)?;
        let key = (Arc::as_ptr(&constraint.logic).addr(), truth);
        if let Some(&literal) = self.memo.truths.get(&key) {
            return Ok(literal);
        }
        self.inside(&constraint.logic, |this, is_shared| {
            let logic = if truth == stated(true) {
                this.whole_or_decomposed(&constraint.logic)
            } else {
                constraint.logic.decomposed()
            };
            let literal = this.logic(logic, truth)?;
            if is_shared {
                this.memo.truths.insert(key, literal);
                this.memo.parts.push(constraint.logic.clone());
            }
            Ok(literal)
        })
    }

    fn logic(&mut self, logic: &Logic, truth: GivenTruth) -> Flattened<IntVar> {
        let is_required = truth == stated(true);
        match logic {
            Logic::Literal(literal) => {
                let literal = self.mention(*literal)?;
                Ok(self.literal(literal, truth))
            }
            Logic::Not(inner) => Ok(1 - self.constraint(inner, opposite(truth))?),
            Logic::Join(Connective::Or, parts) => {
                self.disjunction(parts.iter().map(|part| (part, true)), truth)
            }
            Logic::Join(Connective::And, parts) => {
                Ok(1 - self.disjunction(parts.iter().map(|part| (part, false)), opposite(truth))?)
            }
            Logic::Implies([one, other]) if is_required => {
                let condition = self.constraint(one, None)?;
                self.inside(&other.logic, |this, _| this.imply(condition, other))?;
                Ok(1.into())
            }
            Logic::Implies([one, other]) => {
                self.disjunction([(one, false), (other, true)].into_iter(), truth)
            }
            Logic::Join(Connective::Xor, parts) => self.odd_number_of(parts, truth),
            Logic::Iff(parts) => Ok(1 - self.odd_number_of(parts, opposite(truth))?),
            Logic::Compare(left, Comparator::Equal, right) if is_required => {
                for [function, variable] in [[left, right], [right, left]] {
                    let is_result = self.call_equals(function, variable)?;
                    if is_result {
                        return Ok(1.into());
                    }
                }
                self.guarded(logic, truth)
            }
            Logic::Compare(left, comparator, right)
                if is_required && self.bounds_distance([left, right], *comparator)? =>
            {
                Ok(1.into())
            }
            _ => self.guarded(logic, truth),
        }
    }

    /// What is no connective is true if its statement is, and its operands are defined.
    fn guarded(&mut self, logic: &Logic, truth: GivenTruth) -> Flattened<IntVar> {
        let mut guards = (truth != stated(true)).then(Vec::new);
        let statement = self.statement(logic, &mut guards)?;

        let mut literals = guards.unwrap_or_default();
        if literals.is_empty() {
            return Ok(self.state(statement, truth));
        }
        literals.push(self.state(statement, None));
        Ok(self.conjunction(literals, truth))
    }

    /// Flattens the operands of what is no connective.
    fn statement(&mut self, logic: &Logic, guards: &mut Guards) -> Flattened<Statement> {
        match logic {
            Logic::Compare(left, comparison, right) => {
                self.comparison([left, right], *comparison, guards)
            }
            Logic::Member(_, values) if values.overflowed() => Err(Fault::Overflow),
            Logic::Member(expr, values) => {
                Ok(Statement::Member(self.expression(expr, guards)?, values.clone()))
            }
            Logic::Faulty(fault) => Err(fault.clone()),
            Logic::Global(call) => {
                if let Some(fault) = &call.mistake {
                    return Err(fault.clone());
                }
                let global = call.global.try_map(&mut |term| self.expression(term, guards))?;
                Ok(Statement::Global(global))
            }
            Logic::Propagator(_, propagator) => Ok(Statement::Propagator(propagator.clone())),
            _ => unreachable!("connectives are taken apart first"),
        }
    }

    pub(super) fn state(&mut self, statement: Statement, truth: GivenTruth) -> IntVar {
        match statement {
            Statement::Clause(literals) => self.clause(literals, truth),
            Statement::Member(var, values) => self.member(var, values, truth),
            Statement::Linear(sum, relation) if truth == stated(false) => {
                let (sum, relation) = sum.opposite(relation);
                1 - self.reify(Statement::Linear(sum, relation), stated(true))
            }
            _ => self.reify(statement, truth),
        }
    }

    /// Requires the part if the condition is true. A comparison is half-reified, and needs no truth.
    fn imply(&mut self, condition: IntVar, part: &Constraint) -> Flattened<()> {
        let mut needed = Some(Vec::new());
        let literal = match &*part.logic {
            logic @ (Logic::Compare(..) | Logic::Member(..)) => {
                match self.statement(logic, &mut needed)? {
                    Statement::Member(var, values)
                        if self.member_as_literal(var, &values).is_some() =>
                    {
                        Some(self.member(var, values, None))
                    }
                    Statement::Clause(plain) => Some(self.clause(plain, None)),
                    statement => {
                        self.emit(statement, Reification::Implied(condition), None);
                        None
                    }
                }
            }
            _ => Some(self.constraint(part, None)?),
        };

        for literal in needed.into_iter().flatten().chain(literal) {
            self.clause(smallvec![1 - condition, literal], stated(true));
        }
        Ok(())
    }

    /// At least one part has the truth that is given beside it.
    fn disjunction<'c>(
        &mut self,
        parts: impl ExactSizeIterator<Item = (&'c Constraint, bool)>,
        truth: GivenTruth,
    ) -> Flattened<IntVar> {
        // The parts of a false disjunction are all false, and an only part is as true as the whole.
        let of_each = if truth == stated(false) || parts.len() == 1 { truth } else { None };

        let mut literals = Literals::new();
        for (part, is_positive) in parts {
            literals.push(if is_positive {
                self.constraint(part, of_each)?
            } else {
                1 - self.constraint(part, opposite(of_each))?
            });
        }
        match of_each {
            Some(truth) => Ok(truth),
            None => Ok(self.clause(literals, truth)),
        }
    }

    fn odd_number_of(&mut self, parts: &[Constraint], truth: GivenTruth) -> Flattened<IntVar> {
        if let [one, other] = parts
            && let Some(constant) = truth
            && constant.is_constant()
        {
            // One of the user's Booleans can itself be the other part's truth.
            for (one, other) in [(one, other), (other, one)] {
                if let Logic::Literal(literal) = *one.logic {
                    let same = Some(self.mention(literal)?);
                    let of_other = if truth == stated(true) { opposite(same) } else { same };
                    self.constraint(other, of_other)?;
                    return Ok(constant);
                }
            }
        }

        let mut literals = Literals::new();
        for part in parts {
            literals.push(self.constraint(part, None)?);
        }
        Ok(self.reify(Statement::Parity(literals), truth))
    }
}
