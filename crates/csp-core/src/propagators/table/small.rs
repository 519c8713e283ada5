//! A few hundred allowed rows, whose columns each span under 64 values. All the rows are `W` words,
//! so a mask is a few vector instructions and no branch.

use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::BitView;
use crate::store::IntVar;

#[derive(Clone, Debug)]
struct Column<const W: usize> {
    first: i64,
    /// The rows of each value from `first` up.
    masks: Box<[[u64; W]]>,
}

#[derive(Clone, Debug)]
pub(super) struct SmallTable<const W: usize> {
    columns: Arc<[Column<W>]>,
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
        let column = |position: usize| {
            let values = || rows.iter().map(|row| row[position]);
            let first = values().min()?;
            let span = Some(values().max()?.abs_diff(first)).filter(|&it| it < WORD_BITS as u64)?;
            let mut masks = vec![[0; W]; span as usize + 1];
            for (number, value) in values().enumerate() {
                masks[(value - first) as usize][number / WORD_BITS] |= bitmap::bit(number);
            }
            Some(Column { first, masks: masks.into() })
        };
        if width == 0 || rows.len() > W * WORD_BITS {
            return None;
        }
        let (columns, unset) = ((0..width).map(column).collect::<Option<_>>()?, Trailed::default());
        Some(Self {
            columns,
            vars: Vec::new(),
            bit_views: Vec::new(),
            is_aliased: false,
            seen: unset,
            live: unset,
        })
    }

    pub(super) fn on(&self, vars: Vec<IntVar>) -> Self {
        Self { vars, ..self.clone() }
    }
}

impl<const W: usize> Propagator for SmallTable<W> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let bit_view =
            |(&var, column): (&IntVar, &Column<W>)| BitView::new(var, column.first, setup);
        self.bit_views = self.vars.iter().zip(self.columns.iter()).map(bit_view).collect();
        self.is_aliased = setup.is_aliased();
        self.seen = setup.trailed_list(vec![0; self.vars.len()]);
        self.live = setup.trailed_list([0; W]);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let before: [u64; W] = context.words(self.live, W).try_into().expect("it has W words");
        let (mut live, mut changed, mut last_changed) = (before, 0, 0);
        if before == [0; W] {
            for (&var, column) in self.vars.iter().zip(self.columns.iter()) {
                context.keep_ranges(
                    var,
                    [column.first..=column.first + (column.masks.len() as i64 - 1)],
                )?;
            }
            (live, changed) = ([u64::MAX; W], 2);
        }
        for (position, (bit_view, column)) in
            self.bit_views.iter().zip(self.columns.iter()).enumerate()
        {
            let left = bit_view.bits(context);
            if left != context.word(self.seen.nth(position)) {
                context.set_word(self.seen.nth(position), left);
                let add = |rows: [u64; W], bit: usize| {
                    std::array::from_fn(|word| rows[word] | column.masks[bit][word])
                };
                let rows = bitmap::ones(left).fold([0; W], add);
                live = std::array::from_fn(|word| live[word] & rows[word]);
                changed += 1;
                last_changed = position;
            }
        }
        if live == [0; W] {
            return Err(context.conflict());
        }
        if live == before {
            return Ok(Status::AtFixpoint);
        }
        live.into_iter()
            .enumerate()
            .for_each(|(word, rows)| context.set_word(self.live.nth(word), rows));

        let mut open = 0;
        for (position, (bit_view, column)) in
            self.bit_views.iter().zip(self.columns.iter()).enumerate()
        {
            let seen = context.word(self.seen.nth(position));
            let is_open = seen & (seen - 1) != 0;
            open += usize::from(is_open);
            // If just one column has lost values, each of its others has kept all its rows.
            if is_open & ((changed, last_changed) != (1, position)) {
                let has_no_row = |bit: usize| {
                    (0..W).fold(0, |any, word| any | column.masks[bit][word] & live[word]) == 0
                };
                let unsupported: u64 =
                    bitmap::ones(seen).map(|bit| u64::from(has_no_row(bit)) << bit).sum();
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
