//! Constraints on lists as words.

use crate::flat::Global;
use crate::flat::automaton::Automaton;
use crate::flat::fault::Fault;
use crate::model::functions::listed;
use crate::model::{Constraint, Expr};

/// `first` comes before `second` in dictionary order, or equals it. Domain consistent. The lists
/// must be of one length.
///
/// ```
/// use csp_core::{Model, lex_at_most};
///
/// let mut model = Model::new();
/// let shaded = model.bool_grid("shaded", 2, 2);
///
/// // Of two patterns that differ only by a swap of the rows, keep one.
/// model.require(lex_at_most(shaded.row(0), shaded.row(1)));
///
/// assert_eq!(model.solver()?.count().exact(), Some(10));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn lex_at_most(
    first: impl IntoIterator<Item = impl Into<Expr>>,
    second: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    ordered("lex_at_most", listed(first), listed(second), false)
}

/// `first` comes strictly before `second` in dictionary order. Domain consistent. The lists must
/// be of one length.
pub fn lex_less_than(
    first: impl IntoIterator<Item = impl Into<Expr>>,
    second: impl IntoIterator<Item = impl Into<Expr>>,
) -> Constraint {
    ordered("lex_less_than", listed(first), listed(second), true)
}

fn ordered(name: &'static str, first: Vec<Expr>, second: Vec<Expr>, is_strict: bool) -> Constraint {
    let check = Fault::unless_equal(first.len(), second.len());
    Constraint::checked_global(name, Global::Lexicographic { first, second, is_strict }, check)
}

/// The terms spell a word that the automaton accepts. Domain consistent.
///
/// ```
/// use csp_core::{Automaton, Model, regular};
///
/// // Nobody works on two days in a row.
/// const OFF: i64 = 0;
/// const WORK: i64 = 1;
/// let steps = [("rested", OFF, "rested"), ("rested", WORK, "tired"), ("tired", OFF, "rested")];
/// let never_twice = Automaton::new("rested", steps, ["rested", "tired"]);
///
/// let mut model = Model::new();
/// let works = model.bools("works", 5);
/// model.require(regular(&works, &never_twice));
///
/// assert_eq!(model.solver()?.count().exact(), Some(13));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn regular(
    terms: impl IntoIterator<Item = impl Into<Expr>>,
    automaton: &Automaton,
) -> Constraint {
    let global = Global::Regular { word: listed(terms), automaton: automaton.clone() };
    Constraint::global("regular", global)
}
