//! One of K shares of some numbered units.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

/// 2⁶⁴ divided by the golden ratio. Its multiples spread more evenly than any others.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The I-th of K shares of some work, with I from 1 to K. It prints and parses as `I/K`.
///
/// Units are dealt like cards, in rounds of K. In round `r`, from 0, shard I gets the unit
///
/// ```text
/// r·K + (I − 1 + ⌊K·h / 2⁶⁴⌋) mod K,   where h = r · 0x9e3779b97f4a7c15 mod 2⁶⁴
/// ```
///
/// if there is such a unit. Each round starts at another shard, so that a pattern in the units'
/// costs does not fall on one of them. This rule will never change.
///
/// ```
/// use csp_core::shards::Shard;
///
/// let shard: Shard = "2/3".parse()?;
/// assert!(shard.units(10).eq([1, 5, 7, 9]));
/// # Ok::<(), csp_core::shards::ShardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

/// Why there is no such [`Shard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShardError {
    /// The text is not two whole numbers with a slash between.
    #[error("a shard is I/K, two whole numbers, as in 3/16")]
    Malformed,
    /// K is 0, or above [`Shard::MAX_COUNT`].
    #[error("the number of shards, K, must be from 1 to {}", Shard::MAX_COUNT)]
    Count,
    /// I is 0, or above K.
    #[error("shards are numbered from 1, so I must be from 1 to K")]
    Number,
}

impl Shard {
    /// All of the work: `1/1`.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The greatest K.
    pub const MAX_COUNT: u32 = 1_000_000;

    /// The shard `number` of `count`.
    ///
    /// # Errors
    ///
    /// Unless 1 ≤ `number` ≤ `count` ≤ [`MAX_COUNT`](Self::MAX_COUNT).
    pub fn new(number: u32, count: u32) -> Result<Self, ShardError> {
        if !(1..=Self::MAX_COUNT).contains(&count) {
            Err(ShardError::Count)
        } else if !(1..=count).contains(&number) {
            Err(ShardError::Number)
        } else {
            Ok(Self { number, count })
        }
    }

    /// Which shard it is: I, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many shards there are: K.
    pub fn count(self) -> u32 {
        self.count
    }

    /// This shard's units among `0..units`, ascending.
    pub fn units(self, units: u64) -> impl Iterator<Item = u64> {
        (0..self.rounds(units)).map(move |round| self.unit(round))
    }

    /// How many of the units `0..units` it gets, which is one in each of as many rounds.
    pub fn rounds(self, units: u64) -> u64 {
        let count = u64::from(self.count);
        let whole_rounds = units / count;
        let is_in_last_round = self.place_in(whole_rounds) < units % count;
        whole_rounds + u64::from(is_in_last_round)
    }

    /// The unit that it gets in one of its [`rounds`](Self::rounds).
    pub fn unit(self, round: u64) -> u64 {
        round.saturating_mul(self.count.into()).saturating_add(self.place_in(round))
    }

    /// Which of a round's units it gets, from 0.
    fn place_in(self, round: u64) -> u64 {
        let hash = round.wrapping_mul(GOLDEN);
        let shift = (u128::from(self.count) * u128::from(hash)) >> 64;
        ((self.number - 1 + shift as u32) % self.count).into()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}", self.number, self.count))
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (number, count) = text.split_once('/').ok_or(ShardError::Malformed)?;
        Self::new(whole_number(number)?, whole_number(count)?)
    }
}

/// A number that is too great saturates, so that it is reported as out of range.
fn whole_number(text: &str) -> Result<u32, ShardError> {
    match text.trim().parse::<u32>() {
        Ok(number) => Ok(number),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(u32::MAX),
        Err(_) => Err(ShardError::Malformed),
    }
}
