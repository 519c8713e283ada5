//! A running propagator's only way to the domains.

mod by_index;

use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

use super::atom::{Atom, Journal};
use super::budget::Budget;
use super::limits::StopReason;
use super::provenance::ConstraintId;
use super::trailed::Trailed;
use crate::domain::bitmap;
use crate::store::{Domains, IntVar, Wipeout, Word};

/// The work of keeping one range of values: a few steps, to find its ends and remove the gap before
/// it.
const WORK_FOR_A_RANGE: usize = 8;

/// Ends a propagator's run: the constraint cannot hold in the current domains, or the search has
/// met a limit. Only a [`Context`] makes one, and it knows which.
#[derive(Debug)]
pub struct Conflict(());

/// What a running [`Propagator`](super::Propagator) sees and changes. It reads as [`Domains`].
///
/// # Panics
///
/// With debug assertions on, pruning a variable outside the declared scope panics.
#[derive(Debug)]
pub struct Context<'a> {
    domains: &'a mut Domains,
    /// What the propagator has declared, if that is to be asserted.
    scope: Option<&'a [u32]>,
    reach: Reach,
    has_failed: bool,
    failure: &'a mut Failed,
    budget: &'a mut Budget,
    /// Where reasons are noted, in a search that learns.
    pub(super) journal: Option<&'a mut Journal>,
}

/// Which variables pruning applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    All,
    /// A decided variable has one value, so pruning it can only fail: nothing is ever removed.
    Decided,
}

impl Reach {
    #[inline]
    pub(super) fn includes(self, domains: &Domains, index: usize) -> bool {
        self == Self::All || domains.is_decided(index)
    }
}

