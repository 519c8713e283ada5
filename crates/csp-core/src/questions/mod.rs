//! What users ask of a model. Each question chooses its searches, and reads their answers.

mod check;
mod clashes;
mod clues;
mod columns;
pub mod compare;
mod compromise;
mod count;
mod deduce;
mod explain;
mod guidance;
mod optimize;
mod oracle;
mod possible;
mod settings;
pub mod shards;
mod solutions;
mod solver;
mod stages;
mod walkthrough;

pub use clashes::SettingsError;
pub use clues::MinimalClues;
pub use count::Count;
pub use deduce::Deduction;
pub use explain::{ConflictSet, Explanation};
pub use optimize::{Improvements, Optimum};
pub use solutions::{Outcome, Solutions, SolveError, Uniqueness};
pub use solver::Solver;
pub use walkthrough::Walkthrough;
