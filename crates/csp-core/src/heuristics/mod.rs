//! Which variable the search decides next, and which of its values it tries first.
//!
//! Heuristics change the order of the solutions and the size of the search, never the set of
//! solutions. That holds for your own too: the search overrules a choice that it cannot use.
//!
//! By the textbook's names, MRV is [`FirstFail`], the degree heuristic is [`DynamicDegree`], and
//! LCV is [`LeastConstraining`].
//!
//! A search with no order and no phase, at full strength, is *free*: it uses [`DomWdeg`],
//! [`LastSolution`] over [`MinThenSplit`], and geometric [restarts](crate::Restarts). A later
//! release may choose better. Any other search has [`FirstFail`], [`MinValue`] and no restarts,
//! wherever you have not said otherwise.
//!
//! ```
//! use csp_core::heuristics::{InputOrder, MaxValue};
//! use csp_core::{Model, all_different};
//!
//! let mut model = Model::new();
//! let place = model.ints("place", 3, 1..=3);
//! model.require(all_different(&place));
//!
//! let solver = model.solver()?.variable_order(InputOrder).value_order(MaxValue);
//! assert_eq!(solver.solve().into_result()?.values(&place), [3, 2, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod agenda;
mod boxed;
mod conflicts;
mod dynamic_degree;
pub(crate) mod failure;
pub(crate) mod history;
pub(crate) mod lookahead;
mod named;
mod open_degrees;
pub(crate) mod orders;
mod ranking;
pub(crate) mod state;
mod tournament;
mod value;
mod value_ranking;
mod variable;

pub use crate::store::Decision;
pub use conflicts::{LastConflict, RecentFailures};
pub use dynamic_degree::DynamicDegree;
pub use failure::{Cause, Failure};
pub use named::{NamedValueOrder, NamedVariableOrder, ParseOrderError};
pub use ranking::{
    Activity, AntiFirstFail, Degree, DomWdeg, FirstFail, Largest, MaxRegret, Random, Ranking,
    Smallest, Vsids, variable_by_key,
};
pub use state::SearchState;
pub use value::{
    LastSolution, LeastConstraining, MaxValue, Median, MiddleOut, MinThenSplit, MinValue,
    SplitHigh, SplitLow, ValueOrder,
};
pub use value_ranking::{ValueRanking, value_by_key};
pub use variable::{InputOrder, VariableOrder};
