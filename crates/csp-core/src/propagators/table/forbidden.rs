//! Forbidden rows. A value goes when all the tuples that are left with it are live rows.

use std::sync::Arc;

use super::masks::{MaskWord, SparseColumn};
use crate::domain::bitmap::WORD_BITS;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::full_words;
use crate::store::IntVar;

/// Distinct rows of one length, by column.
#[derive(Debug)]
pub(super) struct ForbiddenRows {
    count: usize,
    columns: Vec<SparseColumn>,
}

impl ForbiddenRows {
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Self {
        Self {
            count: rows.len(),
            columns: (0..width).map(|position| SparseColumn::new(rows, position)).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ForbiddenTable {
    vars: Vec<IntVar>,
    rows: Arc<ForbiddenRows>,
    /// A bit for each row whose values are all left.
    live: Trailed,
    /// Each variable's size when `live` last took account of it, and 0 before the first run.
    sizes: Trailed,
    /// Scratch: the rows that one column still allows.
    mask: Vec<u64>,
}

impl ForbiddenTable {
    pub(super) fn new(vars: Vec<IntVar>, rows: Arc<ForbiddenRows>) -> Self {
        Self { vars, rows, live: Trailed::default(), sizes: Trailed::default(), mask: Vec::new() }
    }

    /// Strikes out the rows that have lost their value in one column.
    fn update(&mut self, context: &mut Context<'_>, position: usize) -> Result<(), Conflict> {
        let var = self.vars[position];
        let SparseColumn { values, masks } = &self.rows.columns[position];
        if context.word(self.sizes.nth(position)) == context.size(var) {
            return Ok(());
        }
        context.set_word(self.sizes.nth(position), context.size(var));

        self.mask.clear();
        self.mask.resize(self.rows.count.div_ceil(WORD_BITS), 0);
        for entry in (0..values.len()).filter(|&entry| context.contains(var, values[entry])) {
            for word in masks.get(entry) {
                self.mask[word.number as usize] |= word.rows;
            }
        }

        for (word, &mask) in self.mask.iter().enumerate() {
            let live = context.word(self.live.nth(word));
            if live & !mask != 0 {
                context.set_word(self.live.nth(word), live & mask);
            }
        }
        context.spend(self.rows.count)
    }

    /// Removes the values of one column that are forbidden with every tuple of the other columns.
    fn filter(&self, context: &mut Context<'_>, position: usize) -> Result<(), Conflict> {
        let others = (0..self.vars.len()).filter(|&other| other != position);
        let sizes = others.map(|other| context.word(self.sizes.nth(other)));
        let tuples = sizes.fold(1, u64::saturating_mul);
        context.spend(self.vars.len())?;
        if tuples > self.rows.count as u64 {
            return Ok(());
        }

        let var = self.vars[position];
        let SparseColumn { values, masks } = &self.rows.columns[position];
        for (entry, &value) in values.iter().enumerate() {
            if context.contains(var, value) && self.count_live(context, masks.get(entry)) == tuples
            {
                context.remove(var, value)?;
            }
        }
        context.spend(self.rows.count)
    }

    /// How many of a mask's rows are live.
    #[inline]
    fn count_live(&self, context: &Context<'_>, mask: &[MaskWord]) -> u64 {
        let live_rows =
            |word: &MaskWord| context.word(self.live.nth(word.number as usize)) & word.rows;
        mask.iter().map(|word| u64::from(live_rows(word).count_ones())).sum()
    }
}

impl Propagator for ForbiddenTable {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        self.sizes = setup.trailed_list(self.vars.iter().map(|_| 0));
        self.live = setup.trailed_list(full_words(self.rows.count));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for position in 0..self.vars.len() {
            self.update(context, position)?;
        }

        let live = context.words(self.live, self.rows.count.div_ceil(WORD_BITS));
        if live.iter().all(|&rows| rows == 0) {
            return Ok(Status::Entailed);
        }
        if self.vars.is_empty() {
            return Err(context.conflict());
        }

        for position in 0..self.vars.len() {
            self.filter(context, position)?;
        }
        Ok(Status::AtFixpoint)
    }
}
