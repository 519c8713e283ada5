//! Levels: the changes that are undone together.

use super::Domains;

impl Domains {
    /// Starts a level. If the log is long, the level before it may be packed first.
    #[inline]
    pub(crate) fn open_level(&mut self) {
        if self.trail.is_long() {
            self.pack_level();
        }
        self.trail.open_level();
    }

    #[cold]
    fn pack_level(&mut self) {
        if self.trail.is_worth_packing() {
            self.sparse.pack_level(self.trail.depth());
            self.read_log();
            self.trail.pack_level();
            self.skip_log();
        }
    }

    #[inline(always)]
    pub(crate) fn undo_level(&mut self) {
        if self.trail.is_level_packed() {
            self.unpack_level();
        }
        if self.touched.is_some() {
            self.unread_level();
        }
        self.sparse.undo_level(self.trail.depth());
        self.trail.undo_level();
        self.changes.discard();
    }

    /// Calls `undo`, which must undo the innermost level, and returns how many values the user's
    /// variables had lost in that level.
    pub(crate) fn undo_counting_losses(
        &mut self,
        scratch: &mut Vec<(usize, u64)>,
        undo: impl FnOnce(&mut Self),
    ) -> u64 {
        scratch.clear();
        scratch.extend(self.changed_in_level().map(|index| (index, self.size_at(index))));
        undo(self);

        scratch.sort_unstable();
        scratch.dedup();
        let losses = scratch.iter().map(|&(index, size_left)| self.size_at(index) - size_left);
        losses.fold(0, u64::saturating_add)
    }

    /// Undoes the level back to its packed part, and puts that in the log again.
    #[cold]
    fn unpack_level(&mut self) {
        self.unread_level();
        self.trail.unpack_level();
        self.skip_log();
    }
}
