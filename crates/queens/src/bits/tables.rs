//! Cuts a half into a thin and a thick [`Band`] of rows, and readies those to be paired.
//!
//! Only the diagonals that both bands reach can make them clash. If masks have two words, those in
//! the second are folded into bits of the first that the thick band never has. One test then tells
//! whether two placements fit.

use fearless_simd::prelude::*;

use super::band::{Band, Span};
use super::columns::{ColumnBits, Ranks};
use super::encoding::RowMasks;
use super::fold::Fold;
use super::lanes::{Mask, Word};

pub(super) struct HalfTables<W: Word, const WORDS: usize> {
    pub(super) thin: ThinBand<W>,
    /// Its lists are long, so they fill vectors well. Its first words are folded if there is a fold.
    pub(super) thick: Band<W, WORDS>,
    /// `None` if the first word has too little room.
    pub(super) fold: Option<Fold<W>>,
    spare: Band<W, WORDS>,
}

/// A band whose placements are read one at a time, and so have no padding.
#[derive(Default)]
pub(super) struct ThinBand<W> {
    pub(super) rows: usize,
    pub(super) longest_list: usize,
    pub(super) placements: Vec<ThinPlacement<W>>,
    pub(super) lists: Vec<Span>,
}

#[derive(Clone, Copy)]
pub(super) struct ThinPlacement<W> {
    pub(super) first: W,
    /// The folded mask if there is a fold, and otherwise the second word.
    pub(super) tested: W,
}

impl<W: Word, const WORDS: usize> HalfTables<W, WORDS> {
    pub(super) fn new() -> Self {
        Self { thin: ThinBand::default(), thick: Band::new(), fold: None, spare: Band::new() }
    }

    /// Builds the tables for these rows, in the memory of the last ones. They serve just the sets
    /// that are within one of `wanted`.
    pub(super) fn build<S: Simd>(
        &mut self,
        simd: S,
        rows: &[RowMasks<W, WORDS>],
        wanted: &[ColumnBits],
        ranks: &Ranks,
    ) {
        // The thin band needs a queen, to clash with the lanes that pad the thick one.
        let thick_rows = (rows.len() / 2 + 1).min(rows.len().saturating_sub(1));
        let (thick, thin) = rows.split_at(thick_rows);
        self.fold = fold_for(thin, thick);

        self.thick.build(simd, thin, wanted, ranks, &mut self.spare);
        self.thin.copy(&self.thick, self.fold.as_ref());
        self.thick.build(simd, thick, wanted, ranks, &mut self.spare);
        if WORDS > 1
            && let Some(fold) = &self.fold
        {
            self.thick.fold(simd, fold);
        }
    }
}

fn fold_for<W: Word, const WORDS: usize>(
    thin: &[RowMasks<W, WORDS>],
    thick: &[RowMasks<W, WORDS>],
) -> Option<Fold<W>> {
    let reach = |rows: &[RowMasks<W, WORDS>], word: fn(Mask<W, WORDS>) -> W| {
        let masks = rows.iter().flat_map(RowMasks::open_masks);
        masks.fold(W::default(), |reach, mask| reach | word(mask))
    };
    let fold = Fold::new(reach(thin, second) & reach(thick, second), !reach(thick, first))?;
    // A thin placement that lost all its bits would fit the thick band's padding.
    let keeps_a_bit = |mask| fold.one(first(mask), second(mask)) != W::default();
    thin.iter().take(1).flat_map(RowMasks::open_masks).all(keeps_a_bit).then_some(fold)
}

fn first<W: Word, const WORDS: usize>(mask: Mask<W, WORDS>) -> W {
    mask[0]
}

fn second<W: Word, const WORDS: usize>(mask: Mask<W, WORDS>) -> W {
    mask.get(1).copied().unwrap_or_default()
}

impl<W: Word> ThinBand<W> {
    fn copy<const WORDS: usize>(&mut self, band: &Band<W, WORDS>, fold: Option<&Fold<W>>) {
        self.rows = band.rows();
        self.longest_list = band.longest_list();
        self.placements.clear();
        self.lists.clear();
        let words = band.words();
        for list in band.lists() {
            self.lists.push(Span { start: self.placements.len() as u32, len: list.len });
            self.placements.extend(list.range().map(|at| {
                let mask = words.map(|words| words[at]);
                let tested = match fold {
                    Some(fold) => fold.one(first(mask), second(mask)),
                    None => second(mask),
                };
                ThinPlacement { first: first(mask), tested }
            }));
        }
    }
}
