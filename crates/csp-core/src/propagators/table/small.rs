//! A few hundred allowed rows, whose columns each span under 64 values. All the rows are `W` words,
//! so a mask is a few vector instructions and no branch.

use std::sync::Arc;

use super::span::ColumnSpan;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::BitView;
use crate::store::IntVar;

#[derive(Clone, Debug)]
struct SmallColumn<const W: usize> {
    span: ColumnSpan,
    /// The rows of each value of the span.
    masks: Box<[[u64; W]]>,
}

impl<const W: usize> SmallColumn<W> {
    /// `None` if there are no rows, or the column's values do not fit a word.
    fn new(rows: &[Vec<i64>], position: usize) -> Option<Self> {
        let span = ColumnSpan::of(rows, position)?;
        let mut masks = vec![[0; W]; span.values];
        for (row, values) in rows.iter().enumerate() {
            masks[(values[position] - span.first) as usize][row / WORD_BITS] |= bitmap::bit(row);
        }
        Some(Self { span, masks: masks.into() })
    }

    /// The rows that have one of some values.
    #[inline(always)]
    fn rows_of(&self, values: u64) -> [u64; W] {
        let mut rows = [0; W];
        for bit in bitmap::ones(values) {
            rows = std::array::from_fn(|word| rows[word] | self.masks[bit][word]);
        }
        rows
    }

    /// The values, among some, that are in no live row.
    #[inline(always)]
    fn unsupported(&self, values: u64, live: &[u64; W]) -> u64 {
        let mut unsupported = 0;
        for bit in bitmap::ones(values) {
            let mask = &self.masks[bit];
            let live_rows = (0..W).fold(0, |any, word| any | (mask[word] & live[word]));
            unsupported |= u64::from(live_rows == 0) << bit;
        }
        unsupported
    }
}

/// A comparison of arrays would be a call.
#[inline(always)]
fn is_empty<const W: usize>(rows: [u64; W]) -> bool {
    rows.into_iter().fold(0, |any, word| any | word) == 0
}

#[derive(Clone, Debug)]
pub(super) struct SmallTable<const W: usize> {
    columns: Arc<[SmallColumn<W>]>,
    vars: Vec<IntVar>,
    bit_views: Vec<BitView>,
    is_aliased: bool,
    /// For each column, the values that the live rows have taken account of.
    seen: Trailed,
    /// The live rows. There are none before the first run.
    live: Trailed,
}

impl<const W: usize> SmallTable<W> {
    /// `None` if the rows do not fit.
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        if width == 0 || rows.len() > W * WORD_BITS {
            return None;
        }
        let columns = (0..width).map(|position| SmallColumn::new(rows, position));
        Some(Self {
            columns: columns.collect::<Option<_>>()?,
            vars: Vec::new(),
            bit_views: Vec::new(),
            is_aliased: false,
            seen: Trailed::default(),
            live: Trailed::default(),
        })
    }

    pub(super) fn on(&self, vars: Vec<IntVar>) -> Self {
        Self { vars, ..self.clone() }
    }

    /// Keeps each variable between the least and the greatest value of its column.
    fn keep_within_columns(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        for (&var, column) in self.vars.iter().zip(self.columns.iter()) {
            column.span.confine(context, var)?;
        }
        Ok(())
    }
}

impl<const W: usize> Propagator for SmallTable<W> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let bit_view = |(&var, column): (&IntVar, &SmallColumn<W>)| {
            BitView::new(var, column.span.first, setup)
        };
        self.bit_views = self.vars.iter().zip(self.columns.iter()).map(bit_view).collect();
        self.is_aliased = setup.is_aliased();
        self.seen = setup.trailed_list(vec![0; self.vars.len()]);
        self.live = setup.trailed_list([0; W]);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let before: [u64; W] = context.words(self.live, W).try_into().expect("it has W words");
        let mut live = before;
        let mut changed = 0;
        let mut last_changed = 0;
        if is_empty(before) {
            self.keep_within_columns(context)?;
            live = [u64::MAX; W];
            // The first run filters every column, as if several had changed.
            changed = 2;
        }

        // Rule 1.
        let columns = || self.bit_views.iter().zip(self.columns.iter()).enumerate();
        for (position, (bit_view, column)) in columns() {
            let left = bit_view.bits(context);
            let seen = context.word(self.seen.nth(position));
            if left != seen {
                context.set_word(self.seen.nth(position), left);
                // Nothing has been seen before the first run.
                let lost = seen & !left;
                let rows = if lost != 0 && bitmap::size(lost) < bitmap::size(left) {
                    column.rows_of(lost).map(|rows| !rows)
                } else {
                    column.rows_of(left)
                };
                live = std::array::from_fn(|word| live[word] & rows[word]);
                changed += 1;
                last_changed = position;
            }
        }
        if is_empty(live) {
            return Err(context.conflict());
        }
        if is_empty(std::array::from_fn::<_, W, _>(|word| live[word] ^ before[word])) {
            return Ok(Status::AtFixpoint);
        }
        context.set_words(self.live, live);

        // Rule 2.
        let mut open = 0;
        for (position, (bit_view, column)) in columns() {
            let seen = context.word(self.seen.nth(position));
            let is_open = seen & (seen - 1) != 0;
            open += usize::from(is_open);
            // If just one column has lost values, each of its other values has kept all its rows.
            let is_only_change = changed == 1 && last_changed == position;
            if is_open & !is_only_change {
                let unsupported = column.unsupported(seen, &live);
                if unsupported != 0 {
                    context.set_word(self.seen.nth(position), seen ^ unsupported);
                    bit_view.remove(context, unsupported)?;
                }
            }
        }
        // Filtering one view of a variable can fix another, which must then be looked at again.
        Ok(if open <= 1 && !self.is_aliased { Status::Entailed } else { Status::AtFixpoint })
    }
}
