//! Groups tops by the busy diagonals that they use, and matches each group against only the
//! bottoms that leave those diagonals free.

use csp_core::StopReason;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::Block;
use super::control::Control;
use super::lanes::{self, List, SignatureWord};

/// Bottoms' signatures, in a list for each weight.
pub(super) type Bottoms<W> = [List<W>; 3];

/// Later diagonals are less busy, so after this many with too few users the rest are not tried.
const MOST_MISSES: usize = 2;

pub(super) struct Sieve<'a, W, S: Simd, const BYTES: usize> {
    pub(super) block: &'a mut Block<S, BYTES>,
    pub(super) control: &'a Control<'a>,
    pub(super) signature: W,
    pub(super) tops: &'a mut List<W>,
    pub(super) scratch: &'a mut List<W>,
    /// The disjoint pairs found so far, for each list of bottoms.
    pub(super) pairs: [u64; 3],
}

impl<W: SignatureWord, S: Simd, const BYTES: usize> Sieve<'_, W, S, BYTES> {
    const BLOCK: usize = Block::<S, BYTES>::CAPACITY;
    /// With fewer tops, a diagonal's users would seldom fill a block.
    pub(super) const FEWEST_TOPS: usize = Self::BLOCK * 3 / 2;

    /// Matches all the tops against `levels[0]`. The other levels are scratch space, one for each
    /// of the `diagonals`.
    #[inline(always)]
    pub(super) fn run(
        mut self,
        simd: S,
        diagonals: &[W],
        levels: &mut [Bottoms<W>],
    ) -> Result<[u64; 3], StopReason> {
        self.match_full_blocks(simd, 0, diagonals, levels)?;
        if !self.tops.is_empty() {
            self.match_last_tops(simd, &levels[0])?;
        }
        Ok(self.pairs)
    }

    /// Matches and removes tops from `start` on, until less than a block is left. The caller takes
    /// those back and pools them with others: its bottoms include all that could fit them.
    #[simd]
    fn match_full_blocks(
        &mut self,
        simd: S,
        start: usize,
        diagonals: &[W],
        levels: &mut [Bottoms<W>],
    ) -> Result<(), StopReason> {
        let [bottoms, deeper @ ..] = levels else { unreachable!("each diagonal has a level") };
        let mut misses = 0;
        for (turn, &diagonal) in diagonals.iter().enumerate() {
            if self.tops.len - start < Self::FEWEST_TOPS || misses == MOST_MISSES {
                break;
            }
            let users = self.move_users_last(simd, start, diagonal);
            if self.tops.len - users < Self::BLOCK {
                misses += 1;
                continue;
            }
            for (free, all) in deeper[0].iter_mut().zip(&*bottoms) {
                free.select_from(
                    simd,
                    all,
                    #[inline(always)]
                    |words| (words, (words & diagonal).simd_eq(W::default())),
                );
            }
            self.match_full_blocks(simd, users, &diagonals[turn + 1..], deeper)?;
        }
        while self.tops.len - start >= Self::BLOCK {
            self.match_block(simd, self.tops.len - Self::BLOCK, bottoms)?;
        }
        Ok(())
    }

    /// Reorders the tops from `start` on, and returns where those that use `diagonal` now begin.
    #[inline(always)]
    fn move_users_last(&mut self, simd: S, start: usize, diagonal: W) -> usize {
        let end = self.tops.len;
        self.scratch.len = 0;
        self.scratch.reserve(end - start);
        let tops = self.tops.slots.as_mut_slice();
        let scratch = self.scratch.slots.as_mut_slice();
        let mut others_end = start;
        let mut users = 0;
        for (at, live) in lanes::vectors::<W, S>(start..end) {
            let words = lanes::load(simd, tops, at);
            let is_free = (words & diagonal).simd_eq(W::default());
            others_end += lanes::store_chosen::<W, S>(words, is_free, live, tops, others_end);
            users += lanes::store_chosen::<W, S>(words, !is_free, live, scratch, users);
        }
        tops[others_end..end].copy_from_slice(&scratch[..users]);
        others_end
    }

    /// Matches and removes the tops from `start` on.
    #[inline(always)]
    fn match_block(
        &mut self,
        simd: S,
        start: usize,
        bottoms: &Bottoms<W>,
    ) -> Result<(), StopReason> {
        self.control.check()?;
        self.block.fill(simd, &self.tops[start..], self.signature);
        for (pairs, bottoms) in self.pairs.iter_mut().zip(bottoms) {
            if !bottoms.is_empty() {
                *pairs += self.block.count_fits(simd, bottoms);
            }
        }
        self.tops.len = start;
        Ok(())
    }

    /// If the last tops would leave their block mostly empty, the bottoms go into blocks instead.
    #[inline(always)]
    fn match_last_tops(&mut self, simd: S, bottoms: &Bottoms<W>) -> Result<(), StopReason> {
        let cost = Block::<S, BYTES>::cost;
        let tops = self.tops.len;
        let sizes = bottoms.iter().map(|list| list.len);
        if cost(tops, sizes.clone().sum()) <= sizes.map(|size| cost(size, tops)).sum() {
            return self.match_block(simd, 0, bottoms);
        }
        for (pairs, bottoms) in self.pairs.iter_mut().zip(bottoms) {
            for bottoms in bottoms.chunks(Self::BLOCK) {
                self.block.fill(simd, bottoms, self.signature);
                *pairs += self.block.count_fits(simd, self.tops);
            }
        }
        Ok(())
    }
}
