//! Lists the ways to fill a half with a given set of columns.
//!
//! The half is cut into a thin and a thick [`Band`] of rows. Its placements are then the pairs of
//! one placement of each band, on sets that make up the given one, whose masks are disjoint.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::band::{Band, BandBuilder};
use super::columns::{self, ColumnBits, Ranks};
use super::encoding::RowMasks;
use super::lanes::{self, Lanes, List, Mask, SignatureWord};

/// The tables of one half.
pub(super) struct HalfTables<W: SignatureWord, S: Simd> {
    thin: Band<Mask<W>>,
    /// Its lists are long, so they fill vectors well.
    thick: Band<Mask<Lanes<W, S>>>,
    builder: BandBuilder<W>,
}

impl<W: SignatureWord, S: Simd> HalfTables<W, S> {
    pub(super) fn new() -> Self {
        Self { thin: Band::new(), thick: Band::new(), builder: BandBuilder::default() }
    }

    /// Builds the tables for these rows, in the memory of the last ones. They serve just the sets
    /// that are within one of `wanted`.
    pub(super) fn build(
        &mut self,
        simd: S,
        rows: &[RowMasks<W>],
        wanted: &[ColumnBits],
        ranks: &Ranks,
    ) {
        // The thin band needs a queen, to clash with the lanes that pad the thick one.
        let thick_rows = (rows.len() / 2 + 1).min(rows.len().saturating_sub(1));
        let (thick, thin) = rows.split_at(thick_rows);
        self.builder.build(simd, thin, wanted, ranks).copy_singly(&mut self.thin);
        self.builder.build(simd, thick, wanted, ranks).copy_as_vectors(simd, &mut self.thick);
    }

    /// Fills `halves` with the first word of every placement that uses the columns `set`.
    ///
    /// Nested loops over lists this short would spend their time mispredicting their ends. So the
    /// work is first written out as jobs, sorted by the length of their thin list.
    #[simd]
    pub(super) fn generate(
        &self,
        simd: S,
        set: ColumnBits,
        ranks: &Ranks,
        jobs: &mut Vec<Jobs>,
        halves: &mut List<W>,
    ) {
        halves.len = 0;
        if set == 0 {
            return halves.push(W::default());
        }
        jobs.resize_with(self.thin.longest_list() + 1, Jobs::default);
        for thin_set in columns::subsets(set, self.thin.rows()) {
            let thin = self.thin.list(ranks.of(thin_set));
            jobs[thin.len()].push(simd, thin.start, self.thick.list(ranks.of(set ^ thin_set)));
        }
        for (thin_len, jobs) in jobs.iter_mut().enumerate() {
            // With a constant length, the innermost loop is unrolled.
            match thin_len {
                0 => {}
                1 => self.run(jobs, 1, halves),
                2 => self.run(jobs, 2, halves),
                3 => self.run(jobs, 3, halves),
                4 => self.run(jobs, 4, halves),
                5 => self.run(jobs, 5, halves),
                6 => self.run(jobs, 6, halves),
                _ => self.run(jobs, thin_len, halves),
            }
            jobs.list.len = 0;
        }
    }

    #[inline(always)]
    fn run(&self, jobs: &Jobs, thin_len: usize, halves: &mut List<W>) {
        let thin = self.thin.placements();
        let thick = self.thick.placements();
        let room = thin_len * Lanes::<W, S>::LEN;
        halves.reserve(jobs.list.len * room);
        let slots = halves.slots.as_mut_slice();
        let mut len = halves.len;
        for (thin_start, vector) in jobs.iter() {
            let many = thick[vector];
            let out = &mut slots[len..len + room];
            let mut found = 0;
            for &one in &thin[thin_start..thin_start + thin_len] {
                let fits = lanes::disjoint::<W, S>(many, one);
                lanes::store::<W, S>(many.first.compress(fits) | one.first, out, found);
                found += fits.to_bitmask().count_ones() as usize;
            }
            len += found;
        }
        halves.len = len;
    }
}

/// Each job is the start of a thin list, and one vector of the thick list to pair it with.
#[derive(Debug, Default)]
pub(super) struct Jobs {
    list: List<u64>,
}

impl Jobs {
    /// Writes eight jobs at a time, so that the usual number takes no unpredictable branch.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, thin_start: usize, vectors: Range<usize>) {
        let list = &mut self.list;
        list.reserve(vectors.len());
        let mut jobs = u64x8::from_fn(simd, |lane| lane as u64)
            + ((thin_start as u64) << 32 | vectors.start as u64);
        let mut at = list.len;
        list.len += vectors.len();
        loop {
            jobs.store_slice(&mut list.slots[at..at + 8]);
            jobs += 8;
            at += 8;
            if at >= list.len {
                return;
            }
        }
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.list.iter().map(|&job| ((job >> 32) as usize, job as u32 as usize))
    }
}
