//! Any number of allowed rows. A run takes time by the words that still have a live row.

use std::sync::Arc;

use super::masks::{MaskWord, SparseColumn};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::lists::Lists;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::full_words;
use crate::propagators::windows::ValueWindow;
use crate::store::IntVar;

/// With more values in a column, whole masks would take many times the memory of its cells.
const MOST_VALUES: usize = 256;

/// A mask for each of a column's values, which are its *entries*.
#[derive(Debug)]
enum ColumnMasks {
    /// All the words of all the masks, end to end.
    Whole(Vec<u64>),
    /// Only each mask's nonzero words.
    Nonzero(Lists<MaskWord>),
}

impl ColumnMasks {
    /// `words` is the length of a whole mask.
    fn new(nonzero: Lists<MaskWord>, words: usize) -> Self {
        let entries = nonzero.len();
        if entries > MOST_VALUES {
            return Self::Nonzero(nonzero);
        }
        let mut whole = vec![0; entries * words];
        for entry in 0..entries {
            for word in nonzero.get(entry) {
                whole[entry * words + word.number as usize] = word.rows;
            }
        }
        Self::Whole(whole)
    }
}

#[derive(Debug)]
struct LargeColumn {
    windows: Vec<ValueWindow>,
    masks: ColumnMasks,
    entries: usize,
    /// How many windows and entries the columns before it have.
    first_window: usize,
    first_entry: usize,
}

#[derive(Debug)]
pub(super) struct LargeColumns {
    rows: usize,
    words: usize,
    list: Vec<LargeColumn>,
}

impl LargeColumns {
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Self {
        let words = rows.len().div_ceil(WORD_BITS);
        let mut list = Vec::new();
        let mut first_window = 0;
        let mut first_entry = 0;
        for position in 0..width {
            let SparseColumn { values, masks } = SparseColumn::new(rows, position);
            let column = LargeColumn {
                entries: values.len(),
                windows: ValueWindow::over(values),
                masks: ColumnMasks::new(masks, words),
                first_window,
                first_entry,
            };
            first_window += column.windows.len();
            first_entry += column.entries;
            list.push(column);
        }
        Self { rows: rows.len(), words, list }
    }
}

#[derive(Clone, Debug)]
pub(super) struct LargeTable {
    vars: Vec<IntVar>,
    is_aliased: bool,
    columns: Arc<LargeColumns>,
    /// A bit for each row whose values are all left.
    live: Trailed,
    /// The numbers of the words of `live`, with the nonzero ones first.
    words: Vec<u32>,
    /// How many words are nonzero, or 0 before the first run.
    nonzero: Trailed,
    /// For each window, the values that `live` has taken account of.
    seen: Trailed,
    /// For each column, how many such values it has.
    sizes: Trailed,
    /// For each entry, which word of its mask last had a live row.
    residues: Vec<u32>,
    /// Scratch: the entries whose rows go, or stay, and those rows.
    entries: Vec<usize>,
    rows: Vec<u64>,
}

