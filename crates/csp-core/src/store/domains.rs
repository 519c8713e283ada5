//! The current domains, and how to read them.

use super::changes::Changes;
use super::decided::Decided;
use super::layout::{Form, Layout};
use super::sparse::SparseSets;
use super::{Event, IntVar, Layouts, Owner, Trail};
use crate::domain::{Domain, bitmap, runs};

/// The values that each variable can still take, at one point of a search. None is ever empty.
///
/// Propagators and heuristics read it through the context that they are given, and
/// [`Solver::deduce`](crate::Solver::deduce) returns one.
///
/// # Panics
///
/// Every method panics on a variable of another model, and none returns a value that has
/// overflowed: it panics too.
#[derive(Clone, Debug)]
pub struct Domains {
    pub(crate) layouts: Layouts,
    pub(crate) trail: Trail,
    pub(crate) changes: Changes,
    pub(super) sparse: SparseSets,
    pub(super) decided: Decided,
    /// The variables from this index on are helpers, which the user's determine.
    pub(crate) first_helper: usize,
}

impl Domains {
    /// The first variable is the one under all constants. No domain may be empty.
    pub(crate) fn new<'a>(
        variables: impl ExactSizeIterator<Item = (Owner, &'a Domain)>,
        first_helper: usize,
    ) -> Self {
        let count = variables.len();
        let (mut trail, mut sparse) = (Trail::default(), SparseSets::default());
        trail.allocate(std::iter::repeat_n(0, count));
        let layouts = (variables.enumerate())
            .map(|(index, (owner, it))| {
                Layout::new(index, owner, it.runs(), &mut trail, &mut sparse)
            })
            .collect();
        let decided = Decided::new(&mut trail, count);
        let (layouts, changes) = (Layouts(layouts), Changes::new(count));
        let mut domains = Self { layouts, trail, changes, sparse, decided, first_helper };
        for index in 0..count {
            if domains.size_at(index) == 1 {
                domains.changes.raise(index, Event::Fixed);
            }
        }
        domains
    }

    /// The least value left.
    #[inline]
    pub fn min(&self, var: IntVar) -> i64 {
        self.end(var, var.is_negated())
    }

    /// The greatest value left.
    #[inline]
    pub fn max(&self, var: IntVar) -> i64 {
        self.end(var, !var.is_negated())
    }

    /// The number of values left. All of `i64`, which has one more, counts as `u64::MAX`.
    #[inline]
    pub fn size(&self, var: IntVar) -> u64 {
        self.size_at(self.layouts.index_of(var))
    }

    /// Whether just one value is left.
    #[inline]
    pub fn is_fixed(&self, var: IntVar) -> bool {
        self.is_fixed_at(self.layouts.index_of(var))
    }

    /// The variable's value, if just one is left.
    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        self.is_fixed(var).then(|| self.end(var, false))
    }

    /// Whether `value` is left.
    #[inline]
    pub fn contains(&self, var: IntVar, value: i64) -> bool {
        let layout = self.layouts.of(var);
        layout.admit(var.raw(value)).is_some_and(|raw| self.has(var.index(), &layout, raw))
    }

    /// The least value left that is `bound` or more.
    pub fn at_or_above(&self, var: IntVar, bound: i64) -> Option<i64> {
        (bound <= self.max(var))
            .then(|| self.nearest(var, bound.max(self.min(var)), !var.is_negated()))
    }

    /// The greatest value left that is `bound` or less.
    pub fn at_or_below(&self, var: IntVar, bound: i64) -> Option<i64> {
        (bound >= self.min(var))
            .then(|| self.nearest(var, bound.min(self.max(var)), var.is_negated()))
    }

    /// The least and the greatest value that the variable had before the search.
    pub fn declared_bounds(&self, var: IntVar) -> (i64, i64) {
        let layout = self.layouts.of(var);
        let (one, other) = (var.show(layout.declared_min), var.show(layout.declared_max));
        (one.min(other), one.max(other))
    }

    /// The view's value at one end of the underlying domain.
    #[inline]
    fn end(&self, var: IntVar, upper: bool) -> i64 {
        let (layout, index) = (self.layouts.of(var), var.index());
        var.show(if upper { self.raw_max(index, &layout) } else { self.raw_min(index, &layout) })
    }

    /// The view's nearest value to `shown`, which is within its bounds, in one direction of the
    /// underlying domain.
    fn nearest(&self, var: IntVar, shown: i64, upward: bool) -> i64 {
        let (layout, index, raw) = (self.layouts.of(var), var.index(), var.raw(shown) as i64);
        var.show(if upward {
            self.raw_at_or_above(index, &layout, raw)
        } else {
            self.raw_at_or_below(index, &layout, raw)
        })
    }
}

