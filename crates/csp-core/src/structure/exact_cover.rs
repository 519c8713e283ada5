//! Notices a model that is an exact cover: all its constraints say that just one of some Booleans is
//! true, or at most one.

use crate::flat::{Flat, Reification, Relation, Statement, Variables};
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
    let boolean = |var: IntVar| {
        let is_plain =
            var == var.underlying() && variables.declared(var.index()).bounds() == (0, 1);
        is_plain.then_some(var.index())
    };
    let (options, is_required): (Option<Vec<_>>, _) = match &flat.statement {
        _ if flat.reification != Reification::Required || items.len() == MOST_ITEMS => return None,
        // The root has the domains that these leave.
        Statement::Member(..) => return Some(()),
        Statement::Clause(pair) if pair.len() == 2 && pair[0] != pair[1] => {
            (pair.iter().map(|&it| boolean(1 - it)).collect(), false)
        }
        Statement::Linear(sum, relation)
            if (sum.constant == -1 && *relation != Relation::NotEqual)
                || (sum.constant == 1 && *relation == Relation::Equal) =>
        {
            let option = |&(weight, var)| boolean(var).filter(|_| weight == -sum.constant);
            (sum.terms.iter().map(option).collect(), *relation == Relation::Equal)
        }
        _ => return None,
    };
    items.push(Item { options: options?, is_required });
    Some(())
}
