//! All of a model's constraints as the textbook runs them, on the user's variables alone.
//!
//! 1. A constraint whose variables are all decided must hold.
//! 2. A constraint with a single undecided variable removes that variable's values that would
//!    break it. This is forward checking.
//!
//! Backtracking may not prune an undecided variable, so it has only the first rule. But at both
//! strengths a constraint on one variable prunes before the search.
//!
//! The constraints on a variable take their turns in the model's order. For a value that is often
//! decided, what those on two small variables come to is [remembered](pairs).

mod check;
mod pairs;

use std::sync::Arc;

pub(crate) use check::{ConstraintCheck, MOST_TO_TRY};
pub(crate) use pairs::PairCheck;
use pairs::{Pairs, Rows};

use crate::flat::Variables;
use crate::flat::batch::Batch;
use crate::flat::evaluate::FlatAssignment;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::store::{Domains, IntVar, Word};

#[derive(Clone, Debug)]
pub(crate) struct Checks {
    checks: Arc<[ConstraintCheck]>,
    /// For each variable, the positions of the checks on it.
    around: Arc<Lists<u32>>,
    pairs: Arc<Pairs>,
    rows: Rows,
    batch: Batch,
    /// Scratch: the values of the last undecided variable that satisfy a check.
    kept: Vec<i64>,
}

impl Checks {
    /// The assignment has room for every check's auxiliaries.
    pub(crate) fn new(
        checks: Vec<ConstraintCheck>,
        assignment: FlatAssignment,
        variables: &Variables,
    ) -> Self {
        let mut mentions = Vec::new();
        for (check, position) in checks.iter().zip(0..) {
            mentions.extend(check.scope.iter().map(|&index| (index, position)));
            // A check on one variable must run before the search, when the variable under all
            // constants is decided.
            if matches!(check.scope[..], [only] if only as usize != IntVar::ZERO_INDEX) {
                mentions.push((IntVar::ZERO_INDEX as u32, position));
            }
        }
        let around = Lists::grouped(assignment.values.len(), &mentions);
        let pairs = Pairs::new(&checks, &around, variables);
        Self {
            checks: checks.into(),
            around: Arc::new(around),
            rows: Rows::new(&pairs),
            pairs: Arc::new(pairs),
            batch: Batch::new(assignment),
            kept: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.checks.len()
    }

    pub(crate) fn scope(&self, position: usize) -> &[u32] {
        &self.checks[position].scope
    }

    /// The positions of the checks on a variable.
    pub(crate) fn around(&self, index: usize) -> &[u32] {
        self.around.get(index)
    }

    /// The checks on one of the user's variables that tie it to one other, if both fit a word.
    pub(crate) fn pairs_around(&self, index: usize) -> &[PairCheck] {
        self.pairs.members.get(index)
    }

    /// The positions of its other checks.
    pub(crate) fn others_around(&self, index: usize) -> impl Iterator<Item = u32> {
        self.pairs.others(index).iter().map(|other| other.position)
    }

    pub(crate) fn assign(&mut self, index: usize, value: i64) {
        self.batch.assignment.values[index] = value;
    }

    /// Which of a variable's values satisfy a check, whose other variables are fixed.
    pub(crate) fn satisfying(
        &mut self,
        position: usize,
        index: usize,
        candidates: Word,
        domains: &Domains,
        budget: &mut Budget,
    ) -> Result<u64, StopReason> {
        let check = &self.checks[position];
        if let Some(other) = self.pairs.partner(index, check) {
            let other = other as usize;
            let bit = domains.word_at(other).trailing_zeros() as usize;
            let row =
                self.rows.of(other, bit, &self.pairs, &self.checks, &mut self.batch, budget)?;
            if let Some(row) = row {
                return Ok(row.allowed(position, index, candidates));
            }
        }
        for &other in &check.scope {
            self.batch.assignment.values[other as usize] = domains.min_at(other as usize);
        }
        self.batch.satisfying(&check.flats, index, candidates, budget)
    }

    /// Whether a check holds under the values that have been assigned.
    pub(crate) fn holds(
        &mut self,
        position: usize,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        self.batch.assignment.satisfies(&self.checks[position].flats, budget)
    }

    #[inline(never)]
    fn run_each(&mut self, index: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        for &position in self.around.get(index) {
            self.checks[position as usize].take_turn(&mut self.batch, &mut self.kept, context)?;
        }
        Ok(())
    }
}

impl Propagator for Checks {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for index in 0..setup.first_auxiliary {
            if !self.around.get(index).is_empty() {
                setup.listen(setup.layouts.handle(index), index);
            }
        }
        for check in self.checks.iter() {
            if let Some([_, objective]) = check.objective {
                setup.read(objective.index());
            }
        }
        setup.skip_last_check();
    }

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, index: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let pairs = &*self.pairs;
        let bit = context.word_at(index).trailing_zeros() as usize;
        let row = context.timed(|budget| {
            self.rows.of(index, bit, pairs, &self.checks, &mut self.batch, budget)
        })?;
        let Some(row) = row else {
            return self.run_each(index, context);
        };

        let mut done = 0;
        for other in pairs.others(index) {
            row.apply(done..other.groups_before as usize, &self.checks, context)?;
            done = other.groups_before as usize;
            let check = &self.checks[other.position as usize];
            check.take_turn(&mut self.batch, &mut self.kept, context)?;
        }
        row.apply(done..row.len(), &self.checks, context)
    }
}
