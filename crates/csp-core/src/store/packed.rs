//! The long levels of a long log, packed until they are undone.
//!
//! One decision may change every variable, as under a large all-different, and the log of a branch
//! then grows by the square of the model. Such changes are mostly alike. So a level is kept as
//! *stretches*: evenly spaced cells that all changed by one amount, in a few bytes together.

use super::slot::SLOT_CELLS;
use crate::domain::bitmap::{self, WORD_BITS};

/// An entry of the log.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Saved {
    pub(super) cell: u32,
    pub(super) old: u64,
}

/// `cells` cells, each `spacing` after the one before, whose old contents are `change` more.
#[derive(Clone, Copy, Default)]
struct Stretch {
    spacing: u32,
    change: u64,
    cells: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PackedLevels {
    bytes: Vec<u8>,
    /// For each, its depth and where its bytes begin.
    levels: Vec<(usize, usize)>,
    /// Scratch: a bit for each cell that the level has changed, the words that have any, and those
    /// cells' old contents.
    is_changed: Vec<u64>,
    words: Vec<usize>,
    olds: Vec<u64>,
}

impl PackedLevels {
    /// Whether the innermost level, which is at this depth, has a packed part.
    #[inline(always)]
    pub(super) fn has(&self, depth: usize) -> bool {
        self.levels.last().is_some_and(|level| level.0 == depth)
    }

    /// Takes the innermost level's log, and joins it to what is packed of that level already.
    pub(super) fn pack(&mut self, depth: usize, log: &[Saved], cells: &[u64]) {
        self.is_changed.resize(cells.len().div_ceil(WORD_BITS), 0);
        self.olds.resize(cells.len(), 0);
        let Self { bytes, levels, is_changed, words, olds } = self;
        let mut is_new = |cell: usize| {
            let word = &mut is_changed[cell / WORD_BITS];
            words.extend((*word == 0).then_some(cell / WORD_BITS));
            std::mem::replace(word, *word | bitmap::bit(cell)) & bitmap::bit(cell) == 0
        };
        for &Saved { cell, old } in log {
            if is_new(cell as usize) {
                olds[cell as usize] = old;
            }
        }
        if let Some((_, start)) = levels.pop_if(|level| level.0 == depth) {
            read(&bytes[start..], |cell, change| {
                olds[cell] =
                    if is_new(cell) { cells[cell] } else { olds[cell] }.wrapping_add(change);
            });
            bytes.truncate(start);
        }
        levels.push((depth, bytes.len()));
        self.write(cells);
    }

    /// Writes the changed cells a field of the slots at a time, since those change alike.
    fn write(&mut self, cells: &[u64]) {
        const FIRST_FIELDS: u64 = u64::MAX / ((1 << SLOT_CELLS) - 1);
        self.words.sort_unstable();
        let (mut stretch, mut latest_cell, mut latest_change) = (Stretch::default(), 0, 0);
        let mut finish = |it: Stretch| {
            let step = it.change.wrapping_sub(std::mem::replace(&mut latest_change, it.change));
            for number in [it.spacing.into(), zigzag(step), it.cells] {
                push_number(&mut self.bytes, number);
            }
        };
        for field in 0..SLOT_CELLS {
            for &word in &self.words {
                for bit in bitmap::ones(self.is_changed[word] & FIRST_FIELDS << field) {
                    let cell = word * WORD_BITS + bit;
                    let spacing = (cell as u32).wrapping_sub(latest_cell);
                    let change = self.olds[cell].wrapping_sub(cells[cell]);
                    if (spacing, change) != (stretch.spacing, stretch.change) {
                        finish(stretch);
                        stretch = Stretch { spacing, change, cells: 0 };
                    }
                    stretch.cells += 1;
                    latest_cell = cell as u32;
                }
            }
        }
        finish(stretch);
        self.words.drain(..).for_each(|word| self.is_changed[word] = 0);
    }

    /// Takes the innermost level's packed part, as a log. All that came after it must be undone.
    pub(super) fn unpack(&mut self, cells: &[u64]) -> Vec<Saved> {
        let ((_, start), mut log) = (self.levels.pop().expect("a level is packed"), Vec::new());
        read(&self.bytes[start..], |cell, change| {
            log.push(Saved { cell: cell as u32, old: cells[cell].wrapping_add(change) });
        });
        self.bytes.truncate(start);
        log
    }

    #[cfg(test)]
    pub(super) fn bytes(&self) -> usize {
        self.bytes.len()
    }
}

/// Visits each cell of a level, with how much more its old content is.
fn read(mut bytes: &[u8], mut visit: impl FnMut(usize, u64)) {
    let (mut cell, mut change) = (0_u32, 0_u64);
    while !bytes.is_empty() {
        let [spacing, step, cells] = [(); 3].map(|()| take_number(&mut bytes));
        change = change.wrapping_add(unzigzag(step));
        for _ in 0..cells {
            cell = cell.wrapping_add(spacing as u32);
            visit(cell as usize, change);
        }
    }
}

/// Makes small numbers of either sign small.
fn zigzag(number: u64) -> u64 {
    number << 1 ^ (number >> 63).wrapping_neg()
}

fn unzigzag(number: u64) -> u64 {
    number >> 1 ^ (number & 1).wrapping_neg()
}

/// Seven bits a byte, lowest first. The eighth says that more follow.
fn push_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take_number(bytes: &mut &[u8]) -> u64 {
    let length = bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1;
    let (own, rest) = bytes.split_at(length);
    *bytes = rest;
    own.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
}
