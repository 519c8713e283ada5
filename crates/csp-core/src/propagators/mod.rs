//! The built-in constraints, one a file. Each is an ordinary [`Propagator`].
//!
//! A *literal* is a variable or a view whose values are 0 and 1. Where a propagator has one called
//! `truth`, it is 1 exactly when the constraint holds; a constant there states or denies it.
//!
//! [`Propagator`]: crate::propagation::Propagator

mod addition;
mod all_different;
pub(crate) mod arithmetic;
mod boolean_sum;
mod cardinality;
mod circuit;
mod clause;
mod element;
mod equal;
mod graph;
pub(crate) mod interval;
mod inverse;
mod lens;
mod lexicographic;
pub(crate) mod linear;
mod literal;
mod lookup;
mod maximum;
mod member;
mod merged;
mod not_equal;
mod parity;
mod predicate;
mod regular;
mod reified;
pub(crate) mod scheduling;
mod short_sum;
mod signed;
mod table;
mod windows;

pub(crate) use addition::Addition;
pub(crate) use all_different::AllDifferent;
pub use all_different::Consistency;
pub(crate) use boolean_sum::BooleanSum;
pub(crate) use cardinality::{Cardinality, Quota};
pub(crate) use circuit::Circuit;
pub(crate) use clause::Clause;
pub(crate) use element::Element;
pub(crate) use equal::Equal;
pub(crate) use inverse::inverse;
pub(crate) use lexicographic::Lexicographic;
pub(crate) use literal::Literal;
pub(crate) use lookup::{Lookup, SortedItems};
pub(crate) use maximum::Maximum;
pub(crate) use member::Member;
pub(crate) use merged::Merger;
pub(crate) use not_equal::NotEqual;
pub(crate) use parity::Parity;
pub(crate) use predicate::{Predicate, Test, for_each_tuple};
pub use regular::Automaton;
pub(crate) use regular::Regular;
pub(crate) use reified::Reified;
pub(crate) use short_sum::ShortSum;
pub(crate) use signed::Signed;
pub(crate) use table::Table;
