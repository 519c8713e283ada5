//! Machines that are not spelled as such, and what follows for tasks that take one unit of time.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::pairs::PairGraph;
use super::premises::Premises;
use crate::flat::{Flat, FlatModel, Global, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::precedences::Precedence;

/// Two tasks have nothing to gain from being a machine.
const FEWEST_TASKS: usize = 3;

/// Adds a `disjunctive` for each clique of starts that are pairwise in one order or the other. A task lasts for its
/// least gap. The pairs stay, since any longer gap is a set-up time.
pub(super) fn find_in_pairs(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut gaps = FxHashMap::<[IntVar; 2], i64>::default();
    let mut graph = PairGraph::default();
    let machines = machines_by_variable(model);
    for [forth, back] in either_orders(model, budget)? {
        let [own, others] = [forth.earlier, forth.later].map(|var| machines.get(&var.index()));
        let is_on_a_machine = own
            .zip(others)
            .is_some_and(|(own, others)| own.iter().any(|machine| others.contains(machine)));
        let is_new = !gaps.contains_key(&[forth.earlier, forth.later]);
        if forth.earlier == back.later && forth.later == back.earlier && !is_on_a_machine && is_new
        {
            gaps.extend([forth, back].map(|order| ([order.earlier, order.later], order.gap)));
            graph.add([forth.earlier, forth.later]);
        }
    }

    for starts in graph.cliques(FEWEST_TASKS, budget)? {
        budget.spend(8 * starts.len().pow(2))?;
        let least_gap =
            |&start: &IntVar| starts.iter().filter_map(|&other| gaps.get(&[start, other])).min();
        let durations = starts.iter().filter_map(least_gap).map(|&gap| gap.into()).collect();
        model.add(
            Statement::Global(Global::Disjunctive { starts, durations }),
            Reification::Required,
            Flat::NO_ORIGIN,
        );
    }
    Ok(())
}

/// The positions of the `disjunctive` constraints that each variable starts a task of.
fn machines_by_variable(model: &FlatModel) -> FxHashMap<usize, SmallVec<[usize; 2]>> {
    let mut machines = FxHashMap::<usize, SmallVec<_>>::default();
    for (position, flat) in model.constraints.iter().enumerate() {
        if let Statement::Global(Global::Disjunctive { starts, .. }) = &flat.statement {
            for start in starts {
                machines.entry(start.index()).or_default().push(position);
            }
        }
    }
    machines
}

/// Pairs of precedences of which one holds: by a clause, or since a literal implies one and its negation the other.
fn either_orders(
    model: &FlatModel,
    budget: &mut Budget,
) -> Result<Vec<[Precedence; 2]>, StopReason> {
    let mut implied = FxHashMap::<IntVar, Precedence>::default();
    let mut pairs = Vec::new();
    for flat in model.constraints.iter() {
        budget.spend(4)?;
        let (Statement::Linear(sum, Relation::AtMost), Some(literal)) =
            (&flat.statement, flat.reification.literal())
        else {
            continue;
        };
        let mut consequences = vec![(literal, Precedence::of(sum, model))];
        if flat.reification == Reification::Reified(literal) && sum.terms.len() == 2 {
            consequences.push((1 - literal, Precedence::of(&sum.clone().above_zero(), model)));
        }
        for (literal, precedence) in consequences {
            let Some(precedence) = precedence else { continue };
            pairs.extend(implied.get(&(1 - literal)).map(|&otherwise| [precedence, otherwise]));
            implied.insert(literal, precedence);
        }
    }

    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        if let Statement::Clause(literals) = &flat.statement
            && let [one, other] = literals[..]
            && let Some((&one, &other)) = implied.get(&one).zip(implied.get(&other))
        {
            pairs.push([one, other]);
        }
    }
    Ok(pairs)
}

/// The tasks of a machine that take one unit of time all start at different times. That counts the times which they
/// have between them, where a machine sees only the first and the last.
pub(super) fn add_distinct_starts(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    if !premises.wants_implied {
        return Ok(());
    }
    for position in 0..model.constraints.len() {
        let flat = &model.constraints[position];
        budget.spend(1)?;
        if let Statement::Global(Global::Disjunctive { starts, durations }) = &flat.statement
            && flat.reification == Reification::Required
            && starts.len() >= FEWEST_TASKS
            && durations.iter().all(|&duration| model.variables.only_value(duration) == Some(1))
        {
            let all_different =
                Global::AllDifferent { terms: starts.clone(), level: None, exception: None };
            model.add(Statement::Global(all_different), Reification::Required, flat.origin);
        }
    }
    Ok(())
}
