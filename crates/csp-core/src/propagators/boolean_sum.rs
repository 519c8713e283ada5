//! A weighted sum of literals is at most, or equal to, a variable or a constant. Bounds consistent
//! over the reals, at constant time for each literal that is fixed. For full propagation only.
//!
//! 1. The total is at least the weight of the true literals. In an equation it is also at most the
//!    weight of the literals that are not false.
//! 2. A literal that would take the sum past the total is false.
//! 3. In an equation, a literal without which the sum would fall short is true.

use std::cmp::Reverse;
use std::sync::Arc;

use super::BitLiteral;
use crate::flat::Relation;
use crate::propagation::counters::FixingCounter;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::sorting;
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct BooleanSum {
    /// Weights with literals of different variables. The weights are positive, and descend.
    terms: Arc<[(i64, BitLiteral)]>,
    relation: Relation,
    total: IntVar,
    /// The weights of the false literals and of the true ones, which the engine keeps up to date.
    false_weight: Trailed,
    true_weight: Trailed,
    /// The weight of all the literals.
    whole_weight: i64,
    /// All the terms before this one are fixed.
    first_open: Trailed,
}

impl BooleanSum {
    /// Sums and differences of the weights and the total must fit 64 bits.
    pub(crate) fn new(
        mut terms: Vec<(i64, BitLiteral)>,
        relation: Relation,
        total: IntVar,
    ) -> Self {
        sorting::sort_by_key(&mut terms, |&(weight, _)| Reverse(weight));
        Self {
            whole_weight: terms.iter().map(|&(weight, _)| weight).sum(),
            terms: terms.into(),
            relation,
            total,
            false_weight: Trailed::default(),
            true_weight: Trailed::default(),
            first_open: Trailed::default(),
        }
    }
}

impl Propagator for BooleanSum {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let is_equation = self.relation == Relation::Equal;
        setup.watch(self.total, if is_equation { Event::Bounds } else { Event::Max });
        self.false_weight = setup.trailed_list([0, 0]);
        self.true_weight = self.false_weight.nth(1);
        self.first_open = setup.trailed(0);

        let (heaviest, _) = self.terms[0];
        let is_constant = self.total.is_constant();
        // Nothing follows while a constant total leaves room for the heaviest term.
        let counter = |total, amount, limit| {
            let mark = if is_constant { limit - heaviest } else { -1 };
            FixingCounter { total, amount, mark, limit }
        };
        let most_false = self.whole_weight - setup.min(self.total);
        let most_true = setup.max(self.total);
        for &(amount, literal) in self.terms.iter() {
            setup.read(literal.index());
            if is_equation {
                setup.counter((!literal).key(), counter(self.false_weight, amount, most_false));
            }
            setup.counter(literal.key(), counter(self.true_weight, amount, most_true));
        }
        setup.cost(Cost::Constant);
        setup.skip_last_check();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let least = context.word(self.true_weight) as i64;
        let greatest = self.whole_weight - context.word(self.false_weight) as i64;
        let is_equation = self.relation == Relation::Equal;
        let (low, high) = if self.total.is_constant() {
            (self.total.offset(), self.total.offset())
        } else {
            context.set_min(self.total, least)?;
            if is_equation {
                context.set_max(self.total, greatest)?;
            }
            (context.min(self.total), context.max(self.total))
        };

        // A literal that weighs more than the slack is forced one way or the other.
        let rise = high - least;
        let slack = if is_equation { rise.min(greatest - low) } else { rise };
        if slack < 0 {
            return Err(context.conflict());
        }

        let first = context.word(self.first_open) as usize;
        let mut next = first;
        while let Some(&(weight, literal)) = self.terms.get(next)
            && weight > slack
        {
            if literal.is_open(context) {
                let forced = std::hint::select_unpredictable(weight > rise, !literal, literal);
                forced.assert(context)?;
            }
            next += 1;
        }
        if next > first {
            context.spend(next - first)?;
            context.set_word(self.first_open, next as u64);
        }
        Ok(Status::AtFixpoint)
    }
}
