//! The global constraints, and the ways to visit and map their terms.

use std::convert::Infallible;
use std::sync::Arc;
use std::{fmt, slice};

use smallvec::{SmallVec, smallvec};

use super::automaton::Automaton;
use super::fleet::Fleet;
use super::topology::{Limit, Topology};
use super::tuples::Tuples;
use super::variables::Variables;
use crate::store::IntVar;

/// A global constraint on terms of type `T`: expressions in the model, variables in the flat form,
/// and values when it is checked.
///
/// The flattener decomposes the last three variants for the engines. Only local search has them whole.
#[derive(Clone, Debug)]
pub(crate) enum Global<T> {
    /// With no level, the compiler chooses one.
    AllDifferent {
        terms: Vec<T>,
        level: Option<Consistency>,
        exception: Option<i64>,
    },
    Inverse {
        forward: Vec<T>,
        backward: Vec<T>,
    },
    Circuit {
        next: Vec<T>,
    },
    /// A node that is its own successor is left out.
    Subcircuit {
        next: Vec<T>,
    },
    /// For each stop, the place after it, and whether it is the first of a route.
    Routes {
        next: Vec<T>,
        is_first: Vec<T>,
        fleet: Arc<Fleet>,
    },
    /// Whether each node and each edge is chosen.
    Connected {
        nodes: Vec<T>,
        edges: Vec<T>,
        limit: Limit<T>,
        topology: Arc<Topology>,
    },
    /// Whether each edge is within a region, and the size of each node's region.
    Regions {
        edges: Vec<T>,
        sizes: Vec<T>,
        topology: Arc<Topology>,
    },
    /// Each value occurs from its least to its most times. With no most, the least is exact.
    Cardinality {
        terms: Vec<T>,
        values: Arc<[i64]>,
        leasts: Vec<T>,
        mosts: Arc<[Option<i64>]>,
    },
    Table {
        terms: Vec<T>,
        rows: Tuples,
        allows: bool,
    },
    Predicate {
        terms: Vec<T>,
        test: PredicateTest,
    },
    Lexicographic {
        first: Vec<T>,
        second: Vec<T>,
        is_strict: bool,
    },
    Regular {
        word: Vec<T>,
        automaton: Automaton,
    },
    Disjunctive {
        starts: Vec<T>,
        durations: Vec<T>,
    },
    Cumulative {
        starts: Vec<T>,
        durations: Vec<T>,
        demands: Vec<T>,
        capacity: T,
    },
    /// Each item's bin and size, and each bin's load.
    BinPacking {
        bins: Vec<T>,
        sizes: Arc<[i64]>,
        loads: Vec<T>,
    },
    NoOverlap {
        xs: Vec<T>,
        ys: Vec<T>,
        widths: Vec<T>,
        heights: Vec<T>,
    },
    /// No value is listed twice.
    ValuePrecedence {
        terms: Vec<T>,
        values: Arc<[i64]>,
    },
}

