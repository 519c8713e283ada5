//! A weighted sum of literals is at most, or equal to, a variable or a constant. Bounds consistent
//! over the reals, at constant time for each literal that is fixed. For full propagation only.
//!
//! 1. The total is at least the weight of the true literals. In an equation it is also at most that
//!    of those that are not false.
//! 2. A literal that would take the sum past the total is false.
//! 3. In an equation, one without which the sum would fall short is true.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Literal;
use crate::flat::Relation;
use crate::propagation::counters::Counter;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct BooleanSum {
    /// Of different variables. The weights are positive, and descend.
    terms: Arc<[(i64, Literal)]>,
    relation: Relation,
    total: IntVar,
    /// The weight of the false literals, then of the true ones. The engine keeps both.
    settled: Trailed,
    whole: i64,
    /// All the terms before this one are fixed.
    first_open: Trailed,
}

impl BooleanSum {
    /// Sums and differences of the weights and the total must fit 64 bits.
    pub(crate) fn new(mut terms: Vec<(i64, Literal)>, relation: Relation, total: IntVar) -> Self {
        terms.sort_by_key(|&(weight, _)| Reverse(weight));
        let (whole, unset) = (terms.iter().map(|term| term.0).sum(), Trailed::default());
        Self { terms: terms.into(), relation, total, settled: unset, whole, first_open: unset }
    }
}

impl Propagator for BooleanSum {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let is_equation = self.relation == Relation::Equal;
        setup.watch(self.total, if is_equation { Event::Bounds } else { Event::Max });
        self.settled = setup.trailed_list([0, 0]);
        self.first_open = setup.trailed(0);
        // While a constant total leaves room for the heaviest term, nothing follows.
        let (heaviest, rooms) =
            (self.terms[0].0, [self.whole - self.total.offset(), self.total.offset()]);
        for &(amount, literal) in self.terms.iter() {
            setup.read(literal.index());
            for (side, literal) in
                [!literal, literal].into_iter().enumerate().skip((!is_equation).into())
            {
                let mark = if self.total.is_constant() { rooms[side] - heaviest } else { -1 };
                setup.counter(
                    literal.key(),
                    Counter { total: self.settled.nth(side), amount, mark },
                );
            }
        }
        setup.cost(Cost::Constant);
        setup.skip_last_check();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let least = context.word(self.settled.nth(1)) as i64;
        let greatest = self.whole - context.word(self.settled) as i64;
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
        let rise = high - least;
        let slack = if is_equation { rise.min(greatest - low) } else { rise };
        if slack < 0 {
            return Err(context.conflict());
        }

        let first = context.word(self.first_open) as usize;
        let mut next = first;
        while let Some(&(weight, literal)) = self.terms.get(next).filter(|term| term.0 > slack) {
            if literal.is_open(context) {
                std::hint::select_unpredictable(weight > rise, !literal, literal)
                    .assert(context)?;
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
