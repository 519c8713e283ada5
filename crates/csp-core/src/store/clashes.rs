//! Arc consistency among up to 64 one-word variables, in one loop.

use super::Domains;
use super::packed::Saved;
use super::slot::{self, BITS, SLOT_CELLS};
use crate::domain::bitmap::{self, WORD_BITS};

/// The bits of some targets that clash with each bit of one variable, their *source*.
#[derive(Debug)]
pub(crate) struct Clashes {
    /// A bit for each target.
    pub(crate) targets: u64,
    /// While the source has more values than this, no value of a target clashes with them all.
    pub(crate) reach: u64,
    /// A row for each bit of the source, with a mask for each variable.
    pub(crate) rows: Vec<u64>,
}

/// All the constraints from one variable.
#[derive(Debug)]
pub(crate) struct SourceClashes {
    /// What any of them forbids, which is all that matters once the source is fixed.
    pub(crate) merged: Clashes,
    /// Those that can prune before then. Two with the same target are in different layers.
    pub(crate) layers: Vec<Clashes>,
}

/// The target has no value that the source supports.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BrokenArc {
    pub(crate) source: u32,
    pub(crate) target: u32,
}

/// The state of the loop, with a bit for each variable.
struct Revision<'a> {
    slots: &'a mut [[u64; SLOT_CELLS]; WORD_BITS],
    log: &'a mut [Saved],
    top: usize,
    undecided: u64,
    /// The variables that have yet to prune their targets.
    fixed: u64,
    shrunk: u64,
}

impl Domains {
    /// Decides the `fixed` variables, and removes the values that the changed ones no longer
    /// support, to a fixpoint. The trail must be [padded](Self::pad_for_chains).
    #[inline(never)]
    pub(crate) fn revise_in_chain(
        &mut self,
        fixed: u64,
        square: &[SourceClashes],
        raises_events: bool,
    ) -> Result<(), BrokenArc> {
        let decided = self.decided_word(0);
        let variables = bitmap::through_bit(square.len() - 1);
        // Each entry that is kept stands for the loss of at least one value.
        self.trail.reserve(WORD_BITS * square.len());
        let start = self.trail.top;
        let (slots, _) = self.trail.cells.as_chunks_mut::<SLOT_CELLS>();
        let mut revision = Revision {
            slots: slots.first_chunk_mut().expect("the trail is padded"),
            log: &mut self.trail.log,
            top: start,
            undecided: variables & !decided,
            fixed,
            shrunk: self.changes.shrunk,
        };

        let outcome = revision.run(square);
        let Revision { top, undecided, .. } = revision;
        self.trail.top = top;
        outcome?;
        if raises_events {
            self.record_since(start);
        }
        self.changes.shrunk = 0;
        self.set_decided_word(0, variables & !undecided);
        Ok(())
    }
}

impl Revision<'_> {
    /// Fixed variables go first, since they prune the most.
    #[inline(always)]
    fn run(&mut self, square: &[SourceClashes]) -> Result<(), BrokenArc> {
        let width = square.len();
        loop {
            while let Some(source) = bitmap::ones(self.fixed).next() {
                self.undecided &= !bitmap::bit(source);
                let Clashes { targets, rows, .. } = &square[source].merged;
                let row = width * self.slots[source][BITS].trailing_zeros() as usize;
                for target in bitmap::ones(targets & self.undecided) {
                    self.clear(source, target, rows[row + target])?;
                }
                self.fixed &= self.undecided;
            }

            self.shrunk &= self.undecided;
            let Some(source) = bitmap::ones(self.shrunk).next() else { return Ok(()) };
            self.shrunk ^= bitmap::bit(source);
            let size = bitmap::size(self.slots[source][BITS]);
            for layer in &square[source].layers {
                if size <= layer.reach {
                    self.revise(source, layer, width)?;
                }
            }
        }
    }

    /// Removes the values that clash with all of the source's, which are at least two.
    #[inline(always)]
    fn revise(&mut self, source: usize, layer: &Clashes, width: usize) -> Result<(), BrokenArc> {
        let row_of = |values: u64| &layer.rows[width * values.trailing_zeros() as usize..];
        let values = self.slots[source][BITS];
        let after_first = values & (values - 1);
        let first_row = row_of(values);
        let second_row = row_of(after_first);

        for target in bitmap::ones(layer.targets & self.undecided) {
            let mut unsupported = self.slots[target][BITS] & first_row[target] & second_row[target];
            // Two values are mostly enough to support all.
            if unsupported != 0 {
                for bit in bitmap::ones(after_first & (after_first - 1)) {
                    unsupported &= layer.rows[width * bit + target];
                }
                self.clear(source, target, unsupported)?;
            }
        }
        Ok(())
    }

    /// Whether the target changes is unpredictable, so this takes no branch on that.
    #[inline(always)]
    fn clear(&mut self, source: usize, target: usize, cleared: u64) -> Result<(), BrokenArc> {
        let old = self.slots[target][BITS];
        let new = old & !cleared;
        if new == 0 {
            return Err(BrokenArc { source: source as u32, target: target as u32 });
        }
        self.slots[target][BITS] = new;
        self.log[self.top] = Saved { cell: slot::cell(target, BITS) as u32, old };
        self.top += usize::from(new != old);
        self.shrunk |= u64::from(new != old) << target;
        self.fixed |= u64::from(new & (new - 1) == 0) << target;
        Ok(())
    }
}