/// One list among those that a global constraint prints with.
#[derive(Debug)]
pub(crate) enum Argument<'a, T> {
    Terms(&'a [T]),
    Constants(&'a [i64]),
}

impl<T> Global<T> {
    /// The lists of terms and of constants, in the order of the fields.
    pub(crate) fn arguments(&self) -> SmallVec<[Argument<'_, T>; 4]> {
        use Argument::{Constants, Terms};
        match self {
            Self::AllDifferent { terms, exception: Some(exception), .. } => {
                smallvec![Terms(terms), Constants(slice::from_ref(exception))]
            }
            Self::AllDifferent { terms, .. }
            | Self::Table { terms, .. }
            | Self::Predicate { terms, .. } => smallvec![Terms(terms)],
            Self::Inverse { forward, backward } => smallvec![Terms(forward), Terms(backward)],
            Self::Circuit { next } | Self::Subcircuit { next } => smallvec![Terms(next)],
            Self::Routes { next, is_first, .. } => smallvec![Terms(next), Terms(is_first)],
            Self::Connected { nodes, edges, limit: limit @ Limit::MostNodes(_), .. } => {
                smallvec![Terms(nodes), Terms(edges), Terms(limit.terms())]
            }
            Self::Connected { nodes, edges, .. } => smallvec![Terms(nodes), Terms(edges)],
            Self::Regions { edges, sizes, .. } => smallvec![Terms(edges), Terms(sizes)],
            Self::Cardinality { terms, values, leasts, .. } => {
                smallvec![Terms(terms), Constants(values), Terms(leasts)]
            }
            Self::Lexicographic { first, second, .. } => smallvec![Terms(first), Terms(second)],
            Self::Regular { word, .. } => smallvec![Terms(word)],
            Self::Disjunctive { starts, durations } => smallvec![Terms(starts), Terms(durations)],
            Self::Cumulative { starts, durations, demands, capacity } => {
                let capacity = slice::from_ref(capacity);
                smallvec![Terms(starts), Terms(durations), Terms(demands), Terms(capacity)]
            }
            Self::BinPacking { bins, sizes, loads } => {
                smallvec![Terms(bins), Constants(sizes), Terms(loads)]
            }
            Self::NoOverlap { xs, ys, widths, heights } => {
                smallvec![Terms(xs), Terms(ys), Terms(widths), Terms(heights)]
            }
            Self::ValuePrecedence { terms, values } => smallvec![Terms(terms), Constants(values)],
        }
    }

    /// How many terms and constants its arguments have.
    pub(crate) fn size(&self) -> usize {
        let length = |argument: &Argument<'_, T>| match argument {
            Argument::Terms(terms) => terms.len(),
            Argument::Constants(constants) => constants.len(),
        };
        self.arguments().iter().map(length).sum()
    }

    /// Each list of terms, in the order of the fields.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &[T]> {
        let mut lists: [&[T]; 4] = [&[]; 4];
        let mut count = 0;
        for argument in &self.arguments() {
            if let Argument::Terms(terms) = argument {
                lists[count] = terms;
                count += 1;
            }
        }
        lists.into_iter().take(count)
    }

    /// Every term, in the order of the fields. A term's *position* is its place in this order.
    pub(crate) fn terms(&self) -> impl Iterator<Item = &T> {
        self.lists().flatten()
    }

    /// As [`terms`](Self::terms). Local search gives them new values without an allocation.
    pub(crate) fn terms_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let lists: [&mut [T]; 4] = match self {
            Self::AllDifferent { terms, .. }
            | Self::Circuit { next: terms }
            | Self::Subcircuit { next: terms }
            | Self::Table { terms, .. }
            | Self::Predicate { terms, .. }
            | Self::Regular { word: terms, .. }
            | Self::ValuePrecedence { terms, .. } => [terms, &mut [], &mut [], &mut []],
            Self::Inverse { forward: first, backward: second }
            | Self::Routes { next: first, is_first: second, .. }
            | Self::Regions { edges: first, sizes: second, .. }
            | Self::Cardinality { terms: first, leasts: second, .. }
            | Self::Lexicographic { first, second, .. }
            | Self::Disjunctive { starts: first, durations: second }
            | Self::BinPacking { bins: first, loads: second, .. } => {
                [first, second, &mut [], &mut []]
            }
            Self::Cumulative { starts, durations, demands, capacity } => {
                [starts, durations, demands, slice::from_mut(capacity)]
            }
            Self::Connected { nodes, edges, limit, .. } => {
                [nodes, edges, limit.terms_mut(), &mut []]
            }
            Self::NoOverlap { xs, ys, widths, heights } => [xs, ys, widths, heights],
        };
        lists.into_iter().flatten()
    }

    /// The same constraint on other terms, which are made in the order of their positions.
    pub(crate) fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Global<U> {
        let Ok(mapped) = self.try_map::<U, Infallible>(&mut |term| Ok(convert(term)));
        mapped
    }

    /// As [`map`](Self::map), up to the first error.
    pub(crate) fn try_map<U, E>(
        &self,
        convert: &mut dyn FnMut(&T) -> Result<U, E>,
    ) -> Result<Global<U>, E> {
        let mut each = |terms: &[T]| {
            let mut converted = Vec::with_capacity(terms.len());
            for term in terms {
                converted.push(convert(term)?);
            }
            Ok(converted)
        };

        Ok(match self {
            Self::AllDifferent { terms, level, exception } => {
                Global::AllDifferent { terms: each(terms)?, level: *level, exception: *exception }
            }
            Self::Inverse { forward, backward } => {
                Global::Inverse { forward: each(forward)?, backward: each(backward)? }
            }
            Self::Circuit { next } => Global::Circuit { next: each(next)? },
            Self::Subcircuit { next } => Global::Subcircuit { next: each(next)? },
            Self::Routes { next, is_first, fleet } => Global::Routes {
                next: each(next)?,
                is_first: each(is_first)?,
                fleet: fleet.clone(),
            },
            Self::Connected { nodes, edges, limit, topology } => Global::Connected {
                nodes: each(nodes)?,
                edges: each(edges)?,
                limit: limit.try_map(convert)?,
                topology: topology.clone(),
            },
            Self::Regions { edges, sizes, topology } => Global::Regions {
                edges: each(edges)?,
                sizes: each(sizes)?,
                topology: topology.clone(),
            },
            Self::Cardinality { terms, values, leasts, mosts } => Global::Cardinality {
                terms: each(terms)?,
                values: values.clone(),
                leasts: each(leasts)?,
                mosts: mosts.clone(),
            },
            Self::Table { terms, rows, allows } => {
                Global::Table { terms: each(terms)?, rows: rows.clone(), allows: *allows }
            }
            Self::Predicate { terms, test } => {
                Global::Predicate { terms: each(terms)?, test: test.clone() }
            }
            Self::Lexicographic { first, second, is_strict } => Global::Lexicographic {
                first: each(first)?,
                second: each(second)?,
                is_strict: *is_strict,
            },
            Self::Regular { word, automaton } => {
                Global::Regular { word: each(word)?, automaton: automaton.clone() }
            }
            Self::Disjunctive { starts, durations } => {
                Global::Disjunctive { starts: each(starts)?, durations: each(durations)? }
            }
            Self::Cumulative { starts, durations, demands, capacity } => Global::Cumulative {
                starts: each(starts)?,
                durations: each(durations)?,
                demands: each(demands)?,
                capacity: convert(capacity)?,
            },
            Self::BinPacking { bins, sizes, loads } => {
                Global::BinPacking { bins: each(bins)?, sizes: sizes.clone(), loads: each(loads)? }
            }
            Self::NoOverlap { xs, ys, widths, heights } => Global::NoOverlap {
                xs: each(xs)?,
                ys: each(ys)?,
                widths: each(widths)?,
                heights: each(heights)?,
            },
            Self::ValuePrecedence { terms, values } => {
                Global::ValuePrecedence { terms: each(terms)?, values: values.clone() }
            }
        })
    }
}

