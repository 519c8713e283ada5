//! A user's closure as a constraint. Once few tuples are left, it tries them all, and removes the
//! values that are in none that passes.

use crate::flat::Variables;
use crate::flat::global::Test;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// The most tuples that one run tries, with several variables open and with just one.
const MOST_TUPLES: u64 = 256;
const MOST_VALUES: u64 = 1 << 16;
const MOST_TO_TABULATE: u64 = 10_000;

#[derive(Clone)]
pub(crate) struct Predicate {
    vars: Vec<IntVar>,
    test: Test,
    values: Vec<Vec<i64>>,
    supported: Vec<Vec<i64>>,
}

impl Predicate {
    pub(crate) fn new(vars: Vec<IntVar>, test: Test) -> Self {
        let lists = vec![Vec::new(); vars.len()];
        Self { vars, test, values: lists.clone(), supported: lists }
    }
}

impl Propagator for Predicate {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let open = self.vars.iter().map(|&var| context.size(var)).filter(|&size| size > 1);
        let most = if open.clone().count() == 1 { MOST_VALUES } else { MOST_TUPLES };
        let tuples = open.fold(1, u64::saturating_mul);
        if tuples > most {
            return Ok(Status::AtFixpoint);
        }
        for ((values, supported), &var) in
            self.values.iter_mut().zip(&mut self.supported).zip(&self.vars)
        {
            values.clear();
            values.extend(context.values(var));
            supported.clear();
        }

        let mut passing = 0;
        context.expect_slow_steps();
        for_each_tuple(&self.values, |tuple| {
            if self.test.0(tuple) {
                passing += 1;
                self.supported.iter_mut().zip(tuple).for_each(|(list, &value)| list.push(value));
            }
            context.tick()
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

/// A list of rows, and whether they are those that are allowed.
type Table = (Vec<Vec<i64>>, bool);

/// The closure as a table, if its variables have few enough tuples.
pub(crate) fn tabulate(
    test: &Test,
    vars: &[IntVar],
    variables: &Variables,
    budget: &mut Budget,
) -> Result<Option<Table>, StopReason> {
    let declared = vars.iter().map(|var| (var, variables.declared(var.index())));
    if declared.clone().map(|it| it.1.size()).fold(1, u64::saturating_mul) > MOST_TO_TABULATE {
        return Ok(None);
    }
    let values = declared.map(|(var, it)| Vec::from_iter(it.values().map(|raw| var.show(raw))));
    let (mut passing, mut failing) = (Vec::new(), Vec::new());
    budget.shorten_stride();
    for_each_tuple(&Vec::from_iter(values), |tuple| {
        if test.0(tuple) { &mut passing } else { &mut failing }.push(tuple.to_vec());
        budget.tick()
    })?;
    // Allowed rows propagate faster, so they are kept unless they are far more.
    let allows = passing.len() <= 16 * failing.len();
    Ok(Some((if allows { passing } else { failing }, allows)))
}

/// Visits every way to take one value from each list, in order. No list may be empty.
fn for_each_tuple<E>(
    lists: &[Vec<i64>],
    mut visit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    let mut positions = smallvec::SmallVec::<[usize; 16]>::from_elem(0, lists.len());
    let mut tuple: smallvec::SmallVec<[i64; 16]> = lists.iter().map(|list| list[0]).collect();
    loop {
        visit(&tuple)?;
        let moved = (0..lists.len()).rev().any(|at| {
            positions[at] = (positions[at] + 1) % lists[at].len();
            tuple[at] = lists[at][positions[at]];
            positions[at] != 0
        });
        if !moved {
            return Ok(());
        }
    }
}
