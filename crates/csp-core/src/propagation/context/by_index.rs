//! For the built-in propagators, which know their variables by index, and their cells as words.
//! `on_decided` may prune this way only at full strength.

use super::{Conflict, Context, Reach};
use crate::propagation::Trailed;
use crate::store::{IntVar, Wipeout, Word};

impl Context<'_> {
    /// `raw` must be above the least value.
    #[inline]
    pub(crate) fn raise_min(&mut self, index: usize, raw: i64) -> Result<(), Conflict> {
        self.assert_in_scope(index);
        self.domains.raise_min(index, raw).map_err(|Wipeout| self.fail(Some(index as u32)))
    }

    /// `raw` must be below the greatest value.
    #[inline]
    pub(crate) fn lower_max(&mut self, index: usize, raw: i64) -> Result<(), Conflict> {
        self.assert_in_scope(index);
        self.domains.lower_max(index, raw).map_err(|Wipeout| self.fail(Some(index as u32)))
    }

    /// Keeps some bits of what [`as_word`](crate::store::Domains::as_word) has just given.
    #[inline(always)]
    pub(crate) fn keep_of_word(
        &mut self,
        index: usize,
        word: Word,
        kept: u64,
    ) -> Result<(), Conflict> {
        self.assert_in_scope(index);
        self.domains
            .keep_of_word(index, word, kept)
            .map_err(|Wipeout| self.fail(Some(index as u32)))
    }

    /// The variable must have been declared within one word.
    #[inline]
    pub(crate) fn keep_bits(&mut self, index: usize, kept: u64) -> Result<(), Conflict> {
        self.assert_in_scope(index);
        self.domains.keep_bits(index, kept).map_err(|Wipeout| self.fail(Some(index as u32)))
    }

    /// As [`remove`](Self::remove), for the views at some positions.
    #[inline(always)]
    pub(crate) fn remove_from_each(
        &mut self,
        views: &[IntVar],
        positions: &[u32],
        value: i64,
    ) -> Result<(), Conflict> {
        if self.reach != Reach::All {
            return positions.iter().try_for_each(|&at| self.remove(views[at as usize], value));
        }
        let removed = self.domains.remove_from_each(views, positions, value);
        removed.map_err(|index| self.fail(Some(index as u32)))
    }

    /// Removes some bits from each of many one-word variables, as far as they are in reach. Returns the
    /// position of the first that would lose them all, and leaves the conflict to the caller.
    #[inline(always)]
    pub(crate) fn try_clear_bits(
        &mut self,
        mut removals: impl ExactSizeIterator<Item = (u32, u64)> + Clone,
    ) -> Option<usize> {
        if self.reach == Reach::Decided {
            return self.domains.check_or_doom(removals);
        }
        self.domains.clear_bits(removals.len(), removals.clone()).err()?;
        removals.position(|(index, cleared)| self.word_at(index as usize) & cleared != 0)
    }

    #[inline]
    pub(crate) fn word(&self, cell: Trailed) -> u64 {
        self.domains.trail.get(cell.cell as usize)
    }

    /// The first `length` cells of a list.
    #[inline]
    pub(crate) fn words(&self, first: Trailed, length: usize) -> &[u64] {
        &self.domains.trail.contents()[first.cell as usize..][..length]
    }

    #[inline]
    pub(crate) fn set_word(&mut self, cell: Trailed, word: u64) {
        self.domains.trail.set(cell.cell as usize, word);
    }

    #[inline(always)]
    pub(crate) fn set_words<const W: usize>(&mut self, first: Trailed, words: [u64; W]) {
        self.domains.trail.set_all(first.cell as usize, words);
    }
}
