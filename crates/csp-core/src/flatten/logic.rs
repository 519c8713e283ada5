//! Lowers constraints. Each must equal a literal that is *wanted*, or gets one of its own.

use std::sync::Arc;

use super::sums::Sum;
use super::{Guards, Lowered, Lowering, Wanted, opposite, stated};
use crate::constraints::Reified;
use crate::constraints::linear::Relation;
use crate::model::error::Fault;
use crate::model::logic::{Comparison, Connective, Global, Logic};
use crate::model::{Constraint, Expr};
use crate::store::IntVar;

/// A comparison as `sign * (left - right) + gap` against 0.
fn against_zero(comparison: Comparison) -> (i128, i128, Relation) {
    match comparison {
        Comparison::Equal | Comparison::NotEqual => (1, 0, Relation::Equal),
        Comparison::AtMost => (1, 0, Relation::AtMost),
        Comparison::Less => (1, 1, Relation::AtMost),
        Comparison::AtLeast => (-1, 0, Relation::AtMost),
        Comparison::Greater => (-1, 1, Relation::AtMost),
    }
}

impl Lowering<'_> {
    /// Returns the constraint's literal, which is the one wanted if there is one.
    pub(in crate::model) fn constraint(
        &mut self,
        constraint: &Constraint,
        wanted: Wanted,
    ) -> Lowered<IntVar> {
        let key = (Arc::as_ptr(&constraint.logic), wanted);
        if let Some(&literal) = self.truths.get(&key) {
            return Ok(literal);
        }
        let literal = self.logic(&constraint.logic, wanted)?;
        if Arc::strong_count(&constraint.logic) > 1 {
            self.truths.insert(key, literal);
            self.shared.push(constraint.logic.clone());
        }
        Ok(literal)
    }

    fn logic(&mut self, logic: &Logic, wanted: Wanted) -> Lowered<IntVar> {
        match logic {
            Logic::Faulty(fault) => Err(fault.clone()),
            Logic::Literal(literal) => Ok(self.literal(self.variables.checked(*literal)?, wanted)),
            Logic::Not(inner) => Ok(1 - self.constraint(inner, opposite(wanted))?),
            Logic::Compare(left, comparison, right) => {
                self.comparison(left, *comparison, right, wanted)
            }
            Logic::Member(_, values) if values.overflowed() => Err(Fault::Overflow),
            Logic::Member(expr, values) => self.guarded(
                wanted,
                |this, guards| this.expression(expr, guards),
                |this, var, wanted| Ok(this.member(var, values.clone(), wanted)),
            ),
            Logic::Global(global) => self.global(global, wanted),
            Logic::Join(Connective::Or, parts) => {
                self.disjunction(parts.iter().map(|it| (it, true)), wanted)
            }
            Logic::Join(Connective::And, parts) => {
                Ok(1 - self.disjunction(parts.iter().map(|it| (it, false)), opposite(wanted))?)
            }
            Logic::Implies([one, other])
                if wanted == stated(true) && self.conditional_precedence(one, other)? =>
            {
                Ok(1.into())
            }
            Logic::Implies([one, other]) => {
                self.disjunction([(one, false), (other, true)].into_iter(), wanted)
            }
            Logic::Join(Connective::Xor, parts) => self.odd_number_of(parts, wanted),
            Logic::Iff(parts) => Ok(1 - self.odd_number_of(parts, opposite(wanted))?),
        }
    }

    /// Lowers the operands, then what is said of them. The whole is false if a guard is.
    fn guarded<T>(
        &mut self,
        wanted: Wanted,
        operands: impl FnOnce(&mut Self, &mut Guards) -> Lowered<T>,
        statement: impl FnOnce(&mut Self, T, Wanted) -> Lowered<IntVar>,
    ) -> Lowered<IntVar> {
        let mut guards = (wanted != stated(true)).then(Vec::new);
        let operands = operands(self, &mut guards)?;
        let Some(mut literals) = guards.filter(|it| !it.is_empty()) else {
            return statement(self, operands, wanted);
        };
        literals.push(statement(self, operands, None)?);
        Ok(self.conjunction(literals, wanted))
    }

    fn comparison(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        wanted: Wanted,
    ) -> Lowered<IntVar> {
        if (comparison, wanted) == (Comparison::Equal, stated(true))
            && (self.call_equals(left, right)? || self.call_equals(right, left)?)
        {
            return Ok(1.into());
        }
        let relation = against_zero(comparison).2;
        let difference =
            |this: &mut Self, guards: &mut Guards| this.difference(left, comparison, right, guards);
        self.guarded(wanted, difference, |this, sum, wanted| match comparison {
            Comparison::NotEqual => Ok(1 - this.against_zero(sum, relation, opposite(wanted))?),
            _ => this.against_zero(sum, relation, wanted),
        })
    }

    /// The sum that a comparison compares with 0.
    pub(super) fn difference(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        guards: &mut Guards,
    ) -> Lowered<Sum> {
        let (sign, gap, _) = against_zero(comparison);
        let mut sum = Sum::constant(gap);
        self.add_expressions(&mut sum, &[(sign, left), (-sign, right)], guards).map(|()| sum)
    }

    fn global(&mut self, global: &Global, wanted: Wanted) -> Lowered<IntVar> {
        let lists = |this: &mut Self, guards: &mut Guards| {
            global.lists.iter().map(|list| this.expressions(list, guards)).collect()
        };
        self.guarded(wanted, lists, |this, lists, wanted| {
            let mut literals = Vec::new();
            for propagator in (global.build)(lists, &this.variables)? {
                if wanted == stated(true) {
                    this.post_boxed(propagator, 1.into());
                } else {
                    let truth = this.truth(None);
                    literals.push(this.post(Reified::new(propagator, truth), truth));
                }
            }
            Ok(this.conjunction(literals, wanted))
        })
    }

    /// At least one part has the truth that is given beside it.
    fn disjunction<'c>(
        &mut self,
        parts: impl ExactSizeIterator<Item = (&'c Constraint, bool)>,
        wanted: Wanted,
    ) -> Lowered<IntVar> {
        let of_each = wanted.filter(|_| wanted == stated(false) || parts.len() == 1);
        let literal = |(part, sign): (&Constraint, bool)| match sign {
            true => self.constraint(part, of_each),
            false => Ok(1 - self.constraint(part, opposite(of_each))?),
        };
        let literals = parts.map(literal).collect::<Lowered<_>>()?;
        Ok(self.clause(literals, wanted))
    }

    fn odd_number_of(&mut self, parts: &[Constraint], wanted: Wanted) -> Lowered<IntVar> {
        if let ([one, other], Some(truth)) = (parts, wanted.filter(|it| it.is_constant())) {
            // One of the user's Booleans can itself be the other part's literal.
            for (one, other) in [(one, other), (other, one)] {
                if let Logic::Literal(literal) = *one.logic {
                    let same = Some(self.variables.checked(literal)?);
                    self.constraint(
                        other,
                        if wanted == stated(true) { opposite(same) } else { same },
                    )?;
                    return Ok(truth);
                }
            }
        }
        let literals = parts.iter().map(|it| self.constraint(it, None)).collect::<Lowered<_>>()?;
        Ok(self.parity(literals, wanted))
    }
}