/// How a propagator failed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Failed {
    pub(super) emptied: Option<u32>,
    /// The constraint that failed, if the propagator merges several.
    pub(super) id: Option<ConstraintId>,
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn new(
        domains: &'a mut Domains,
        reach: Reach,
        failure: &'a mut Failed,
        budget: &'a mut Budget,
    ) -> Self {
        Self { domains, scope: None, reach, has_failed: false, failure, budget, journal: None }
    }

    #[inline]
    pub(super) fn confine_to(&mut self, scope: impl FnOnce() -> &'a [u32]) {
        self.scope = cfg!(debug_assertions).then(scope);
    }

    /// `None` after a conflict, which counts even if the propagator has dropped it.
    #[inline]
    pub(super) fn outcome<T>(self, result: Result<T, Conflict>) -> Option<T> {
        result.ok().filter(|_| !self.has_failed)
    }

    /// Removes `value` from the variable's domain, if it is there.
    ///
    /// # Errors
    ///
    /// If no other value is left.
    #[inline]
    pub fn remove(&mut self, var: IntVar, value: i64) -> Result<(), Conflict> {
        self.prune(var, |domains| domains.remove(var, value))
    }

    /// Removes every value but `value`.
    ///
    /// # Errors
    ///
    /// If `value` is not in the domain.
    #[inline]
    pub fn fix(&mut self, var: IntVar, value: i64) -> Result<(), Conflict> {
        self.prune(var, |domains| domains.fix(var, value))
    }

    /// Removes the values below `bound`.
    ///
    /// # Errors
    ///
    /// If that is all of them.
    #[inline]
    pub fn set_min(&mut self, var: IntVar, bound: i64) -> Result<(), Conflict> {
        self.prune(var, |domains| domains.set_min(var, bound))
    }

    /// Removes the values above `bound`.
    ///
    /// # Errors
    ///
    /// If that is all of them.
    #[inline]
    pub fn set_max(&mut self, var: IntVar, bound: i64) -> Result<(), Conflict> {
        self.prune(var, |domains| domains.set_max(var, bound))
    }

    /// Removes every value in the range.
    ///
    /// # Errors
    ///
    /// If that is all of them.
    pub fn remove_range(
        &mut self,
        var: IntVar,
        range: RangeInclusive<i64>,
    ) -> Result<(), Conflict> {
        self.prune(var, |domains| domains.remove_range(var, range))
    }

    /// Removes every value that is in none of the ranges, which must ascend by their starts.
    ///
    /// # Errors
    ///
    /// If that is all of them.
    pub fn keep_ranges(
        &mut self,
        var: IntVar,
        ranges: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) -> Result<(), Conflict> {
        let mut count = 0;
        let counted = ranges.into_iter().inspect(|_| count += 1);
        self.prune(var, |domains| domains.keep_ranges(var, counted))?;
        self.spend(WORK_FOR_A_RANGE * count)
    }

    /// Removes `first + i` for each bit `i` of the mask. It is the partner of [`Domains::bits`].
    ///
    /// # Errors
    ///
    /// If that is all of the values.
    #[inline]
    pub fn remove_bits(&mut self, var: IntVar, first: i64, bits: u64) -> Result<(), Conflict> {
        self.prune(var, |domains| domains.remove_bits(var, first, bits))
    }

    /// Removes each value that fails a test, which may read the domains. It tries every value.
    ///
    /// # Errors
    ///
    /// If all of them fail.
    #[inline]
    pub fn retain(
        &mut self,
        var: IntVar,
        mut keeps: impl FnMut(&Domains, i64) -> bool,
    ) -> Result<(), Conflict> {
        self.retain_by_words(var, |context, Word { base, bits }| {
            let mut kept = 0;
            for bit in bitmap::ones(bits) {
                kept |= u64::from(keeps(context, base + bit as i64)) << bit;
            }
            Ok(kept)
        })
    }

    /// As [`retain`](Self::retain), with a test that says which of up to 64 values stay.
    #[inline]
    pub(crate) fn retain_by_words(
        &mut self,
        var: IntVar,
        mut kept_of: impl FnMut(&mut Self, Word) -> Result<u64, Conflict>,
    ) -> Result<(), Conflict> {
        let mut window = Some(self.min(var));
        while let Some(first) = window {
            let bits = self.bits(var, first);
            let failing = bits & !kept_of(self, Word { base: first, bits })?;
            if failing != 0 {
                self.remove_bits(var, first, failing)?;
            }
            window = first.checked_add(64).and_then(|next| self.at_or_above(var, next));
            if window.is_some() {
                self.tick()?;
            }
        }
        Ok(())
    }

    /// Makes the conclusion true, as the other methods would, and tells a search that
    /// [learns](crate::Learning) why. Only such a search calls `because`.
    ///
    /// The premises must be true now, and with the constraint they must imply the conclusion in any
    /// domains. The fewer and weaker they are, the more the search learns. For a pruning with no
    /// reason, it blames all that is known of the scope.
    ///
    /// ```
    /// use csp_core::propagation::{Atom, Conflict, Context, Event, Propagator, Setup, Status};
    /// use csp_core::{IntVar, Learning, Model};
    ///
    /// #[derive(Clone)]
    /// struct AtMost {
    ///     left: IntVar,
    ///     right: IntVar,
    /// }
    ///
    /// impl Propagator for AtMost {
    ///     fn setup(&mut self, setup: &mut Setup<'_>) {
    ///         setup.watch_all([self.left, self.right], Event::Bounds);
    ///     }
    ///
    ///     fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
    ///         let Self { left, right } = *self;
    ///         let least = context.min(left);
    ///         context.infer(Atom::at_least(right, least), |_| [Atom::at_least(left, least)])?;
    ///         let greatest = context.max(right);
    ///         context.infer(Atom::at_most(left, greatest), |_| [Atom::at_most(right, greatest)])?;
    ///         Ok(Status::Active)
    ///     }
    /// }
    ///
    /// let mut model = Model::new();
    /// let x = model.int("x", 0..4);
    /// let y = model.int("y", 0..4);
    /// model.require(AtMost { left: x + 1, right: y });
    /// assert_eq!(model.solver()?.learning(Learning::Always).count().exact(), Some(6));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the conclusion leaves no value.
    ///
    /// # Panics
    ///
    /// In a search that learns, if a premise is not true.
    #[inline]
    pub fn infer<P: IntoIterator<Item = Atom>>(
        &mut self,
        conclusion: Atom,
        because: impl FnOnce(&Domains) -> P,
    ) -> Result<(), Conflict> {
        let Atom { var, decision } = conclusion;
        if self.journal.is_some() && !decision.holds(var, self) {
            self.note_reason(Some(conclusion), because);
        }
        self.prune(var, |domains| decision.apply(var, domains))
    }

    /// A [`conflict`](Self::conflict) with its reason: premises that cannot all hold with the
    /// constraint, as for [`infer`](Self::infer).
    ///
    /// # Panics
    ///
    /// In a search that learns, if a premise is not true.
    pub fn conflict_because<P: IntoIterator<Item = Atom>>(
        &mut self,
        because: impl FnOnce(&Domains) -> P,
    ) -> Conflict {
        self.note_reason(None, because);
        self.fail(None)
    }

    fn note_reason<P: IntoIterator<Item = Atom>>(
        &mut self,
        conclusion: Option<Atom>,
        because: impl FnOnce(&Domains) -> P,
    ) {
        let Some(journal) = &mut self.journal else { return };
        let premises = Vec::from_iter(because(self.domains));
        for premise in &premises {
            assert!(
                premise.holds(self.domains),
                "a propagator gave a premise that is not true yet: {premise:?}"
            );
        }
        journal.inferences.push((conclusion, premises));
    }

    /// Whether `check` passes. Its conflict does not count, so it must be one that cannot prune.
    pub(crate) fn passes<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T, Conflict>,
    ) -> Result<bool, Conflict> {
        let returned_ok = check(self).is_ok();
        if self.budget.interruption.is_some() {
            return Err(Conflict(()));
        }
        let has_failed = std::mem::take(&mut self.has_failed);
        Ok(returned_ok && !has_failed)
    }

    /// Counts operations of a few nanoseconds each, and ends the run if a limit has been met. Any
    /// loop whose length has no small bound calls it.
    #[inline]
    pub(crate) fn spend(&mut self, operations: usize) -> Result<(), Conflict> {
        self.timed(|budget| budget.spend(operations))
    }

    /// Runs work that checks the limits itself, and ends the run if it has met one.
    #[inline]
    pub(crate) fn timed<T>(
        &mut self,
        work: impl FnOnce(&mut Budget) -> Result<T, StopReason>,
    ) -> Result<T, Conflict> {
        work(self.budget).map_err(|reason| {
            self.budget.interruption = Some(reason);
            self.fail(None)
        })
    }

    /// Counts a step of unknown length, and ends the run if a limit has been met.
    #[inline]
    pub(crate) fn tick(&mut self) -> Result<(), Conflict> {
        self.timed(Budget::tick)
    }

    /// Before steps that call a user's code, which may take any time.
    pub(crate) fn expect_slow_steps(&mut self) {
        self.budget.shorten_stride();
    }

    /// The same, where all the calls are of one closure.
    pub(crate) fn expect_calls_of<Closure: ?Sized>(&mut self, closure: &Arc<Closure>) {
        self.budget.expect_calls_of(closure);
    }

    /// Declares that the constraint cannot hold: `return Err(context.conflict())`.
    #[inline]
    pub fn conflict(&mut self) -> Conflict {
        self.fail(None)
    }

    #[inline]
    fn fail(&mut self, emptied: Option<u32>) -> Conflict {
        self.has_failed = true;
        *self.failure = Failed { emptied, id: None };
        Conflict(())
    }

    /// Lays a conflict on one of the constraints that the running propagator merges.
    #[inline]
    pub(crate) fn blame(&mut self, id: ConstraintId, conflict: Conflict) -> Conflict {
        self.failure.id = Some(id);
        conflict
    }

    /// Reads a trailed cell.
    #[inline]
    pub fn get(&self, cell: Trailed) -> i64 {
        self.domains.trail.get(cell.cell()) as i64
    }

    /// Writes a trailed cell, until the search backtracks.
    #[inline]
    pub fn set(&mut self, cell: Trailed, value: i64) {
        self.domains.trail.set(cell.cell(), value as u64);
    }

    #[inline(always)]
    fn prune(
        &mut self,
        var: IntVar,
        change: impl FnOnce(&mut Domains) -> Result<(), Wipeout>,
    ) -> Result<(), Conflict> {
        if (cfg!(debug_assertions) || self.reach != Reach::All) && !self.may_prune(var) {
            return Ok(());
        }
        change(self.domains).map_err(|Wipeout| self.fail(Some(var.index() as u32)))
    }

    #[cold]
    pub(crate) fn may_prune(&self, var: IntVar) -> bool {
        let index = self.domains.layouts.index_of(var);
        self.assert_in_scope(index);
        self.reach.includes(self.domains, index)
    }

    #[inline]
    fn assert_in_scope(&self, index: usize) {
        debug_assert!(
            self.scope.is_none_or(|scope| scope.binary_search(&(index as u32)).is_ok()),
            "a propagator pruned a variable outside the scope that it declared"
        );
    }
}

impl Deref for Context<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        self.domains
    }
}
