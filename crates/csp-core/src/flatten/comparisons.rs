//! Flattens sums, and comparisons of them.

use smallvec::smallvec;

use super::flattener::{Flattened, Flattener, Guards};
use crate::domain::interval::{Interval, common_divisor, floor_quotient};
use crate::flat::{Reification, Relation, Statement, Sum, domain_for};
use crate::model::Expr;
use crate::model::syntax::{Comparator, Leaf};
use crate::store::IntVar;

impl Comparator {
    /// The comparison as `sign * (left - right) + gap`, and how that compares with 0.
    pub(super) fn as_relation(self) -> (i128, i128, Relation) {
        match self {
            Self::Equal => (1, 0, Relation::Equal),
            Self::NotEqual => (1, 0, Relation::NotEqual),
            Self::AtMost => (1, 0, Relation::AtMost),
            Self::Less => (1, 1, Relation::AtMost),
            Self::AtLeast => (-1, 0, Relation::AtMost),
            Self::Greater => (-1, 1, Relation::AtMost),
        }
    }
}

impl Flattener {
    /// A variable, a view or a constant that equals the expression.
    pub(super) fn expression(&mut self, expr: &Expr, guards: &mut Guards) -> Flattened<IntVar> {
        if expr.terms.is_empty() {
            return Ok(expr.constant.into());
        }
        if let (Some((1, &Leaf::Var(var))), 0) = (expr.terms.only(), expr.constant) {
            return self.mention(var);
        }
        let mut sum = Sum::default();
        self.add_expressions(&mut sum, &[(1, expr)], guards)?;
        self.variable_for(sum, Interval::EVERYTHING)
    }

    pub(super) fn expressions(
        &mut self,
        list: &[Expr],
        guards: &mut Guards,
    ) -> Flattened<Vec<IntVar>> {
        let mut vars = Vec::with_capacity(list.len());
        for expr in list {
            vars.push(self.expression(expr, guards)?);
        }
        Ok(vars)
    }

    /// What equals a sum. That is `known` to stay in a range, though its terms' bounds may not show it.
    pub(super) fn variable_for(&mut self, mut sum: Sum, known: Interval) -> Flattened<IntVar> {
        sum.merge();
        if let Some(view) = self.variables.view_for(&sum.terms, sum.constant) {
            return Ok(view);
        }

        self.variables.magnitude(&sum)?;
        let domain = domain_for(self.variables.range(&sum).meet(known))?;
        let auxiliary = self.variables.add_auxiliary(domain);
        sum.add(-1, auxiliary)?;
        self.variables.magnitude(&sum)?;
        self.emit(Statement::Linear(sum, Relation::Equal), Reification::Required, Some(auxiliary));
        Ok(auxiliary)
    }

    pub(super) fn comparison(
        &mut self,
        [left, right]: [&Expr; 2],
        comparison: Comparator,
        guards: &mut Guards,
    ) -> Flattened<Statement> {
        let (sign, gap, relation) = comparison.as_relation();
        let mut sum = Sum::constant(gap);
        self.add_expressions(&mut sum, &[(sign, left), (-sign, right)], guards)?;
        self.comparison_with_zero(sum, relation)
    }

    /// With one variable a comparison is a membership, and with none a clause that is plainly true or false.
    pub(super) fn comparison_with_zero(
        &self,
        mut sum: Sum,
        relation: Relation,
    ) -> Flattened<Statement> {
        sum.merge();
        self.variables.magnitude(&sum)?;

        // The weights are divided by their common divisor.
        let plainly = |holds: bool| Ok(Statement::Clause(smallvec![i64::from(holds).into()]));
        match common_divisor(sum.terms.iter().map(|&(weight, _)| weight)) {
            0 => return plainly(relation.holds_for(sum.constant)),
            1 => {}
            divisor if relation != Relation::AtMost && sum.constant % divisor != 0 => {
                return plainly(relation == Relation::NotEqual);
            }
            divisor => {
                for (weight, _) in &mut sum.terms {
                    *weight /= divisor;
                }
                sum.constant = -floor_quotient(-sum.constant, divisor);
            }
        }
        Ok(match sum.terms[..] {
            [(weight, var)] => Statement::Member(var, relation.solutions(weight, sum.constant)),
            _ => Statement::Linear(sum, relation),
        })
    }
}
