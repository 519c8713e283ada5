//! Allowed rows, with a whole mask for each value. A run takes time by the words that still have
//! a live row.

use std::ops::Range;
use std::sync::Arc;

use crate::constraints::windows::Window;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// With more values in a column on average, masks take many times the memory of the rows.
const MOST_VALUES: usize = 256;

#[derive(Debug)]
struct Column {
    windows: Range<usize>,
    /// Each value of each column is an *entry*.
    first_entry: usize,
}

#[derive(Debug)]
pub(super) struct Masks {
    rows: usize,
    words: usize,
    columns: Vec<Column>,
    windows: Vec<Window>,
    /// `words` for each entry.
    masks: Vec<u64>,
}

impl Masks {
    /// `None` if there are no rows, or too many values.
    pub(super) fn new(width: usize, rows: &[Vec<i64>]) -> Option<Self> {
        let values_in = |position: usize| {
            let mut values: Vec<i64> = rows.iter().map(|row| row[position]).collect();
            values.sort_unstable();
            values.dedup();
            values
        };
        let values: Vec<Vec<i64>> = (0..width).map(values_in).collect();
        let (entries, words) =
            (values.iter().map(Vec::len).sum::<usize>(), rows.len().div_ceil(WORD_BITS));
        if rows.is_empty() || entries > MOST_VALUES * width {
            return None;
        }
        let (mut columns, mut windows, mut masks) =
            (Vec::new(), Vec::new(), vec![0; entries * words]);
        let mut first_entry = 0;
        for (position, values) in values.iter().enumerate() {
            for (number, row) in rows.iter().enumerate() {
                let entry = first_entry + values.partition_point(|&value| value < row[position]);
                masks[entry * words + number / WORD_BITS] |= bitmap::bit(number);
            }
            let first_window = windows.len();
            windows.extend(Window::over(values.iter().copied()));
            columns.push(Column { windows: first_window..windows.len(), first_entry });
            first_entry += values.len();
        }
        Some(Self { rows: rows.len(), words, columns, windows, masks })
    }

    #[inline]
    fn of(&self, entry: usize) -> &[u64] {
        &self.masks[entry * self.words..][..self.words]
    }
}

#[derive(Clone, Debug)]
pub(super) struct DenseTable {
    vars: Vec<IntVar>,
    is_aliased: bool,
    masks: Arc<Masks>,
    live: Trailed,
    /// The words of `live`, with the nonzero ones first. Their number is 0 before the first run.
    words: Vec<u32>,
    nonzero: Trailed,
    /// For each window, the values that `live` has taken account of.
    seen: Trailed,
    /// For each entry, the word in which it last had a live row.
    residues: Vec<u32>,
    /// Scratch: the entries whose rows go, or stay.
    entries: Vec<usize>,
}

impl DenseTable {
    pub(super) fn new(vars: Vec<IntVar>, masks: Arc<Masks>) -> Self {
        let (words, residues) =
            ((0..masks.words as u32).collect(), vec![0; masks.masks.len() / masks.words]);
        let unset = Trailed::default();
        Self {
            vars,
            is_aliased: false,
            masks,
            live: unset,
            words,
            nonzero: unset,
            seen: unset,
            residues,
            entries: Vec::new(),
        }
    }

    /// Strikes out the rows that have lost their value in one column. Returns whether any had.
    #[inline]
    fn update(&mut self, context: &mut Context<'_>, position: usize, nonzero: &mut usize) -> bool {
        let (masks, var, column) =
            (&*self.masks, self.vars[position], &self.masks.columns[position]);
        // One value left is quicker to keep than many are to strike out.
        let keeps = context.is_fixed(var);
        let mut has_lost = false;
        self.entries.clear();
        for number in column.windows.clone() {
            let (window, seen) = (&masks.windows[number], context.word(self.seen.nth(number)));
            let left = seen & context.bits(var, window.first);
            if left != seen {
                context.set_word(self.seen.nth(number), left);
                has_lost = true;
            }
            let chosen = if keeps { left } else { seen ^ left };
            window
                .positions(chosen)
                .for_each(|it| self.entries.push((column.first_entry + it) * masks.words));
        }
        if !has_lost {
            return false;
        }
        let flip = if keeps { 0 } else { u64::MAX };
        for at in (0..*nonzero).rev() {
            let word = self.words[at] as usize;
            let rows = self.entries.iter().fold(0, |rows, start| rows | masks.masks[start + word]);
            let left = context.word(self.live.nth(word)) & (rows ^ flip);
            context.set_word(self.live.nth(word), left);
            *nonzero -= usize::from(left == 0);
            self.words.swap(at, if left == 0 { *nonzero } else { at });
        }
        true
    }

    /// Removes the values of one column that have no live row.
    #[inline]
    fn filter(
        &mut self,
        context: &mut Context<'_>,
        position: usize,
        nonzero: usize,
    ) -> Result<(), Conflict> {
        let (masks, column) = (&*self.masks, &self.masks.columns[position]);
        for number in column.windows.clone() {
            let (window, seen) = (&masks.windows[number], context.word(self.seen.nth(number)));
            let (live, mut unsupported) = (context.words(self.live, masks.words), 0);
            for bit in bitmap::ones(seen) {
                let entry = column.first_entry + window.position(bit);
                let (rows, residue) = (masks.of(entry), &mut self.residues[entry]);
                let supports = |word: u32| rows[word as usize] & live[word as usize] != 0;
                if !supports(*residue) {
                    match self.words[..nonzero].iter().find(|&&word| supports(word)) {
                        Some(&word) => *residue = word,
                        None => unsupported |= bitmap::bit(bit),
                    }
                }
            }
            if unsupported != 0 {
                context.set_word(self.seen.nth(number), seen ^ unsupported);
                context.remove_bits(self.vars[position], window.first, unsupported)?;
            }
        }
        Ok(())
    }

    fn keep_listed_values(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.vars.iter().zip(&self.masks.columns).try_for_each(|(&var, column)| {
            let values = self.masks.windows[column.windows.clone()].iter().flat_map(Window::values);
            context.keep_ranges(var, values.map(|value| value..=value))
        })
    }
}

impl Propagator for DenseTable {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        self.live = setup.trailed_list(bitmap::masks(0, self.masks.rows - 1).map(|(_, rows)| rows));
        self.seen = setup.trailed_list(self.masks.windows.iter().map(|window| window.mask));
        (self.nonzero, self.is_aliased) = (setup.trailed(0), setup.is_aliased());
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let before = context.word(self.nonzero) as usize;
        let mut nonzero = before;
        if before == 0 {
            self.keep_listed_values(context)?;
            nonzero = self.masks.words;
        }
        let (mut changed, mut last_changed) = (0, 0);
        for position in 0..self.vars.len() {
            if self.update(context, position, &mut nonzero) {
                (changed, last_changed) = (changed + 1, position);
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
            // If just one column has lost values, each of its others has kept all its rows.
            if is_open && (changed, last_changed) != (1, position) && changed > 0 {
                self.filter(context, position, nonzero)?;
            }
        }
        // Filtering one view of a variable can fix another, which must then be looked at again.
        Ok(if open <= 1 && !self.is_aliased { Status::Entailed } else { Status::AtFixpoint })
    }
}
