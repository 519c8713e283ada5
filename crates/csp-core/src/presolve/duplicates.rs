//! Drops a constraint that has been stated before. Where it defines an auxiliary, the earlier one is read in its place.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::premises::Premises;
use super::substitution::Substitution;
use crate::domain::Domain;
use crate::flat::{Flat, FlatModel, Function, Literals, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// Longer constraints are seldom repeated, and are dear to compare.
const LONGEST: usize = 32;

/// What a constraint says, without any auxiliary that it defines.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Meaning {
    Clause(Literals),
    Linear(SmallVec<[(i128, IntVar); 2]>, i128, Relation),
    Total(SmallVec<[(i128, IntVar); 2]>, i128),
    Member(IntVar, Domain),
    Function(Function, Literals),
}

pub(super) fn merge(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut substitution = Substitution::new(&model.variables);
    // By meaning and context, the auxiliary that the first such constraint defines.
    let mut known = FxHashMap::<(Meaning, Option<Reification>), Option<IntVar>>::default();
    let mut repeats = Vec::new();
    let mut unread = Vec::new();
    for position in 0..model.constraints.len() {
        budget.spend(16 * model.constraints[position].size())?;
        if !unread.is_empty()
            && let Some(rewritten) =
                substitution.applied_to(&model.constraints[position], &model.variables)
        {
            Arc::make_mut(&mut model.constraints)[position] = rewritten;
        }
        let flat = &model.constraints[position];
        let Some(meaning) = meaning_of(flat) else { continue };
        match (
            known.entry((meaning, flat.defines.is_none().then_some(flat.reification))),
            flat.defines,
        ) {
            (Entry::Vacant(entry), defined) => _ = entry.insert(defined),
            (Entry::Occupied(_), None) => repeats.push(position),
            (Entry::Occupied(entry), Some(auxiliary)) => {
                let is_alike = |earlier: &IntVar| {
                    model.variables.declared(earlier.index())
                        == model.variables.declared(auxiliary.index())
                };
                if let Some(earlier) = entry.get().filter(|earlier| {
                    is_alike(earlier)
                        && model
                            .objective
                            .is_none_or(|objective| objective.index() != auxiliary.index())
                }) {
                    substitution.replace(auxiliary.index(), earlier);
                    unread.push((position, auxiliary));
                }
            }
        }
    }

    // A constraint that could not be rewritten still needs its auxiliaries.
    let mut is_read = vec![false; model.variables.len()];
    for flat in model.constraints.iter().filter(|_| !unread.is_empty()) {
        let mut mark =
            |view: IntVar| is_read[view.index()] |= flat.defines != Some(view.underlying());
        flat.statement.visit_views(&mut mark);
        if let Some(literal) = flat.reification.literal() {
            mark(literal);
        }
    }
    for (position, auxiliary) in
        unread.into_iter().filter(|(_, auxiliary)| !is_read[auxiliary.index()])
    {
        let (least, _) = model.variables.declared(auxiliary.index()).bounds();
        model.variables.narrow(auxiliary, &[least].into());
        repeats.push(position);
    }
    model.remove(&repeats);
    Ok(())
}

fn meaning_of(flat: &Flat) -> Option<Meaning> {
    if flat.size() > LONGEST {
        return None;
    }
    let is_value = flat.defines.is_some() && flat.reification == Reification::Required;
    Some(match &flat.statement {
        Statement::Clause(literals) => {
            let mut literals = literals.clone();
            crate::sorting::sort_by_key(&mut literals, |literal| literal.index());
            Meaning::Clause(literals)
        }
        Statement::Linear(sum, _) if is_value => {
            Meaning::Total(sum.terms[..sum.terms.len() - 1].into(), sum.constant)
        }
        Statement::Linear(sum, relation) => {
            Meaning::Linear(sum.terms[..].into(), sum.constant, *relation)
        }
        Statement::Member(var, values) if values.runs().len() <= LONGEST => {
            Meaning::Member(*var, values.clone())
        }
        Statement::Function { function, operands, .. } if is_value => {
            Meaning::Function(*function, operands[..].into())
        }
        _ => return None,
    })
}
