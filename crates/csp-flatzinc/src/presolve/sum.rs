//! The linear constraints, in one form.

use crate::predicate::{Predicate, Relation};
use crate::program::{Call, Program};
use crate::value::Value;

/// How a sum compares with 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sense {
    Equal,
    NotEqual,
    AtMost,
}

/// A weighted sum that is compared with 0. Whatever would overflow gives `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    /// Each with a variable's position. No weight is 0.
    pub(super) terms: Vec<(i128, usize)>,
    pub(super) constant: i128,
    pub(super) sense: Sense,
}

impl Sum {
    /// What the call compares, whether or not it is reified.
    pub(super) fn of(call: &Call, program: &Program) -> Option<Self> {
        let sense = |relation| match relation {
            Relation::Equal => Sense::Equal,
            Relation::NotEqual => Sense::NotEqual,
            _ => Sense::AtMost,
        };
        match (call.predicate, program.arguments_of(call)) {
            (Predicate::CompareBools(Relation::NotEqual), &[a, b]) => {
                Self::new([(1, a), (1, b), (-1, Value::Int(1))], Sense::Equal)
            }
            (Predicate::Compare(it) | Predicate::CompareBools(it), &[a, b]) => {
                let sign = if matches!(it, Relation::AtLeast | Relation::Greater) { -1 } else { 1 };
                let gap = matches!(it, Relation::Less | Relation::Greater);
                Self::new([(sign, a), (-sign, b), (1, Value::Bool(gap))], sense(it))
            }
            (Predicate::Plus, &[a, b, c]) => Self::new([(1, a), (1, b), (-1, c)], Sense::Equal),
            (Predicate::Linear(it), [weights, terms, total]) => {
                let weights = program.items_of(weights).iter().map(|it| it.number());
                let terms = weights.zip(program.items_of(terms).iter().copied());
                Self::new(terms.chain([(-1, *total)]), sense(it))
            }
            _ => None,
        }
    }

    pub(super) fn new(terms: impl IntoIterator<Item = (i64, Value)>, sense: Sense) -> Option<Self> {
        let mut sum = Self { terms: Vec::new(), constant: 0, sense };
        for (weight, value) in terms.into_iter().filter(|&(weight, _)| weight != 0) {
            match value.variable() {
                Some(variable) => sum.terms.push((weight.into(), variable)),
                None => {
                    let product = i128::from(weight) * i128::from(value.number());
                    sum.constant = sum.constant.checked_add(product)?;
                }
            }
        }
        Some(sum)
    }

    /// The weight of a variable, in a sum that is [simplified](Self::simplified).
    pub(super) fn weight_of(&self, variable: usize) -> i128 {
        self.terms.binary_search_by_key(&variable, |it| it.1).map_or(0, |at| self.terms[at].0)
    }

    pub(super) fn times(&self, factor: i128) -> Option<Self> {
        let terms = self.terms.iter().map(|&(weight, it)| Some((weight.checked_mul(factor)?, it)));
        let constant = self.constant.checked_mul(factor)?;
        Some(Self { terms: terms.collect::<Option<_>>()?, constant, sense: self.sense })
    }

    pub(super) fn plus(mut self, other: &Self) -> Option<Self> {
        self.terms.extend(&other.terms);
        self.constant = self.constant.checked_add(other.constant)?;
        Some(self)
    }

    /// That `sign` times the sum is less than 0.
    pub(super) fn negative(&self, sign: i128) -> Option<Self> {
        let sum = self.times(sign)?;
        Some(Self { constant: sum.constant.checked_add(1)?, sense: Sense::AtMost, ..sum })
    }

    /// What holds when this does not.
    pub(super) fn opposite(&self) -> Option<Self> {
        match self.sense {
            Sense::Equal => Some(Self { sense: Sense::NotEqual, ..self.clone() }),
            Sense::NotEqual => Some(Self { sense: Sense::Equal, ..self.clone() }),
            Sense::AtMost => self.negative(-1),
        }
    }

    /// The same over the integers, with each variable once and in order, and weights that fit 64
    /// bits and have no common divisor.
    pub(super) fn simplified(mut self) -> Option<Self> {
        const HEAVIEST: u128 = 1 << 64;
        if self.terms.iter().any(|it| it.0.unsigned_abs() > HEAVIEST) {
            return None;
        }
        self.terms.sort_unstable_by_key(|it| it.1);
        self.terms.dedup_by(|next, kept| (next.1 == kept.1).then(|| kept.0 += next.0).is_some());
        self.terms.retain(|it| it.0 != 0);

        let divisor = self.terms.iter().fold(0, |all, it| common_divisor(all, it.0.abs())).max(1);
        let is_exact = self.constant % divisor == 0;
        if !is_exact && self.sense != Sense::AtMost {
            return Some(Self { terms: Vec::new(), constant: 1, ..self });
        }
        self.terms.iter_mut().for_each(|it| it.0 /= divisor);
        self.constant = self.constant.div_euclid(divisor) + i128::from(!is_exact);
        Some(self)
    }
}

pub(super) fn common_divisor(one: i128, other: i128) -> i128 {
    if one == 1 || other == 0 { one } else { common_divisor(other, one % other) }
}
