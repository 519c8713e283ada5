//! The current domains, and how to read them.

use super::changes::{Change, Changes, Touched};
use super::slot::{self, Decided, DomainForm, DomainSlot, Records, SLOT_CELLS};
use super::sparse::SparseSets;
use super::{CellTrail, IntVar, Layouts, Owner};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::domain::{Domain, runs};

/// The values that each variable can still take, at one point of a search. None is ever empty.
///
/// Propagators and heuristics read it through the context that they are given, and
/// [`Solver::deduce`](crate::Solver::deduce) returns one.
///
/// ```
/// use csp_core::{Deduction, Model};
///
/// let mut model = Model::new();
/// let x = model.int("x", 0..10);
/// model.require(x.at_least(3) & x.not_equals(5));
///
/// let Deduction::Remaining(left) = model.solver()?.deduce() else { unreachable!() };
/// assert_eq!((left.min(x), left.size(x), left.value(x)), (3, 6, None));
/// assert!(left.ranges(x + 10).eq([13..=14, 16..=19]));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
///
/// # Panics
///
/// Every method panics on a variable of another model, and none returns a value that has
/// overflowed: it panics too.
#[derive(Clone, Debug)]
pub struct Domains {
    pub(crate) layouts: Layouts,
    pub(crate) trail: CellTrail,
    pub(crate) changes: Changes,
    pub(super) touched: Option<Touched>,
    pub(super) records: Box<[Records]>,
    pub(super) sparse: SparseSets,
    pub(super) decided: Decided,
    /// The first cell of the [doomed](super::doomed) bits, if those are tracked.
    pub(super) first_doomed: Option<usize>,
    pub(super) variables: usize,
    /// The variables from this index on are auxiliaries, which the user's determine.
    pub(crate) first_auxiliary: usize,
}

impl Domains {
    /// The first variable is the one under all constants. No domain may be empty.
    pub(crate) fn new<'a>(
        declared: impl Iterator<Item = (Owner, &'a Domain)> + Clone,
        first_auxiliary: usize,
    ) -> Self {
        let layouts = Layouts::new(declared.clone());
        let variables = layouts.len();

        // Room for the few cells that follow the slots saves a small model a second allocation.
        const SPARE_CELLS: usize = 32;
        let mut trail = CellTrail::default();
        trail.cells.reserve(SLOT_CELLS * variables + SPARE_CELLS);
        trail.allocate(std::iter::repeat_n(0, SLOT_CELLS * variables));

        let mut domains = Self {
            decided: Decided::new(&mut trail, variables),
            layouts,
            trail,
            changes: Changes::new(variables),
            touched: None,
            first_doomed: None,
            records: vec![Records::default(); variables].into(),
            sparse: SparseSets::default(),
            variables,
            first_auxiliary,
        };
        for (index, (owner, domain)) in declared.enumerate() {
            domains.lay_out(index, owner, domain);
        }
        domains
    }

    /// Writes a variable's slot, in the simplest form that holds its domain.
    fn lay_out(&mut self, index: usize, owner: Owner, domain: &Domain) {
        let (min, max) = domain.bounds();
        let slot = if max.abs_diff(min) < WORD_BITS as u64 {
            let bits = runs::bits(domain.runs().iter().copied(), min);
            DomainSlot { bits, low: min, high: min, tag: slot::tag(owner, DomainForm::Word, 0) }
        } else if domain.runs().len() == 1 {
            DomainSlot {
                bits: 1,
                low: min,
                high: max,
                tag: slot::tag(owner, DomainForm::Interval, 0),
            }
        } else {
            DomainSlot {
                bits: 1,
                low: min,
                high: max,
                tag: self.declare_holes(index, domain.runs()),
            }
        };
        let (slots, _) = self.trail.cells.as_chunks_mut();
        slots[index] = slot.cells();

        if min == max {
            self.changes.raise(index, Change::FIXED);
        }
    }

    /// The least value left.
    #[inline(always)]
    pub fn min(&self, var: IntVar) -> i64 {
        self.end(var, var.is_negated())
    }

    /// The greatest value left.
    #[inline(always)]
    pub fn max(&self, var: IntVar) -> i64 {
        self.end(var, !var.is_negated())
    }

    /// The number of values left. All of `i64`, which has one more, counts as `u64::MAX`.
    #[inline(always)]
    pub fn size(&self, var: IntVar) -> u64 {
        self.size_in(var.index(), self.slot_of(var))
    }

    /// Whether just one value is left.
    #[inline]
    pub fn is_fixed(&self, var: IntVar) -> bool {
        self.slot_of(var).is_fixed()
    }

