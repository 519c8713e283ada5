//! How often values occur, without recounting.

use crate::random::Rng;

use super::{Inputs, Pull, Rule, score};
use crate::flat::measures::excess;
use crate::search::local::random::Pool;

#[derive(Debug)]
pub(crate) struct Count {
    value: i64,
    holders: Pool,
}

impl Count {
    pub(crate) fn new(value: i64, terms: usize) -> Self {
        Self { value, holders: Pool::new(terms) }
    }
}

impl Rule for Count {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        self.holders.change(position, old == Some(self.value), new == self.value);
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        self.holders.len() as i64
    }

    fn culprit(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> (usize, Pull) {
        let holder = self.holders.pick(rng).filter(|_| wanted == Pull::Down);
        (holder.unwrap_or_else(|| inputs.any(rng)), Pull::Either)
    }

    fn hint(&self, _: usize, _: &Inputs<'_>, _: &mut Rng) -> Option<i64> {
        Some(self.value)
    }
}

#[derive(Clone, Copy, Debug)]
struct Quota {
    value: i64,
    count: i64,
    least: i64,
    /// `None` if it is the same as `least`.
    most: Option<i64>,
}

impl Quota {
    fn violation(self) -> i128 {
        excess(self.count, self.least, self.most.unwrap_or(self.least))
    }
}

/// A global cardinality. The inputs are the terms, then each value's least count.
#[derive(Debug)]
pub(crate) struct Quotas {
    terms: usize,
    quotas: Vec<Quota>,
    /// Each value and the number of its quota, ascending.
    numbers: Vec<(i64, usize)>,
    violation: i128,
    broken: Pool,
}

impl Quotas {
    pub(crate) fn new(terms: usize, values: &[i64], mosts: &[Option<i64>]) -> Self {
        let quotas: Vec<Quota> = values
            .iter()
            .zip(mosts)
            .map(|(&value, &most)| Quota { value, count: 0, least: 0, most })
            .collect();
        let mut numbers: Vec<_> = quotas.iter().map(|it| it.value).zip(0..).collect();
        numbers.sort_unstable();
        let mut broken = Pool::new(quotas.len());
        (0..quotas.len()).for_each(|it| broken.change(it, false, quotas[it].violation() > 0));
        let violation = quotas.iter().map(|it| it.violation()).sum();
        Self { terms, quotas, numbers, violation, broken }
    }

    fn change(&mut self, number: usize, change: impl FnOnce(&mut Quota)) {
        let quota = &mut self.quotas[number];
        let old = quota.violation();
        change(quota);
        self.violation += quota.violation() - old;
        self.broken.change(number, old > 0, quota.violation() > 0);
    }

    fn count(&mut self, value: i64, step: i64) {
        if let Ok(at) = self.numbers.binary_search_by_key(&value, |it| it.0) {
            self.change(self.numbers[at].1, |quota| quota.count += step);
        }
    }
}

impl Rule for Quotas {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        if let Some(number) = position.checked_sub(self.terms) {
            return self.change(number, |quota| quota.least = new);
        }
        old.into_iter().for_each(|old| self.count(old, -1));
        self.count(new, 1);
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        score(self.violation)
    }

    fn culprit(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> (usize, Pull) {
        let position = match self.broken.pick(rng).map(|number| (number, self.quotas[number])) {
            Some((number, _)) if rng.u8(..4) == 0 => self.terms + number,
            Some((_, quota)) if quota.count > quota.least && rng.u8(..4) > 0 => {
                inputs.any_such(rng, |it| it == quota.value)
            }
            _ => inputs.any(rng),
        };
        (position, Pull::Either)
    }

    fn hint(&self, position: usize, _: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        match position.checked_sub(self.terms) {
            Some(number) => Some(self.quotas[number].count),
            None => self.broken.pick(rng).map(|number| self.quotas[number].value),
        }
    }
}
