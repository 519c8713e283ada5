//! Finds `inverse` where it is spelled as look-ups, such as `next[previous[stop]] == stop` for every stop.
//!
//! 1. If look-ups in a list of n items give each of n consecutive constants, the list is a permutation, and their indices
//!    are its inverse. An item that is fixed needs no look-up.
//! 2. The same channel the other way round then says nothing more.
//! 3. Nor does a `circuit` on the inverse of one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::premises::Premises;
use crate::flat::{FlatModel, Function, Global, Reification, Statement, Variables};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// No constant is larger, so that no view overflows.
const LARGEST: u64 = 1 << 32;

/// That the item at an index has a value.
#[derive(Clone, Copy, Debug)]
struct FixedLookUp {
    position: usize,
    index: IntVar,
    value: i64,
}

pub(super) fn find(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut numbers = FxHashMap::default();
    let mut lists = Vec::<(&[IntVar], Vec<FixedLookUp>)>::new();
    for (position, flat) in model.constraints.iter().enumerate() {
        budget.spend(1)?;
        if let Statement::Function { function: Function::Element, operands, result } =
            &flat.statement
            && let Some(value) =
                model.variables.only_value(*result).filter(|value| value.unsigned_abs() <= LARGEST)
        {
            budget.spend(operands.len())?;
            let number = *numbers.entry(&operands[1..]).or_insert(lists.len());
            if number == lists.len() {
                lists.push((&operands[1..], Vec::new()));
            }
            lists[number].1.push(FixedLookUp { position, index: operands[0], value });
        }
    }

    let mut needless = Vec::new();
    let mut channels = Vec::<[Vec<IntVar>; 2]>::new();
    let mut stated = FxHashSet::default();
    let mut inverses = Vec::new();
    for (items, look_ups) in lists {
        let Some([forward, backward]) = channel(items, &look_ups, &model.variables) else {
            continue;
        };
        needless.extend(look_ups.iter().map(|look_up| look_up.position));
        if !stated.contains(&[backward.clone(), forward.clone()]) {
            stated.insert([forward.clone(), backward.clone()]);
            channels.push([forward.clone(), backward.clone()]);
            inverses.push((
                Global::Inverse { forward, backward },
                model.constraints[look_ups[0].position].origin,
            ));
        }
    }
    needless.extend(second_circuits(model, channels));
    for (inverse, origin) in inverses {
        model.add(Statement::Global(inverse), Reification::Required, origin);
    }
    model.remove(&needless);
    Ok(())
}

/// A fixed variable is written as its constant, so that lists which say the same are equal.
fn plain(view: IntVar, variables: &Variables) -> IntVar {
    variables.only_value(view).map_or(view, IntVar::from)
}

/// Step 1: the items, numbered from 0, and their inverse.
fn channel(
    items: &[IntVar],
    look_ups: &[FixedLookUp],
    variables: &Variables,
) -> Option<[Vec<IntVar>; 2]> {
    let mut indices = FxHashMap::default();
    for look_up in look_ups {
        let earlier = indices.insert(look_up.value, plain(look_up.index, variables));
        if earlier.is_some() {
            return None;
        }
    }
    for (&item, index) in items.iter().zip(0_i64..) {
        if let Some(value) =
            variables.only_value(item).filter(|value| value.unsigned_abs() <= LARGEST)
        {
            indices.entry(value).or_insert(index.into());
        }
    }

    let first = *indices.keys().min()?;
    let values = first..first + items.len() as i64;
    let backward = values.map(|value| indices.get(&value).copied()).collect::<Option<_>>()?;
    let shifted =
        |item: &IntVar| Some(plain(variables.view_for(&[(1, *item)], (-first).into())?, variables));
    let forward = items.iter().map(shifted).collect::<Option<_>>()?;
    (indices.len() == items.len() && items.len() > 1).then_some([forward, backward])
}

/// Step 3: their positions. It also knows the channels that were stated as such.
fn second_circuits(model: &FlatModel, mut channels: Vec<[Vec<IntVar>; 2]>) -> Vec<usize> {
    let plain_list =
        |list: &[IntVar]| Vec::from_iter(list.iter().map(|&view| plain(view, &model.variables)));
    let mut circuits = Vec::new();
    for (position, flat) in model.constraints.iter().enumerate() {
        match (&flat.statement, flat.reification) {
            (Statement::Global(Global::Circuit { next }), Reification::Required) => {
                circuits.push((position, plain_list(next)))
            }
            (Statement::Global(Global::Inverse { forward, backward }), Reification::Required) => {
                channels.push([plain_list(forward), plain_list(backward)]);
            }
            _ => {}
        }
    }

    let mut inverse_of = FxHashMap::default();
    for [forward, backward] in &channels {
        inverse_of.extend([(forward, backward), (backward, forward)]);
    }
    let mut kept = FxHashSet::default();
    let mut needless = Vec::new();
    for (position, next) in &circuits {
        if inverse_of.get(next).is_some_and(|previous| kept.contains(previous)) {
            needless.push(*position);
        } else {
            kept.insert(next);
        }
    }
    needless
}
