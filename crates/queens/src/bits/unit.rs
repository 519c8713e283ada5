//! Counts one set of columns: generate its halves, sort the bottoms by weight, and match them.

use csp_core::StopReason;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::Block;
use super::columns::{self, ColumnBits, Ranks};
use super::control::Control;
use super::encoding::Encoding;
use super::generate::{HalfTables, Jobs};
use super::lanes::{List, SignatureWord};
use super::plan::{BOTTOM, ColumnSet, TOP};
use super::sieve::{Bottoms, Sieve};

/// What all the units of a case share.
pub(super) struct PreparedCase<'a, W: SignatureWord, S: Simd> {
    pub(super) encoding: Encoding<W>,
    pub(super) width: usize,
    pub(super) ranks: &'a Ranks,
    /// Tables over all columns. Without them, each set builds small ones over its own.
    pub(super) tables: Option<&'a [HalfTables<W, S>; 2]>,
    pub(super) control: &'a Control<'a>,
}

/// One thread's memory, reused from set to set.
pub(super) struct UnitWorker<W: SignatureWord, S: Simd, const BYTES: usize> {
    own_tables: HalfTables<W, S>,
    jobs: Vec<Jobs>,
    tops: List<W>,
    scratch: List<W>,
    levels: Vec<Bottoms<W>>,
    block: Block<S, BYTES>,
}

impl<W: SignatureWord, S: Simd, const BYTES: usize> UnitWorker<W, S, BYTES> {
    pub(super) fn new(simd: S) -> Self {
        Self {
            own_tables: HalfTables::new(),
            jobs: Vec::new(),
            tops: List::default(),
            scratch: List::default(),
            levels: vec![Bottoms::default(); 8 * BYTES + 1],
            block: Block::new(simd),
        }
    }

    /// The number of solutions that the set stands for.
    #[simd]
    pub(super) fn count(
        &mut self,
        simd: S,
        case: &PreparedCase<'_, W, S>,
        set: ColumnSet,
    ) -> Result<u64, StopReason> {
        let PreparedCase { encoding, control, .. } = case;
        self.generate(simd, case, TOP, set.top_columns)?;
        if self.scratch.is_empty() {
            return Ok(0);
        }
        std::mem::swap(&mut self.tops, &mut self.scratch);
        self.generate(simd, case, BOTTOM, columns::all(case.width) ^ set.top_columns)?;
        self.sort_bottoms(simd, encoding.tags, set);

        let diagonals = if self.tops.len >= Sieve::<W, S, BYTES>::FEWEST_TOPS {
            encoding.busiest_first(set.top_columns)
        } else {
            Vec::new()
        };
        let Self { block, tops, scratch, levels, .. } = self;
        let signature = encoding.signature;
        let sieve = Sieve { block, control, signature, tops, scratch, pairs: [0; 3] };
        let pairs = sieve.run(simd, &diagonals, levels)?;
        Ok(pairs.iter().zip(set.weights).map(|(&pairs, weight)| pairs * u64::from(weight)).sum())
    }

    /// Lists one half's signatures on `set`, with their tags, in `scratch`.
    #[inline(always)]
    fn generate(
        &mut self,
        simd: S,
        case: &PreparedCase<'_, W, S>,
        half: usize,
        set: ColumnBits,
    ) -> Result<(), StopReason> {
        case.control.check()?;
        let (tables, set) = match case.tables {
            Some(tables) => (&tables[half], set),
            None => {
                let rows = case.encoding.restricted(half, set);
                self.own_tables.build(simd, &rows, &[ColumnBits::MAX], case.ranks);
                (&self.own_tables, columns::all(rows.len()))
            }
        };
        tables.generate(simd, set, case.ranks, &mut self.jobs, &mut self.scratch);
        Ok(())
    }

    /// Moves the bottoms from `scratch` to the first level, less their tags and those of no weight.
    #[inline(always)]
    fn sort_bottoms(&mut self, simd: S, tags: W, set: ColumnSet) {
        let lists = &mut self.levels[0];
        for list in lists.iter_mut() {
            list.len = 0;
        }
        if tags == W::default() {
            return std::mem::swap(&mut lists[0], &mut self.scratch);
        }
        // As a number, a bottom's tags grow with how many are set. So each class is a range, and
        // neighbours of equal weight share a list.
        let higher_tag = 1 << tags.into().ilog2();
        let mut least = 0;
        for (class, greatest) in [0, higher_tag, tags.into()].into_iter().enumerate() {
            if set.weights.get(class + 1) == Some(&set.weights[class]) {
                continue;
            }
            if set.weights[class] != 0 {
                let [low, high] = [least, greatest].map(|bound| W::truncate(bound.into()));
                lists[class].select_from(
                    simd,
                    &self.scratch,
                    #[inline(always)]
                    |words| {
                        (words & !tags, (words & tags).simd_ge(low) & (words & tags).simd_le(high))
                    },
                );
            }
            least = greatest + 1;
        }
    }
}
