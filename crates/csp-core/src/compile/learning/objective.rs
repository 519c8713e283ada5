//! Finds the sum that an objective is, for the search that works on its terms.

use std::collections::HashMap;

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::flat::{Flat, Reification, Relation, Statement, Sum};
use crate::store::IntVar;

/// How many times over a term is replaced with the sum that it is in turn.
const DEEPEST: usize = 3;

impl Encoder {
    /// A sum that is at most 0, in which the cost has a negative weight. `cost` is a view of the
    /// objective in which less is better.
    pub(super) fn terms_of_cost(&self, flats: &[Flat], cost: IntVar) -> Option<Sum> {
        // An equation is taken to define the one of its terms that is widest.
        let mut definitions = HashMap::<usize, (i128, &Sum)>::new();
        for flat in flats.iter().filter(|it| it.reification == Reification::Required) {
            let Statement::Linear(sum, Relation::Equal) = &flat.statement else { continue };
            let span = |&&(weight, var): &&(i128, IntVar)| {
                (var.index() == cost.index(), weight.abs() * i128::from(self.variables.width(var)))
            };
            if let Some(&(weight @ (1 | -1), var)) = sum.terms.iter().max_by_key(span) {
                definitions.entry(var.index()).or_insert((weight, sum));
            }
        }
        let sign = if cost.is_negated() { -1 } else { 1 };
        let mut total = sum_of([(sign, cost.underlying())], 0);
        for _ in 0..DEEPEST {
            let mut next = total.clone();
            for &(weight, var) in &total.terms {
                let Some((own, definition)) = definitions.remove(&var.index()) else { continue };
                for &(other, term) in &definition.terms {
                    next.add(other.checked_mul(-weight * own)?, term).ok()?;
                }
                next.constant =
                    next.constant.checked_add(definition.constant.checked_mul(-weight * own)?)?;
                // So that adding up repeated terms cannot overflow.
                next.terms
                    .iter()
                    .rev()
                    .take(definition.terms.len())
                    .all(|it| it.0.abs() <= i64::MAX.into())
                    .then_some(())?;
            }
            next.merge();
            total = next;
        }
        total.add(-sign, cost.underlying()).ok()?;
        total.merge();
        let has_cost = total.terms.contains(&(-sign, cost.underlying()));
        (has_cost && self.variables.fits_64_bits(&total)).then_some(total)
    }
}
