//! How a node reads the cells.

use crate::random::Rng;
use crate::store::IntVar;

/// A cell's value or its negation, plus an offset. A constant reads the cell that is always 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Operand {
    offset: i64,
    cell: u32,
    is_negated: bool,
}

impl Operand {
    pub(crate) fn of_cell(cell: usize) -> Self {
        Self { offset: 0, cell: cell as u32, is_negated: false }
    }

    pub(crate) fn constant(value: i64) -> Self {
        Self::of_cell(IntVar::ZERO_INDEX).plus(value)
    }

    pub(crate) fn cell(self) -> usize {
        self.cell as usize
    }

    pub(crate) fn is_constant(self) -> bool {
        self.cell() == IntVar::ZERO_INDEX
    }

    pub(crate) fn is_negated(self) -> bool {
        self.is_negated
    }

    /// `-1 - self`. Unlike negation, this reverses the order of all of `i64`.
    pub(crate) fn mirrored(self) -> Self {
        self.negated().plus(-1)
    }

    pub(crate) fn plus(self, constant: i64) -> Self {
        Self { offset: self.offset.wrapping_add(constant), ..self }
    }

    pub(crate) fn negated(self) -> Self {
        Self { offset: self.offset.wrapping_neg(), is_negated: !self.is_negated, ..self }
    }

    /// `1 - self`: the negation of a score or a literal, and the score of a literal.
    pub(crate) fn opposite(self) -> Self {
        self.negated().plus(1)
    }

    /// The operand's value when the cell's is `raw`.
    pub(crate) fn show(self, raw: i64) -> i64 {
        if self.is_negated { self.offset.wrapping_sub(raw) } else { self.offset.wrapping_add(raw) }
    }

    /// The cell's value when the operand's is `shown`.
    pub(crate) fn raw(self, shown: i64) -> i64 {
        let difference = shown.wrapping_sub(self.offset);
        if self.is_negated { difference.wrapping_neg() } else { difference }
    }

    #[inline]
    pub(crate) fn read(self, cells: &[i64]) -> i64 {
        self.show(cells[self.cell()])
    }

    /// The pull on the cell, from a pull on the operand.
    pub(crate) fn pass(self, pull: Pull) -> Pull {
        pull.reversed_if(self.is_negated)
    }
}

/// Which way a value should go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pull {
    Down,
    Up,
    Either,
}

impl Pull {
    pub(crate) fn reversed_if(self, condition: bool) -> Self {
        match (self, condition) {
            (Self::Down, true) => Self::Up,
            (Self::Up, true) => Self::Down,
            _ => self,
        }
    }
}

/// A node's inputs.
#[derive(Debug)]
pub(crate) struct Inputs<'a> {
    operands: &'a [Operand],
    cells: &'a [i64],
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(operands: &'a [Operand], cells: &'a [i64]) -> Self {
        Self { operands, cells }
    }

    pub(super) fn len(&self) -> usize {
        self.operands.len()
    }

    pub(super) fn at(&self, position: usize) -> i64 {
        self.operands[position].read(self.cells)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = i64> {
        (0..self.len()).map(|position| self.at(position))
    }

    /// A random position. A node with no inputs is never asked.
    pub(super) fn any(&self, rng: &mut Rng) -> usize {
        rng.usize(..self.len())
    }

    /// The first position with a value that passes, round from a random one, or else that one.
    pub(super) fn any_such(&self, rng: &mut Rng, passes: impl Fn(i64) -> bool) -> usize {
        let start = self.any(rng);
        let mut positions = (start..self.len()).chain(0..start);
        positions.find(|&position| passes(self.at(position))).unwrap_or(start)
    }
}
