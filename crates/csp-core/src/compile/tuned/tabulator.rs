//! Lists the pairs of values that a constraint on two variables allows.

use crate::domain::bitmap;
use crate::flat::batch::{Batch, MOST_LANES};
use crate::flat::global::PredicateTest;
use crate::flat::{Flat, Global, Reification, Statement, Variables};
use crate::flatten::{BinaryConstraint, Flattener};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The most pairs that closures are asked about in advance, in a whole model. That takes about a
/// millisecond. Later closures are asked as the search needs them.
const ROOM_FOR_CLOSURES: u64 = 1 << 18;

/// The values of two underlying variables.
pub(super) type ValuePair = [i64; 2];

#[derive(Debug, Default)]
pub(super) struct Tabulator {
    /// Flattens the constraints that were set aside. It is made for the first.
    flattener: Option<Flattener>,
    batch: Batch,
    pairs_of_closures: u64,
}

impl Tabulator {
    pub(super) fn allowed_by(
        &mut self,
        binary: &BinaryConstraint,
        variables: &Variables,
        budget: &mut Budget,
    ) -> Result<Vec<ValuePair>, StopReason> {
        let flattener = self.flattener.get_or_insert_with(|| Flattener::new(variables.clone()));
        flattener.start_afresh();
        flattener.flats.clear();
        flattener
            .in_time(budget, |this| this.require(&binary.constraint, binary.origin as usize))?;
        allowed_pairs(&flattener.flats, binary.vars, &flattener.variables, &mut self.batch, budget)
    }

    pub(super) fn has_room_for(&self, terms: [IntVar; 2], variables: &Variables) -> bool {
        self.pairs_of_closures.saturating_add(pair_count(terms, variables)) <= ROOM_FOR_CLOSURES
    }

    pub(super) fn accepted_by(
        &mut self,
        test: &PredicateTest,
        terms: [IntVar; 2],
        variables: &Variables,
        budget: &mut Budget,
    ) -> Result<Vec<ValuePair>, StopReason> {
        self.pairs_of_closures += pair_count(terms, variables);
        let predicate = Global::Predicate { terms: terms.to_vec(), test: test.clone() };
        let flat = Flat {
            statement: Statement::Global(predicate),
            reification: Reification::Required,
            origin: Flat::NO_ORIGIN,
            defines: None,
        };
        allowed_pairs(&[flat], terms, variables, &mut self.batch, budget)
    }
}

fn pair_count(views: [IntVar; 2], variables: &Variables) -> u64 {
    let [one, other] = views.map(|view| variables.declared(view.index()).size());
    one.saturating_mul(other)
}

/// The pairs of declared values that satisfy some flat constraints, which read no other variable.
fn allowed_pairs(
    flats: &[Flat],
    views: [IntVar; 2],
    variables: &Variables,
    batch: &mut Batch,
    budget: &mut Budget,
) -> Result<Vec<ValuePair>, StopReason> {
    let indices = views.map(IntVar::index);
    let [firsts, seconds] = indices.map(|index| Vec::from_iter(variables.declared(index).values()));
    let mut each_first = Vec::with_capacity(firsts.len() * seconds.len());
    for &first in &firsts {
        each_first.extend(std::iter::repeat_n(first, seconds.len()));
    }
    let each_second = seconds.repeat(firsts.len());

    let values = &mut batch.assignment.values;
    values.resize(values.len().max(variables.len()), 0);
    let mut allowed = Vec::new();
    for (firsts, seconds) in each_first.chunks(MOST_LANES).zip(each_second.chunks(MOST_LANES)) {
        let lanes =
            batch.satisfying(flats, &[(indices[0], firsts), (indices[1], seconds)], budget)?;
        allowed.extend(bitmap::ones(lanes).map(|lane| [firsts[lane], seconds[lane]]));
    }
    Ok(allowed)
}