impl LargeTable {
    pub(super) fn new(vars: Vec<IntVar>, columns: Arc<LargeColumns>) -> Self {
        Self {
            vars,
            is_aliased: false,
            columns,
            live: Trailed::default(),
            words: Vec::new(),
            nonzero: Trailed::default(),
            seen: Trailed::default(),
            sizes: Trailed::default(),
            residues: Vec::new(),
            entries: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Strikes out the rows that have lost their value in one column. Returns whether any had.
    #[inline]
    fn update(
        &mut self,
        context: &mut Context<'_>,
        position: usize,
        nonzero: &mut usize,
    ) -> Result<bool, Conflict> {
        let var = self.vars[position];
        let column = &self.columns.list[position];
        let size = context.size(var);
        let before = context.word(self.sizes.nth(position));
        if size == before {
            return Ok(false);
        }
        context.set_word(self.sizes.nth(position), size);

        // A few values are quicker to keep than many are to strike out.
        let keeps = 2 * size < before;
        self.entries.clear();
        for (window, number) in column.windows.iter().zip(column.first_window..) {
            let seen = context.word(self.seen.nth(number));
            let left = if seen == 0 { 0 } else { seen & context.bits(var, window.first) };
            if left != seen {
                context.set_word(self.seen.nth(number), left);
            }
            self.entries.extend(window.positions(if keeps { left } else { seen ^ left }));
        }
        context.spend(column.windows.len() + self.entries.len() * *nonzero)?;

        let words = &mut self.words;
        let length = self.columns.words;
        // The rows of lost values are complemented, which gives the rows that stay.
        let flip = if keeps { 0 } else { u64::MAX };
        match &column.masks {
            ColumnMasks::Whole(masks) => keep_rows(context, self.live, words, nonzero, |word| {
                let of_entries = self.entries.iter().map(|entry| masks[entry * length + word]);
                flip ^ of_entries.fold(0, |all, rows| all | rows)
            }),
            ColumnMasks::Nonzero(masks) => {
                self.rows.resize(length, 0);
                for &word in &words[..*nonzero] {
                    self.rows[word as usize] = 0;
                }
                for word in self.entries.iter().flat_map(|&entry| masks.get(entry)) {
                    self.rows[word.number as usize] |= word.rows;
                }
                keep_rows(context, self.live, words, nonzero, |word| flip ^ self.rows[word]);
            }
        }
        Ok(true)
    }

    /// Removes the values of one column that have no live row.
    #[inline]
    fn filter(
        &mut self,
        context: &mut Context<'_>,
        position: usize,
        nonzero: usize,
    ) -> Result<(), Conflict> {
        let column = &self.columns.list[position];
        let length = self.columns.words;
        let mut removed = 0;
        for (window, number) in column.windows.iter().zip(column.first_window..) {
            let seen = context.word(self.seen.nth(number));
            let live = context.words(self.live, length);
            let mut unsupported = 0;
            for bit in bitmap::ones(seen) {
                let entry = window.position(bit);
                let residue = &mut self.residues[column.first_entry + entry];
                let is_supported = match &column.masks {
                    ColumnMasks::Whole(masks) => {
                        let rows = &masks[entry * length..][..length];
                        let words = &self.words[..nonzero];
                        find_support(residue, words.iter().copied(), |at| rows[at] & live[at])
                    }
                    ColumnMasks::Nonzero(masks) => {
                        let words = masks.get(entry);
                        let live_rows =
                            |at: usize| words[at].rows & live[words[at].number as usize];
                        find_support(residue, 0..words.len() as u32, live_rows)
                    }
                };
                unsupported |= u64::from(!is_supported) << bit;
            }
            if unsupported != 0 {
                removed += bitmap::size(unsupported);
                context.set_word(self.seen.nth(number), seen ^ unsupported);
                context.remove_bits(self.vars[position], window.first, unsupported)?;
                context.spend(WORD_BITS * nonzero)?;
            }
        }
        if removed > 0 {
            let size = self.sizes.nth(position);
            context.set_word(size, context.word(size) - removed);
        }
        context.spend(column.entries)
    }

    /// Removes the values that are in no row at all.
    fn keep_listed_values(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        for (&var, column) in self.vars.iter().zip(&self.columns.list) {
            let values = column.windows.iter().flat_map(ValueWindow::values);
            context.keep_ranges(var, values.map(|value| value..=value))?;
        }
        Ok(())
    }
}

/// Keeps some of the live rows of each nonzero word, and moves the words that become zero behind
/// the others.
#[inline]
fn keep_rows(
    context: &mut Context<'_>,
    live: Trailed,
    words: &mut [u32],
    nonzero: &mut usize,
    kept: impl Fn(usize) -> u64,
) {
    for at in (0..*nonzero).rev() {
        let word = words[at] as usize;
        let left = context.word(live.nth(word)) & kept(word);
        context.set_word(live.nth(word), left);
        *nonzero -= usize::from(left == 0);
        words.swap(at, if left == 0 { *nonzero } else { at });
    }
}

/// Whether the residue, or else one of the words, has a live row. That word is the next residue.
#[inline]
fn find_support(
    residue: &mut u32,
    mut words: impl Iterator<Item = u32>,
    live_rows: impl Fn(usize) -> u64,
) -> bool {
    if live_rows(*residue as usize) != 0 {
        return true;
    }
    let Some(word) = words.find(|&word| live_rows(word as usize) != 0) else { return false };
    *residue = word;
    true
}

impl Propagator for LargeTable {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let LargeColumns { rows, words, list } = &*self.columns;
        let entries = list.iter().map(|column| column.entries);
        setup.watch_all(&self.vars, Event::Any);
        self.words = (0..*words as u32).collect();
        self.residues = vec![0; entries.clone().sum()];
        self.live = setup.trailed_list(full_words(*rows));
        let windows = list.iter().flat_map(|column| &column.windows);
        self.seen = setup.trailed_list(windows.map(|window| window.mask));
        self.sizes = setup.trailed_list(entries.map(|count| count as u64));
        self.nonzero = setup.trailed(0);
        self.is_aliased = setup.is_aliased();
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let before = context.word(self.nonzero) as usize;
        let mut nonzero = before;
        if before == 0 {
            self.keep_listed_values(context)?;
            nonzero = self.columns.words;
        }

        let mut changed = 0;
        let mut last_changed = 0;
        for position in 0..self.vars.len() {
            let has_changed = self.update(context, position, &mut nonzero)?;
            if has_changed {
                changed += 1;
                last_changed = position;
            }
        }
        if nonzero == 0 {
            return Err(context.conflict());
        }
        if nonzero != before {
            context.set_word(self.nonzero, nonzero as u64);
        }

        let mut open = 0;
        for position in 0..self.vars.len() {
            let is_open = !context.is_fixed(self.vars[position]);
            open += usize::from(is_open);
            // If just one column has lost values, each of its other values has kept all its rows.
            let is_only_change = changed == 1 && last_changed == position;
            if is_open && changed > 0 && !is_only_change {
                self.filter(context, position, nonzero)?;
            }
        }
        // Filtering one view of a variable can fix another, which must then be looked at again.
        Ok(if open <= 1 && !self.is_aliased { Status::Entailed } else { Status::AtFixpoint })
    }
}
