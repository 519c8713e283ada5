//! Notices a model that is an exact cover: all its constraints say that just one of some Booleans is
//! true, or at most one.

use crate::flat::{Flat, Reification, Relation, Statement, Sum, Variables};
use crate::store::IntVar;

/// An option is a mask of its items, so each step of the search takes longer with more.
pub(crate) const MOST_ITEMS: usize = 2048;

/// Something to cover, such as a cell of a board or a piece.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// The Booleans that cover it, by index.
    pub(crate) options: Vec<usize>,
    pub(crate) is_required: bool,
}

/// Adds the constraint's item. `None` if the model is no exact cover.
pub(crate) fn add_item(items: &mut Vec<Item>, flat: &Flat, variables: &Variables) -> Option<()> {
    if flat.reification != Reification::Required {
        return None;
    }
    let item = match &flat.statement {
        // The root has the domains that memberships leave.
        Statement::Member(..) => return Some(()),
        Statement::Clause(literals) => item_of_clause(literals, variables)?,
        Statement::Linear(sum, relation) => item_of_sum(sum, *relation, variables)?,
        _ => return None,
    };
    if items.len() == MOST_ITEMS {
        return None;
    }
    items.push(item);
    Some(())
}

/// `!a | !b` says that at most one of two is true.
fn item_of_clause(literals: &[IntVar], variables: &Variables) -> Option<Item> {
    let &[one, other] = literals else { return None };
    if one == other {
        return None;
    }
    let options = vec![option(1 - one, variables)?, option(1 - other, variables)?];
    Some(Item { options, is_required: false })
}

/// `a + b + ... - 1` is 0 or at most 0, or `1 - a - b - ...` is 0.
fn item_of_sum(sum: &Sum, relation: Relation, variables: &Variables) -> Option<Item> {
    let is_required = match (sum.constant, relation) {
        (1 | -1, Relation::Equal) => true,
        (-1, Relation::AtMost) => false,
        _ => return None,
    };
    let mut options = Vec::with_capacity(sum.terms.len());
    for &(weight, var) in &sum.terms {
        if weight != -sum.constant {
            return None;
        }
        options.push(option(var, variables)?);
    }
    Some(Item { options, is_required })
}

/// The index of a variable that is 0 or 1. `None` for any other, and for a view.
fn option(var: IntVar, variables: &Variables) -> Option<usize> {
    let is_boolean = var == var.underlying() && variables.declared(var.index()).bounds() == (0, 1);
    is_boolean.then_some(var.index())
}
