//! Finds the pairs of values that a constraint on two variables allows.

use crate::flat::batch::Batch;
use crate::flat::global::tuple_count;
use crate::flat::{Flat, Variables};
use crate::flatten::{BinaryConstraint, Flattener};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::{IntVar, Word};

/// The most pairs that closures are asked about in advance, in a whole model. That takes about a
/// millisecond. Later closures are asked as the search needs them.
const ROOM_FOR_CLOSURES: u64 = 1 << 18;
/// A closure with so few pairs needs no room, since asking later would save nothing.
const FEW_PAIRS: u64 = 64;

/// The values of the second variable that one of the first allows, among 64.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowed {
    pub(super) value: i64,
    pub(super) partners: Word,
}

#[derive(Debug, Default)]
pub(super) struct Tabulator {
    /// Flattens the constraints that were set aside. It is made for the first.
    flattener: Option<Flattener>,
    batch: Batch,
    pairs_of_closures: u64,
}

impl Tabulator {
    pub(super) fn tabulate_binary(
        &mut self,
        binary: &BinaryConstraint,
        variables: &Variables,
        budget: &mut Budget,
    ) -> Result<Vec<Allowed>, StopReason> {
        let flattener = self.flattener.get_or_insert_with(|| Flattener::new(variables.clone()));
        flattener.start_afresh();
        flattener.flats.clear();
        flattener
            .in_time(budget, |this| this.require(&binary.constraint, binary.origin as usize))?;
        tabulate(&flattener.flats, binary.vars, &flattener.variables, &mut self.batch, budget)
    }

    /// `None` if there is no room left for a closure on these terms.
    pub(super) fn tabulate_closure(
        &mut self,
        closure: Flat,
        terms: [IntVar; 2],
        variables: &Variables,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Allowed>>, StopReason> {
        let pairs = tuple_count(&terms, variables);
        if pairs > FEW_PAIRS {
            if pairs > ROOM_FOR_CLOSURES - self.pairs_of_closures {
                return Ok(None);
            }
            self.pairs_of_closures += pairs;
        }
        tabulate(&[closure], terms, variables, &mut self.batch, budget).map(Some)
    }
}

/// The declared values, under two views, that satisfy some flat constraints which read no other variable.
fn tabulate(
    flats: &[Flat],
    [x, y]: [IntVar; 2],
    variables: &Variables,
    batch: &mut Batch,
    budget: &mut Budget,
) -> Result<Vec<Allowed>, StopReason> {
    let values = &mut batch.assignment.values;
    values.resize(values.len().max(variables.len()), 0);

    let xs = variables.declared(x.index());
    let mut allowed = Vec::with_capacity(xs.size() as usize);
    for candidates in Word::covering(variables.declared(y.index())) {
        for value in xs.values() {
            batch.assignment.values[x.index()] = value;
            let bits = batch.satisfying(flats, y.index(), candidates, budget)?;
            allowed.push(Allowed { value, partners: Word { bits, ..candidates } });
        }
    }
    Ok(allowed)
}