    /// The variable's value, if just one is left.
    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        let slot = self.slot_of(var);
        slot.is_fixed().then(|| var.show(slot.min()))
    }

    /// Whether `value` is left.
    #[inline]
    pub fn contains(&self, var: IntVar, value: i64) -> bool {
        let slot = self.slot_of(var);
        var.try_raw(value).is_some_and(|raw| self.has(var.index(), slot, raw))
    }

    /// The least value left that is `bound` or more.
    pub fn at_or_above(&self, var: IntVar, bound: i64) -> Option<i64> {
        if bound > self.max(var) {
            return None;
        }
        Some(self.nearest(var, bound.max(self.min(var)), !var.is_negated()))
    }

    /// The greatest value left that is `bound` or less.
    pub fn at_or_below(&self, var: IntVar, bound: i64) -> Option<i64> {
        if bound < self.min(var) {
            return None;
        }
        Some(self.nearest(var, bound.min(self.max(var)), var.is_negated()))
    }

    /// The least and the greatest value that the variable had before the search.
    pub fn declared_bounds(&self, var: IntVar) -> (i64, i64) {
        let layout = self.layouts.of(var);
        let one = var.show(layout.declared_min);
        let other = var.show(layout.declared_max);
        (one.min(other), one.max(other))
    }

    /// The view's value at one end of the underlying domain.
    #[inline]
    fn end(&self, var: IntVar, upper: bool) -> i64 {
        let slot = self.slot_of(var);
        var.show(if upper { slot.max() } else { slot.min() })
    }

    /// The view's nearest value to `shown`, which is within its bounds, in one direction of the
    /// underlying domain.
    #[inline(always)]
    fn nearest(&self, var: IntVar, shown: i64, upward: bool) -> i64 {
        let slot = self.slot_of(var);
        let raw = var.raw(shown) as i64;
        let nearest = if slot.is_word() {
            let word = [slot.bits];
            let from = raw.abs_diff(slot.low) as usize;
            let position = if upward {
                bitmap::at_or_above(&word, from)
            } else {
                bitmap::at_or_below(&word, from)
            };
            slot.low + position as i64
        } else if upward {
            self.members(var.index(), slot).at_or_above(raw)
        } else {
            self.members(var.index(), slot).at_or_below(raw)
        };
        var.show(nearest)
    }

    /// The trail's cells in fours. The first `self.variables` of these are the slots.
    #[inline(always)]
    fn slot_cells(&self) -> &[[u64; SLOT_CELLS]] {
        let (slots, _) = self.trail.cells.as_chunks();
        slots
    }

    /// Panics if the variable is not this model's.
    #[inline(always)]
    pub(super) fn slot_of(&self, var: IntVar) -> DomainSlot {
        match self.slot_cells().get(var.index()).map(DomainSlot::of) {
            Some(slot) if var.index() < self.variables && var.belongs_to(slot.owner()) => slot,
            _ => var.misuse().panic(),
        }
    }
}

/// The same questions about underlying variables, by index.
impl Domains {
    #[inline]
    pub(super) fn slot(&self, index: usize) -> DomainSlot {
        DomainSlot::of(&self.slot_cells()[index])
    }

    #[inline]
    pub(crate) fn min_at(&self, index: usize) -> i64 {
        self.slot(index).min()
    }

    #[inline]
    pub(crate) fn max_at(&self, index: usize) -> i64 {
        self.slot(index).max()
    }

    #[inline]
    pub(crate) fn is_fixed_at(&self, index: usize) -> bool {
        self.slot(index).is_fixed()
    }

    /// The domain of a variable that has a [word base](Layouts::word_base).
    #[inline]
    pub(crate) fn word_at(&self, index: usize) -> u64 {
        self.trail.get(slot::cell(index, slot::BITS))
    }

    #[inline(always)]
    pub(crate) fn size_at(&self, index: usize) -> u64 {
        self.size_in(index, self.slot(index))
    }

    #[inline(always)]
    fn size_in(&self, index: usize, slot: DomainSlot) -> u64 {
        if slot.is_word() { bitmap::size(slot.bits) } else { self.wide_size(index) }
    }

    fn wide_size(&self, index: usize) -> u64 {
        self.size_less_one(index, self.slot(index)).saturating_add(1)
    }

    /// The least value of each of the user's variables: the solution, once all are fixed.
    pub(crate) fn minima(&self) -> impl Iterator<Item = i64> {
        self.slot_cells()[..self.first_auxiliary].iter().map(|cells| DomainSlot::of(cells).min())
    }

    #[inline]
    pub(super) fn has(&self, index: usize, slot: DomainSlot, raw: i64) -> bool {
        if slot.is_word() {
            return slot.bits & slot.bit_for(raw) != 0;
        }
        slot.low <= raw && raw <= slot.high && self.wide_has(index, raw)
    }

    fn wide_has(&self, index: usize, raw: i64) -> bool {
        self.members(index, self.slot(index)).contains(raw)
    }
}
