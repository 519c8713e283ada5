//! Splitting a count into parts that run apart, and that can be stopped and resumed.
//!
//! | Type | Its job |
//! |---|---|
//! | [`Division`] | Cuts a model's search into numbered *units* |
//! | [`Shard`] | Says which units belong to the I-th of K parts |
//! | [`Tally`] | Records a shard's finished units, and the solutions in them |
//!
//! A unit is an assignment to some variables, over their declared domains. So the shards are
//! disjoint, together complete, and the same whatever the machine, the release, the heuristics,
//! the propagation or the threads.
//!
//! ```
//! use csp_core::shards::{Division, Shard, merge};
//! use csp_core::{Model, all_different};
//!
//! let mut model = Model::new();
//! let seat = model.ints("seat", 6, 0..6);
//! model.require(all_different(&seat));
//!
//! let solver = model.solver()?;
//! let division = Division::new(&model, &seat[..3])?;
//!
//! let mut tallies = Vec::new();
//! for number in 1..=4 {
//!     // Each of these could run on a machine of its own.
//!     tallies.push(division.count(&solver, Shard::new(number, 4)?));
//! }
//! assert_eq!(merge(&tallies)?, 720);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dealer;
mod division;
mod merge;
mod run;
mod shard;
mod tally;

pub use division::{Division, DivisionError};
pub use merge::{MergeError, merge};
pub use run::Effort;
pub use shard::{Shard, ShardError};
pub use tally::{Tally, TallyError};
