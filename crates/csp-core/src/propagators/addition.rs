//! `weight * x + y == z`, on different variables that each span under 64 values. A few more *addends* may
//! be added to `y`, if that sum spans under 64 too. Domain consistent.
//!
//! 1. The addends join `y` one at a time, which gives the word of each partial sum.
//! 2. For each value of `x`, the last of those words is shifted onto that of `z`. A value stays if it is in
//!    some overlap.
//! 3. The same goes back through the addends, each with the partial sums before and after it.

use super::bit_view::BitView;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::{Domains, IntVar};

/// Sums and differences of the terms must fit 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Addition<const ADDENDS: usize> {
    weight: i64,
    vars: [IntVar; 3],
    addends: [IntVar; ADDENDS],
    bit_views: Option<([BitView; 3], [BitView; ADDENDS])>,
    /// How far a bit of the last partial sum is below the bit of `z` that it gives, at the first bit of `x`.
    least_distance: i64,
    /// Whether some sum is so far from `z` that a rotation would bring it round to one of its values.
    may_wrap: bool,
}

/// The values of `term + rest == total` that are in some solution.
struct Supported {
    terms: u64,
    rests: u64,
    totals: u64,
}

impl Supported {
    /// `distance_at` says how far a bit of the rest is below the total's, at a bit of the term.
    #[inline(always)]
    fn among(
        [terms, rests, totals]: [u64; 3],
        distance_at: impl Fn(i64) -> i64,
        may_wrap: bool,
    ) -> Self {
        let mut supported = Self { terms: 0, rests: 0, totals: 0 };
        for bit in bitmap::ones(terms) {
            let distance = distance_at(bit as i64);
            // A rotation takes a third of the steps of a shift in either direction.
            let moved = if may_wrap {
                bitmap::shifted(rests, distance)
            } else {
                rests.rotate_left(distance as u32)
            };
            let sums = moved & totals;
            supported.terms |= u64::from(sums != 0) << bit;
            supported.rests |= sums.rotate_right(distance as u32);
            supported.totals |= sums;
        }
        supported
    }
}

impl<const ADDENDS: usize> Addition<ADDENDS> {
    pub(crate) fn new(weight: i64, [x, y, z]: [IntVar; 3], addends: [IntVar; ADDENDS]) -> Self {
        Self {
            weight,
            vars: [x, y, z],
            addends,
            bit_views: None,
            least_distance: 0,
            may_wrap: true,
        }
    }
}

impl<const ADDENDS: usize> Propagator for Addition<ADDENDS> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let [x, y, z] = self.vars;
        let sum_at = |end: fn(&Domains, IntVar) -> i64| {
            let addends: i64 = self.addends.iter().map(|&addend| end(setup, addend)).sum();
            self.weight * end(setup, x) + end(setup, y) + addends
        };
        let least = sum_at(Domains::min);
        let greatest = sum_at(Domains::max);
        self.least_distance = least - setup.min(z);
        self.may_wrap = (setup.max(z) - least).max(greatest - setup.min(z)) >= WORD_BITS as i64;

        let bit_view = |var| BitView::new(var, setup.min(var), setup);
        self.bit_views = Some((self.vars.map(bit_view), self.addends.map(bit_view)));
        setup.watch_all(self.vars, Event::Any);
        setup.watch_all(self.addends, Event::Any);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let ([x, y, z], addends) = self.bit_views.as_ref().expect("`setup` has made the views");
        let xs = x.bits(context);
        let zs = z.bits(context);

        // Rule 1.
        let mut partial_sums = y.bits(context);
        let mut sums_before = [0; ADDENDS];
        for (addend, before) in addends.iter().zip(&mut sums_before) {
            *before = std::mem::take(&mut partial_sums);
            for bit in bitmap::ones(addend.bits(context)) {
                partial_sums |= *before << bit;
            }
        }

        // Rule 2.
        let distance_at = |bit| self.least_distance + self.weight * bit;
        let mut kept = match self.may_wrap {
            true => Supported::among([xs, partial_sums, zs], distance_at, true),
            false => Supported::among([xs, partial_sums, zs], distance_at, false),
        };
        x.remove(context, !kept.terms)?;
        if kept.totals != zs {
            z.remove(context, !kept.totals)?;
        }
        // Clearing the lowest bit of a single value leaves nothing.
        let are_terms_fixed =
            (kept.terms & (kept.terms - 1)) | (kept.rests & (kept.rests - 1)) == 0;

        // Rule 3.
        if kept.rests != partial_sums {
            for (addend, before) in addends.iter().zip(sums_before).rev() {
                let words = [addend.bits(context), before, kept.rests];
                kept = Supported::among(words, |bit| bit, false);
                addend.remove(context, !kept.terms)?;
            }
            y.remove(context, !kept.rests)?;
        }
        Ok(if are_terms_fixed && ADDENDS == 0 { Status::Entailed } else { Status::AtFixpoint })
    }
}
