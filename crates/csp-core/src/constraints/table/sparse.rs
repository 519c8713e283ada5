//! Forbidden rows, and allowed ones with so many values that whole masks would be mostly zeros.
//! Masks keep only their nonzero words, so memory is linear in the table.

use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// One value of one column, with the index and the bits of each word of rows that have it.
#[derive(Debug)]
struct Entry {
    value: i64,
    rows: Vec<(usize, u64)>,
}

/// Distinct rows of one length, by column.
#[derive(Debug)]
pub(super) struct Rows {
    count: usize,
    columns: Vec<Vec<Entry>>,
}

impl Rows {
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Self {
        let column = |position: usize| {
            let mut cells: Vec<(i64, usize)> =
                rows.iter().map(|row| row[position]).zip(0..).collect();
            cells.sort_unstable();
            let entry = |cells: &[(i64, usize)]| {
                let words = cells.chunk_by(|a, b| a.1 / WORD_BITS == b.1 / WORD_BITS);
                let rows = words
                    .map(|it| (it[0].1 / WORD_BITS, it.iter().map(|it| bitmap::bit(it.1)).sum()));
                Entry { value: cells[0].0, rows: rows.collect() }
            };
            cells.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
        };
        Self { count: rows.len(), columns: (0..width).map(column).collect() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct SparseTable {
    vars: Vec<IntVar>,
    rows: Arc<Rows>,
    allows: bool,
    live: Vec<Trailed>,
    /// Each variable's size when `live` last took account of it, and 0 before the first run.
    sizes: Vec<Trailed>,
    mask: Vec<u64>,
}

impl SparseTable {
    pub(super) fn new(vars: Vec<IntVar>, rows: Arc<Rows>, allows: bool) -> Self {
        let mask = vec![0; rows.count.div_ceil(WORD_BITS)];
        Self { vars, rows, allows, live: Vec::new(), sizes: Vec::new(), mask }
    }

    /// Strikes out the rows that have lost a value. Returns whether any is left.
    fn update(&mut self, context: &mut Context<'_>) -> Result<bool, Conflict> {
        for ((&var, column), &size) in self.vars.iter().zip(&self.rows.columns).zip(&self.sizes) {
            if self.allows && context.get(size) == 0 {
                context.keep_ranges(var, column.iter().map(|entry| entry.value..=entry.value))?;
            }
            if context.get(size) == context.size(var) as i64 {
                continue;
            }
            context.set(size, context.size(var) as i64);
            self.mask.fill(0);
            for entry in column.iter().filter(|entry| context.contains(var, entry.value)) {
                entry.rows.iter().for_each(|&(word, bits)| self.mask[word] |= bits);
            }
            for (&word, &mask) in self.live.iter().zip(&self.mask) {
                if context.get(word) & !mask as i64 != 0 {
                    context.set(word, context.get(word) & mask as i64);
                }
            }
        }
        Ok(self.live.iter().any(|&word| context.get(word) != 0))
    }

    /// How many rows of each word have the entry and are live.
    fn live_rows(&self, context: &Context<'_>, entry: &Entry) -> impl Iterator<Item = u32> {
        entry
            .rows
            .iter()
            .map(|&(word, bits)| (context.get(self.live[word]) as u64 & bits).count_ones())
    }

    /// Whether no solution has the entry's value in its column.
    fn rules_out(&self, context: &Context<'_>, position: usize, entry: &Entry) -> bool {
        if self.allows {
            return self.live_rows(context, entry).all(|rows| rows == 0);
        }
        let others = self.sizes.iter().enumerate().filter(|&(other, _)| other != position);
        let tuples = others.map(|(_, &size)| context.get(size) as u64).fold(1, u64::saturating_mul);
        tuples <= self.rows.count as u64
            && self.live_rows(context, entry).map(u64::from).sum::<u64>() == tuples
    }
}

impl Propagator for SparseTable {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        self.sizes = self.vars.iter().map(|_| setup.trailed(0)).collect();
        if let Some(last) = self.rows.count.checked_sub(1) {
            self.live =
                bitmap::masks(0, last).map(|(_, rows)| setup.trailed(rows as i64)).collect();
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        match (self.update(context)?, self.allows) {
            (false, true) => return Err(context.conflict()),
            (false, false) => return Ok(Status::Entailed),
            (true, false) if self.vars.is_empty() => return Err(context.conflict()),
            (true, _) => {}
        }
        for (position, (&var, column)) in self.vars.iter().zip(&self.rows.columns).enumerate() {
            for entry in column {
                if context.contains(var, entry.value) && self.rules_out(context, position, entry) {
                    context.remove(var, entry.value)?;
                }
            }
        }
        Ok(Status::AtFixpoint)
    }
}
