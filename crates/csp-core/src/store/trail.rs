//! Memory that backtracking restores: one flat array of cells, and a log of their old contents.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Saved {
    pub(super) cell: u32,
    pub(super) old: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trail {
    pub(super) cells: Vec<u64>,
    /// Live up to `top`. The slack above it lets a hot loop log without a branch.
    pub(super) log: Vec<Saved>,
    pub(super) top: usize,
    /// Where each open level begins in the log.
    levels: Vec<usize>,
}

impl Trail {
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

    #[cfg(feature = "testing")]
    pub(crate) fn contents(&self) -> &[u64] {
        &self.cells
    }

    /// Logs every time, so it suits cells that can change only a few times in a level.
    #[inline]
    pub(crate) fn set(&mut self, cell: usize, content: u64) {
        self.save(cell);
        self.cells[cell] = content;
    }

    /// Logs `cells`, unless `stamp` shows that this level has logged them already. They may then
    /// be [overwritten](Self::overwrite) any number of times, and the log does not grow.
    #[inline]
    pub(crate) fn save_once<const N: usize>(&mut self, stamp: usize, cells: [usize; N]) {
        let depth = self.depth() as u64;
        if self.cells[stamp] != depth {
            self.set(stamp, depth);
            cells.into_iter().for_each(|cell| self.save(cell));
        }
    }

    #[inline]
    pub(crate) fn overwrite(&mut self, cell: usize, content: u64) {
        self.cells[cell] = content;
    }

    #[inline]
    fn save(&mut self, cell: usize) {
        self.reserve(1);
        self.log[self.top] = Saved { cell: cell as u32, old: self.cells[cell] };
        self.top += 1;
    }

    #[inline]
    pub(super) fn reserve(&mut self, entries: usize) {
        if self.top + entries > self.log.len() {
            self.grow(entries);
        }
    }

    #[cold]
    fn grow(&mut self, entries: usize) {
        const SPARE: usize = 256;
        self.log.resize(self.top + entries + SPARE, Saved::default());
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub(super) fn open_level(&mut self) {
        self.levels.push(self.top);
    }

    /// What the innermost level has logged.
    pub(super) fn level_log(&self) -> &[Saved] {
        &self.log[self.levels.last().copied().unwrap_or(0)..self.top]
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
