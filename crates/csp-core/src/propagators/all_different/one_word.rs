//! The domain level on masks, for variables whose values all fit one word. It is Régin's method
//! (1994), whose steps are listed in [`matching`](super::matching). A component is found as the values
//! that one value both reaches and is reached from, which takes few steps where each has many moves.

use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context, Setup, Trailed};
use crate::propagators::bit_view::BitView;
use crate::store::IntVar;

/// Where the entries of a variable go that has lost its value.
const SPARE_ENTRY: usize = WORD_BITS;

#[derive(Clone, Debug)]
pub(super) struct WordMatching {
    bit_views: Arc<[BitView]>,
    /// A bit for each position, but those whose variables are fixed to a value that no other has.
    unsettled: Trailed,
    /// For each position, the value that it was last matched to. It is only a hint.
    hints: [u8; WORD_BITS],
    matched: u64,
    /// For each value in `matched`, the position of its holder, and all the values that the holder has.
    holders: [u8; SPARE_ENTRY + 1],
    moves: [u64; SPARE_ENTRY + 1],
}

impl WordMatching {
    /// `None` unless there are 1 to 64 variables, and their values fit one word.
    pub(super) fn of(vars: &[IntVar], setup: &mut Setup<'_>) -> Option<Box<Self>> {
        let first = vars.iter().map(|&var| setup.min(var)).min()?;
        let is_beyond = |&var: &IntVar| setup.max(var).abs_diff(first) >= WORD_BITS as u64;
        if vars.len() > WORD_BITS || vars.iter().any(is_beyond) {
            return None;
        }
        Some(Box::new(Self {
            bit_views: vars.iter().map(|&var| BitView::new(var, first, setup)).collect(),
            unsettled: setup.trailed_list([bitmap::through_bit(vars.len() - 1)]),
            hints: [0; WORD_BITS],
            matched: 0,
            holders: [0; SPARE_ENTRY + 1],
            moves: [0; SPARE_ENTRY + 1],
        }))
    }

    pub(super) fn prune(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        // Whether a hint holds, and whether a variable is fixed, are unpredictable, so neither is a branch.
        let unsettled = context.word(self.unsettled);
        let mut matched = 0;
        let mut unmatched = 0;
        let mut fixed = 0;
        let mut open_values = 0;
        for position in ones(unsettled) {
            let values = self.bit_views[position].bits(context);
            let is_fixed = values & (values - 1) == 0;
            fixed |= u64::from(is_fixed) << position;
            open_values |= if is_fixed { 0 } else { values };

            let hint = usize::from(self.hints[position]) % WORD_BITS;
            let held = values & !matched & bit(hint);
            let entry = if held != 0 { hint } else { SPARE_ENTRY };
            self.holders[entry] = position as u8;
            self.moves[entry] = values;
            matched |= held;
            unmatched |= u64::from(held == 0) << position;
        }
        self.matched = matched;
        for position in ones(unmatched) {
            let values = self.bit_views[position].bits(context);
            if !self.augment(position, values, &mut 0) {
                return Err(context.conflict());
            }
        }

        // A matched value that no open variable has is a fixed one's.
        let mut rest = self.matched;
        if fixed != 0 && bitmap::size(rest & !open_values) == bitmap::size(fixed) {
            context.set_word(self.unsettled, unsettled ^ fixed);
            rest &= open_values;
        }
        self.remove_moves_between_components(rest, open_values & !self.matched, context)
    }

    /// Finds a variable a value, moving others if need be. Returns whether there is one. It recurses
    /// at most 64 deep.
    fn augment(&mut self, position: usize, values: u64, tried: &mut u64) -> bool {
        let untried = values & !*tried;
        *tried |= untried;
        if let Some(free) = ones(untried & !self.matched).next() {
            self.assign(position, values, free);
            return true;
        }
        for value in ones(untried) {
            let has_holder_moved =
                self.augment(self.holders[value].into(), self.moves[value], tried);
            if has_holder_moved {
                self.assign(position, values, value);
                return true;
            }
        }
        false
    }

    #[inline]
    fn assign(&mut self, position: usize, values: u64, value: usize) {
        self.holders[value] = position as u8;
        self.moves[value] = values;
        self.hints[position % WORD_BITS] = value as u8;
        self.matched |= bit(value);
    }

    /// The holders of `rest` have no values but those and the `free` ones.
    #[inline(always)]
    fn remove_moves_between_components(
        &self,
        mut rest: u64,
        free: u64,
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        let all = rest | free;
        // The values from which a free one can be reached count as the first component.
        let mut component = if free == 0 { 0 } else { self.reaching(free, all) };
        while component != all {
            for value in ones(component & rest) {
                if self.moves[value] & !component != 0 {
                    self.bit_views[usize::from(self.holders[value])].remove(context, !component)?;
                }
            }
            rest &= !component;
            let Some(pivot) = ones(rest).next().map(bit) else { break };
            component = self.reaching(pivot, self.reached(pivot, rest));
        }
        Ok(())
    }

    /// The values, among some, to which a chain of moves leads from the start.
    #[inline(always)]
    fn reached(&self, start: u64, among: u64) -> u64 {
        let mut reached = start;
        let mut followed = 0;
        while reached != among && reached != followed {
            let value = (reached ^ followed).trailing_zeros() as usize;
            followed |= bit(value);
            reached |= self.moves[value % WORD_BITS] & among;
        }
        reached
    }

    /// The values, among some, from which a chain of moves leads to the ends. Those count too.
    #[inline(always)]
    fn reaching(&self, ends: u64, among: u64) -> u64 {
        let mut reaching = ends;
        loop {
            let before = reaching;
            for value in ones(among & !before) {
                reaching |= u64::from(self.moves[value] & reaching != 0) << value;
            }
            if reaching == before || reaching == among {
                return reaching;
            }
        }
    }
}
