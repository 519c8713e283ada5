//! Flattens the terms of sums. A stem that sums share is written out in each until that has grown
//! dear, and from then on is computed once, by an auxiliary.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::flattener::{Flattened, Flattener, Guards, add_guards};
use super::memo::{Guarded, Total};
use crate::domain::interval::Interval;
use crate::flat::Sum;
use crate::flat::fault::Fault;
use crate::model::Expr;
use crate::model::syntax::Leaf;
use crate::model::terms::{Stem, SumPart, TermList, WeightedPart};
use crate::store::IntVar;

/// A sum that is written out prunes best, so a model may repeat this many terms.
const MOST_REPEATED: usize = 50_000;

/// Two totals of a running sum that are this near are written out until their shared front cancels.
const WIDEST_WINDOW: usize = 256;

/// The stems that a sum has yet to take in, by their lengths, each with its weight.
#[derive(Default)]
struct Pending<'e> {
    stems: BTreeMap<(usize, usize), PendingStem<'e>>,
    /// Breaks ties in the order of arrival, which unlike addresses is the same in every run.
    numbers: FxHashMap<*const Stem<Leaf>, usize>,
}

struct PendingStem<'e> {
    weight: i128,
    stem: &'e Arc<Stem<Leaf>>,
}

impl<'e> Pending<'e> {
    fn add(&mut self, weight: i128, stem: &'e Arc<Stem<Leaf>>) -> Flattened<()> {
        let next = self.numbers.len();
        let number = *self.numbers.entry(Arc::as_ptr(stem)).or_insert(next);
        let pending =
            self.stems.entry((stem.length, number)).or_insert(PendingStem { weight: 0, stem });
        pending.weight = pending.weight.checked_add(weight).ok_or(Fault::Overflow)?;
        Ok(())
    }

    /// Whether one of the pending stems is near the front of a stem.
    fn has_front_of(&self, mut stem: &Stem<Leaf>) -> bool {
        let shortest = stem.length.saturating_sub(WIDEST_WINDOW);
        while let Some(WeightedPart { part: SumPart::Stem(front), .. }) = stem.parts.parts().first()
            && front.length >= shortest
        {
            if self.numbers.contains_key(&Arc::as_ptr(front)) {
                return true;
            }
            stem = front;
        }
        false
    }
}

impl Flattener {
    /// Adds each expression, times its sign.
    pub(super) fn add_expressions(
        &mut self,
        sum: &mut Sum,
        expressions: &[(i128, &Expr)],
        guards: &mut Guards,
    ) -> Flattened<()> {
        let mut pending = None;
        for &(sign, expr) in expressions {
            self.add_parts(sum, sign, &expr.terms, &mut pending, guards)?;
            sum.add(sign, expr.constant.into())?;
        }

        let was_in_shared_part = self.memo.is_in_shared_part;
        while let Some(stems) = &mut pending
            && let Some((_, PendingStem { weight, stem })) = stems.stems.pop_last()
        {
            let is_repeated = self.note_stem(stem);
            if !is_repeated || stems.has_front_of(stem) {
                self.add_parts(sum, weight, &stem.parts, &mut pending, guards)?;
            } else if let Some(total) = self.total_if_dear(stem, guards.is_some()) {
                add_guards(guards, &total.guards);
                sum.add(weight, total.var)?;
            } else {
                for (own, leaf) in stem.parts.iter() {
                    sum.add(times(weight, own)?, self.leaf(leaf, guards)?)?;
                }
            }
        }
        self.memo.is_in_shared_part = was_in_shared_part;
        Ok(())
    }

    fn add_parts<'e>(
        &mut self,
        sum: &mut Sum,
        factor: i128,
        terms: &'e TermList<Leaf>,
        pending: &mut Option<Pending<'e>>,
        guards: &mut Guards,
    ) -> Flattened<()> {
        for WeightedPart { weight, part } in terms.parts() {
            let weight = times(factor, *weight)?;
            match part {
                SumPart::Leaf(leaf) => sum.add(weight, self.leaf(leaf, guards)?)?,
                SumPart::Stem(stem) => pending.get_or_insert_default().add(weight, stem)?,
            }
        }
        Ok(())
    }

    fn leaf(&mut self, leaf: &Leaf, guards: &mut Guards) -> Flattened<IntVar> {
        match leaf {
            Leaf::Var(var) => self.mention(*var),
            Leaf::Call(call) => self.call(call, guards),
        }
    }

    /// Notes a stem that may be met again. Returns whether it has been met before.
    fn note_stem(&mut self, stem: &Arc<Stem<Leaf>>) -> bool {
        self.memo.is_in_shared_part |= Arc::strong_count(stem) > 1;
        if !self.memo.is_in_shared_part {
            return false;
        }
        let earlier = self.memo.stems.insert(Arc::as_ptr(stem).addr(), Arc::clone(stem));
        earlier.is_some()
    }

    /// What equals a repeated stem, once the model has repeated too many terms.
    fn total_if_dear(&mut self, stem: &Arc<Stem<Leaf>>, is_guarded: bool) -> Total {
        self.memo.repeated_terms += stem.length;
        if self.memo.repeated_terms <= MOST_REPEATED {
            return None;
        }

        // Inner stems get their totals first. They nest too deep for recursion.
        let key = |stem: &Arc<Stem<Leaf>>| (Arc::as_ptr(stem).addr(), is_guarded);
        let mut waiting = vec![stem];
        while let Some(&next) = waiting.last() {
            let lacks_total = |stem: &Arc<Stem<Leaf>>| !self.memo.totals.contains_key(&key(stem));
            if let Some(inner) = inner_stems(next).find(|inner| lacks_total(inner)) {
                waiting.push(inner);
                continue;
            }
            waiting.pop();
            if lacks_total(next) {
                let total = self.total(next, is_guarded);
                self.memo.totals.insert(key(next), total);
            }
        }
        self.memo.totals[&key(stem)].clone()
    }

    /// The total of a stem whose inner stems have theirs. A mistake in a term gives `None`, and is met
    /// again when the stem is written out.
    fn total(&mut self, stem: &Stem<Leaf>, is_guarded: bool) -> Total {
        let mut sum = Sum::default();
        let mut guards = is_guarded.then(Vec::new);
        for WeightedPart { weight, part } in stem.parts.parts() {
            let var = match part {
                SumPart::Leaf(leaf) => self.leaf(leaf, &mut guards).ok()?,
                SumPart::Stem(inner) => {
                    let total = &self.memo.totals[&(Arc::as_ptr(inner).addr(), is_guarded)];
                    let total = total.as_ref()?;
                    add_guards(&mut guards, &total.guards);
                    total.var
                }
            };
            sum.add((*weight).into(), var).ok()?;
        }
        let var = self.variable_for(sum, Interval::EVERYTHING).ok()?;
        Some(Guarded { var, guards: guards.unwrap_or_default() })
    }
}

fn inner_stems(stem: &Stem<Leaf>) -> impl Iterator<Item = &Arc<Stem<Leaf>>> {
    stem.parts.parts().iter().filter_map(|weighted| match &weighted.part {
        SumPart::Stem(inner) => Some(inner),
        SumPart::Leaf(_) => None,
    })
}

fn times(factor: i128, weight: i64) -> Flattened<i128> {
    factor.checked_mul(weight.into()).ok_or(Fault::Overflow)
}
