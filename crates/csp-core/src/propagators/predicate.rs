//! A user's closure as a constraint. Once few tuples are left, it tries them all, and removes the
//! values that are in none that passes.

use smallvec::SmallVec;

use crate::flat::Variables;
use crate::flat::global::{MOST_TO_TABULATE, PredicateTest, tuple_count};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::{IntVar, Word};

type Tuple = SmallVec<[i64; 16]>;

/// The most tuples that one run tries while several variables are open. It trades earlier pruning
/// against calls of the closure at every node.
const MOST_TUPLES: u64 = 256;

/// The same limit with one variable open. It is higher, since such a run settles the constraint.
const MOST_VALUES: u64 = 1 << 16;

/// Allowed rows propagate faster, so a table lists them unless they outnumber the forbidden rows
/// by more than this factor.
const MOST_ALLOWED_FOR_A_FORBIDDEN: usize = 16;

#[derive(Clone)]
pub(crate) struct Predicate {
    vars: Vec<IntVar>,
    test: PredicateTest,
    /// Scratch: each variable's values, and those of them that are in a passing tuple.
    values: Vec<Vec<i64>>,
    supported: Vec<Vec<i64>>,
}

impl Predicate {
    pub(crate) fn new(vars: Vec<IntVar>, test: PredicateTest) -> Self {
        let lists = vec![Vec::new(); vars.len()];
        Self { vars, test, values: lists.clone(), supported: lists }
    }

    /// Settles the constraint when all variables but one are fixed.
    fn prune_last(&self, position: usize, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut tuple: Tuple = self.vars.iter().map(|&var| context.min(var)).collect();
        let tuple = tuple.as_mut_slice();
        let accepts = &*self.test.0;
        context.expect_calls_of(&self.test.0);
        context.retain_by_words(self.vars[position], |context, Word { base, bits }| {
            let accepts_bit = |bit: usize| {
                tuple[position] = base + bit as i64;
                accepts(tuple)
            };
            context.timed(|budget| budget.filter_by_closure(bits, accepts_bit))
        })?;
        Ok(Status::Entailed)
    }
}

impl Propagator for Predicate {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut open = (0..self.vars.len()).filter(|&at| !context.is_fixed(self.vars[at]));
        if let (Some(last), None) = (open.next(), open.next())
            && context.size(self.vars[last]) <= MOST_VALUES
        {
            return self.prune_last(last, context);
        }
        let tuples = self.vars.iter().map(|&var| context.size(var)).fold(1, u64::saturating_mul);
        if tuples > MOST_TUPLES {
            return Ok(Status::AtFixpoint);
        }

        for (values, &var) in self.values.iter_mut().zip(&self.vars) {
            values.clear();
            values.extend(context.values(var));
        }
        for supported in &mut self.supported {
            supported.clear();
        }

        let PredicateTest(accepts) = &self.test;
        let mut passing = 0;
        context.expect_calls_of(accepts);
        for_each_tuple(&self.values, |tuple| {
            if accepts(tuple) {
                passing += 1;
                for (supported, &value) in self.supported.iter_mut().zip(tuple) {
                    supported.push(value);
                }
            }
            context.timed(Budget::tick_closure)
        })?;
        if passing == 0 {
            return Err(context.conflict());
        }

        for (supported, &var) in self.supported.iter_mut().zip(&self.vars) {
            supported.sort_unstable();
            context.keep_ranges(var, supported.iter().map(|&value| value..=value))?;
        }
        Ok(if passing == tuples { Status::Entailed } else { Status::AtFixpoint })
    }
}

/// A closure's tuples, as the rows of a table.
#[derive(Debug)]
pub(crate) struct TabulatedRows {
    pub(crate) rows: Vec<Vec<i64>>,
    /// Whether the rows are the allowed tuples, and not the forbidden ones.
    pub(crate) allows: bool,
}

/// The closure as a table, if its variables have few enough tuples.
pub(crate) fn tabulate(
    test: &PredicateTest,
    vars: &[IntVar],
    variables: &Variables,
    budget: &mut Budget,
) -> Result<Option<TabulatedRows>, StopReason> {
    let tuples = tuple_count(vars, variables);
    if tuples > MOST_TO_TABULATE {
        return Ok(None);
    }
    let mut values: Vec<Vec<i64>> = Vec::with_capacity(vars.len());
    for var in vars {
        let declared = variables.declared(var.index());
        values.push(declared.values().map(|raw| var.show(raw)).collect());
    }

    let mut answers = Vec::with_capacity(tuples as usize);
    budget.expect_calls_of(&test.0);
    for_each_tuple(&values, |tuple| {
        answers.push(test.accepts(tuple));
        budget.tick_closure()
    })?;

    let passing = answers.iter().filter(|&&is_accepted| is_accepted).count();
    let allows = passing <= MOST_ALLOWED_FOR_A_FORBIDDEN * (answers.len() - passing);
    let mut rows = Vec::new();
    let mut answers = answers.into_iter();
    for_each_tuple(&values, |tuple| {
        if answers.next() == Some(allows) {
            rows.push(tuple.to_vec());
        }
        budget.spend(1)
    })?;
    Ok(Some(TabulatedRows { rows, allows }))
}

/// Visits every way to take one value from each list, in order. No list may be empty.
fn for_each_tuple<E>(
    lists: &[Vec<i64>],
    mut visit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let mut positions = SmallVec::<[usize; 16]>::from_elem(0, lists.len());
    let mut tuple: Tuple = lists.iter().map(|list| list[0]).collect();
    'tuples: loop {
        visit(&tuple)?;
        // As in an odometer, a list that wraps round moves the one before it.
        for at in (0..lists.len()).rev() {
            let is_last = positions[at] + 1 == lists[at].len();
            positions[at] = if is_last { 0 } else { positions[at] + 1 };
            tuple[at] = lists[at][positions[at]];
            if !is_last {
                continue 'tuples;
            }
        }
        return Ok(());
    }
}
