//! The objective as one long sum, however many variables stand between it and its terms.

use rustc_hash::FxHashMap;

use crate::domain::interval::common_divisor;
use crate::flat::{FlatModel, Reification, Relation, Statement, Sum};
use crate::store::IntVar;

/// How many times over a term is replaced with the sum that it equals. That reaches the terms of a
/// total of subtotals, behind a named objective.
const DEEPEST: usize = 3;

/// An equation, read as the value of one of its variables.
struct Definition<'a> {
    equation: &'a Sum,
    /// That variable's weight, 1 or -1.
    weight: i128,
}

/// A sum that is 0 in every solution: the terms of the cost, less the cost itself. `None` if there is no
/// objective, no equation gives it, or the sum would not fit 64 bits.
pub(crate) fn of(model: &FlatModel) -> Option<Sum> {
    let cost = model.cost()?;
    let sign = if cost.is_negated() { -1 } else { 1 };
    let mut definitions = definitions(model, cost);

    let mut total = Sum::default();
    total.add(1, cost).ok()?;
    for _ in 0..DEEPEST {
        let mut expanded = total.clone();
        for &(weight, var) in &total.terms {
            if let Some(definition) = definitions.remove(&var.index()) {
                // This multiple of the equation cancels the term.
                add_multiple(&mut expanded, -weight * definition.weight, definition.equation)?;
            }
        }
        expanded.merge();
        total = expanded;
    }
    total.add(-1, cost).ok()?;
    total.merge();

    let has_cost = total.terms.contains(&(-sign, cost.underlying()));
    (has_cost && model.variables.fits_64_bits(&total)).then_some(total)
}

/// The costs that a model's solutions can have are evenly spaced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostLadder {
    step: i128,
    /// One of the costs, whether or not a solution has it.
    rung: i128,
}

impl CostLadder {
    pub(crate) const EVERY_INTEGER: Self = Self { step: 1, rung: 0 };

    /// `terms` is the sum [`of`] the model.
    pub(crate) fn of(terms: &Sum, model: &FlatModel) -> Self {
        let Some(objective) = model.objective else { return Self::EVERY_INTEGER };
        // The objective's value with each other term at its least.
        let mut others = terms.constant;
        let mut own_weight = 1;
        for &(weight, var) in &terms.terms {
            if var.index() == objective.index() {
                own_weight = weight;
            } else {
                others += weight * model.variables.bounds(var).low;
            }
        }
        let sign = if objective.is_negated() { own_weight } else { -own_weight };
        let value = sign * others + i128::from(objective.offset());
        Self {
            step: step(terms, model).into(),
            rung: if model.is_maximized { !value } else { value },
        }
    }

    /// The greatest that is less than a cost. That one may be off the ladder, since the model may have been narrowed to beat it.
    pub(crate) fn next_below(self, cost: i64) -> Option<i64> {
        let less = i128::from(cost) - 1;
        i64::try_from(less - (less - self.rung).rem_euclid(self.step)).ok()
    }
}

/// The greatest common divisor of all that the terms can change by. It is at least 1.
fn step(terms: &Sum, model: &FlatModel) -> i64 {
    let mut changes = Vec::new();
    for &(weight, var) in &terms.terms {
        if model.objective.is_some_and(|cost| cost.index() != var.index()) {
            let domain = model.variables.declared(var.index());
            let (least, _) = domain.bounds();
            let distances = domain
                .runs()
                .iter()
                .flat_map(|run| [run.first, run.last.min(run.first.saturating_add(1))]);
            changes.push(
                weight
                    * common_divisor(distances.map(|value| i128::from(value) - i128::from(least))),
            );
        }
    }
    i64::try_from(common_divisor(changes.into_iter())).map_or(1, |step| step.max(1))
}

/// By variable. An equation is taken to define the cost if it has that, and otherwise its widest term.
/// Of several equations for one variable the longest counts, wherever it stands in the model.
fn definitions(model: &FlatModel, cost: IntVar) -> FxHashMap<usize, Definition<'_>> {
    let mut definitions = FxHashMap::<usize, Definition<'_>>::default();
    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        let Statement::Linear(equation, Relation::Equal) = &flat.statement else { continue };
        let defined = equation.terms.iter().max_by_key(|&&(weight, var)| {
            let span = weight.abs() * i128::from(model.variables.width(var));
            (var.index() == cost.index(), span)
        });
        let Some(&(weight @ (1 | -1), var)) = defined else { continue };
        // A Boolean is a choice, and no total of the other choices.
        if model.variables.width(var) <= 1 && var.index() != cost.index() {
            continue;
        }
        let known = definitions.get(&var.index());
        if known.is_none_or(|known| known.equation.terms.len() < equation.terms.len()) {
            definitions.insert(var.index(), Definition { equation, weight });
        }
    }
    definitions
}

/// `None` if a weight would not fit 64 bits. So adding up repeated terms later cannot overflow.
fn add_multiple(total: &mut Sum, factor: i128, equation: &Sum) -> Option<()> {
    for &(weight, var) in &equation.terms {
        let weight = i64::try_from(weight.checked_mul(factor)?).ok()?;
        total.add(weight.into(), var).ok()?;
    }
    total.constant = total.constant.checked_add(equation.constant.checked_mul(factor)?)?;
    Some(())
}
