//! Adding up the shards.

use super::Tally;

/// Why some tallies give no total.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// There are no tallies.
    #[error("there are no shards to merge")]
    Empty,
    /// The tallies differ in their number of shards or of units.
    #[error("the shards are of different divisions of the work")]
    Mixed,
    /// Some shards are not there just once and complete. Each list holds their numbers, ascending.
    #[error("of {count} shards, {}", list_faults(missing, unfinished, repeated))]
    #[non_exhaustive]
    Incomplete {
        /// The number of shards, K.
        count: u32,
        /// The shards that have no tally.
        missing: Vec<u32>,
        /// The shards that have no complete tally.
        unfinished: Vec<u32>,
        /// The shards that have several tallies.
        repeated: Vec<u32>,
    },
    /// The total does not fit 64 bits.
    #[error("the total does not fit 64 bits")]
    Overflow,
}

/// The number of solutions, from a tally for each shard, in any order.
///
/// A tally does not know its model, so the caller must see that all are of the same one.
///
/// # Errors
///
/// Unless every shard of one division is there once, and complete.
pub fn merge<'a>(tallies: impl IntoIterator<Item = &'a Tally>) -> Result<u64, MergeError> {
    let tallies: Vec<&Tally> = tallies.into_iter().collect();
    let first = tallies.first().ok_or(MergeError::Empty)?;
    let count = first.shard().count();
    if tallies.iter().any(|tally| tally.shard().count() != count || tally.units() != first.units())
    {
        return Err(MergeError::Mixed);
    }
    check_each_shard(&tallies, count)?;

    let mut total = 0_u64;
    for tally in tallies {
        total = total.checked_add(tally.solutions()).ok_or(MergeError::Overflow)?;
    }
    Ok(total)
}

/// What has been given for one shard.
#[derive(Clone, Copy, Default)]
struct ShardReceipt {
    tallies: usize,
    is_complete: bool,
}

/// Checks that each of the shards is there once, and complete.
fn check_each_shard(tallies: &[&Tally], count: u32) -> Result<(), MergeError> {
    let mut receipts = vec![ShardReceipt::default(); count as usize];
    for tally in tallies {
        let receipt = &mut receipts[tally.shard().number() as usize - 1];
        receipt.tallies += 1;
        receipt.is_complete |= tally.is_complete();
    }

    let mut missing = Vec::new();
    let mut unfinished = Vec::new();
    let mut repeated = Vec::new();
    for (number, receipt) in (1..).zip(receipts) {
        if receipt.tallies == 0 {
            missing.push(number);
        } else if !receipt.is_complete {
            unfinished.push(number);
        }
        if receipt.tallies > 1 {
            repeated.push(number);
        }
    }

    if missing.is_empty() && unfinished.is_empty() && repeated.is_empty() {
        return Ok(());
    }
    Err(MergeError::Incomplete { count, missing, unfinished, repeated })
}

/// As `missing: 2,5-9; given twice: 1`.
fn list_faults(missing: &[u32], unfinished: &[u32], repeated: &[u32]) -> String {
    let faults = [("missing", missing), ("unfinished", unfinished), ("given twice", repeated)];
    let mut texts = Vec::new();
    for (fault, numbers) in faults {
        if !numbers.is_empty() {
            texts.push(format!("{fault}: {}", list_runs(numbers)));
        }
    }
    texts.join("; ")
}

/// As `2,5-9`. Schedulers take lists in that form.
fn list_runs(numbers: &[u32]) -> String {
    let mut texts = Vec::new();
    for run in numbers.chunk_by(|number, next| number + 1 == *next) {
        texts.push(match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
    }
    texts.join(",")
}
