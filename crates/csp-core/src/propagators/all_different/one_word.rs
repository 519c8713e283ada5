//! The domain level on masks, for variables whose values all fit one word. See `matching`.

use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context};
use crate::propagators::bit_view::BitView;

#[derive(Clone, Debug)]
pub(super) struct Matching {
    bit_views: Vec<BitView>,
    /// For each variable, the bit that it was last matched to. It is only a hint.
    hints: Vec<u8>,
    /// For each value in `matched`: its variable's position, and all that variable's values.
    holders: [(u32, u64); WORD_BITS],
    matched: u64,
    /// The variables that have no value yet, likewise.
    unmatched: Vec<(u32, u64)>,
    /// In the search for components: the values met, and those whose component is not yet known.
    visited: u64,
    open: u64,
    /// For each value in `matched`, the values that its holder may keep.
    component: [u64; WORD_BITS],
}

impl Matching {
    /// Each bit_view shows all of its variable's values, and all start from the same one.
    pub(super) fn new(bit_views: Vec<BitView>) -> Self {
        let (holders, component) = ([(0, 0); WORD_BITS], [0; WORD_BITS]);
        Self {
            hints: vec![0; bit_views.len()],
            bit_views,
            holders,
            matched: 0,
            unmatched: Vec::new(),
            visited: 0,
            open: 0,
            component,
        }
    }

    /// Takes the variables at some positions. The others' values must have been removed from them.
    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        positions: &[u32],
    ) -> Result<(), Conflict> {
        self.matched = 0;
        self.unmatched.clear();
        for &position in positions {
            let (values, hint) = (
                self.bit_views[position as usize].bits(context),
                usize::from(self.hints[position as usize]),
            );
            if values & !self.matched & bit(hint) != 0 {
                self.holders[hint % WORD_BITS] = (position, values);
                self.matched |= bit(hint);
            } else {
                self.unmatched.push((position, values));
            }
        }
        while let Some(variable) = self.unmatched.pop() {
            if !self.augment(variable, &mut 0) {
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
            let (position, values) = self.holders[value];
            let kept = if self.open & bit(value) != 0 { self.open } else { self.component[value] };
            if values & !kept != 0 {
                self.bit_views[position as usize].remove(context, !kept)?;
            }
        }
        Ok(())
    }

    /// Finds the variable a value, moving others if need be. It recurses at most 64 deep.
    fn augment(&mut self, variable: (u32, u64), tried: &mut u64) -> bool {
        let values = variable.1 & !*tried;
        *tried |= values;
        let free = ones(values & !self.matched).next();
        let Some(value) =
            free.or_else(|| ones(values).find(|&it| self.augment(self.holders[it], tried)))
        else {
            return false;
        };
        (self.holders[value], self.hints[variable.0 as usize]) = (variable, value as u8);
        self.matched |= bit(value);
        true
    }

    /// Goes depth first from a value to those that its holder could move to, and returns all that
    /// it has seen. If none of those was open before, what has been opened since is a component.
    fn visit(&mut self, value: usize) -> u64 {
        let (open_before, moves) = (self.open, self.holders[value % WORD_BITS].1);
        self.visited |= bit(value);
        self.open |= bit(value);
        let mut seen = moves;
        while let Some(next) = ones(moves & !self.visited).next() {
            seen |= self.visit(next);
        }
        if seen & open_before == 0 {
            let component = std::mem::replace(&mut self.open, open_before) & !open_before;
            ones(component).for_each(|member| self.component[member] = component);
        }
        seen
    }
}
