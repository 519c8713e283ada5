//! Forbidden rows. A value goes when all the tuples that are left with it are live rows.

use std::sync::Arc;

use super::masks::{self, Word};
use crate::domain::bitmap::WORD_BITS;
use crate::propagation::lists::Lists;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// Distinct rows of one length, by column.
#[derive(Debug)]
pub(super) struct Rows {
    count: usize,
    columns: Vec<(Vec<i64>, Lists<Word>)>,
}

impl Rows {
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Self {
        Self {
            count: rows.len(),
            columns: (0..width).map(|it| masks::of_column(rows, it)).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ForbiddenTable {
    vars: Vec<IntVar>,
    rows: Arc<Rows>,
    live: Trailed,
    /// Each variable's size when `live` last took account of it, and 0 before the first run.
    sizes: Trailed,
    mask: Vec<u64>,
}

impl ForbiddenTable {
    pub(super) fn new(vars: Vec<IntVar>, rows: Arc<Rows>) -> Self {
        Self { vars, rows, live: Trailed::default(), sizes: Trailed::default(), mask: Vec::new() }
    }

    /// Strikes out the rows that have lost their value in one column.
    fn update(&mut self, context: &mut Context<'_>, position: usize) -> Result<(), Conflict> {
        let (var, (values, masks)) = (self.vars[position], &self.rows.columns[position]);
        if context.word(self.sizes.nth(position)) == context.size(var) {
            return Ok(());
        }
        context.set_word(self.sizes.nth(position), context.size(var));
        self.mask.clear();
        self.mask.resize(self.rows.count.div_ceil(WORD_BITS), 0);
        for entry in (0..values.len()).filter(|&entry| context.contains(var, values[entry])) {
            masks.get(entry).iter().for_each(|it| self.mask[it.number as usize] |= it.rows);
        }
        for (word, &mask) in self.mask.iter().enumerate() {
            let live = context.word(self.live.nth(word));
            if live & !mask != 0 {
                context.set_word(self.live.nth(word), live & mask);
            }
        }
        context.spend(self.rows.count)
    }

    fn filter(&self, context: &mut Context<'_>, position: usize) -> Result<(), Conflict> {
        let others = (0..self.vars.len()).filter(|&other| other != position);
        let tuples = others.map(|it| context.word(self.sizes.nth(it))).fold(1, u64::saturating_mul);
        context.spend(self.vars.len())?;
        if tuples > self.rows.count as u64 {
            return Ok(());
        }
        let (var, (values, masks)) = (self.vars[position], &self.rows.columns[position]);
        for (entry, &value) in values.iter().enumerate() {
            let live = |it: &Word| {
                (context.word(self.live.nth(it.number as usize)) & it.rows).count_ones()
            };
            if context.contains(var, value)
                && masks.get(entry).iter().map(live).map(u64::from).sum::<u64>() == tuples
            {
                context.remove(var, value)?;
            }
        }
        context.spend(self.rows.count)
    }
}

impl Propagator for ForbiddenTable {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        self.sizes = setup.trailed_list(self.vars.iter().map(|_| 0));
        self.live = setup.trailed_list(masks::all_of(self.rows.count));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        (0..self.vars.len()).try_for_each(|position| self.update(context, position))?;
        let live = context.words(self.live, self.rows.count.div_ceil(WORD_BITS));
        if live.iter().all(|&rows| rows == 0) {
            return Ok(Status::Entailed);
        }
        if self.vars.is_empty() {
            return Err(context.conflict());
        }
        (0..self.vars.len()).try_for_each(|position| self.filter(context, position))?;
        Ok(Status::AtFixpoint)
    }
}
