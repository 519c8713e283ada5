//! Which variable the search decides next, and which of its values it tries first.
//!
//! Heuristics change the order of the solutions and the size of the search, never the set of
//! solutions. That holds for your own too: the search overrules a choice that it cannot use.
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
//! assert_eq!(solver.solutions().next().unwrap().values(&place), [3, 2, 1]);
//! # Ok::<(), csp_core::ModelError>(())
//! ```

pub(crate) mod boxed;
mod decision;
pub(crate) mod ranking;
mod state;
mod value;
mod variable;

pub use decision::Decision;
pub use state::SearchState;
pub use value::{MaxValue, MiddleOut, MinValue, ValueOrder};
pub use variable::{FirstFail, InputOrder, RecentFailures, VariableOrder};
