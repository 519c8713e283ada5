//! Sets of columns, a bit for each.

pub(super) type ColumnBits = u32;

/// The columns `0..count`.
pub(super) fn all(count: usize) -> ColumnBits {
    (1 << count) - 1
}

/// The set seen in a mirror, among `width` columns.
pub(super) fn mirrored(set: ColumnBits, width: usize) -> ColumnBits {
    set.reverse_bits().unbounded_shr(ColumnBits::BITS - width as u32)
}

/// The members, ascending.
#[inline(always)]
pub(crate) fn members(mut set: ColumnBits) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The subsets of `set` that have `size` members, ascending.
#[inline(always)]
pub(super) fn subsets(set: ColumnBits, size: usize) -> impl Iterator<Item = ColumnBits> {
    let mut lowest = [0; ColumnBits::BITS as usize + 1];
    for (count, member) in members(set).take(size).enumerate() {
        lowest[count + 1] = lowest[count] | 1 << member;
    }
    let mut upcoming = (size <= set.count_ones() as usize).then(|| lowest[size]);
    std::iter::from_fn(move || {
        let subset = upcoming?;
        // Gosper's step, with the carry passing over the columns that are not in `set`.
        let carried = (subset | !set).checked_add(subset & subset.wrapping_neg());
        upcoming = carried.filter(|_| subset != 0).map(|carried| {
            let raised = carried & set;
            raised | lowest[size - raised.count_ones() as usize]
        });
        Some(subset)
    })
}

/// How many [`subsets`] there are.
pub(super) fn subset_count(set: ColumnBits, size: usize) -> u64 {
    let members = u64::from(set.count_ones());
    (0..size as u64).fold(1, |count, taken| count * members.saturating_sub(taken) / (taken + 1))
}

/// Numbers the sets of each size from 0, ascending, so that tables by set have no gaps.
#[derive(Debug)]
pub(super) struct Ranks(Vec<u16>);

impl Ranks {
    /// Ranks are kept short, to stay in cache. A size with more sets must not be looked up.
    pub(super) const MOST_SETS: usize = u16::MAX as usize;

    /// Covers the sets within `0..width`.
    pub(super) fn new(width: usize) -> Self {
        let mut seen = [0_u16; ColumnBits::BITS as usize];
        let rank = |set: ColumnBits| {
            let seen = &mut seen[set.count_ones() as usize];
            std::mem::replace(seen, seen.saturating_add(1))
        };
        Self((0..=all(width)).map(rank).collect())
    }

    #[inline(always)]
    pub(super) fn of(&self, set: ColumnBits) -> usize {
        self.0[set as usize].into()
    }
}
