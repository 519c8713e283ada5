//! A number for each ordered pair of nodes.

/// No price, step or quantity is larger, so that no sum along a path overflows.
pub(super) const LARGEST: i64 = 1 << 36;
/// The price of an arc that cannot be taken. It is huge, and yet 2^16 of them add up without overflow.
pub(crate) const BARRED: i64 = 1 << 46;

#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    size: usize,
    cells: Vec<i64>,
}

impl Matrix {
    pub(crate) fn new(size: usize, number: i64) -> Self {
        Self { size, cells: vec![number; size * size] }
    }

    #[inline]
    pub(crate) fn at(&self, from: usize, to: usize) -> i64 {
        self.cells[from * self.size + to]
    }

    #[inline]
    pub(crate) fn row(&self, from: usize) -> &[i64] {
        &self.cells[from * self.size..][..self.size]
    }

    #[inline]
    pub(crate) fn set(&mut self, from: usize, to: usize, number: i64) {
        self.cells[from * self.size + to] = number;
    }
}
