//! Splitting a count into parts that run apart, and that can be stopped and resumed.

mod merge;
mod shard;
mod tally;

pub use merge::{MergeError, merge};
pub use shard::{Shard, ShardError};
pub use tally::{Tally, TallyError};
