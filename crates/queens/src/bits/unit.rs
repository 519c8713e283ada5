//! Counts one set of columns: generate its halves, match them, and weigh the pairs.

use csp_core::StopReason;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::{self, ColumnBits, Ranks};
use super::control::Control;
use super::encoding::Encoding;
use super::generate::{Jobs, generate};
use super::lanes::{self, Word};
use super::narrow::Matcher;
use super::plan::{BOTTOM, ColumnSet, TOP};
use super::sieve::{Diagonals, Group};
use super::tables::HalfTables;

/// What all the units of a case share.
pub(super) struct PreparedCase<'a, W: Word, const WORDS: usize> {
    pub(super) encoding: Encoding<W, WORDS>,
    pub(super) width: usize,
    pub(super) ranks: &'a Ranks,
    /// Tables over all columns. Without them, each set builds small ones over its own.
    pub(super) tables: Option<&'a [HalfTables<W, WORDS>; 2]>,
    pub(super) control: &'a Control<'a>,
}

/// One thread's memory, reused from set to set.
pub(super) struct UnitWorker<W: Word, S: Simd, const WORDS: usize> {
    own_tables: HalfTables<W, WORDS>,
    jobs: Vec<Jobs>,
    /// The first holds the set's halves: its tops as the queries, and its bottoms as the members.
    groups: Vec<Group<W>>,
    matcher: Matcher<S>,
}

impl<W: Word, S: Simd, const WORDS: usize> UnitWorker<W, S, WORDS> {
    pub(super) fn new(simd: S) -> Self {
        Self {
            own_tables: HalfTables::new(),
            jobs: Vec::new(),
            groups: Group::stack(),
            matcher: Matcher::new(simd),
        }
    }

    /// The number of solutions that the set stands for.
    #[simd]
    pub(super) fn count(
        &mut self,
        simd: S,
        case: &PreparedCase<'_, W, WORDS>,
        set: ColumnSet,
    ) -> Result<u64, StopReason> {
        self.generate(simd, case, TOP, set.top_columns)?;
        if self.groups[0].queries.is_empty() {
            return Ok(0);
        }
        self.generate(simd, case, BOTTOM, columns::all(case.width) ^ set.top_columns)?;

        let tags = case.encoding.tags;
        let Group { members, queries, spare } = &mut self.groups[0];
        let mut weights = set.weights;
        if weights[0] == 0 {
            // A bottom with no tag adds nothing. Once those are gone, any weight will do for them.
            weights[0] = weights[1];
            spare.select_from(
                simd,
                members,
                #[inline(always)]
                |words| (words, !lanes::lacking::<W, S>(words, tags)),
            );
            std::mem::swap(members, spare);
        }
        // Only members can have tags. Without any, the tops may as well be the members.
        if tags == W::default() && members.len < queries.len {
            std::mem::swap(members, queries);
        }

        let may_be_split = Matcher::<S>::may_split(&self.groups[0]);
        let busiest =
            if may_be_split { case.encoding.busiest_first(set.top_columns) } else { Vec::new() };
        let contested = case.encoding.contested(set.top_columns);
        let diagonals = Diagonals { contested, busiest: &busiest, tags };
        self.matcher.count(simd, &mut self.groups, diagonals, weights, case.control)
    }

    /// Lists one half's placements on `set` in the first group.
    #[inline(always)]
    fn generate(
        &mut self,
        simd: S,
        case: &PreparedCase<'_, W, WORDS>,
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
        let Group { members, queries, .. } = &mut self.groups[0];
        let halves = if half == TOP { queries } else { members };
        generate(simd, tables, set, case.ranks, &mut self.jobs, halves);
        Ok(())
    }
}
