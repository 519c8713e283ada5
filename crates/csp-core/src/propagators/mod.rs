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
mod regular;
mod reified;
mod routes;
mod scheduling;
mod short_sum;
mod signed;
mod subcircuit;
mod table;
mod windows;

pub(crate) use addition::Addition;
use all_different::AllDifferent;
pub(crate) use all_different::{Finding, HallIntervals};
pub(crate) use boolean_sum::BooleanSum;
use cardinality::{Cardinality, ValueQuota};
pub(crate) use connectivity::{Connectivity, SettledPart};
pub(crate) use equal::Equal;
pub(crate) use linear::Linear;
pub(crate) use literal::BitLiteral;
pub(crate) use lookup::{Lookup, SortedItems};
pub(crate) use member::MemberPropagator;
pub(crate) use merged::Merger;
pub(crate) use not_equal::NotEqual;
pub(crate) use parity::ParityPropagator;
pub(crate) use predicate::{TabulatedRows, tabulate};
pub(crate) use reified::Reified;
pub(crate) use short_sum::ShortSum;
pub(crate) use signed::Signed;
pub(crate) use table::PreparedTable;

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

/// The propagators that together enforce a global constraint on its lists of variables.
///
/// `is_run_to_fixpoint` says whether the engine itself runs them to a fixpoint. It does not inside
/// [`Reified`], or at the textbook strengths.
pub(crate) fn of_global(
    global: Global,
    lists: Vec<Vec<IntVar>>,
    is_run_to_fixpoint: bool,
) -> Vec<BoxedPropagator> {
    let mut lists = lists.into_iter();
    let [first, second, third, fourth] = [(); 4].map(|()| lists.next().unwrap_or_default());
    let distinct_successors = |next: &[IntVar], exception| -> BoxedPropagator {
        let level = Some(Consistency::Value);
        Box::new(AllDifferent::new(next.to_vec(), level, exception, is_run_to_fixpoint))
    };

    let propagator: BoxedPropagator = match global {
        Global::AllDifferent { level, exception } => {
            Box::new(AllDifferent::new(first, level, exception, is_run_to_fixpoint))
        }
        Global::Inverse => inverse::inverse(first, second),
        Global::Circuit => {
            let distinct = distinct_successors(&first, None);
            return vec![distinct, Box::new(circuit::CircuitPropagator::new(first))];
        }
        Global::Subcircuit => {
            let distinct = distinct_successors(&first, None);
            return vec![distinct, Box::new(subcircuit::Subcircuit::new(first))];
        }
        Global::Routes(fleet) => {
            // Every route ends at the depot, which is place 0.
            let distinct = distinct_successors(&first, Some(0));
            return vec![distinct, Box::new(routes::RoutesPropagator::new(first, second, fleet))];
        }
        Global::Connected(topology) => Box::new(connectivity::ConnectedPropagator {
            literals: [first, second].concat(),
            rules: Connectivity::new(topology),
        }),
        Global::Cardinality(counted) => {
            Box::new(Cardinality::new(first, ValueQuota::list(&counted, third)))
        }
        Global::Table { rows, allows } => {
            PreparedTable::new(first.len(), rows.rows(), allows).on(first)
        }
        Global::Predicate(test) => Box::new(predicate::Predicate::new(first, test)),
        Global::Lexicographic { is_strict } => {
            let pairs = first.into_iter().zip(second).map(|(x, y)| [x, y]).collect();
            Box::new(lexicographic::Lexicographic { pairs, is_strict })
        }
        Global::Regular(automaton) => Box::new(regular::Regular::new(first, automaton)),
        Global::Disjunctive => {
            let tasks = scheduling::tasks(first, second, third);
            Box::new(scheduling::Disjunctive::new(tasks))
        }
        Global::Cumulative => {
            let tasks = scheduling::tasks(first, second, third);
            let capacity = fourth[0];
            Box::new(scheduling::CumulativePropagator::new(tasks, capacity))
        }
    };
    vec![propagator]
}
