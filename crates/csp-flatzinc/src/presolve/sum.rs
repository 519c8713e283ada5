//! The linear constraints, in one form.

use crate::predicate::{BuiltinPredicate, Relation};
use crate::program::{PredicateCall, Program};
use crate::value::Value;

/// How a sum compares with 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sense {
    Equal,
    NotEqual,
    AtMost,
}

/// A weight times the variable at this position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct WeightedVariable {
    pub(super) weight: i128,
    pub(super) variable: usize,
}

/// A weighted sum that is compared with 0. Whatever would overflow gives `None`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SumConstraint {
    /// No weight is 0.
    pub(super) terms: Vec<WeightedVariable>,
    pub(super) constant: i128,
    pub(super) sense: Sense,
}

impl Sense {
    /// Every inequality is turned into an `AtMost`.
    fn of(relation: Relation) -> Self {
        match relation {
            Relation::Equal => Self::Equal,
            Relation::NotEqual => Self::NotEqual,
            _ => Self::AtMost,
        }
    }
}

impl SumConstraint {
    /// What the call compares, whether or not it is reified.
    pub(super) fn of(call: &PredicateCall, program: &Program) -> Option<Self> {
        match (call.predicate, program.arguments_of(call)) {
            (BuiltinPredicate::CompareBools(Relation::NotEqual), &[a, b]) => {
                Self::new([(1, a), (1, b), (-1, Value::Int(1))], Sense::Equal)
            }
            (
                BuiltinPredicate::Compare(relation) | BuiltinPredicate::CompareBools(relation),
                &[a, b],
            ) => {
                let is_reversed = matches!(relation, Relation::AtLeast | Relation::Greater);
                let is_strict = matches!(relation, Relation::Less | Relation::Greater);
                let sign = if is_reversed { -1 } else { 1 };
                let gap = Value::Int(is_strict.into());
                Self::new([(sign, a), (-sign, b), (1, gap)], Sense::of(relation))
            }
            (BuiltinPredicate::Plus, &[a, b, c]) => {
                Self::new([(1, a), (1, b), (-1, c)], Sense::Equal)
            }
            (BuiltinPredicate::Linear(relation), [weights, terms, total]) => {
                let weights = program.items_of(weights).iter().map(|weight| weight.number());
                let terms = weights.zip(program.items_of(terms).iter().copied());
                Self::new(terms.chain([(-1, *total)]), Sense::of(relation))
            }
            _ => None,
        }
    }

    /// From pairs of a weight and a variable or literal.
    pub(super) fn new(terms: impl IntoIterator<Item = (i64, Value)>, sense: Sense) -> Option<Self> {
        let mut sum = Self { terms: Vec::new(), constant: 0, sense };
        for (weight, value) in terms {
            if weight == 0 {
                continue;
            }
            let weight = i128::from(weight);
            match value.variable() {
                Some(variable) => sum.terms.push(WeightedVariable { weight, variable }),
                None => {
                    let product = weight * i128::from(value.number());
                    sum.constant = sum.constant.checked_add(product)?;
                }
            }
        }
        Some(sum)
    }

    /// The weight of a variable, in a sum that is [simplified](Self::simplified).
    pub(super) fn weight_of(&self, variable: usize) -> i128 {
        let found = self.terms.binary_search_by_key(&variable, |term| term.variable);
        found.map_or(0, |at| self.terms[at].weight)
    }

    pub(super) fn times(&self, factor: i128) -> Option<Self> {
        let mut product = self.clone();
        for term in &mut product.terms {
            term.weight = term.weight.checked_mul(factor)?;
        }
        product.constant = self.constant.checked_mul(factor)?;
        Some(product)
    }

    pub(super) fn plus(mut self, other: &Self) -> Option<Self> {
        self.terms.extend(&other.terms);
        self.constant = self.constant.checked_add(other.constant)?;
        Some(self)
    }

    /// The constraint that `sign` times the sum is less than 0.
    pub(super) fn negative(&self, sign: i128) -> Option<Self> {
        let sum = self.times(sign)?;
        Some(Self { constant: sum.constant.checked_add(1)?, sense: Sense::AtMost, ..sum })
    }

    /// The constraint that holds exactly when this one does not.
    pub(super) fn opposite(&self) -> Option<Self> {
        match self.sense {
            Sense::Equal => Some(Self { sense: Sense::NotEqual, ..self.clone() }),
            Sense::NotEqual => Some(Self { sense: Sense::Equal, ..self.clone() }),
            Sense::AtMost => self.negative(-1),
        }
    }

    /// The same constraint over the integers, with each variable once and in order, and weights
    /// that fit 64 bits and have no common divisor.
    pub(super) fn simplified(mut self) -> Option<Self> {
        /// No number of weights up to this size can add up to an overflow.
        const HEAVIEST: u128 = 1 << 64;

        if self.terms.iter().any(|term| term.weight.unsigned_abs() > HEAVIEST) {
            return None;
        }
        self.combine_like_terms();

        let weights = self.terms.iter().map(|term| term.weight.abs());
        let divisor = weights.fold(0, common_divisor).max(1);
        let is_exact = self.constant % divisor == 0;
        if !is_exact && self.sense != Sense::AtMost {
            // No integers make the sum 0, so it compares as 1 does.
            return Some(Self { terms: Vec::new(), constant: 1, ..self });
        }

        for term in &mut self.terms {
            term.weight /= divisor;
        }
        // Rounding the constant up loses no integer solution.
        self.constant = self.constant.div_euclid(divisor) + i128::from(!is_exact);
        Some(self)
    }

    fn combine_like_terms(&mut self) {
        self.terms.sort_unstable_by_key(|term| term.variable);

        // The last term of each variable gathers the weights of the others.
        for next in 1..self.terms.len() {
            if self.terms[next].variable == self.terms[next - 1].variable {
                self.terms[next].weight += self.terms[next - 1].weight;
                self.terms[next - 1].weight = 0;
            }
        }
        self.terms.retain(|term| term.weight != 0);
    }
}

/// The greatest common divisor, by Euclid's algorithm.
pub(super) fn common_divisor(one: i128, other: i128) -> i128 {
    if one == 1 || other == 0 { one } else { common_divisor(other, one % other) }
}
