//! Many short lists in one flat array.

use std::ops::Range;

#[derive(Debug)]
pub(super) struct Lists<T> {
    /// List `i` is `items[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub(super) fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Sorts items into `lists` lists by their keys, keeping their order.
    pub(super) fn grouped(lists: usize, keyed: &[(u32, T)]) -> Self {
        let mut starts = vec![0; lists + 1];
        for &(key, _) in keyed {
            starts[key as usize] += 1;
        }
        for list in 1..=lists {
            starts[list] += starts[list - 1];
        }
        // Each entry now marks its list's end, and filling backwards walks it to the start.
        let mut items: Vec<T> = keyed.iter().map(|&(_, item)| item).collect();
        for &(key, item) in keyed.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize]] = item;
        }
        Self { starts, items }
    }

    pub(super) fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len());
    }

    #[inline]
    pub(super) fn get(&self, list: usize) -> &[T] {
        self.joined(list..list + 1)
    }

    /// Neighbouring lists, end to end.
    #[inline]
    pub(super) fn joined(&self, lists: Range<usize>) -> &[T] {
        &self.items[self.starts[lists.start]..self.starts[lists.end]]
    }

    #[inline]
    pub(super) fn has_items(&self) -> bool {
        !self.items.is_empty()
    }
}
