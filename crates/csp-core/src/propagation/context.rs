//! A running propagator's only way to the domains.

use std::ops::{Deref, RangeInclusive};

use super::network::Network;
use crate::domain::bitmap;
use crate::store::{Domains, IntVar, Trail, Wipeout};

/// Proof that a constraint cannot hold in the current domains. Only a [`Context`] makes one.
#[derive(Debug)]
pub struct Conflict(());

/// An integer that backtracking restores, for a propagator's incremental state.
///
/// [`Setup::trailed`](super::Setup::trailed) makes one, and [`Context::get`] and [`Context::set`]
/// use it. The default is a placeholder for a field that `setup` will fill in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trailed {
    /// The value's cell, with its stamp in the next. No such cell is 0, which variables own.
    cell: usize,
}

impl Trailed {
    pub(super) fn new(trail: &mut Trail, initial: i64) -> Self {
        Self { cell: trail.allocate([initial as u64, 0]) }
    }

    #[inline]
    fn cell(self) -> usize {
        assert!(self.cell != 0, "a trailed cell was used that `Setup::trailed` did not make");
        self.cell
    }
}

/// What a running [`Propagator`](super::Propagator) sees and changes. It reads as [`Domains`].
///
/// # Panics
///
/// With debug assertions on, pruning a variable outside the declared scope panics.
#[derive(Debug)]
pub struct Context<'a> {
    domains: &'a mut Domains,
    network: &'a Network,
    running: usize,
    reach: Reach,
    failed: Option<Failed>,
}

/// A propagator failed, perhaps by emptying the domain of this variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Failed(pub(super) Option<u32>);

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

impl<'a> Context<'a> {
    /// Calls into the propagator `running`. A conflict counts even if the propagator drops it.
    #[inline]
    pub(super) fn enter<T>(
        domains: &'a mut Domains,
        network: &'a Network,
        running: usize,
        reach: Reach,
        call: impl FnOnce(&mut Self) -> Result<T, Conflict>,
    ) -> Result<T, Failed> {
        let mut context = Self { domains, network, running, reach, failed: None };
        match (call(&mut context), context.failed) {
            (Ok(returned), None) => Ok(returned),
            (_, failed) => Err(failed.unwrap_or(Failed(None))),
        }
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
        self.prune(var, |domains| domains.keep_ranges(var, ranges))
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
        let mut window = Some(self.min(var));
        while let Some(first) = window {
            let failing =
                bitmap::ones(self.bits(var, first)).filter(|&bit| !keeps(self, first + bit as i64));
            let failing = failing.map(bitmap::bit).sum();
            self.remove_bits(var, first, failing)?;
            window = first.checked_add(64).and_then(|next| self.at_or_above(var, next));
        }
        Ok(())
    }

    /// Whether `check` passes. Its conflict does not count, so it must be one that cannot prune.
    pub(crate) fn passes<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T, Conflict>,
    ) -> bool {
        let returned_ok = check(self).is_ok();
        self.failed.take().is_none() && returned_ok
    }

    /// Declares that the constraint cannot hold: `return Err(context.conflict())`.
    #[inline]
    pub fn conflict(&mut self) -> Conflict {
        self.failed = Some(Failed(None));
        Conflict(())
    }

    /// Reads a trailed cell.
    #[inline]
    pub fn get(&self, cell: Trailed) -> i64 {
        self.domains.trail.get(cell.cell()) as i64
    }

    /// Writes a trailed cell, until the search backtracks.
    #[inline]
    pub fn set(&mut self, cell: Trailed, value: i64) {
        let cell = cell.cell();
        self.domains.trail.save_once(cell + 1, [cell]);
        self.domains.trail.overwrite(cell, value as u64);
    }

    #[inline]
    fn prune(
        &mut self,
        var: IntVar,
        change: impl FnOnce(&mut Domains) -> Result<(), Wipeout>,
    ) -> Result<(), Conflict> {
        let index = self.domains.layouts.index_of(var);
        debug_assert!(
            self.network.is_in_scope(self.running, index),
            "a propagator pruned a variable outside the scope that it declared"
        );
        if !self.reach.includes(self.domains, index) {
            return Ok(());
        }
        change(self.domains).map_err(|Wipeout| {
            self.failed = Some(Failed(Some(index as u32)));
            Conflict(())
        })
    }
}

impl Deref for Context<'_> {
    type Target = Domains;

    #[inline]
    fn deref(&self) -> &Domains {
        self.domains
    }
}
