//! Memory that backtracking restores: one flat array of cells, and a log of their old contents.
//!
//! Every write is logged, which is quicker than asking whether it needs to be. When the log has
//! grown far beyond the cells, its needless entries are dropped in one pass. If it is long all the
//! same, its levels are [packed](super::packed).

use super::packed::{PackedLevels, Saved};

/// A log of up to this many entries, 64 KB, is not worth a pass to compact it.
const TOO_SHORT_TO_COMPACT: usize = 4096;
/// A log of up to this many entries, 4 MB, is not packed: packing trades time for memory.
const TOO_SHORT_TO_PACK: usize = 1 << 18;
/// A level with fewer entries is not packed, since that would save little.
const FEWEST_ENTRIES_TO_PACK: usize = 64;
/// Added whenever the log grows, so that a short log does not grow in many small steps.
const SPARE_ENTRIES: usize = 56;

#[derive(Clone, Debug, Default)]
pub(crate) struct CellTrail {
    pub(super) cells: Vec<u64>,
    /// Live up to `top`. The slack above it lets a hot loop log without a branch.
    pub(super) log: Vec<Saved>,
    pub(super) top: usize,
    /// Where each open level begins in the log.
    levels: Vec<usize>,
    /// How often the log has been compacted, which moves its entries.
    pub(super) compactions: u64,
    /// Scratch for compacting: for each cell, the last level that has kept an entry for it.
    kept_in: Vec<u32>,
    pub(super) packed: PackedLevels,
    /// How often a level has been packed or unpacked, which moves its entries.
    pub(super) packings: u64,
}

impl CellTrail {
    /// Appends cells, and returns the first one's index.
    pub(crate) fn allocate(&mut self, contents: impl IntoIterator<Item = u64>) -> usize {
        let first = self.cells.len();
        self.cells.extend(contents);
        assert!(u32::try_from(self.cells.len()).is_ok(), "the model needs over 32 GB of state");
        first
    }

    #[inline]
    pub(crate) fn get(&self, cell: usize) -> u64 {
        self.cells[cell]
    }

    #[inline]
    pub(crate) fn contents(&self) -> &[u64] {
        &self.cells
    }

    #[inline]
    pub(crate) fn set(&mut self, cell: usize, content: u64) {
        let old = std::mem::replace(&mut self.cells[cell], content);
        self.log_old(cell, old);
    }

    /// Writes neighbouring cells.
    #[inline(always)]
    pub(crate) fn set_all<const N: usize>(&mut self, first: usize, contents: [u64; N]) {
        self.reserve(N);
        let cells = &mut self.cells[first..][..N];
        let log = &mut self.log[self.top..][..N];
        for offset in 0..N {
            log[offset] = Saved { cell: (first + offset) as u32, old: cells[offset] };
        }
        cells.copy_from_slice(&contents);
        self.top += N;
    }

    /// Adds an amount to each of some cells that hold signed numbers. `addition` gives an item's cell and
    /// amount, and `on_sum` is shown the item with the result.
    #[inline(always)]
    pub(crate) fn add_to_each<T>(
        &mut self,
        items: &[T],
        addition: impl Fn(&T) -> (u32, i64),
        mut on_sum: impl FnMut(&T, i64),
    ) {
        self.reserve(items.len());
        let cells = self.cells.as_mut_slice();
        for (item, saved) in items.iter().zip(&mut self.log[self.top..]) {
            let (cell, amount) = addition(item);
            let old = cells[cell as usize];
            let sum = old as i64 + amount;
            cells[cell as usize] = sum as u64;
            *saved = Saved { cell, old };
            on_sum(item, sum);
        }
        self.top += items.len();
    }

    /// A write that backtracking does not undo.
    #[inline]
    pub(crate) fn overwrite(&mut self, cell: usize, content: u64) {
        self.cells[cell] = content;
    }

