//! The engine that learns from failure: lazy clause generation (Ohrimenko, Stuckey and Codish,
//! 2009).
//!
//! It keeps a trail of *facts*: true literals, and bounds of integers. Each fact has the *reason*
//! for which it was deduced. A reason is a small tag, which is expanded into its *premises*, the
//! earlier facts that it rests on, only if a conflict leads back to it. Analysis then finds a
//! *nogood*, a set of facts that cannot all hold, and learns the clause that denies it.
//!
//! | Job | Files, in the order to read them |
//! |---|---|
//! | What is known | `fact`, `trail`, `representation` |
//! | Propagation | `engine`, `subscribers`, `shared_lists`, `posting` |
//! | Constraints | `clauses`, `watched_literals`, `at_most_one`, `values`, `differences`, `sums`, `cycles`, `explained` |
//! | Learning | `reasons`, `analysis`, `minimization`, `nogoods`, `reduction` |
//! | Checks against a known solution, in tests | `witness`, `watching` |

mod analysis;
mod at_most_one;
mod clauses;
mod cycles;
mod differences;
mod engine;
pub(crate) mod explained;
mod fact;
mod minimization;
mod nogoods;
mod posting;
mod reasons;
mod reduction;
mod representation;
mod shared_lists;
mod subscribers;
mod sums;
mod trail;
mod values;
mod watched_literals;
#[cfg(test)]
mod watching;
#[cfg(test)]
mod witness;

pub(crate) use analysis::Analysis;
pub(crate) use engine::LearningEngine;
pub(crate) use fact::{Fact, Lit, Side, View};
pub(crate) use representation::Representation;
pub(crate) use sums::Inequality;
#[cfg(any(test, feature = "testing"))]
pub(crate) use trail::Reason;
pub(crate) use trail::{Deduced, Trail};
pub(crate) use values::ValueLiteral;
#[cfg(test)]
pub(crate) use witness::Witness;