/// A user's closure.
#[derive(Clone)]
pub(crate) struct PredicateTest(pub(crate) Arc<Accepts>);

type Accepts = dyn Fn(&[i64]) -> bool + Send + Sync;

impl PredicateTest {
    #[inline]
    pub(crate) fn accepts(&self, values: &[i64]) -> bool {
        self.0(values)
    }
}

/// The most tuples that a closure is asked about before the search, to make a table. It trades time and
/// memory then against faster propagation later.
pub(crate) const MOST_TO_TABULATE: u64 = 10_000;

/// How many tuples of declared values some terms have, or `u64::MAX` if they have more.
pub(crate) fn tuple_count(terms: &[IntVar], variables: &Variables) -> u64 {
    let sizes = terms.iter().map(|term| variables.declared(term.index()).size());
    sizes.fold(1, u64::saturating_mul)
}

impl fmt::Debug for PredicateTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PredicateTest")
    }
}

/// How much a constraint prunes at full strength. More pruning takes longer at each node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Consistency {
    /// A fixed variable's value is left in no other domain: the basic level of all-different.
    Value,
    /// Each variable's least and greatest values extend to a solution of the constraint in which
    /// the others are within their bounds, holes ignored.
    Bounds,
    /// Every value left is in a solution of the constraint.
    Domain,
}
