//! Counting by meeting in the middle, on bit masks.
//!
//! A solution's top half uses some set of columns, and its bottom half uses the rest. Each such
//! set is independent work, and one set or a run of small ones is a *unit*. Within a set, a half
//! is reduced to its *signature*: a bit for each diagonal that it occupies, among those that both
//! halves can reach. A top and a bottom make a solution exactly when their signatures are disjoint.
//!
//! The source has a file for each step:
//!
//! | File | Step |
//! |---|---|
//! | `plan` | Use the board's symmetry, to cut the work to an eighth and divide that into units |
//! | `encoding` | Give each diagonal a bit |
//! | `band`, `tables` | Tabulate the ways to fill a few rows |
//! | `generate` | List a set's halves, from two such tables each |
//! | `narrow` | Split them until their signatures fit 32 bits |
//! | `sieve` | Keep apart the halves that clash on a busy diagonal |
//! | `layout`, `transpose`, `block` | Match one half, a *query*, against hundreds of *members* at once |
//! | `unit`, `batch`, `run` | Put those together for one set, then share the units among threads |
//!
//! The symmetry of the long diagonals and the tables in `block` are Evgeny Kluev's ideas, from
//! [N-Queens-Count-Sol](https://github.com/EvgenyKluev/N-Queens-Count-Sol).

mod band;
mod batch;
mod block;
mod columns;
mod control;
mod counter;
mod encoding;
mod fold;
mod generate;
mod lanes;
mod layout;
mod list;
mod narrow;
mod plan;
mod run;
mod sieve;
mod simd;
mod tables;
mod transpose;
mod unit;

pub(crate) use columns::members;
pub use counter::{Count, Counter, Error};
pub use simd::Simd;

#[cfg(test)]
mod tests;
