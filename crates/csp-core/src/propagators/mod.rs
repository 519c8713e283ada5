//! The built-in propagators, one a file. Each is an ordinary [`Propagator`], and its file opens
//! with the rules that it applies.
//!
//! A *literal* is a variable or a view whose values are 0 and 1. Where a propagator has one called
//! `truth`, it is 1 exactly when the constraint holds; a constant there states or denies it.
//!
//! [`Propagator`]: crate::propagation::Propagator

mod addition;
mod all_different;
pub(crate) mod arithmetic;
mod bit_view;
mod boolean_sum;
mod cardinality;
pub(crate) mod checks;
mod circuit;
mod connectivity;
mod element;
mod equal;
mod flood;
mod graph;
mod interval;
mod inverse;
mod lexicographic;
mod linear;
mod literal;
mod lookup;
mod maximum;
mod member;
mod merged;
mod not_equal;
mod parity;
mod predicate;
mod regions;
mod regular;
mod reified;
mod routes;
mod scheduling;
mod short_sum;
mod signed;
mod subcircuit;
mod table;
mod wide_addition;
mod windows;

pub(crate) use addition::Addition;
use all_different::AllDifferent;
pub(crate) use all_different::{Finding, HallIntervals};
pub(crate) use boolean_sum::BooleanSum;
use cardinality::{Cardinality, ValueQuota};
pub(crate) use connectivity::{Connectivity, CutFinder, KnownParts, SettledPart};
pub(crate) use equal::Equal;
pub(crate) use linear::Linear;
pub(crate) use literal::BitLiteral;
pub(crate) use lookup::{Lookup, SortedItems};
pub(crate) use member::MemberPropagator;
pub(crate) use merged::{Merger, WIDEST_FOR_ANSWERS};
pub(crate) use not_equal::NotEqual;
pub(crate) use parity::ParityPropagator;
pub(crate) use predicate::{TabulatedRows, tabulate};
pub(crate) use regions::{KnownDivision, RegionFact, RegionPruner, RegionRule, RegionRules};
pub(crate) use reified::Reified;
pub(crate) use short_sum::short_sum;
pub(crate) use signed::Signed;
pub(crate) use table::PreparedTable;
pub(crate) use wide_addition::WideAddition;

use crate::flat::global::Consistency;
use crate::flat::{Function, Global};
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

/// The propagator that serves a function whatever its operands are. A grid has none.
pub(crate) fn of_function(
    function: Function,
    operands: Vec<IntVar>,
    result: IntVar,
) -> BoxedPropagator {
    use arithmetic::{Absolute, Arithmetic, Multiplication, Quotient, Remainder};
    // Unlike negation, this reverses the order of all of `i64`.
    let mirror = |var: IntVar| -1 - var;
    match (function, &operands[..]) {
        (Function::Product, &[x, y]) => Box::new(Arithmetic::<Multiplication>::new(x, y, result)),
        (Function::Quotient, &[x, y]) => Box::new(Arithmetic::<Quotient>::new(x, y, result)),
        (Function::Remainder, &[x, y]) => Box::new(Arithmetic::<Remainder>::new(x, y, result)),
        (Function::Absolute, &[x]) => Box::new(Absolute::new(x, result)),
        (Function::Maximum, _) => Box::new(maximum::MaximumPropagator { vars: operands, result }),
        (Function::Minimum, _) => Box::new(maximum::MaximumPropagator {
            vars: operands.into_iter().map(mirror).collect(),
            result: mirror(result),
        }),
        (Function::Element, [index, items @ ..]) => {
            Box::new(element::ElementPropagator::new(items.to_vec(), *index, result))
        }
        (Function::Count(value), _) => Box::new(Cardinality::new(
            operands,
            vec![ValueQuota { value, least: result, most: result }],
        )),
        _ => unreachable!("the compilers turn a grid into a list"),
    }
}

/// The propagators that together enforce a global constraint.
///
/// `is_run_to_fixpoint` says whether the engine itself runs them to a fixpoint. It does not inside
/// [`Reified`], or at the textbook strengths.
pub(crate) fn of_global(global: Global<IntVar>, is_run_to_fixpoint: bool) -> Vec<BoxedPropagator> {
    let distinct_successors = |next: &[IntVar], exception| -> BoxedPropagator {
        let level = Some(Consistency::Value);
        Box::new(AllDifferent::new(next.to_vec(), level, exception, is_run_to_fixpoint))
    };

    let propagator: BoxedPropagator = match global {
        Global::AllDifferent { terms, level, exception } => {
            Box::new(AllDifferent::new(terms, level, exception, is_run_to_fixpoint))
        }
        Global::Inverse { forward, backward } => inverse::inverse(forward, backward),
        Global::Circuit { next } => {
            let distinct = distinct_successors(&next, None);
            return vec![distinct, Box::new(circuit::CircuitPropagator::new(next))];
        }
        Global::Subcircuit { next } => {
            let distinct = distinct_successors(&next, None);
            return vec![distinct, Box::new(subcircuit::Subcircuit::new(next))];
        }
        Global::Routes { next, is_first, fleet } => {
            // Every route ends at the depot, which is place 0.
            let distinct = distinct_successors(&next, Some(0));
            return vec![distinct, Box::new(routes::RoutesPropagator::new(next, is_first, fleet))];
        }
        Global::Connected { nodes, edges, limit, topology } => {
            Box::new(connectivity::ConnectedPropagator {
                literals: [nodes, edges].concat(),
                limit,
                rules: Connectivity::new(topology),
            })
        }
        Global::Regions { edges, sizes, topology } => {
            Box::new(regions::RegionsPropagator::new(edges, sizes, topology))
        }
        Global::Cardinality { terms, values, leasts, mosts } => {
            Box::new(Cardinality::new(terms, ValueQuota::list(&values, leasts, &mosts)))
        }
        Global::Table { terms, rows, allows } => {
            PreparedTable::new(terms.len(), rows.rows(), allows).on(terms)
        }
        Global::Predicate { terms, test } => Box::new(predicate::Predicate::new(terms, test)),
        Global::Lexicographic { first, second, is_strict } => {
            let pairs = first.into_iter().zip(second).map(|(x, y)| [x, y]).collect();
            Box::new(lexicographic::Lexicographic { pairs, is_strict })
        }
        Global::Regular { word, automaton } => Box::new(regular::Regular::new(word, automaton)),
        Global::Disjunctive { starts, durations } => {
            let tasks = scheduling::tasks(starts, durations, Vec::new());
            Box::new(scheduling::Disjunctive::new(tasks))
        }
        Global::Cumulative { starts, durations, demands, capacity } => {
            let tasks = scheduling::tasks(starts, durations, demands);
            Box::new(scheduling::CumulativePropagator::new(tasks, capacity))
        }
        Global::BinPacking { .. } | Global::NoOverlap { .. } | Global::ValuePrecedence { .. } => {
            unreachable!("the flattener decomposes it")
        }
    };
    vec![propagator]
}
