//! Removing values from domains, and putting them back.

use std::ops::RangeInclusive;

use super::layout::{Form, Layout};
use super::trail::Saved;
use super::{Domains, Event, IntVar};
use crate::domain::bitmap;

/// A change was refused, because it would have left a domain empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wipeout;

impl Domains {
    #[inline]
    pub(crate) fn remove(&mut self, var: IntVar, value: i64) -> Result<(), Wipeout> {
        let (layout, index) = (self.layouts.of(var), var.index());
        let Some(raw) = layout.admit(var.raw(value)) else { return Ok(()) };
        match layout.form {
            Form::Word => self.keep_bits(index, !bitmap::bit(layout.position(raw))),
            _ if self.has(index, &layout, raw) => self.remove_from_large(index, &layout, raw),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn fix(&mut self, var: IntVar, value: i64) -> Result<(), Wipeout> {
        let (layout, index) = (self.layouts.of(var), var.index());
        let raw = layout.admit(var.raw(value)).ok_or(Wipeout)?;
        if layout.form == Form::Word {
            return self.keep_bits(index, bitmap::bit(layout.position(raw)));
        }
        if !self.has(index, &layout, raw) {
            return Err(Wipeout);
        }
        if !self.is_fixed(var) {
            self.set_bounds(index, &layout, (raw, raw), 0);
        }
        Ok(())
    }

    /// Removes `first + i` for each bit `i`.
    #[inline]
    pub(crate) fn remove_bits(
        &mut self,
        var: IntVar,
        first: i64,
        bits: u64,
    ) -> Result<(), Wipeout> {
        let layout = self.layouts.of(var);
        if layout.form == Form::Word {
            let (lowest, orient) = var.raw_window(first);
            let removed = bitmap::shifted(orient(bits), lowest - i128::from(layout.declared_min));
            return self.keep_bits(var.index(), !removed);
        }
        bitmap::ones(bits & self.bits(var, first))
            .try_for_each(|bit| self.remove(var, first + bit as i64))
    }

    pub(crate) fn remove_range(
        &mut self,
        var: IntVar,
        range: RangeInclusive<i64>,
    ) -> Result<(), Wipeout> {
        let (low, high) = range.into_inner();
        match (low <= self.min(var), high >= self.max(var)) {
            _ if low > high => Ok(()),
            (true, true) => Err(Wipeout),
            (true, false) => self.set_min(var, high + 1),
            (false, true) => self.set_max(var, low - 1),
            (false, false) => {
                let (layout, index) = (self.layouts.of(var), var.index());
                let (one, other) = (var.raw(low) as i64, var.raw(high) as i64);
                let (first, last) = (one.min(other), one.max(other));
                if layout.form == Form::Word {
                    let (from, through) = (layout.position(first), layout.position(last));
                    return self.keep_bits(
                        index,
                        !(bitmap::from_bit(from) & bitmap::through_bit(through)),
                    );
                }
                let lost = self.raw_count(index, &layout, first, last);
                if lost > 0 {
                    self.make_hole(index, &layout, (first, last), lost);
                }
                Ok(())
            }
        }
    }

    /// Removes all that is outside the ranges, which must ascend by their starts.
    pub(crate) fn keep_ranges(
        &mut self,
        var: IntVar,
        ranges: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) -> Result<(), Wipeout> {
        let mut uncovered = i64::MIN;
        for range in ranges.into_iter().filter(|range| !range.is_empty()) {
            if *range.start() > uncovered {
                self.remove_range(var, uncovered..=range.start() - 1)?;
            }
            if *range.end() >= self.max(var) {
                return Ok(());
            }
            uncovered = uncovered.max(range.end() + 1);
        }
        self.remove_range(var, uncovered..=i64::MAX)
    }

    #[inline]
    pub(crate) fn set_min(&mut self, var: IntVar, bound: i64) -> Result<(), Wipeout> {
        self.cut(var, var.raw(bound), !var.is_negated())
    }

    #[inline]
    pub(crate) fn set_max(&mut self, var: IntVar, bound: i64) -> Result<(), Wipeout> {
        self.cut(var, var.raw(bound), var.is_negated())
    }

    /// Drops the underlying variable's values beyond `raw`, on one side.
    #[inline]
    fn cut(&mut self, var: IntVar, raw: i128, below: bool) -> Result<(), Wipeout> {
        let (layout, index) = (self.layouts.of(var), var.index());
        let (min, max) = (self.raw_min(index, &layout), self.raw_max(index, &layout));
        let (drops_nothing, drops_all) = if below {
            (raw <= min.into(), raw > max.into())
        } else {
            (raw >= max.into(), raw < min.into())
        };
        if drops_nothing {
            return Ok(());
        }
        if drops_all {
            return Err(Wipeout);
        }
        let raw = raw as i64;
        if layout.form == Form::Word {
            let kept = if below { bitmap::from_bit } else { bitmap::through_bit };
            return self.keep_bits(index, kept(layout.position(raw)));
        }
        let (bounds, dropped) = if below {
            ((self.raw_at_or_above(index, &layout, raw), max), (min, raw - 1))
        } else {
            ((min, self.raw_at_or_below(index, &layout, raw)), (raw + 1, max))
        };
        let lost = self.raw_count(index, &layout, dropped.0, dropped.1);
        self.set_bounds(index, &layout, bounds, self.trail.get(index) - lost);
        Ok(())
    }

    #[inline]
    fn keep_bits(&mut self, index: usize, kept: u64) -> Result<(), Wipeout> {
        let old = self.trail.get(index);
        let new = old & kept;
        if new == 0 {
            return Err(Wipeout);
        }
        if new != old {
            self.trail.set(index, new);
            self.changes.raise(index, Event::between(old, new));
        }
        Ok(())
    }

    /// Clears bits from many one-word domains, given by index. This is the engine's hottest loop:
    /// whether a domain changes is unpredictable, so it logs and queues without branching on that.
    #[inline]
    pub(crate) fn clear_bits(
        &mut self,
        removals: impl ExactSizeIterator<Item = (u32, u64)>,
    ) -> Result<(), Wipeout> {
        self.trail.reserve(removals.len());
        let (cells, log) = (self.trail.cells.as_mut_slice(), self.trail.log.as_mut_slice());
        let fixed = self.changes.fixed.as_mut_slice();
        let start = self.trail.top;
        let (mut top, mut fixed_tail) = (start, self.changes.fixed_tail);
        for (index, cleared) in removals {
            let old = cells[index as usize];
            let new = old & !cleared;
            if new == 0 {
                self.trail.top = top;
                return Err(Wipeout);
            }
            cells[index as usize] = new;
            log[top] = Saved { cell: index, old };
            top += usize::from(new != old);
            fixed[fixed_tail] = index;
            fixed_tail += usize::from((new != old) & (new & (new - 1) == 0));
        }
        (self.trail.top, self.changes.fixed_tail) = (top, fixed_tail);
        if self.changes.is_recording() {
            for saved in &log[start..top] {
                let index = saved.cell as usize;
                self.changes.record(index, Event::between(saved.old, cells[index]));
            }
        }
        Ok(())
    }

    /// `raw` must be in the domain.
    fn remove_from_large(
        &mut self,
        index: usize,
        layout: &Layout,
        raw: i64,
    ) -> Result<(), Wipeout> {
        let (min, max) = (self.raw_min(index, layout), self.raw_max(index, layout));
        let others = self.trail.get(index).checked_sub(1).ok_or(Wipeout)?;
        if raw == min {
            let min = self.raw_at_or_above(index, layout, raw + 1);
            self.set_bounds(index, layout, (min, max), others);
        } else if raw == max {
            let max = self.raw_at_or_below(index, layout, raw - 1);
            self.set_bounds(index, layout, (min, max), others);
        } else {
            self.make_hole(index, layout, (raw, raw), 1);
        }
        Ok(())
    }

    /// Removes the `lost` values from `first` to `last`, which are strictly between the bounds.
    #[inline]
    fn make_hole(&mut self, index: usize, layout: &Layout, (first, last): (i64, i64), lost: u64) {
        if let Form::Sparse(set) = layout.form {
            self.sparse.remove(set, first, last, self.trail.depth());
        } else {
            for (word, mask) in bitmap::masks(layout.position(first), layout.position(last)) {
                let cell = layout.bitmap_cell() + word;
                self.trail.set(cell, self.trail.get(cell) & !mask);
            }
        }
        self.set_size(index, layout, self.trail.get(index) - lost);
        self.changes.raise(index, Event::Any);
    }

    /// `others` is the new number of values, less one.
    fn set_bounds(&mut self, index: usize, layout: &Layout, (min, max): (i64, i64), others: u64) {
        self.set_size(index, layout, others);
        self.trail.overwrite(layout.min_cell(), min as u64);
        self.trail.overwrite(layout.max_cell(), max as u64);
        self.changes.raise(index, if others == 0 { Event::Fixed } else { Event::Bounds });
    }

    /// Bounds can creep a billion times in one level, so the header is logged once a level.
    #[inline]
    fn set_size(&mut self, index: usize, layout: &Layout, others: u64) {
        self.trail.save_once(layout.stamp_cell(), [index, layout.min_cell(), layout.max_cell()]);
        self.trail.overwrite(index, others);
    }

    /// Starts a level: what follows can be undone together.
    #[inline]
    pub(crate) fn open_level(&mut self) {
        self.trail.open_level();
    }

    #[inline]
    pub(crate) fn undo_level(&mut self) {
        if self.changes.touched.is_some() {
            self.touch_level();
        }
        self.sparse.undo_level(self.trail.depth());
        self.trail.undo_level();
        self.changes.discard();
    }
}
