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
    #[error("of {count} shards, {}", faults([(missing, "missing"), (unfinished, "unfinished"), (repeated, "given twice")]))]
    #[non_exhaustive]
    Incomplete {
        /// K.
        count: u32,
        /// Those that have no tally.
        missing: Vec<u32>,
        /// Those that have no complete one.
        unfinished: Vec<u32>,
        /// Those that have several.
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
    let division = |tally: &Tally| (tally.shard().count(), tally.units());
    let (count, units) = division(tallies.first().ok_or(MergeError::Empty)?);
    if tallies.iter().any(|tally| division(tally) != (count, units)) {
        return Err(MergeError::Mixed);
    }

    // For each shard: how many tallies it has, and whether any is complete.
    let mut seen = vec![(0, false); count as usize];
    for tally in &tallies {
        let (times, is_complete) = &mut seen[tally.shard().number() as usize - 1];
        *times += 1;
        *is_complete |= tally.is_complete();
    }
    let shards = |is_faulty: fn(usize, bool) -> bool| -> Vec<u32> {
        let numbered = (1..).zip(&seen);
        numbered.filter_map(|(number, it)| is_faulty(it.0, it.1).then_some(number)).collect()
    };
    if seen.iter().any(|&it| it != (1, true)) {
        return Err(MergeError::Incomplete {
            count,
            missing: shards(|times, _| times == 0),
            unfinished: shards(|times, is_complete| times > 0 && !is_complete),
            repeated: shards(|times, _| times > 1),
        });
    }
    let add = |total: u64, tally: &&Tally| total.checked_add(tally.solutions());
    tallies.iter().try_fold(0, add).ok_or(MergeError::Overflow)
}

/// As `missing: 2,5-9; given twice: 1`. Schedulers take lists in that form.
fn faults(lists: [(&Vec<u32>, &str); 3]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let fault = |(numbers, fault): (&Vec<u32>, &str)| {
        let runs: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect();
        (!runs.is_empty()).then(|| format!("{fault}: {}", runs.join(",")))
    };
    lists.into_iter().filter_map(fault).collect::<Vec<_>>().join("; ")
}
