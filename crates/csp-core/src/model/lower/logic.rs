//! Lowers constraints. Each is either *wanted* true or false, or gets a literal for its truth.

use std::sync::Arc;

use super::sums::Sum;
use super::{Guards, LONGEST, Lowered, Lowering, PIECE};
use crate::constraints::linear::Relation;
use crate::constraints::{Clause, Member, Parity, Reified};
use crate::domain::Domain;
use crate::model::error::Fault;
use crate::model::logic::{Comparison, Connective, Global, Logic};
use crate::model::{Constraint, Expr};
use crate::store::IntVar;

fn opposite(wanted: Option<bool>) -> Option<bool> {
    wanted.map(|it| !it)
}

impl Lowering<'_> {
    /// Returns the constraint's literal, which is a constant if a truth is wanted.
    pub(in crate::model) fn constraint(
        &mut self,
        constraint: &Constraint,
        wanted: Option<bool>,
    ) -> Lowered<IntVar> {
        let key = (Arc::as_ptr(&constraint.logic), wanted);
        if let Some(&literal) = self.truths.get(&key) {
            return Ok(literal);
        }
        let literal = self.logic(&constraint.logic, wanted)?;
        if Arc::strong_count(&constraint.logic) > 1 {
            self.truths.insert(key, literal);
        }
        Ok(literal)
    }

    fn logic(&mut self, logic: &Logic, wanted: Option<bool>) -> Lowered<IntVar> {
        match logic {
            Logic::Faulty(fault) => Err(*fault),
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
        wanted: Option<bool>,
        operands: impl FnOnce(&mut Self, &mut Guards) -> Lowered<T>,
        statement: impl FnOnce(&mut Self, T, Option<bool>) -> Lowered<IntVar>,
    ) -> Lowered<IntVar> {
        let mut guards = (wanted != Some(true)).then(Vec::new);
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
        wanted: Option<bool>,
    ) -> Lowered<IntVar> {
        // As `sign * (left - right) + gap` against 0.
        let (sign, gap, relation) = match comparison {
            Comparison::Equal | Comparison::NotEqual => (1, 0, Relation::Equal),
            Comparison::AtMost => (1, 0, Relation::AtMost),
            Comparison::Less => (1, 1, Relation::AtMost),
            Comparison::AtLeast => (-1, 0, Relation::AtMost),
            Comparison::Greater => (-1, 1, Relation::AtMost),
        };
        let difference = |this: &mut Self, guards: &mut Guards| {
            let mut sum = Sum::constant(gap);
            this.add_expression(&mut sum, sign, left, guards)?;
            this.add_expression(&mut sum, -sign, right, guards).map(|()| sum)
        };
        self.guarded(wanted, difference, |this, sum, wanted| match comparison {
            Comparison::NotEqual => Ok(1 - this.against_zero(sum, relation, opposite(wanted))?),
            _ => this.against_zero(sum, relation, wanted),
        })
    }

    fn global(&mut self, global: &Global, wanted: Option<bool>) -> Lowered<IntVar> {
        let lists = |this: &mut Self, guards: &mut Guards| {
            global.lists.iter().map(|list| this.expressions(list, guards)).collect()
        };
        self.guarded(wanted, lists, |this, lists, wanted| {
            let mut literals = Vec::new();
            for propagator in (global.build)(lists, &this.variables)? {
                let truth = this.truth(wanted.filter(|&it| it));
                literals.push(match wanted {
                    Some(true) => this.post_boxed(propagator, truth),
                    _ => this.post(Reified::new(propagator, truth), truth),
                });
            }
            Ok(this.conjunction(literals, wanted))
        })
    }

    /// At least one part has the truth that is given beside it.
    fn disjunction<'c>(
        &mut self,
        parts: impl ExactSizeIterator<Item = (&'c Constraint, bool)>,
        wanted: Option<bool>,
    ) -> Lowered<IntVar> {
        let of_each = wanted.filter(|&wanted| !wanted || parts.len() == 1);
        let literal = |(part, sign): (&Constraint, bool)| match sign {
            true => self.constraint(part, of_each),
            false => Ok(1 - self.constraint(part, opposite(of_each))?),
        };
        let literals = parts.map(literal).collect::<Lowered<_>>()?;
        Ok(self.clause(literals, wanted))
    }

    fn conjunction(&mut self, literals: Vec<IntVar>, wanted: Option<bool>) -> IntVar {
        1 - self.clause(literals.into_iter().map(|it| 1 - it).collect(), opposite(wanted))
    }

    fn clause(&mut self, mut literals: Vec<IntVar>, wanted: Option<bool>) -> IntVar {
        literals.retain(|it| !it.is_constant() || it.offset() == 1);
        while literals.len() > LONGEST {
            literals =
                literals.chunks(PIECE).map(|piece| self.clause(piece.to_vec(), None)).collect();
        }
        match literals[..] {
            [] => self.known(false, wanted),
            [only] => self.literal(only, wanted),
            _ if literals.iter().any(|it| it.is_constant()) => self.known(true, wanted),
            _ => {
                let truth = self.truth(wanted);
                self.post(Clause { literals: literals.into(), truth }, truth)
            }
        }
    }

    fn odd_number_of(&mut self, parts: &[Constraint], wanted: Option<bool>) -> Lowered<IntVar> {
        let mut literals =
            parts.iter().map(|it| self.constraint(it, None)).collect::<Lowered<Vec<_>>>()?;
        let mut parity = |literals: &[IntVar], wanted| {
            let truth = self.truth(wanted);
            self.post(Parity(literals.iter().copied().chain([truth]).collect()), truth)
        };
        while literals.len() > LONGEST {
            literals = literals.chunks(PIECE).map(|piece| parity(piece, None)).collect();
        }
        Ok(parity(&literals, wanted))
    }

    /// A truth that no variable affects.
    pub(super) fn known(&mut self, truth: bool, wanted: Option<bool>) -> IntVar {
        if wanted == Some(!truth) {
            self.post(Clause { literals: Default::default(), truth: 1.into() }, 0.into());
        }
        i64::from(wanted.unwrap_or(truth)).into()
    }

    pub(super) fn literal(&mut self, literal: IntVar, wanted: Option<bool>) -> IntVar {
        let Some(wanted) = wanted.map(i64::from) else { return literal };
        self.member(literal, [wanted].into(), Some(true));
        wanted.into()
    }

    pub(super) fn member(&mut self, var: IntVar, values: Domain, wanted: Option<bool>) -> IntVar {
        if var.is_constant() {
            return self.known(values.contains(var.offset()), wanted);
        }
        let truth = self.truth(wanted);
        match (&mut self.restrictions, wanted) {
            (Some(list), Some(true)) => list.push((var, values)),
            (Some(list), Some(false)) => list.push((var, values.complement())),
            _ => return self.post(Member::new(var, values, truth), truth),
        }
        truth
    }
}
