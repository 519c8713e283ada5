//! A bound on a cost that is a sum, from how many vehicles or bins must be in use.

use rustc_hash::FxHashMap;

use super::crowding::{bins_needed, usable_capacities};
use super::intervals::Intervals;
use crate::flat::{Global, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::objective_terms;

/// At least so many of the literals are true. A vehicle or a bin that has no literal counts as one that costs nothing.
struct Need {
    literals: Vec<Option<IntVar>>,
    count: usize,
}

/// `None` if the cost is no sum.
pub(super) fn least_cost(
    intervals: &Intervals<'_>,
    budget: &mut Budget,
) -> Result<Option<i128>, StopReason> {
    let model = intervals.model;
    let Some((cost, mut terms)) = model.cost().zip(objective_terms::of(model)) else {
        return Ok(None);
    };
    terms.terms.retain(|(_, var)| var.index() != cost.index());
    let mut least = intervals.least_of(&terms, 1);
    let mut weights =
        FxHashMap::from_iter(terms.terms.iter().map(|&(weight, var)| (var.index(), weight)));

    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        let Statement::Global(global) = &flat.statement else { continue };
        budget.spend(flat.work_to_read())?;
        let Some(Need { literals, count }) = need_of(global, intervals) else { continue };
        // What each literal adds by being true. Each weight is used once.
        let mut prices = Vec::new();
        for literal in literals {
            let open = literal
                .filter(|&literal| intervals.of(literal).high - intervals.of(literal).low == 1);
            let weight = open.and_then(|literal| {
                Some(weights.remove(&literal.index())? * if literal.is_negated() { -1 } else { 1 })
            });
            prices.push(weight.unwrap_or(0).max(0));
        }
        prices.sort_unstable();
        least += prices.iter().take(count).sum::<i128>();
    }
    Ok(Some(least))
}

fn need_of(global: &Global<IntVar>, intervals: &Intervals<'_>) -> Option<Need> {
    match global {
        Global::Routes { is_first, fleet, .. } => {
            let is_literal =
                |&view: &IntVar| intervals.of(view).low >= 0 && intervals.of(view).high <= 1;
            let literals = is_first.iter().map(|&view| Some(view).filter(is_literal)).collect();
            Some(Need { literals, count: fleet.fewest_vehicles() })
        }
        Global::BinPacking { bins, sizes, loads } => {
            let count = bins_needed(sizes, &usable_capacities(bins, loads, intervals))?;
            let implied = implied_by_being_positive(intervals);
            let literal = |load: &IntVar| implied.get(load).copied();
            Some(Need { literals: loads.iter().map(literal).collect(), count })
        }
        _ => None,
    }
}

/// By variable, a literal that is true if it is above 0: the truth of that, or `used` in `load <= capacity * used`.
fn implied_by_being_positive(intervals: &Intervals<'_>) -> FxHashMap<IntVar, IntVar> {
    let variables = &intervals.model.variables;
    let mut implied = FxHashMap::default();
    for flat in intervals.model.constraints.iter() {
        match (&flat.statement, flat.reification) {
            (
                Statement::Member(var, values),
                Reification::Reified(literal) | Reification::Implied(literal),
            ) => {
                let positive = variables.values_of(*var).without(&(i64::MIN..=0).into());
                let outside = positive.without(values);
                if outside == positive {
                    implied.insert(*var, 1 - literal);
                } else if outside.is_empty() && flat.reification == Reification::Reified(literal) {
                    implied.insert(*var, literal);
                }
            }
            (Statement::Linear(sum, Relation::AtMost), Reification::Required)
                if sum.constant == 0 =>
            {
                if let [(1.., var), (..=-1, literal)] | [(..=-1, literal), (1.., var)] =
                    sum.terms[..]
                    && variables.declared(literal.index()).bounds() == (0, 1)
                {
                    implied.insert(var, literal);
                }
            }
            _ => {}
        }
    }
    implied
}
