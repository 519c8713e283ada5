//! A number for each ordered pair of nodes.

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
