//! Lists the ways to fill a half with a given set of columns.
//!
//! They are the pairs of a placement of its thin band and one of its thick band, on sets that make
//! up the given one, whose masks are disjoint.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::band::Span;
use super::columns::{self, ColumnBits, Ranks};
use super::lanes::{self, Lanes, Word};
use super::list::List;
use super::tables::HalfTables;

/// Room is made for all the pairs of this many jobs at once, though few of them will fit.
const JOBS_AT_ONCE: usize = 64;

/// Fills `halves` with the first word of every placement that uses the columns `set`.
///
/// Nested loops over lists this short would spend their time mispredicting their ends. So the work
/// is first written out as jobs, sorted by the length of their thin list.
#[simd]
pub(super) fn generate<W: Word, S: Simd, const WORDS: usize>(
    simd: S,
    tables: &HalfTables<W, WORDS>,
    set: ColumnBits,
    ranks: &Ranks,
    jobs: &mut Vec<Jobs>,
    halves: &mut List<W>,
) {
    halves.len = 0;
    if set == 0 {
        return halves.extend(&[W::default()]);
    }
    let HalfTables { thin, thick, fold, .. } = tables;
    if jobs.len() <= thin.longest_list() {
        jobs.resize_with(thin.longest_list() + 1, Jobs::default);
    }
    for thin_set in columns::subsets(set, thin.rows()) {
        let thin = thin.lists()[ranks.of(thin_set)];
        jobs[thin.len as usize].push::<W, S>(simd, thin, thick.lists()[ranks.of(set ^ thin_set)]);
    }

    for (thin_len, jobs) in jobs.iter_mut().enumerate() {
        for jobs in jobs.slots[..jobs.len].chunks(JOBS_AT_ONCE) {
            if WORDS == 1 || fold.is_some() {
                run::<W, S, WORDS, true>(simd, tables, jobs, thin_len, halves);
            } else {
                run::<W, S, WORDS, false>(simd, tables, jobs, thin_len, halves);
            }
        }
        jobs.len = 0;
    }
}

#[inline(always)]
fn run<W: Word, S: Simd, const WORDS: usize, const IS_FOLDED: bool>(
    simd: S,
    tables: &HalfTables<W, WORDS>,
    jobs: &[u64],
    thin_len: usize,
    halves: &mut List<W>,
) {
    let thin = tables.thin.words();
    let thick = tables.thick.words();
    let kept = tables.fold.as_ref().map_or(!W::default(), |fold| fold.kept);
    halves.reserve(jobs.len() * thin_len * Lanes::<W, S>::LEN);
    let mut len = halves.len;
    let slots = halves.slots_mut();
    for &job in jobs {
        let (thin_start, thick_start) = Jobs::unpack(job);
        let first = lanes::load(simd, thick[0], thick_start);
        let second =
            if IS_FOLDED { None } else { Some(lanes::load(simd, thick[WORDS - 1], thick_start)) };
        let many = ThickVector::<W, S> { first, second, unfolded: first & kept };

        // With a constant number, the loop is unrolled and its bounds are checked once.
        let mut at = thin_start;
        for _ in 0..thin_len / 4 {
            len += many.join::<WORDS, 4>(thin, at, &mut slots[len..]);
            at += 4;
        }
        if thin_len % 4 >= 2 {
            len += many.join::<WORDS, 2>(thin, at, &mut slots[len..]);
            at += 2;
        }
        if thin_len % 2 == 1 {
            len += many.join::<WORDS, 1>(thin, at, &mut slots[len..]);
        }
    }
    halves.len = len;
}

/// Some placements of the thick band.
struct ThickVector<W: Word, S: Simd> {
    first: Lanes<W, S>,
    /// `None` if it is folded into the first word.
    second: Option<Lanes<W, S>>,
    /// The first word, less what is folded into it.
    unfolded: Lanes<W, S>,
}

impl<W: Word, S: Simd> ThickVector<W, S> {
    /// Writes the halves that these make with `LEN` thin placements, and returns how many they are.
    #[inline(always)]
    fn join<const WORDS: usize, const LEN: usize>(
        &self,
        thin: [&[W]; WORDS],
        start: usize,
        slots: &mut [W],
    ) -> usize {
        let firsts = &thin[0][start..start + LEN];
        let lasts = &thin[WORDS - 1][start..start + LEN];
        let slots = &mut slots[..LEN * Lanes::<W, S>::LEN];
        let mut found = 0;
        for (&first, &last) in firsts.iter().zip(lasts) {
            let fits = match self.second {
                None => lanes::lacking::<W, S>(self.first, last),
                Some(second) => lanes::disjoint::<W, S, 2>([self.first, second], [first, last]),
            };
            found += lanes::store_chosen::<W, S>(self.unfolded | first, fits, slots, found);
        }
        found
    }
}

/// Each job is where a thin list starts, and where a vector of the thick list to pair it with does.
#[derive(Debug, Default)]
pub(super) struct Jobs {
    slots: Vec<u64>,
    len: usize,
}

impl Jobs {
    /// Writes eight jobs at a time, so that the usual number takes no unpredictable branch.
    #[inline(always)]
    fn push<W: Word, S: Simd>(&mut self, simd: S, thin: Span, thick: Span) {
        let lanes = Lanes::<W, S>::LEN;
        let mut jobs = u64x8::from_fn(simd, |job| (job * lanes) as u64)
            + (u64::from(thin.start) << 32 | u64::from(thick.start));
        let mut at = self.len;
        let end = at + (thick.len as usize).div_ceil(lanes);
        self.len = end;
        loop {
            let Some(slots) = self.slots.get_mut(at..at + 8) else {
                self.grow();
                continue;
            };
            jobs.store_slice(slots);
            jobs += 8 * lanes as u64;
            at += 8;
            if at >= end {
                return;
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.resize(2 * self.slots.len() + 8, 0);
    }

    #[inline(always)]
    fn unpack(job: u64) -> (usize, usize) {
        ((job >> 32) as usize, job as u32 as usize)
    }
}
