//! Tables of the ways to fill a few rows, for every set of columns.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::{self, ColumnBits, Ranks};
use super::encoding::RowMasks;
use super::fold::Fold;
use super::lanes::{self, Lanes, MOST_LANES, Word};
use super::list::List;

/// Where a list is among a band's placements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    #[inline(always)]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// What follows each list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Padding {
    None,
    /// Masks that clash with every queen, up to a whole number of vectors.
    ToVectors,
}

/// The placements of some rows: a list for each set of as many columns, by the set's rank.
#[derive(Debug)]
pub(super) struct Band<W: Word, const WORDS: usize> {
    rows: usize,
    lists: Vec<Span>,
    longest_list: usize,
    /// The words of the masks are apart, so that vectors can filter them.
    words: [List<W>; WORDS],
}

impl<W: Word, const WORDS: usize> Band<W, WORDS> {
    pub(super) fn new() -> Self {
        let words = std::array::from_fn(|_| List::default());
        Self { rows: 0, lists: Vec::new(), longest_list: 0, words }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(super) fn longest_list(&self) -> usize {
        self.longest_list
    }

    /// The lists, without their padding.
    #[inline(always)]
    pub(super) fn lists(&self) -> &[Span] {
        &self.lists
    }

    #[inline(always)]
    pub(super) fn words(&self) -> [&[W]; WORDS] {
        std::array::from_fn(|word| &self.words[word][..self.words[0].len])
    }

    /// Becomes the band of these rows, growing a row at a time by way of `spare`. A set that is
    /// not within one of `wanted` gets an empty list.
    pub(super) fn build<S: Simd>(
        &mut self,
        simd: S,
        rows: &[RowMasks<W, WORDS>],
        wanted: &[ColumnBits],
        ranks: &Ranks,
        padding: Padding,
        spare: &mut Self,
    ) {
        // The last row must go into this one.
        let [mut band, mut before] =
            if rows.len().is_multiple_of(2) { [self, spare] } else { [spare, self] };
        // No rows have one placement, which occupies nothing.
        band.clear(0);
        for words in &mut band.words {
            words.extend(&[W::default()]);
            words.extend(&[!W::default(); MOST_LANES][1..Lanes::<W, S>::LEN]);
        }
        band.lists.push(Span { start: 0, len: 1 });
        band.longest_list = 1;
        for (number, row) in (1..).zip(rows) {
            let padding = if number == rows.len() { padding } else { Padding::ToVectors };
            std::mem::swap(&mut band, &mut before);
            band.add_row(simd, before, row, wanted, ranks, padding);
        }
    }

    /// Folds each mask into one of its words. The padding still clashes with every queen.
    #[simd]
    pub(super) fn fold_into<S: Simd>(&mut self, simd: S, fold: &Fold<W>, word: usize) {
        for at in (0..self.words[0].len).step_by(Lanes::<W, S>::LEN) {
            let masks = lanes::load_masks(simd, self.words.each_ref().map(List::slots), at);
            let folded = fold.many::<S>(masks[0], masks[WORDS - 1]);
            lanes::store::<W, S>(folded, self.words[word].slots_mut(), at);
        }
    }

    fn clear(&mut self, rows: usize) {
        self.rows = rows;
        self.lists.clear();
        self.longest_list = 0;
        for words in &mut self.words {
            words.len = 0;
        }
    }

    #[simd]
    fn add_row<S: Simd>(
        &mut self,
        simd: S,
        before: &Self,
        row: &RowMasks<W, WORDS>,
        wanted: &[ColumnBits],
        ranks: &Ranks,
        padding: Padding,
    ) {
        self.clear(before.rows + 1);
        let lanes = Lanes::<W, S>::LEN;
        let others = before.words();
        let mut start = 0;
        for set in columns::subsets(columns::all(row.masks.len()), self.rows) {
            for words in &mut self.words {
                words.len = start;
                words.reserve(self.rows * before.longest_list);
            }
            let mut slots = self.words.each_mut().map(|words| words.slots_mut());
            let is_wanted = wanted.iter().any(|within| set & !within == 0);
            let mut end = start;
            for column in columns::members(if is_wanted { set & row.open } else { 0 }) {
                let queen = row.masks[column];
                let list = before.lists[ranks.of(set ^ 1 << column)].range();
                let mut at = list.start;
                while at < list.end {
                    let many = lanes::load_masks(simd, others, at);
                    let fits = lanes::disjoint::<W, S, WORDS>(many, queen);
                    for word in 0..WORDS {
                        let joined = many[word] | queen[word];
                        lanes::store_chosen::<W, S>(joined, fits, slots[word], end);
                    }
                    end += fits.to_bitmask().count_ones() as usize;
                    at += lanes;
                }
            }
            for slots in &mut slots {
                lanes::store::<W, S>(Lanes::<W, S>::splat(simd, !W::default()), slots, end);
            }
            self.lists.push(Span { start: start as u32, len: (end - start) as u32 });
            self.longest_list = self.longest_list.max(end - start);
            start = if padding == Padding::None { end } else { end.next_multiple_of(lanes) };
        }
        for words in &mut self.words {
            words.len = start;
        }
        assert!(self.lists.len() < Ranks::MOST_SETS, "a band has too many sets of columns");
    }
}
