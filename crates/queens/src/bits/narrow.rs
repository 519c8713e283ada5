//! Brings signatures down to the 32 bits that the sieve takes.
//!
//! Once members are split by whether they use a diagonal, neither part needs its bit: the users
//! meet only the queries that leave it free, and the others cannot clash on it. So members are
//! split on the busiest diagonals, as the sieve would do anyway, until the rest fit.

use std::any::Any;

use csp_core::StopReason;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{Block, Pairs};
use super::control::Control;
use super::fold::Fold;
use super::lanes::{self, Lanes, Word};
use super::list::List;
use super::sieve::{Diagonals, Group, Sieve};

/// So many tests of a vector of members take as long as filling and using one block.
const TESTS_FOR_A_BLOCK: usize = 1000;
/// A group that must first be split would end in several blocks.
const TESTS_FOR_A_SPLIT: usize = 6 * TESTS_FOR_A_BLOCK;
/// With fewer members, ranking the diagonals costs more than sieving on them saves.
const FEWEST_WORTH_RANKING: usize = 768;

/// One thread's memory for matching halves.
pub(super) struct Matcher<S: Simd> {
    block: Block<S>,
    groups: Vec<Group<u32>>,
    /// What a pair stands for, by the number of tags that its member has.
    weights: [u8; 3],
    solutions: u64,
}

impl<S: Simd> Matcher<S> {
    pub(super) fn new(simd: S) -> Self {
        Self { block: Block::new(simd), groups: Group::stack(), weights: [0; 3], solutions: 0 }
    }

    /// Whether [`count`](Self::count) needs the busiest diagonals, to split the group on.
    #[inline(always)]
    pub(super) fn may_split<W: Word>(group: &Group<W>) -> bool {
        let may_be_wide = W::BITS > u32::BITS as usize;
        group.members.len >= FEWEST_WORTH_RANKING
            || (may_be_wide && tests::<W, S>(group) > TESTS_FOR_A_SPLIT)
    }

    /// The solutions that the disjoint pairs in the first of the `groups` stand for.
    pub(super) fn count<W: Word>(
        &mut self,
        simd: S,
        groups: &mut [Group<W>],
        diagonals: Diagonals<'_, W>,
        weights: [u8; 3],
        control: &Control<'_>,
    ) -> Result<u64, StopReason> {
        self.weights = weights;
        self.solutions = 0;
        self.split(simd, groups, diagonals, control)?;
        Ok(self.solutions)
    }

    #[simd]
    fn split<W: Word>(
        &mut self,
        simd: S,
        groups: &mut [Group<W>],
        mut diagonals: Diagonals<'_, W>,
        control: &Control<'_>,
    ) -> Result<(), StopReason> {
        let [group, deeper @ ..] = groups else { unreachable!("each diagonal has a group") };
        loop {
            let Diagonals { contested, busiest, tags } = diagonals;
            let [low, high] = halves(contested | tags);
            let merged_tag = self.tag_to_merge(tags);
            let fits = low.count_ones() + (high ^ merged_tag).count_ones() <= u32::BITS;
            if tests::<W, S>(group) <= if fits { TESTS_FOR_A_BLOCK } else { TESTS_FOR_A_SPLIT } {
                self.try_each_pair(simd, group, contested, tags);
                return Ok(());
            }
            if let Some(mut fold) = Fold::new(high ^ merged_tag, !low) {
                let mut weights = self.weights;
                if merged_tag != 0 {
                    fold.require(merged_tag >> 1, merged_tag);
                    weights = [weights[1], weights[2], 0];
                }
                let pairs = self.sieve(simd, group, &fold, diagonals, control)?;
                for (pairs, weight) in pairs.into_iter().zip(weights) {
                    self.solutions += pairs * u64::from(weight);
                }
                return Ok(());
            }

            let diagonal = busiest[0];
            diagonals = Diagonals { contested: contested ^ diagonal, busiest: &busiest[1..], tags };
            let users = &mut deeper[0];
            group.members.split(simd, diagonal, &mut users.members, &mut group.spare);
            std::mem::swap(&mut group.members, &mut group.spare);
            users.queries.select_from(
                simd,
                &group.queries,
                #[inline(always)]
                |words| (words, lanes::lacking::<W, S>(words, diagonal)),
            );
            self.split(simd, deeper, diagonals, control)?;
        }
    }

