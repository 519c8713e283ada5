//! Backtracking prunes nothing, but it can note the values of one-word variables that clash with a
//! decided one. Such a value is *doomed*: it would fail as soon as it was tried.

use super::Domains;

impl Domains {
    /// From now on, each of the user's variables has a cell for its doomed bits.
    pub(crate) fn track_doomed(&mut self) {
        self.first_doomed = Some(self.trail.allocate(std::iter::repeat_n(0, self.first_auxiliary)));
    }

    /// Some of a variable's doomed bits, or none if they are not tracked.
    #[inline]
    pub(crate) fn doomed_at(&self, index: usize) -> u64 {
        self.first_doomed.map_or(0, |first| self.trail.get(first + index))
    }

    /// Each removal is a variable's index, and the bits that are forbidden to it. Returns the position
    /// of the first that forbids a decided variable its value. Until then, the others' bits are doomed.
    #[inline(always)]
    pub(crate) fn check_or_doom(
        &mut self,
        removals: impl Iterator<Item = (u32, u64)>,
    ) -> Option<usize> {
        for (position, (index, forbidden)) in removals.enumerate() {
            let index = index as usize;
            if self.is_decided(index) {
                if self.word_at(index) & forbidden != 0 {
                    return Some(position);
                }
            } else if let Some(first) = self.first_doomed {
                self.trail.set(first + index, self.trail.get(first + index) | forbidden);
            }
        }
        None
    }
}
