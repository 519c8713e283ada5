//! Groups members by the busy diagonals that they use, and matches each group against only the
//! queries that leave those diagonals free.

use csp_core::StopReason;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{Block, Pairs};
use super::control::Control;
use super::fold::BitMove;
use super::lanes::{self, Lanes, Word};
use super::layout::QueryLayout;
use super::list::List;

/// Later diagonals are less busy, so after this many with too few users the rest are not tried.
const MOST_MISSES: usize = 2;
/// With fewer queries, splitting a block's members costs more than the look-ups that it saves.
const FEWEST_QUERIES: usize = 250;

/// Signatures of the two halves. The more numerous are the members, since the more blocks there
/// are, the more diagonals the members of each can have in common.
#[derive(Debug, Default)]
pub(super) struct Group<W: Word> {
    pub(super) members: List<W>,
    pub(super) queries: List<W>,
    /// Where members are written while they are being filtered.
    pub(super) spare: List<W>,
}

impl<W: Word> Group<W> {
    /// A group, and a spare one for each diagonal that it could be split on.
    pub(super) fn stack() -> Vec<Self> {
        (0..=W::BITS).map(|_| Self::default()).collect()
    }
}

/// The bits of a group's signatures that matter.
#[derive(Clone, Copy)]
pub(super) struct Diagonals<'a, W> {
    /// Those that a member and a query can clash on.
    pub(super) contested: W,
    /// The same one by one, from the likeliest to clash. With none, the group is not split.
    pub(super) busiest: &'a [W],
    /// Those of a member that decide its weight.
    pub(super) tags: W,
}

pub(super) struct Sieve<'a, S: Simd> {
    pub(super) block: &'a mut Block<S>,
    pub(super) control: &'a Control<'a>,
    pub(super) diagonals: Diagonals<'a, u32>,
    /// The disjoint pairs found so far.
    pub(super) pairs: Pairs,
}

impl<S: Simd> Sieve<'_, S> {
    const BLOCK: usize = Block::<S>::CAPACITY;
    /// Fewer members are better pooled with others, though they then meet about twice the queries.
    const FEWEST_IN_A_BLOCK: usize = Self::BLOCK * 5 / 8;
    /// About half of the members use a busy diagonal, and those must be worth a block.
    const FEWEST_TO_SPLIT: usize = 2 * Self::FEWEST_IN_A_BLOCK;

    /// Matches the first of the `groups`.
    #[inline(always)]
    pub(super) fn run(mut self, simd: S, groups: &mut [Group<u32>]) -> Result<Pairs, StopReason> {
        let (layout, fold) = QueryLayout::of(self.diagonals.contested);
        let queries = &mut groups[0].queries;
        let len = queries.len;
        let slots = queries.slots_mut();
        for at in (0..len).step_by(Lanes::<u32, S>::LEN) {
            let words = lanes::load(simd, slots, at);
            lanes::store::<u32, S>(fold.many::<S>(words, words), slots, at);
        }

        self.match_full_blocks(simd, &layout, self.diagonals.busiest, groups)?;
        if !groups[0].members.is_empty() {
            self.match_block(simd, &layout, &mut groups[0])?;
        }
        Ok(self.pairs)
    }

    /// Matches and removes members until too few are left for a block. The caller takes those back
    /// and pools them with others: its queries include all that could fit them.
    #[simd]
    fn match_full_blocks(
        &mut self,
        simd: S,
        layout: &QueryLayout,
        busiest: &[u32],
        groups: &mut [Group<u32>],
    ) -> Result<(), StopReason> {
        let [group, deeper @ ..] = groups else { unreachable!("each diagonal has a group") };
        let mut misses = 0;
        for (turn, &diagonal) in busiest.iter().enumerate() {
            if group.members.len < Self::FEWEST_TO_SPLIT
                || group.queries.len < FEWEST_QUERIES
                || misses == MOST_MISSES
            {
                break;
            }
            let users = &mut deeper[0];
            group.members.split(simd, diagonal, &mut users.members, &mut group.spare);
            if users.members.len < Self::FEWEST_IN_A_BLOCK {
                misses += 1;
                continue;
            }
            std::mem::swap(&mut group.members, &mut group.spare);
            let mut layout = *layout;
            let BitMove { from, to } = layout.remove(diagonal);
            users.queries.select_from(
                simd,
                &group.queries,
                #[inline(always)]
                |words| {
                    let moved = words ^ (from | to);
                    let stays = lanes::lacking::<u32, S>(words, from);
                    (stays.select(words, moved), lanes::lacking::<u32, S>(words, to))
                },
            );
            self.match_full_blocks(simd, &layout, &busiest[turn + 1..], deeper)?;
            group.members.extend(&deeper[0].members);
        }
        while group.members.len >= Self::FEWEST_IN_A_BLOCK {
            self.match_block(simd, layout, group)?;
        }
        Ok(())
    }

    /// Matches and removes the last members, up to a block of them.
    #[inline(always)]
    fn match_block(
        &mut self,
        simd: S,
        layout: &QueryLayout,
        Group { members, queries, .. }: &mut Group<u32>,
    ) -> Result<(), StopReason> {
        self.control.check()?;
        let start = members.len.saturating_sub(Self::BLOCK);
        members.reserve(Self::BLOCK);
        self.block.fill(
            simd,
            &members.slots()[start..],
            members.len - start,
            self.diagonals.tags,
            layout,
        );
        for (pairs, found) in self.pairs.iter_mut().zip(self.block.count_fits(simd, queries)) {
            *pairs += found;
        }
        members.len = start;
        Ok(())
    }
}
