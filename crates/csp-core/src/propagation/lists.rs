//! Many short lists in one flat array.

use std::ops::Range;

const TOO_LARGE: &str = "the constraints mention variables over 4 billion times";

#[derive(Debug)]
pub(crate) struct Lists<T> {
    /// List `i` is `items[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub(crate) fn new() -> Self {
        // Room for a small model, which would otherwise spend much of its time on growing these.
        Self::with_capacity(32, 32)
    }

    pub(crate) fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items) }
    }

    /// Sorts items into `lists` lists by their keys, keeping their order.
    pub(crate) fn grouped(lists: usize, keyed: &[(u32, T)]) -> Self {
        assert!(u32::try_from(keyed.len()).is_ok(), "{TOO_LARGE}");
        let mut starts = vec![0_u32; lists + 1];
        if keyed.is_empty() {
            return Self { starts, items: Vec::new() };
        }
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
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    pub(crate) fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len().try_into().expect(TOO_LARGE));
    }

    #[inline]
    pub(crate) fn get(&self, list: usize) -> &[T] {
        self.joined(list..list + 1)
    }

    /// Neighbouring lists, end to end.
    #[inline]
    pub(crate) fn joined(&self, lists: Range<usize>) -> &[T] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn has_items(&self) -> bool {
        !self.items.is_empty()
    }
}
