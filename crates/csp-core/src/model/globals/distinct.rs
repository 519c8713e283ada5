//! Constraints under which variables take different values.

use crate::flat::Global;
use crate::flat::fault::Fault;
use crate::flat::global::Consistency;
use crate::model::functions::listed;
use crate::model::{Constraint, Expr, Term};

/// No two of the terms are equal.
///
/// Once one is decided, its value is removed from the others. Where up to 256 terms have no value
/// to spare, full propagation also gives a value to the only term that can still take it.
/// [`all_different_with`] has other levels.
///
/// ```
/// use csp_core::{Model, all_different};
///
/// let mut model = Model::new();
/// let place_of_runner = model.ints("place", 4, 1..=4);
/// model.require(all_different(&place_of_runner));
///
/// assert_eq!(model.solver()?.count().exact(), Some(24));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn all_different(terms: impl IntoIterator<Item = impl Term>) -> Constraint {
    distinct(terms, None)
}

/// No two of the terms are equal, at a level of your choice.
///
/// The bounds level suits wide ranges, and the domain level tight puzzles such as Sudoku.
///
/// ```
/// use csp_core::{Consistency, Deduction, Model, all_different_with};
///
/// let mut model = Model::new();
/// let x = model.int("x", [1, 3]);
/// let y = model.int("y", [1, 3]);
/// let z = model.int("z", 0..4);
/// model.require(all_different_with([x, y, z], Consistency::Domain));
///
/// // Between them, x and y use up 1 and 3.
/// let Deduction::Remaining(left) = model.solver()?.deduce() else { unreachable!() };
/// assert!(left.values(z).eq([0, 2]));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn all_different_with(
    terms: impl IntoIterator<Item = impl Term>,
    level: Consistency,
) -> Constraint {
    distinct(terms, Some(level))
}

fn distinct<A: Term>(terms: impl IntoIterator<Item = A>, level: Option<Consistency>) -> Constraint {
    let terms = A::numbered(terms.into_iter().collect()).numbers;
    Constraint::global("all_different", Global::AllDifferent { terms, level, exception: None })
}

/// No two of the terms are equal, unless to `exception`, which is often 0. Value consistent.
///
/// ```
/// use csp_core::{Model, all_different_except};
///
/// let mut model = Model::new();
/// let prize = model.ints("prize", 2, 0..=2);
///
/// // No prize goes to both players, but both may go without.
/// const NO_PRIZE: i64 = 0;
/// model.require(all_different_except(&prize, NO_PRIZE));
///
/// assert_eq!(model.solver()?.count().exact(), Some(7));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn all_different_except(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    exception: i64,
) -> Constraint {
    let global = Global::AllDifferent {
        terms: listed(terms),
        level: Some(Consistency::Value),
        exception: Some(exception),
    };
    Constraint::global("all_different_except", global)
}

/// The lists are permutations of `0..n` that undo each other: `forward[i] == j` exactly when
/// `backward[j] == i`. Each such pair is domain consistent.
///
/// ```
/// use csp_core::{Model, inverse};
///
/// let mut model = Model::new();
/// let seat_of = model.ints("seat", 3, 0..3);
/// let guest_in = model.ints("guest", 3, 0..3);
/// model.require(inverse(&seat_of, &guest_in));
/// model.require(guest_in[0].equals(2));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn inverse(
    forward: impl IntoIterator<Item = impl Into<Expr>>,
    backward: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    let forward = listed(forward);
    let backward = listed(backward);
    let check = Fault::unless_equal(forward.len(), backward.len());
    Constraint::checked_global("inverse", Global::Inverse { forward, backward }, check)
}

/// Going from each node `i` to `next[i]` makes one round of all the nodes `0..n`.
///
/// It is value consistent, forbids shorter rounds, and fails once some node cannot reach another.
///
/// ```
/// use csp_core::{Model, circuit};
///
/// let mut model = Model::new();
/// let next = model.ints("next", 5, 0..5);
/// model.require(circuit(&next));
///
/// assert_eq!(model.solver()?.count().exact(), Some(24));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn circuit(next: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Constraint::global("circuit", Global::Circuit { next: listed(next) })
}

/// The nodes `i` whose `next[i]` is not `i` itself make one round. There may be none.
///
/// ```
/// use csp_core::{Model, subcircuit};
///
/// let mut model = Model::new();
/// let next = model.ints("next", 3, 0..3);
/// model.require(subcircuit(&next));
///
/// // No round, three of two nodes, and two of all three.
/// assert_eq!(model.solver()?.count().exact(), Some(6));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn subcircuit(next: impl IntoIterator<Item = impl Into<Expr>>) -> Constraint {
    Constraint::global("subcircuit", Global::Subcircuit { next: listed(next) })
}