/// The same questions about underlying variables, by index.
impl Domains {
    #[inline]
    pub(crate) fn is_fixed_at(&self, index: usize) -> bool {
        let own_cell = self.trail.get(index);
        match self.layouts.at(index).form {
            Form::Word => own_cell & (own_cell - 1) == 0,
            _ => own_cell == 0,
        }
    }

    #[inline]
    pub(crate) fn size_at(&self, index: usize) -> u64 {
        let own_cell = self.trail.get(index);
        match self.layouts.at(index).form {
            Form::Word => own_cell.count_ones().into(),
            _ => own_cell.saturating_add(1),
        }
    }

    /// The least value of each of the user's variables: the solution, once all are fixed.
    pub(crate) fn minima(&self) -> impl Iterator<Item = i64> {
        (self.layouts.0[..self.first_helper].iter().enumerate())
            .map(|(index, layout)| self.raw_min(index, layout))
    }

    #[inline]
    pub(super) fn raw_min(&self, index: usize, layout: &Layout) -> i64 {
        match layout.form {
            Form::Word => layout.value_at(self.trail.get(index).trailing_zeros() as usize),
            _ => self.trail.get(layout.min_cell()) as i64,
        }
    }

    #[inline]
    pub(super) fn raw_max(&self, index: usize, layout: &Layout) -> i64 {
        match layout.form {
            Form::Word => layout.value_at(self.trail.get(index).ilog2() as usize),
            _ => self.trail.get(layout.max_cell()) as i64,
        }
    }

    /// `raw` must be within the declared bounds.
    #[inline]
    pub(super) fn has(&self, index: usize, layout: &Layout, raw: i64) -> bool {
        let in_bounds = || self.raw_min(index, layout) <= raw && raw <= self.raw_max(index, layout);
        let in_words = || bitmap::contains(self.words(index, layout), layout.position(raw));
        match layout.form {
            Form::Word => in_words(),
            Form::Bitmap => in_words() && in_bounds(),
            Form::Sparse(set) => in_bounds() && runs::contains(self.sparse.get(set), raw),
        }
    }

    /// `raw` must be within the current bounds.
    pub(super) fn raw_at_or_above(&self, index: usize, layout: &Layout, raw: i64) -> i64 {
        if let Form::Sparse(set) = layout.form {
            return runs::at_or_above(self.sparse.get(set), raw);
        }
        layout.value_at(bitmap::at_or_above(self.words(index, layout), layout.position(raw)))
    }

    /// `raw` must be within the current bounds.
    pub(super) fn raw_at_or_below(&self, index: usize, layout: &Layout, raw: i64) -> i64 {
        if let Form::Sparse(set) = layout.form {
            return runs::at_or_below(self.sparse.get(set), raw);
        }
        layout.value_at(bitmap::at_or_below(self.words(index, layout), layout.position(raw)))
    }

    /// The number of values in `first..=last`, a proper part of the current bounds.
    pub(super) fn raw_count(&self, index: usize, layout: &Layout, first: i64, last: i64) -> u64 {
        if let Form::Sparse(set) = layout.form {
            return runs::count(self.sparse.get(set), first, last);
        }
        bitmap::count(self.words(index, layout), layout.position(first), layout.position(last))
    }

    #[inline]
    pub(super) fn words(&self, index: usize, layout: &Layout) -> &[u64] {
        let first = if layout.form == Form::Word { index } else { layout.bitmap_cell() };
        &self.trail.cells[first..]
    }
}
