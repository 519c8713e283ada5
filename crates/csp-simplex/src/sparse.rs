//! Vectors and lists that are mostly 0.

/// A number of less than this size is taken for the rounding error of a 0.
pub(crate) const NEGLIGIBLE: f64 = 1e-13;

/// A nonzero of a row or a column.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    index: u32,
    pub(crate) weight: f64,
}

impl Entry {
    #[inline]
    pub(crate) fn new(index: usize, weight: f64) -> Self {
        Self { index: index as u32, weight }
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index as usize
    }
}

/// Numbered lists of entries, in one block of memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntryLists {
    /// Where each list starts, and then where the last ends. Empty until the first [`clear`](Self::clear).
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl EntryLists {
    pub(crate) fn clear(&mut self) {
        self.starts.clear();
        self.starts.push(0);
        self.entries.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn get(&self, number: usize) -> &[Entry] {
        &self.entries[self.starts[number]..self.starts[number + 1]]
    }

    /// Adds an entry to the list that the next [`end_list`](Self::end_list) ends.
    #[inline]
    pub(crate) fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    #[inline]
    pub(crate) fn end_list(&mut self) {
        self.starts.push(self.entries.len());
    }

    /// Becomes the rows of a square matrix whose columns are given, or the reverse.
    pub(crate) fn transpose_from(&mut self, other: &Self) {
        // Each start is first the end of its list, and moves down as the list is filled.
        self.starts.clear();
        self.starts.resize(other.starts.len(), 0);
        for entry in &other.entries {
            self.starts[entry.index()] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }

        self.entries.resize(other.entries.len(), Entry::default());
        for number in 0..other.len() {
            for entry in other.get(number) {
                let start = &mut self.starts[entry.index()];
                *start -= 1;
                self.entries[*start] = Entry::new(number, entry.weight);
            }
        }
    }
}

/// All the values, with a bit for each that may not be 0. The bits give the nonzeros in order, so a triangular
/// system is solved with no search for which they are.
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseVector {
    pub(crate) values: Vec<f64>,
    pattern: Vec<u64>,
}

impl SparseVector {
    /// Makes it all 0, with room for at least so many values.
    pub(crate) fn reset(&mut self, length: usize) {
        self.clear();
        self.pattern.resize(length.div_ceil(64), 0);
        self.values.resize(64 * self.pattern.len(), 0.0);
    }

    pub(crate) fn clear(&mut self) {
        for (word, values) in self.pattern.iter_mut().zip(self.values.chunks_exact_mut(64)) {
            while *word != 0 {
                values[word.trailing_zeros() as usize] = 0.0;
                *word &= *word - 1;
            }
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, index: usize, amount: f64) {
        self.values[index] += amount;
        self.pattern[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, value: f64) {
        self.values[index] = value;
        let word = &mut self.pattern[index / 64];
        *word = (*word & !(1 << (index % 64))) | u64::from(value != 0.0) << (index % 64);
    }

    #[inline]
    pub(crate) fn add_multiple(&mut self, times: f64, entries: &[Entry]) {
        let values = &mut self.values[..];
        let pattern = &mut self.pattern[..];
        for entry in entries {
            values[entry.index()] += times * entry.weight;
            pattern[entry.index() / 64] |= 1 << (entry.index() % 64);
        }
    }

    #[inline]
    pub(crate) fn dot(&self, entries: &[Entry]) -> f64 {
        entries.iter().map(|entry| entry.weight * self.values[entry.index()]).sum()
    }

    /// The first index from this one on whose value may not be 0.
    #[inline]
    pub(crate) fn first_from(&self, index: usize) -> Option<usize> {
        let mut place = index / 64;
        let mut word = self.pattern.get(place)? & (u64::MAX << (index % 64));
        while word == 0 {
            place += 1;
            word = *self.pattern.get(place)?;
        }
        Some(64 * place + word.trailing_zeros() as usize)
    }

    /// The last index before this one whose value may not be 0.
    #[inline]
    pub(crate) fn last_before(&self, index: usize) -> Option<usize> {
        let last = index.checked_sub(1)?;
        let mut place = last / 64;
        let mut word = self.pattern[place] & (u64::MAX >> (63 - last % 64));
        while word == 0 {
            place = place.checked_sub(1)?;
            word = self.pattern[place];
        }
        Some(64 * place + word.ilog2() as usize)
    }

    /// Each index whose value may not be 0, with that value, ascending.
    #[inline]
    pub(crate) fn nonzeros(&self) -> Nonzeros<'_> {
        Nonzeros { vector: self, next_place: 0, word: 0 }
    }

    /// The work of a pass over the bits.
    pub(crate) fn work_to_scan(&self) -> usize {
        self.pattern.len() / 2
    }
}

pub(crate) struct Nonzeros<'a> {
    vector: &'a SparseVector,
    next_place: usize,
    /// What is left of the word before that place.
    word: u64,
}

impl Iterator for Nonzeros<'_> {
    type Item = (usize, f64);

    #[inline]
    fn next(&mut self) -> Option<(usize, f64)> {
        while self.word == 0 {
            self.word = *self.vector.pattern.get(self.next_place)?;
            self.next_place += 1;
        }
        let index = 64 * (self.next_place - 1) + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some((index, self.vector.values[index]))
    }
}
