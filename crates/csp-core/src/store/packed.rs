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
struct CellStretch {
    spacing: u32,
    change: u64,
    cells: u64,
}

impl CellStretch {
    /// Writes three numbers: the spacing, the step from the previous stretch's change, and the
    /// count.
    fn write(self, previous_change: u64, bytes: &mut Vec<u8>) {
        let step = self.change.wrapping_sub(previous_change);
        push_number(bytes, self.spacing.into());
        push_number(bytes, zigzag(step));
        push_number(bytes, self.cells);
    }
}

#[derive(Clone, Copy, Debug)]
struct PackedLevel {
    depth: usize,
    /// Where the level's bytes begin.
    start: usize,
}

/// The cells that one level has changed, with their old contents.
#[derive(Clone, Debug, Default)]
struct ChangedCells {
    /// A bit for each cell.
    is_changed: Vec<u64>,
    /// The words of `is_changed` that have any bit set.
    words: Vec<usize>,
    /// By cell. Only the entries of changed cells mean anything.
    olds: Vec<u64>,
}

impl ChangedCells {
    fn make_room(&mut self, cells: usize) {
        self.is_changed.resize(cells.div_ceil(WORD_BITS), 0);
        self.olds.resize(cells, 0);
    }

    /// Adds a cell with its old content, unless the cell has been added already.
    #[inline]
    fn add_if_new(&mut self, cell: usize, old: u64) {
        let word = &mut self.is_changed[cell / WORD_BITS];
        if *word == 0 {
            self.words.push(cell / WORD_BITS);
        }
        if *word & bitmap::bit(cell) == 0 {
            *word |= bitmap::bit(cell);
            self.olds[cell] = old;
        }
    }

    fn clear(&mut self) {
        for word in self.words.drain(..) {
            self.is_changed[word] = 0;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PackedLevels {
    bytes: Vec<u8>,
    levels: Vec<PackedLevel>,
    /// Scratch for the level that is being packed.
    changed: ChangedCells,
}

impl PackedLevels {
    /// Whether the innermost level, which is at this depth, has a packed part.
    #[inline(always)]
    pub(super) fn has(&self, depth: usize) -> bool {
        self.levels.last().is_some_and(|level| level.depth == depth)
    }

    /// Takes the innermost level's log, and joins it to what is packed of that level already.
    pub(super) fn pack(&mut self, depth: usize, log: &[Saved], cells: &[u64]) {
        let changed = &mut self.changed;
        changed.make_room(cells.len());
        for &Saved { cell, old } in log {
            changed.add_if_new(cell as usize, old);
        }

        // The packed part came before the log, so its changes lead further back from there.
        let packed_part = self.levels.pop_if(|level| level.depth == depth);
        if let Some(PackedLevel { start, .. }) = packed_part {
            read(&self.bytes[start..], |cell, change| {
                changed.add_if_new(cell, cells[cell]);
                changed.olds[cell] = changed.olds[cell].wrapping_add(change);
            });
            self.bytes.truncate(start);
        }

        self.levels.push(PackedLevel { depth, start: self.bytes.len() });
        self.write(cells);
        self.changed.clear();
    }

    /// Writes the changed cells a field of the slots at a time, since those change alike.
    fn write(&mut self, cells: &[u64]) {
        /// In a word of cells, the bit of each slot's first field.
        const FIRST_FIELDS: u64 = u64::MAX / ((1 << SLOT_CELLS) - 1);
        let ChangedCells { is_changed, words, olds } = &mut self.changed;
        words.sort_unstable();

        let mut stretch = CellStretch::default();
        let mut previous_change = 0;
        let mut previous_cell = 0;
        for field in 0..SLOT_CELLS {
            for &word in words.iter() {
                for bit in bitmap::ones(is_changed[word] & FIRST_FIELDS << field) {
                    let cell = word * WORD_BITS + bit;
                    let spacing = (cell as u32).wrapping_sub(previous_cell);
                    let change = olds[cell].wrapping_sub(cells[cell]);
                    if spacing != stretch.spacing || change != stretch.change {
                        stretch.write(previous_change, &mut self.bytes);
                        previous_change = stretch.change;
                        stretch = CellStretch { spacing, change, cells: 0 };
                    }
                    stretch.cells += 1;
                    previous_cell = cell as u32;
                }
            }
        }
        stretch.write(previous_change, &mut self.bytes);
    }

    /// Takes the innermost level's packed part, as a log. All that came after it must be undone.
    pub(super) fn unpack(&mut self, cells: &[u64]) -> Vec<Saved> {
        let PackedLevel { start, .. } = self.levels.pop().expect("a level is packed");
        let mut log = Vec::new();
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
    let mut cell = 0_u32;
    let mut change = 0_u64;
    while !bytes.is_empty() {
        let spacing = take_number(&mut bytes);
        let step = take_number(&mut bytes);
        let cells = take_number(&mut bytes);
        change = change.wrapping_add(unzigzag(step));
        for _ in 0..cells {
            cell = cell.wrapping_add(spacing as u32);
            visit(cell as usize, change);
        }
    }
}

/// Zigzag encoding, which makes small numbers of either sign small.
fn zigzag(number: u64) -> u64 {
    number << 1 ^ (number >> 63).wrapping_neg()
}

fn unzigzag(number: u64) -> u64 {
    number >> 1 ^ (number & 1).wrapping_neg()
}

/// LEB128: seven bits a byte, lowest first. The eighth says that more follow.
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
