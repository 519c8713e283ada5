//! Lowers the terms of sums. A stem that sums share is written out in each until that has grown
//! dear, and from then on is computed once, by a helper.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::sums::Sum;
use super::{Guards, Lowered, Lowering};
use crate::model::Expr;
use crate::model::error::Fault;
use crate::model::expr::Atom;
use crate::model::terms::{Part, Stem, Terms};
use crate::store::IntVar;

/// A sum that is written out prunes best, so a model may repeat this many terms.
const MOST_REPEATED: usize = 50_000;

/// Two totals of a running sum that are this near are written out until their shared front cancels.
const WIDEST_WINDOW: usize = 256;

/// The helper that equals a stem, and its guards. `None` if it would not fit 64 bits.
type Total = Option<(IntVar, Vec<IntVar>)>;

/// Stems are known by their addresses.
#[derive(Default)]
pub(super) struct SharedStems {
    /// The handles keep later stems from taking the addresses.
    used: HashMap<*const Stem, Arc<Stem>>,
    /// With guards, and without.
    totals: HashMap<(*const Stem, bool), Total>,
    repeated_terms: usize,
}

/// The stems that a sum has yet to take in, by their lengths, each with its weight.
#[derive(Default)]
struct Pending<'e> {
    stems: BTreeMap<(usize, usize), (i128, &'e Arc<Stem>)>,
    /// Breaks ties in the order of arrival, which unlike addresses is the same in every run.
    numbers: HashMap<*const Stem, usize>,
}

impl<'e> Pending<'e> {
    fn add(&mut self, weight: i128, stem: &'e Arc<Stem>) -> Lowered<()> {
        let next = self.numbers.len();
        let number = *self.numbers.entry(Arc::as_ptr(stem)).or_insert(next);
        let total = &mut self.stems.entry((stem.length, number)).or_insert((0, stem)).0;
        *total = total.checked_add(weight).ok_or(Fault::Overflow)?;
        Ok(())
    }

    /// Whether one of those that are left is near the front of a stem.
    fn has_front_of(&self, mut stem: &Stem) -> bool {
        let shortest = stem.length.saturating_sub(WIDEST_WINDOW);
        while let Some((_, Part::Stem(front))) = stem.parts.parts().first()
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

impl Lowering<'_> {
    /// Adds each expression, times its sign.
    pub(super) fn add_expressions(
        &mut self,
        sum: &mut Sum,
        expressions: &[(i128, &Expr)],
        guards: &mut Guards,
    ) -> Lowered<()> {
        let mut pending = None;
        for &(sign, expr) in expressions {
            self.add_parts(sum, sign, &expr.terms, &mut pending, guards)?;
            sum.add(sign, expr.constant.into())?;
        }
        while let Some(stems) = &mut pending
            && let Some((_, (weight, stem))) = stems.stems.pop_last()
        {
            if !self.is_repeated(stem) || stems.has_front_of(stem) {
                self.add_parts(sum, weight, &stem.parts, &mut pending, guards)?;
            } else if let Some((total, own_guards)) = self.total_if_dear(stem, guards.is_some()) {
                guards.iter_mut().for_each(|it| it.extend(&own_guards));
                sum.add(weight, total)?;
            } else {
                for (own, atom) in stem.parts.iter() {
                    sum.add(times(weight, own)?, self.atom(atom, guards)?)?;
                }
            }
        }
        Ok(())
    }

    fn add_parts<'e>(
        &mut self,
        sum: &mut Sum,
        factor: i128,
        terms: &'e Terms,
        pending: &mut Option<Pending<'e>>,
        guards: &mut Guards,
    ) -> Lowered<()> {
        terms.parts().iter().try_for_each(|(weight, part)| match part {
            Part::Atom(atom) => sum.add(times(factor, *weight)?, self.atom(atom, guards)?),
            Part::Stem(stem) => pending.get_or_insert_default().add(times(factor, *weight)?, stem),
        })
    }

    fn atom(&mut self, atom: &Atom, guards: &mut Guards) -> Lowered<IntVar> {
        match atom {
            Atom::Var(var) => self.variables.checked(*var),
            Atom::Call(call) => self.call(call, guards),
        }
    }

    fn is_repeated(&mut self, stem: &Arc<Stem>) -> bool {
        Arc::strong_count(stem) > 1
            && self.stems.used.insert(Arc::as_ptr(stem), Arc::clone(stem)).is_some()
    }

    fn total_if_dear(&mut self, stem: &Arc<Stem>, is_guarded: bool) -> Total {
        self.stems.repeated_terms += stem.length;
        if self.stems.repeated_terms <= MOST_REPEATED {
            return None;
        }
        let key = |stem: &Arc<Stem>| (Arc::as_ptr(stem), is_guarded);
        let mut waiting = vec![stem];
        while let Some(&next) = waiting.last() {
            let lacks_total = |stem: &&Arc<Stem>| !self.stems.totals.contains_key(&key(stem));
            let inner = next.parts.parts().iter().filter_map(|(_, part)| match part {
                Part::Stem(inner) => Some(inner),
                Part::Atom(_) => None,
            });
            if let Some(inner) = inner.into_iter().find(lacks_total) {
                waiting.push(inner);
            } else if waiting.pop().filter(lacks_total).is_some() {
                let total = self.total(next, is_guarded);
                self.stems.totals.insert(key(next), total);
            }
        }
        self.stems.totals[&key(stem)].clone()
    }

    /// Its inner stems have theirs. A mistake in a term is met again when the stem is written out.
    fn total(&mut self, stem: &Stem, is_guarded: bool) -> Total {
        let (mut sum, mut guards) = (Sum::constant(0), is_guarded.then(Vec::new));
        for (weight, part) in stem.parts.parts() {
            let var = match part {
                Part::Atom(atom) => self.atom(atom, &mut guards).ok()?,
                Part::Stem(inner) => {
                    let total = &self.stems.totals[&(Arc::as_ptr(inner), is_guarded)];
                    let (var, own_guards) = total.as_ref()?;
                    guards.iter_mut().for_each(|it| it.extend(own_guards));
                    *var
                }
            };
            sum.add((*weight).into(), var).ok()?;
        }
        Some((self.variable_for(sum).ok()?, guards.unwrap_or_default()))
    }
}

fn times(factor: i128, weight: i64) -> Lowered<i128> {
    factor.checked_mul(weight.into()).ok_or(Fault::Overflow)
}