    /// The cells from `first` on, for writes that backtracking does not undo.
    #[inline]
    pub(crate) fn untrailed(&mut self, first: usize) -> &mut [u64] {
        &mut self.cells[first..]
    }

    /// Logs an entry, so that backtracking puts `old` in the cell.
    #[inline]
    pub(crate) fn log_old(&mut self, cell: usize, old: u64) {
        let saved = Saved { cell: cell as u32, old };
        match self.log.get_mut(self.top) {
            Some(entry) => {
                *entry = saved;
                self.top += 1;
            }
            None => self.grow_and_log(saved),
        }
    }

    #[cold]
    fn grow_and_log(&mut self, saved: Saved) {
        self.make_room(1);
        self.log[self.top] = saved;
        self.top += 1;
    }

    #[inline]
    pub(super) fn has_room(&self) -> bool {
        self.top < self.log.len()
    }

    /// Makes sure that the log has room for this many entries above `top`.
    #[inline]
    pub(super) fn reserve(&mut self, entries: usize) {
        if self.top + entries > self.log.len() {
            self.make_room(entries);
        }
    }

    #[cold]
    fn make_room(&mut self, entries: usize) {
        if self.top > TOO_SHORT_TO_COMPACT.max(self.cells.len()) {
            self.compact();
        }
        // Room in proportion, so that compacting takes constant time for each entry.
        let wanted = self.top + self.top / 2 + entries + SPARE_ENTRIES;
        self.log.resize(wanted.max(self.log.len()), Saved::default());
    }

    /// Keeps each level's first entry for each cell, and none from before the first level.
    fn compact(&mut self) {
        self.kept_in.clear();
        self.kept_in.resize(self.cells.len(), 0);
        let mut kept = 0;
        for level in 0..self.levels.len() {
            let end = self.levels.get(level + 1).copied().unwrap_or(self.top);
            let start = std::mem::replace(&mut self.levels[level], kept);
            let mark = level as u32 + 1;
            for position in start..end {
                let saved = self.log[position];
                self.log[kept] = saved;
                let earlier_mark = std::mem::replace(&mut self.kept_in[saved.cell as usize], mark);
                kept += usize::from(earlier_mark != mark);
            }
        }
        self.top = kept;
        self.compactions += 1;
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub(super) fn is_long(&self) -> bool {
        self.top > TOO_SHORT_TO_PACK
    }

    /// Whether the log outweighs the cells, and the innermost level is a long one.
    pub(super) fn is_worth_packing(&self) -> bool {
        self.top > self.cells.len()
            && self.levels.last().is_some_and(|start| self.top - start >= FEWEST_ENTRIES_TO_PACK)
    }

    pub(super) fn pack_level(&mut self) {
        let start = self.level_start();
        self.packed.pack(self.depth(), &self.log[start..self.top], &self.cells);
        self.top = start;
        self.packings += 1;
    }

    #[inline(always)]
    pub(super) fn is_level_packed(&self) -> bool {
        self.packed.has(self.depth())
    }

    /// Undoes the innermost level's entries, and puts its packed ones in their place.
    pub(super) fn unpack_level(&mut self) {
        self.undo_level();
        self.open_level();
        let entries = self.packed.unpack(&self.cells);
        let end = self.top + entries.len();
        self.log.resize(self.log.len().max(end), Saved::default());
        self.log[self.top..end].copy_from_slice(&entries);
        self.top = end;
        self.packings += 1;
    }

    #[inline]
    pub(super) fn open_level(&mut self) {
        self.levels.push(self.top);
    }

    /// Where the innermost level begins in the log.
    #[inline]
    pub(super) fn level_start(&self) -> usize {
        self.levels.last().copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn undo_level(&mut self) {
        let start = self.levels.pop().expect("a level is open");
        let cells = self.cells.as_mut_slice();
        for saved in self.log[start..self.top].iter().rev() {
            cells[saved.cell as usize] = saved.old;
        }
        self.top = start;
    }
}
