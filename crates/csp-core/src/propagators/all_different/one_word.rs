//! The domain level on masks, for variables whose values all fit one word. It is Régin's method
//! (1994), whose steps are listed in [`matching`](super::matching).

use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context};
use crate::propagators::bit_view::BitView;

/// A variable, by position, with all its values.
#[derive(Clone, Copy, Debug, Default)]
struct WordVar {
    position: u32,
    values: u64,
}

#[derive(Clone, Debug)]
pub(super) struct WordMatching {
    bit_views: Vec<BitView>,
    /// For each variable, the bit that it was last matched to. It is only a hint.
    hints: Vec<u8>,
    /// For each value in `matched`, the variable that is matched to it.
    holders: [WordVar; WORD_BITS],
    matched: u64,
    /// The variables that have no value yet.
    unmatched: Vec<WordVar>,
    /// In the search for components: the values met, and those whose component is not yet known.
    visited: u64,
    open: u64,
    /// For each value in `matched`, the values that its holder may keep.
    component: [u64; WORD_BITS],
}

impl WordMatching {
    /// Each view shows all of its variable's values, and all the views start from the same value.
    pub(super) fn new(bit_views: Vec<BitView>) -> Self {
        Self {
            hints: vec![0; bit_views.len()],
            bit_views,
            holders: [WordVar::default(); WORD_BITS],
            matched: 0,
            unmatched: Vec::new(),
            visited: 0,
            open: 0,
            component: [0; WORD_BITS],
        }
    }

    /// Prunes the variables at some positions. The others' values must have been removed from them.
    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        positions: &[u32],
    ) -> Result<(), Conflict> {
        self.match_by_hints(context, positions);
        while let Some(variable) = self.unmatched.pop() {
            let is_matched = self.augment(variable, &mut 0);
            if !is_matched {
                return Err(context.conflict());
            }
        }

        // A value from which a free one can be reached stays open to the end.
        self.visited = !self.matched;
        self.open = !self.matched;
        while let Some(value) = ones(!self.visited).next() {
            self.visit(value);
        }

        for value in ones(self.matched) {
            let WordVar { position, values } = self.holders[value];
            let kept = if self.open & bit(value) != 0 { self.open } else { self.component[value] };
            if values & !kept != 0 {
                self.bit_views[position as usize].remove(context, !kept)?;
            }
        }
        Ok(())
    }

    /// Gives each variable its last value again if it can, and lists the others as unmatched.
    #[inline]
    fn match_by_hints(&mut self, context: &Context<'_>, positions: &[u32]) {
        self.matched = 0;
        self.unmatched.clear();
        for &position in positions {
            let values = self.bit_views[position as usize].bits(context);
            let hint = usize::from(self.hints[position as usize]);
            if values & !self.matched & bit(hint) != 0 {
                self.holders[hint % WORD_BITS] = WordVar { position, values };
                self.matched |= bit(hint);
            } else {
                self.unmatched.push(WordVar { position, values });
            }
        }
    }

    /// Finds the variable a value, moving others if need be. Returns whether there is one. It
    /// recurses at most 64 deep.
    fn augment(&mut self, variable: WordVar, tried: &mut u64) -> bool {
        let values = variable.values & !*tried;
        *tried |= values;
        if let Some(free) = ones(values & !self.matched).next() {
            self.assign(variable, free);
            return true;
        }
        for value in ones(values) {
            let has_holder_moved = self.augment(self.holders[value], tried);
            if has_holder_moved {
                self.assign(variable, value);
                return true;
            }
        }
        false
    }

    #[inline]
    fn assign(&mut self, variable: WordVar, value: usize) {
        self.holders[value] = variable;
        self.hints[variable.position as usize] = value as u8;
        self.matched |= bit(value);
    }

    /// Goes depth first from a value to those that its holder could move to, and returns all that
    /// it has seen. If none of those was open before, what has been opened since is a component.
    fn visit(&mut self, value: usize) -> u64 {
        let open_before = self.open;
        let moves = self.holders[value % WORD_BITS].values;
        self.visited |= bit(value);
        self.open |= bit(value);

        let mut seen = moves;
        while let Some(next) = ones(moves & !self.visited).next() {
            seen |= self.visit(next);
        }

        if seen & open_before == 0 {
            let component = self.open & !open_before;
            self.open = open_before;
            for member in ones(component) {
                self.component[member] = component;
            }
        }
        seen
    }
}
