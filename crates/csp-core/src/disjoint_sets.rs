//! Union-find, with path halving.

#[derive(Debug)]
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub(crate) fn new(items: usize) -> Self {
        Self((0..items).collect())
    }

    pub(crate) fn leader(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Returns whether they were apart.
    pub(crate) fn join(&mut self, one: usize, other: usize) -> bool {
        let one = self.leader(one);
        let other = self.leader(other);
        self.0[one] = other;
        one != other
    }
}
