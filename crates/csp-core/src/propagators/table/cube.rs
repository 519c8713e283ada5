//! Allowed rows of three columns, of which two span few values, as a cube of bits. Each value of the
//! widest column has a *plane*, with a *lane* for each value of the second and a bit in that for each
//! value of the third. It keeps no state, and takes one loop where compact-table takes six.
//!
//! 1. The pairs that the second and the third variable still have are a mask over a plane.
//! 2. A value of the first stays if its plane meets the mask. The others keep what those planes have
//!    within it.

use std::sync::Arc;

use super::span::ColumnSpan;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::BitView;
use crate::sorting;
use crate::store::IntVar;

/// A plane is `SIDE` by `SIDE` bits, in `W` words.
#[derive(Clone, Debug)]
pub(super) struct Cube<const SIDE: usize, const W: usize> {
    planes: Arc<[[u64; W]]>,
    /// The columns' positions in a row, with the widest first. The lists below are in this order.
    positions: [usize; 3],
    spans: [ColumnSpan; 3],
    vars: [IntVar; 3],
    bit_views: Option<[BitView; 3]>,
    is_aliased: bool,
    /// Whether the variables have been kept to the spans.
    has_run: Trailed,
}

impl<const SIDE: usize, const W: usize> Cube<SIDE, W> {
    const LANES_IN_A_WORD: usize = WORD_BITS / SIDE;
    const FIRST_LANE: u64 = (1 << SIDE) - 1;
    /// The first bit of each lane. A product with it copies one lane to all, and sums all into the last.
    const FIRST_BITS: u64 = u64::MAX / Self::FIRST_LANE;
    /// Bit `i` of each lane `i`.
    const DIAGONAL: u64 = {
        let mut diagonal = 0;
        let mut lane = 0;
        while lane < Self::LANES_IN_A_WORD {
            diagonal |= 1 << (lane * SIDE + lane);
            lane += 1;
        }
        diagonal
    };

    /// `None` if the rows do not fit.
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        if width != 3 {
            return None;
        }
        let by_position =
            [ColumnSpan::of(rows, 0)?, ColumnSpan::of(rows, 1)?, ColumnSpan::of(rows, 2)?];
        let mut positions = [0, 1, 2];
        sorting::sort_by_key(&mut positions, |&position| WORD_BITS - by_position[position].values);
        let spans = positions.map(|position| by_position[position]);
        if spans[1].values > SIDE {
            return None;
        }

        let mut planes = vec![[0; W]; spans[0].values];
        for row in rows {
            let [plane, lane, bit] =
                positions.map(|position| (row[position] - by_position[position].first) as usize);
            planes[plane][lane / Self::LANES_IN_A_WORD] |= bitmap::bit(lane * SIDE + bit);
        }
        Some(Self {
            planes: planes.into(),
            positions,
            spans,
            vars: [0.into(); 3],
            bit_views: None,
            is_aliased: false,
            has_run: Trailed::default(),
        })
    }

    pub(super) fn on(&self, vars: &[IntVar]) -> Self {
        Self { vars: self.positions.map(|position| vars[position]), ..self.clone() }
    }

    /// The first bit of each lane that has any. Adding to a lane's lower bits carries into its last.
    #[inline(always)]
    fn occupied(word: u64) -> u64 {
        let lower_bits = Self::FIRST_BITS * (Self::FIRST_LANE >> 1);
        (((word & lower_bits) + lower_bits) | word) >> (SIDE - 1) & Self::FIRST_BITS
    }

    /// A plane with the same bits in each of some lanes.
    #[inline(always)]
    fn product(lanes: u64, bits: u64) -> [u64; W] {
        std::array::from_fn(|word| {
            let in_word = lanes >> (word * Self::LANES_IN_A_WORD);
            Self::occupied((in_word * Self::FIRST_BITS) & Self::DIAGONAL) * bits
        })
    }

    /// The lanes of a plane that have a bit, and the bits that some lane has.
    #[inline(always)]
    fn projections(plane: [u64; W]) -> [u64; 2] {
        let mut lanes = 0;
        let mut bits = 0;
        for (word, pairs) in plane.into_iter().enumerate() {
            let on_diagonal = (Self::occupied(pairs) * Self::FIRST_LANE) & Self::DIAGONAL;
            let in_word = on_diagonal.wrapping_mul(Self::FIRST_BITS) >> (WORD_BITS - SIDE);
            lanes |= in_word << (word * Self::LANES_IN_A_WORD);
            bits |= pairs;
        }
        for halving in 1..=Self::LANES_IN_A_WORD.ilog2() {
            bits |= bits >> (WORD_BITS >> halving);
        }
        [lanes, bits & Self::FIRST_LANE]
    }

    #[cold]
    fn keep_within_spans(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        for (var, span) in self.vars.into_iter().zip(self.spans) {
            span.confine(context, var)?;
        }
        context.set_word(self.has_run, 1);
        Ok(())
    }
}

impl<const SIDE: usize, const W: usize> Propagator for Cube<SIDE, W> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.vars, Event::Any);
        let bit_view =
            |column: usize| BitView::new(self.vars[column], self.spans[column].first, setup);
        self.bit_views = Some(std::array::from_fn(bit_view));
        self.is_aliased = setup.is_aliased();
        self.has_run = setup.trailed(0);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if context.word(self.has_run) == 0 {
            self.keep_within_spans(context)?;
        }
        let [x, y, z] = self.bit_views.as_ref().expect("`setup` has made the views");
        let xs = x.bits(context);
        let ys = y.bits(context);
        let zs = z.bits(context);

        let pairs = Self::product(ys, zs);
        let mut kept_xs = 0;
        let mut kept_pairs = [0; W];
        for bit in bitmap::ones(xs) {
            let plane = &self.planes[bit];
            let mut any_pair = 0;
            for word in 0..W {
                any_pair |= plane[word] & pairs[word];
                kept_pairs[word] |= plane[word] & pairs[word];
            }
            kept_xs |= u64::from(any_pair != 0) << bit;
        }
        let [kept_ys, kept_zs] = Self::projections(kept_pairs);

        if (xs ^ kept_xs) | (ys ^ kept_ys) | (zs ^ kept_zs) != 0 {
            x.remove(context, !kept_xs)?;
            y.remove(context, !kept_ys)?;
            z.remove(context, !kept_zs)?;
        }

        // Filtering one view of a variable can fix another, which must then be looked at again.
        let open = [kept_xs, kept_ys, kept_zs].map(|kept| u8::from(kept & (kept - 1) != 0));
        let is_entailed = open[0] + open[1] + open[2] <= 1 && !self.is_aliased;
        Ok(if is_entailed { Status::Entailed } else { Status::AtFixpoint })
    }
}
