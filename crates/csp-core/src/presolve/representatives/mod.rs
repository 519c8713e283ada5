//! Symmetry breaking: constraints that lose solutions, but keep a *representative* of each, which costs no more. They
//! are for a search that wants one solution or the best, and never for a count, a list or an explanation.
//!
//! | File | Adds |
//! |---|---|
//! | `values` | Of values that are interchangeable, such as colours or like bins, the lower is used first |
//! | `variables` | Of variables that are interchangeable, such as like jobs or the rows of like people, the first has the most |
//! | `graph`, `partition`, `automorphisms` | The search for symmetries |
//!
//! Each kind could keep a representative that the other loses, so the second is used only if the first finds nothing.
//! All the constraints are under one *switch*, since a search near a given solution is better off without them.

mod allowance;
mod automorphisms;
mod graph;
mod partition;
mod values;
mod variables;
mod weights;

use crate::flat::{Flat, FlatModel, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
pub(crate) use allowance::Allowance;

/// Each kind gets this much work, and more for each variable that a constraint names. That is a small part of what it takes
/// to build an engine. A model that names more than the most is left alone, since no proof of it is near.
const WORK: u64 = 4_000_000;
const WORK_FOR_A_MENTION: u64 = 60;
const MOST_MENTIONS: usize = 300_000;

/// It returns what is to hold under the switch, and may define auxiliaries for that.
type Kind = fn(&mut FlatModel, &mut Allowance<'_>) -> Result<Vec<Statement>, StopReason>;

pub(crate) const KINDS: [Kind; 2] = [values::in_order_of_use, variables::leaders_first];

/// Returns the switch, if there is anything for it to turn on. It is the one auxiliary that nothing defines.
pub(crate) fn add_switched(
    model: &mut FlatModel,
    budget: &mut Budget,
) -> Result<Option<IntVar>, StopReason> {
    let mentions: usize = model.constraints.iter().map(Flat::size).sum();
    // A user's propagator may read any variable, in any way.
    let is_opaque =
        model.constraints.iter().any(|flat| matches!(flat.statement, Statement::Propagator(_)));
    if is_opaque || model.is_infeasible || mentions > MOST_MENTIONS {
        return Ok(None);
    }

    for kind in KINDS {
        let until = budget.work() + WORK + WORK_FOR_A_MENTION * mentions as u64;
        let statements = kind(model, &mut Allowance { budget, until })?;
        if !statements.is_empty() {
            let switch = model.variables.add_auxiliary((0..=1).into());
            for statement in statements {
                model.add(statement, Reification::Implied(switch), Flat::NO_ORIGIN);
            }
            return Ok(Some(switch));
        }
    }
    Ok(None)
}
