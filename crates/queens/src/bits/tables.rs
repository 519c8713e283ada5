//! Cuts a half into a thin and a thick [`Band`] of rows, and readies those to be paired.
//!
//! Only the diagonals that both bands reach can make them clash. If masks have two words, those in
//! the second are folded into bits of the first that the thick band never has. One test then tells
//! whether two placements fit.

use fearless_simd::prelude::*;

use super::band::{Band, Padding};
use super::columns::{ColumnBits, Ranks};
use super::encoding::RowMasks;
use super::fold::Fold;
use super::lanes::{Mask, Word};

/// From this many rows on, half of them make lists long enough to fill vectors.
const FEWEST_HALVED: usize = 10;

pub(super) struct HalfTables<W: Word, const WORDS: usize> {
    /// If there is a fold, its masks are folded into their last word.
    pub(super) thin: Band<W, WORDS>,
    /// Its lists are long, so they fill vectors well. Its masks are folded into their first word.
    pub(super) thick: Band<W, WORDS>,
    /// `None` if there is no second word, or the first has too little room for it.
    pub(super) fold: Option<Fold<W>>,
    spare: Band<W, WORDS>,
}

impl<W: Word, const WORDS: usize> HalfTables<W, WORDS> {
    pub(super) fn new() -> Self {
        Self { thin: Band::new(), thick: Band::new(), fold: None, spare: Band::new() }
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
        let thick_rows =
            if rows.len() < FEWEST_HALVED { rows.len() / 2 + 1 } else { rows.len().div_ceil(2) };
        // The thin band needs a queen, to clash with the lanes that pad the thick one.
        let (thick, thin) = rows.split_at(thick_rows.min(rows.len().saturating_sub(1)));
        self.thin.build(simd, thin, wanted, ranks, Padding::None, &mut self.spare);
        self.thick.build(simd, thick, wanted, ranks, Padding::ToVectors, &mut self.spare);

        self.fold = if WORDS == 1 { None } else { fold_for(thin, thick) };
        if let Some(fold) = &self.fold {
            self.thin.fold_into(simd, fold, 1);
            self.thick.fold_into(simd, fold, 0);
        }
    }
}

fn fold_for<W: Word, const WORDS: usize>(
    thin: &[RowMasks<W, WORDS>],
    thick: &[RowMasks<W, WORDS>],
) -> Option<Fold<W>> {
    let reach = |rows: &[RowMasks<W, WORDS>], word: usize| {
        let masks = rows.iter().flat_map(RowMasks::open_masks);
        masks.fold(W::default(), |reach, mask| reach | mask[word])
    };
    let fold = Fold::new(reach(thin, 1) & reach(thick, 1), !reach(thick, 0))?;
    // A thin placement that lost all its bits would fit the thick band's padding.
    let keeps_a_bit = |mask: Mask<W, WORDS>| fold.one(mask[0], mask[1]) != W::default();
    thin.iter().take(1).flat_map(RowMasks::open_masks).all(keeps_a_bit).then_some(fold)
}
