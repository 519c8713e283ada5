//! Tables of the ways to fill a few rows, for every set of columns.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::{self, ColumnBits, Ranks};
use super::encoding::RowMasks;
use super::lanes::{self, Lanes, List, Mask, SignatureWord};

/// The placements of some rows: a list for each set of as many columns, by the set's rank.
#[derive(Debug)]
pub(super) struct Band<T> {
    rows: usize,
    /// Where each list begins, and then where the last one ends.
    starts: Vec<u32>,
    placements: Vec<T>,
    longest_list: usize,
}

impl<T> Band<T> {
    pub(super) fn new() -> Self {
        Self { rows: 0, starts: Vec::new(), placements: Vec::new(), longest_list: 0 }
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(super) fn longest_list(&self) -> usize {
        self.longest_list
    }

    #[inline(always)]
    pub(super) fn placements(&self) -> &[T] {
        &self.placements
    }

    #[inline(always)]
    pub(super) fn list(&self, rank: usize) -> Range<usize> {
        list(&self.starts, rank)
    }
}

#[inline(always)]
fn list(starts: &[u32], rank: usize) -> Range<usize> {
    starts[rank] as usize..starts[rank + 1] as usize
}

/// A band while it grows, with the two words of its masks apart so that vectors can filter them.
#[derive(Debug, Default)]
pub(super) struct DraftBand<W: SignatureWord> {
    rows: usize,
    starts: Vec<u32>,
    words: Mask<List<W>>,
}

/// Grows a band a row at a time, from one draft into the other.
#[derive(Debug, Default)]
pub(super) struct BandBuilder<W: SignatureWord>([DraftBand<W>; 2]);

impl<W: SignatureWord> BandBuilder<W> {
    /// A set that is not within one of `wanted` gets an empty list.
    pub(super) fn build<S: Simd>(
        &mut self,
        simd: S,
        rows: &[RowMasks<W>],
        wanted: &[ColumnBits],
        ranks: &Ranks,
    ) -> &DraftBand<W> {
        let [draft, before] = &mut self.0;
        // No rows have one placement, which occupies nothing.
        draft.clear(0);
        draft.words.first.push(W::default());
        draft.words.second.push(W::default());
        draft.starts.push(1);
        for row in rows {
            std::mem::swap(draft, before);
            draft.add_row(simd, before, row, wanted, ranks);
        }
        draft
    }
}

impl<W: SignatureWord> DraftBand<W> {
    fn clear(&mut self, rows: usize) {
        self.rows = rows;
        self.words.first.len = 0;
        self.words.second.len = 0;
        self.starts.clear();
        self.starts.push(0);
    }

    #[simd]
    fn add_row<S: Simd>(
        &mut self,
        simd: S,
        before: &Self,
        row: &RowMasks<W>,
        wanted: &[ColumnBits],
        ranks: &Ranks,
    ) {
        self.clear(before.rows + 1);
        let Mask { first, second } = &mut self.words;
        for set in columns::subsets(columns::all(row.len()), self.rows) {
            let is_wanted = wanted.iter().any(|within| set & !within == 0);
            for column in columns::members(if is_wanted { set } else { 0 }) {
                let Some(queen) = row[column] else { continue };
                let others = list(&before.starts, ranks.of(set ^ 1 << column));
                first.reserve(others.len());
                second.reserve(others.len());
                for (start, live) in lanes::vectors::<W, S>(others) {
                    let other = before.load(simd, start);
                    let fits = lanes::disjoint::<W, S>(other, queen);
                    first.push_chosen::<S>(other.first | queen.first, fits, live);
                    second.push_chosen::<S>(other.second | queen.second, fits, live);
                }
            }
            self.starts.push(first.len as u32);
        }
        assert!(self.starts.len() <= Ranks::MOST_SETS, "a band has too many sets of columns");
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, start: usize) -> Mask<Lanes<W, S>> {
        let Mask { first, second } = &self.words;
        Mask {
            first: lanes::load(simd, &first.slots, start),
            second: lanes::load(simd, &second.slots, start),
        }
    }

    pub(super) fn copy_singly(&self, band: &mut Band<Mask<W>>) {
        let words = self.words.first.iter().zip(&*self.words.second);
        band.rows = self.rows;
        band.starts.clone_from(&self.starts);
        band.longest_list =
            self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize).max().unwrap_or(0);
        band.placements.clear();
        band.placements.extend(words.map(|(&first, &second)| Mask { first, second }));
    }

    /// Pads each list to whole vectors, with masks that clash with every queen.
    #[simd]
    pub(super) fn copy_as_vectors<S: Simd>(&self, simd: S, band: &mut Band<Mask<Lanes<W, S>>>) {
        band.rows = self.rows;
        band.starts.clear();
        band.starts.push(0);
        band.placements.clear();
        for rank in 0..self.starts.len() - 1 {
            for (start, live) in lanes::vectors::<W, S>(list(&self.starts, rank)) {
                let Mask { first, second } = self.load(simd, start);
                let live = lanes::Verdicts::<W, S>::from_bitmask(simd, live);
                let padding = Lanes::<W, S>::splat(simd, !W::default());
                band.placements.push(Mask {
                    first: live.select(first, padding),
                    second: live.select(second, padding),
                });
            }
            band.starts.push(band.placements.len() as u32);
        }
    }
}
