//! Where a `circuit` orders tasks whose last end is the cost, the cost is at least the length of the tour.
//!
//! Each arc says that a start is at least the one before plus a *step*. One at a time that says little until the order is
//! known. But around the circuit the starts cancel, and the sum of the steps is left.
//!
//! 1. Find the variables that the cost is at least, each with its *tail*: by how much.
//! 2. Find what each arc implies: a precedence of two of those, or a lower bound of one.
//! 3. A node's start is the first variable that its arcs put before another. The one node without any is the depot.
//! 4. An arc's step is its precedence's gap, or else the least that the bounds allow. An arc to the depot has the tail.

use rustc_hash::FxHashMap;

use super::premises::Premises;
use crate::flat::{Flat, FlatModel, Function, Global, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::precedences::Precedence;

/// The steps are a table of all pairs, and the relaxation of a larger tour would be too slow to use it.
const MOST_NODES: usize = 200;
/// No start or tail is larger, so that no sum of steps overflows.
const LARGEST: i128 = 1 << 36;

/// What a literal implies.
#[derive(Clone, Copy, Debug)]
enum Consequence {
    Order(Precedence),
    AtLeast(IntVar, i64),
}

pub(super) fn add_implied(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let Some(cost) = model.cost().filter(|_| premises.wants_implied) else { return Ok(()) };
    let mut circuits = Vec::new();
    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        if let Statement::Global(Global::Circuit { next }) = &flat.statement
            && (3..=MOST_NODES).contains(&next.len())
        {
            circuits.push(next.clone());
        }
    }
    if circuits.is_empty() || !is_tame(cost, model) {
        return Ok(());
    }
    budget.spend(32 * model.constraints.len())?;
    let tails = tails_before(cost, model);
    if tails.len() < 2 {
        return Ok(());
    }

    let consequences = consequences_of_values(model);
    for next in circuits {
        budget.spend(32 * next.len().pow(2))?;
        let of_arc = |from: usize, to: usize| {
            let value = next[from].try_raw(to as i64).map(|raw| (next[from].index(), raw));
            value.and_then(|value| consequences.get(&value)).map_or(&[][..], Vec::as_slice)
        };
        if let Some(steps) = steps_of(next.len(), &of_arc, &tails, model) {
            add_total(&next, steps, cost, model);
        }
    }
    Ok(())
}

fn is_tame(var: IntVar, model: &FlatModel) -> bool {
    model.variables.bounds(var).magnitudes().high <= LARGEST
}

/// Step 1.
fn tails_before(cost: IntVar, model: &FlatModel) -> FxHashMap<IntVar, i64> {
    let mut tails = FxHashMap::default();
    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        match &flat.statement {
            Statement::Linear(sum, Relation::AtMost) => {
                let order = Precedence::of(sum, model).filter(|order| order.later == cost);
                tails.extend(order.map(|order| (order.earlier, order.gap)));
            }
            Statement::Function { function: Function::Maximum, operands, result }
                if *result == cost =>
            {
                let ends = operands.iter().filter(|end| {
                    !end.is_negated() && is_tame(**end, model) && is_tame(end.underlying(), model)
                });
                tails.extend(ends.map(|end| (end.underlying(), end.offset())));
            }
            _ => {}
        }
    }
    tails
}

/// Step 2, by the index of a variable and one of its values.
fn consequences_of_values(model: &FlatModel) -> FxHashMap<(usize, i64), Vec<Consequence>> {
    let mut values = FxHashMap::default();
    let mut implied = Vec::new();
    let mut premises = FxHashMap::<IntVar, Vec<IntVar>>::default();
    for flat in model.constraints.iter() {
        match (&flat.statement, flat.reification.literal()) {
            (Statement::Linear(sum, Relation::AtMost), Some(literal)) => {
                implied.extend(
                    Precedence::of(sum, model).map(|order| (literal, Consequence::Order(order))),
                );
            }
            (Statement::Member(var, set), Some(literal)) => {
                let all = model.variables.values_of(*var);
                let outside = all.without(set);
                let inside = all.without(&outside);
                if let Some(least) = inside.values().next().filter(|_| !var.is_negated()) {
                    implied.push((
                        literal,
                        Consequence::AtLeast(var.underlying(), var.raw(least) as i64),
                    ));
                }
                for (truth, set) in [(literal, inside), (1 - literal, outside)] {
                    if flat.reification == Reification::Reified(literal) && set.size() == 1 {
                        values.extend(
                            set.values().map(|only| (truth, (var.index(), var.raw(only) as i64))),
                        );
                    }
                }
            }
            (Statement::Clause(literals), None) if literals.len() == 2 => {
                premises.entry(literals[0]).or_default().push(1 - literals[1]);
                premises.entry(literals[1]).or_default().push(1 - literals[0]);
            }
            _ => {}
        }
    }

    let mut consequences = FxHashMap::<_, Vec<_>>::default();
    for (literal, consequence) in implied {
        for premise in premises.get(&literal).into_iter().flatten().chain([&literal]) {
            if let Some(&value) = values.get(premise) {
                consequences.entry(value).or_default().push(consequence);
            }
        }
    }
    consequences
}

/// Steps 3 and 4: from each node to each.
fn steps_of<'a>(
    nodes: usize,
    of_arc: &dyn Fn(usize, usize) -> &'a [Consequence],
    tails: &FxHashMap<IntVar, i64>,
    model: &FlatModel,
) -> Option<Vec<Vec<i64>>> {
    let as_start = |consequence: &Consequence| match consequence {
        Consequence::Order(order) if model.variables.width(order.earlier) > 0 => {
            tails.contains_key(&order.earlier).then_some(order.earlier)
        }
        _ => None,
    };
    let start_of = |node: usize| (0..nodes).flat_map(|to| of_arc(node, to)).find_map(as_start);
    let starts = Vec::from_iter((0..nodes).map(start_of));
    if starts.iter().filter(|start| start.is_none()).count() != 1 {
        return None;
    }

    let least = |var: IntVar| model.variables.bounds(var).low as i64;
    let step = |from: usize, to: usize| {
        let Some(later) = starts[to] else { return starts[from].map_or(0, |last| tails[&last]) };
        let latest_before =
            starts[from].map_or(0, |earlier| model.variables.bounds(earlier).high as i64);
        let steps = of_arc(from, to).iter().filter_map(|&consequence| match consequence {
            Consequence::Order(order) if order.later != later => None,
            Consequence::Order(order) if Some(order.earlier) == starts[from] => Some(order.gap),
            Consequence::Order(order) => Some(least(order.earlier) + order.gap - latest_before),
            Consequence::AtLeast(var, bound) => (var == later).then(|| bound - latest_before),
        });
        steps.fold(least(later) - latest_before, i64::max)
    };
    Some((0..nodes).map(|from| (0..nodes).map(|to| step(from, to)).collect()).collect())
}

fn add_total(next: &[IntVar], steps: Vec<Vec<i64>>, cost: IntVar, model: &mut FlatModel) {
    let mut total = Sum::default();
    for (&successor, own) in next.iter().zip(steps) {
        let step = model.add_look_up(successor, &own, Flat::NO_ORIGIN);
        total.add(1, step).expect("a step is small");
    }
    total.add(-1, cost).expect("the cost is small");
    total.merge();
    model.add(Statement::Linear(total, Relation::AtMost), Reification::Required, Flat::NO_ORIGIN);
}
