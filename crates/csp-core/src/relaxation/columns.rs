//! The columns of a relaxation: the engine's Booleans and integers that some row has.

use crate::learning::{Fact, Lit, Representation, Side, Trail};

/// A value this close to an integer is taken for one, since its fraction may be rounding error.
pub(super) const INTEGER_TOLERANCE: f64 = 1e-4;

const NO_COLUMN: u32 = u32::MAX;

/// What a row may have a weight on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Amount {
    Literal(Lit),
    Side(Side),
}

impl Amount {
    pub(super) fn root_bounds(self, trail: &Trail) -> (i64, i64) {
        self.representation().root_bounds(trail)
    }

    fn representation(self) -> Representation {
        match self {
            Self::Literal(lit) => Representation::Boolean { lit, low: 0 },
            Self::Side(side) => Representation::Integer(side),
        }
    }

    /// The amount as `constant + sign * plain`, where `plain` is neither negated nor mirrored. The negation of
    /// a Boolean `b` is `1 - b`, and the mirrored side of an integer `x` is `-1 - x`.
    pub(super) fn by_plain(self) -> SignedAmount {
        match self {
            Self::Literal(lit) if !lit.is_positive() => {
                SignedAmount { plain: Self::Literal(!lit), sign: -1, constant: 1 }
            }
            Self::Side(side) if side.is_mirrored() => {
                SignedAmount { plain: Self::Side(!side), sign: -1, constant: -1 }
            }
            plain => SignedAmount { plain, sign: 1, constant: 0 },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SignedAmount {
    pub(super) plain: Amount,
    pub(super) sign: i64,
    pub(super) constant: i64,
}

#[derive(Debug)]
pub(super) struct Columns {
    pub(super) list: Vec<Representation>,
    /// By Boolean and by integer.
    of_booleans: Vec<u32>,
    of_integers: Vec<u32>,
}

impl Columns {
    pub(super) fn new(trail: &Trail) -> Self {
        Self {
            list: Vec::new(),
            of_booleans: vec![NO_COLUMN; trail.compiled_booleans()],
            of_integers: vec![NO_COLUMN; trail.integers()],
        }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    /// The column of the amount's Boolean or integer, if that has one.
    #[inline]
    pub(super) fn find(&self, amount: Amount) -> Option<usize> {
        let number = match amount {
            Amount::Literal(lit) => *self.of_booleans.get(lit.boolean())?,
            Amount::Side(side) => *self.of_integers.get(side.integer())?,
        };
        (number != NO_COLUMN).then_some(number as usize)
    }

    pub(super) fn has(&self, amount: Amount) -> bool {
        self.find(amount).is_some()
    }

    /// The column is made if there is none. A transient literal can have none, since a column must keep its meaning.
    pub(super) fn find_or_add(&mut self, plain: Amount) -> usize {
        let number = match plain {
            Amount::Literal(lit) => &mut self.of_booleans[lit.boolean()],
            Amount::Side(side) => &mut self.of_integers[side.integer()],
        };
        if *number == NO_COLUMN {
            *number = self.list.len() as u32;
            self.list.push(plain.representation());
        }
        *number as usize
    }

    /// The literal that is true if a column is 1. `None` for an integer.
    pub(super) fn literal(&self, column: usize) -> Option<Lit> {
        match self.list[column] {
            Representation::Boolean { lit, .. } => Some(lit),
            Representation::Integer(_) => None,
        }
    }

    /// An amount's value, given those of the columns. `None` if it is open and has no column.
    pub(super) fn value(
        &self,
        amount: Amount,
        value_of_column: impl Fn(usize) -> f64,
        trail: &Trail,
    ) -> Option<f64> {
        let Some(column) = self.find(amount) else {
            let (low, high) = amount.root_bounds(trail);
            return (low == high).then_some(low as f64);
        };
        let SignedAmount { sign, constant, .. } = amount.by_plain();
        Some(constant as f64 + sign as f64 * value_of_column(column))
    }
}

pub(super) fn is_undecided(fact: Fact, trail: &Trail) -> bool {
    !trail.holds(fact) && !trail.holds(!fact)
}