    /// Where one tag weighs as much as none, a single bit for having both saves a split. If they
    /// are neighbours in the high half, this is the upper one there, and otherwise 0.
    #[inline(always)]
    fn tag_to_merge<W: Word>(&self, tags: W) -> u32 {
        let [_, high] = halves(tags);
        if self.weights[0] == self.weights[1] { high & high << 1 } else { 0 }
    }

    #[inline(always)]
    fn try_each_pair<W: Word>(&mut self, simd: S, group: &Group<W>, contested: W, tags: W) {
        if group.queries.is_empty() {
            return;
        }
        let lanes = Lanes::<W, S>::LEN;
        for (vector, members) in group.members.chunks(lanes).enumerate() {
            let words = lanes::load(simd, group.members.slots(), vector * lanes) & contested;
            let mut fits = Lanes::<W, S>::splat(simd, W::default());
            for &query in group.queries.iter() {
                fits = lanes::lacking::<W, S>(words, query).select(fits + W::truncate(1), fits);
            }
            for (&member, &fits) in members.iter().zip(fits.as_slice()) {
                let weight = self.weights[(member & tags).into().count_ones() as usize];
                self.solutions += fits.into() * u64::from(weight);
            }
        }
    }

    #[inline(always)]
    fn sieve<W: Word>(
        &mut self,
        simd: S,
        group: &mut Group<W>,
        fold: &Fold<u32>,
        diagonals: Diagonals<'_, W>,
        control: &Control<'_>,
    ) -> Result<Pairs, StopReason> {
        let folded = |word: W| {
            let [low, high] = halves(word);
            fold.one(low, high)
        };
        let busiest: Vec<u32> = diagonals.busiest.iter().map(|&bit| folded(bit)).collect();
        fold_list(simd, fold, &mut group.members, &mut self.groups[0].members);
        fold_list(simd, fold, &mut group.queries, &mut self.groups[0].queries);
        let diagonals = Diagonals {
            contested: folded(diagonals.contested),
            busiest: &busiest,
            tags: folded(diagonals.tags),
        };
        let Self { block, groups, .. } = self;
        Sieve { block, control, diagonals, pairs: Pairs::default() }.run(simd, groups)
    }
}

/// The tests that it takes to try each pair.
#[inline(always)]
fn tests<W: Word, S: Simd>(group: &Group<W>) -> usize {
    group.members.len.div_ceil(Lanes::<W, S>::LEN) * group.queries.len
}

/// The low and the high 32 bits.
#[inline(always)]
fn halves<W: Word>(word: W) -> [u32; 2] {
    [word.into() as u32, (word.into() >> u32::BITS) as u32]
}

/// Folds each word's high half, if it has one, into its low half.
#[inline(always)]
fn fold_list<W: Word, S: Simd>(
    simd: S,
    fold: &Fold<u32>,
    wide: &mut List<W>,
    narrow: &mut List<u32>,
) {
    if let Some(already_narrow) = (wide as &mut dyn Any).downcast_mut() {
        return std::mem::swap(already_narrow, narrow);
    }
    let lanes = Lanes::<u32, S>::LEN;
    let halves: &[u32] = bytemuck::cast_slice(wide.slots());
    let slots = narrow.restart(wide.len);
    for at in (0..wide.len).step_by(lanes) {
        let one = lanes::load::<u32, S>(simd, halves, 2 * at);
        let (even, odd) = one.deinterleave(lanes::load::<u32, S>(simd, halves, 2 * at + lanes));
        let [low, high] = if cfg!(target_endian = "little") { [even, odd] } else { [odd, even] };
        lanes::store::<u32, S>(fold.many::<S>(low, high), slots, at);
    }
    narrow.len = wide.len;
}
