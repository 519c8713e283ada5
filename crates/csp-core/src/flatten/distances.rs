//! `|x - y| != k` and `|x - y| <= k`, each as two comparisons of the sum itself. Those need no auxiliaries,
//! which would pass on only the bounds of wide domains.

use std::sync::Arc;

use super::flattener::{Flattened, Flattener, stated};
use crate::domain::interval::Interval;
use crate::flat::{Function, Relation, Sum, domain_for};
use crate::model::Expr;
use crate::model::syntax::{Call, Comparator, Leaf};

impl Flattener {
    /// Requires a comparison if it is of that form, in either order, and the absolute value has no
    /// auxiliary yet. Returns false, with nothing done, if not.
    pub(super) fn bounds_distance(
        &mut self,
        [left, right]: [&Expr; 2],
        comparator: Comparator,
    ) -> Flattened<bool> {
        let (sign, gap, relation) = comparator.as_relation();
        let (side, (weight, leaf)) = match (left.terms.only(), right.terms.only()) {
            (Some(term), None) if right.terms.is_empty() => (sign, term),
            (None, Some(term)) if left.terms.is_empty() => (-sign, term),
            _ => return Ok(false),
        };
        let Leaf::Call(call) = leaf else { return Ok(false) };
        let Call::Function(Function::Absolute, operands) = &**call else { return Ok(false) };

        // The comparison is of `weight * |sum| + constant` with 0.
        let weight = side * i128::from(weight);
        let constant = sign * (i128::from(left.constant) - i128::from(right.constant)) + gap;
        let is_conjunction =
            matches!((relation, weight), (Relation::NotEqual, 1 | -1) | (Relation::AtMost, 1));
        let limit = -constant * weight.signum();
        if !is_conjunction
            || limit < 0
            || operands[0].terms.len() < 2
            || self.memo.calls.contains_key(&(Arc::as_ptr(call).addr(), false))
        {
            return Ok(false);
        }

        let mut sum = Sum::default();
        self.inside(call, |this, _| {
            this.add_expressions(&mut sum, &[(1, &operands[0])], &mut None)
        })?;
        sum.merge();
        // The sum and its absolute value must still fit 64 bits, since solutions are checked as written.
        self.variables.magnitude(&sum)?;
        let range = self.variables.range(&sum);
        domain_for(range.join(Interval::magnitudes(range)))?;

        for mut signed in [sum.clone(), sum.negated()] {
            signed.constant -= limit;
            let statement = self.comparison_with_zero(signed, relation)?;
            self.state(statement, stated(true));
        }
        Ok(true)
    }
}
