//! How often values occur, without recounting.

use super::{BlamedInput, Inputs, Pull, Rule, score};
use crate::flat::measures::excess;
use crate::random::Rng;
use crate::search::local::random::Pool;

/// How many of the inputs have one value.
#[derive(Debug)]
pub(crate) struct ValueCount {
    value: i64,
    holders: Pool,
}

impl ValueCount {
    pub(crate) fn new(value: i64, terms: usize) -> Self {
        Self { value, holders: Pool::new(terms) }
    }
}

impl Rule for ValueCount {
    fn update(&mut self, position: usize, _: Option<i64>, new: i64) {
        self.holders.put(position, new == self.value);
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        self.holders.len() as i64
    }

    fn blame(&self, inputs: &Inputs<'_>, wanted: Pull, rng: &mut Rng) -> BlamedInput {
        let holder = self.holders.pick(rng).filter(|_| wanted == Pull::Down);
        BlamedInput::either_way(holder.unwrap_or_else(|| inputs.any(rng)))
    }

    fn hint(&self, _: usize, _: &Inputs<'_>, _: &mut Rng) -> Option<i64> {
        Some(self.value)
    }
}

/// How often a value occurs, and how often it should.
#[derive(Clone, Copy, Debug)]
struct ValueQuota {
    value: i64,
    count: i64,
    least: i64,
    /// `None` if it is the same as `least`.
    most: Option<i64>,
}

impl ValueQuota {
    fn violation(self) -> i128 {
        excess(self.count, self.least, self.most.unwrap_or(self.least))
    }
}

/// A global cardinality. The inputs are the terms, then each value's least count.
#[derive(Debug)]
pub(crate) struct ValueQuotas {
    terms: usize,
    quotas: Vec<ValueQuota>,
    /// Each value and the number of its quota, ascending.
    numbers: Vec<(i64, usize)>,
    violation: i128,
    broken: Pool,
}

impl ValueQuotas {
    /// For each value, `mosts` has the most times that it may occur, unless its count is exact.
    pub(crate) fn new(terms: usize, values: &[i64], mosts: &[Option<i64>]) -> Self {
        let mut quotas = Vec::with_capacity(values.len());
        let mut numbers = Vec::with_capacity(values.len());
        let mut violation = 0;
        let mut broken = Pool::new(values.len());
        for (number, (&value, &most)) in values.iter().zip(mosts).enumerate() {
            let quota = ValueQuota { value, count: 0, least: 0, most };
            quotas.push(quota);
            numbers.push((value, number));
            violation += quota.violation();
            broken.put(number, quota.violation() > 0);
        }
        numbers.sort_unstable();
        Self { terms, quotas, numbers, violation, broken }
    }

    fn change(&mut self, number: usize, change: impl FnOnce(&mut ValueQuota)) {
        let quota = &mut self.quotas[number];
        let old = quota.violation();
        change(quota);
        self.violation += quota.violation() - old;
        self.broken.put(number, quota.violation() > 0);
    }

    fn count(&mut self, value: i64, step: i64) {
        if let Ok(place) = self.numbers.binary_search_by_key(&value, |&(counted, _)| counted) {
            let (_, number) = self.numbers[place];
            self.change(number, |quota| quota.count += step);
        }
    }
}

impl Rule for ValueQuotas {
    fn update(&mut self, position: usize, old: Option<i64>, new: i64) {
        if let Some(number) = position.checked_sub(self.terms) {
            return self.change(number, |quota| quota.least = new);
        }
        if let Some(old) = old {
            self.count(old, -1);
        }
        self.count(new, 1);
    }

    fn value(&self, _: &Inputs<'_>) -> i64 {
        score(self.violation)
    }

    fn work_to_blame(&self, inputs: &Inputs<'_>) -> usize {
        inputs.len()
    }

    fn blame(&self, inputs: &Inputs<'_>, _: Pull, rng: &mut Rng) -> BlamedInput {
        let Some(number) = self.broken.pick(rng) else {
            return BlamedInput::either_way(inputs.any(rng));
        };
        // One time in four, the wanted count is to change, and not a term.
        if rng.u8(..4) == 0 {
            return BlamedInput::either_way(self.terms + number);
        }
        // A value that occurs too often is blamed on an input that has it, three times in four.
        let quota = self.quotas[number];
        if quota.count > quota.least && rng.u8(..4) > 0 {
            return BlamedInput::either_way(inputs.any_such(rng, |value| value == quota.value));
        }
        BlamedInput::either_way(inputs.any(rng))
    }

    fn hint(&self, position: usize, _: &Inputs<'_>, rng: &mut Rng) -> Option<i64> {
        match position.checked_sub(self.terms) {
            Some(number) => Some(self.quotas[number].count),
            None => self.broken.pick(rng).map(|number| self.quotas[number].value),
        }
    }
}
