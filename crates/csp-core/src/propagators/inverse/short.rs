//! Short lists, with a bit for each value that each variable had when it was last looked at.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::{BitView, full_words};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(super) struct ShortInverse {
    /// The two lists, end to end.
    vars: Vec<IntVar>,
    /// A view for each word of each variable.
    bit_views: Vec<BitView>,
    /// The variables' positions, with those not yet seen to be fixed first.
    order: Vec<usize>,
    /// How many are not yet seen to be fixed, or -1 before the first run.
    open: Trailed,
    /// For each variable, the words of its values when it was last looked at.
    seen: Trailed,
}

impl ShortInverse {
    pub(super) fn new(vars: Vec<IntVar>) -> Self {
        Self {
            order: (0..vars.len()).collect(),
            vars,
            bit_views: Vec::new(),
            open: Trailed::default(),
            seen: Trailed::default(),
        }
    }

    /// Passes on what the variables have lost, and sets aside those that are fixed. Returns how many of
    /// the `open` ones are left. `words` is constant for the commonest lists, which fit one.
    #[inline(always)]
    fn pass_on_all(
        &mut self,
        context: &mut Context<'_>,
        mut open: usize,
        words: usize,
    ) -> Result<usize, Conflict> {
        for at in (0..open).rev() {
            let is_fixed = self.pass_on(context, self.order[at], words)?;
            if is_fixed {
                open -= 1;
                self.order.swap(at, open);
            }
        }
        Ok(open)
    }

    /// Passes on what one variable has lost. Returns whether it is fixed.
    #[inline(always)]
    fn pass_on(
        &self,
        context: &mut Context<'_>,
        position: usize,
        words: usize,
    ) -> Result<bool, Conflict> {
        let length = self.vars.len() / 2;
        // The variable's position in its own list, and where the other list starts.
        let (own, partners) =
            if position < length { (position, length) } else { (position - length, 0) };
        let own_word = if words == 1 { 0 } else { own / WORD_BITS };

        let mut has_lost = false;
        for word in 0..words {
            let at = position * words + word;
            let seen = context.word(self.seen.nth(at));
            let left = self.bit_views[at].bits(context);
            if seen != left {
                context.set_word(self.seen.nth(at), left);
                has_lost = true;
                for bit in bitmap::ones(seen ^ left) {
                    let partner = partners + word * WORD_BITS + bit;
                    self.bit_views[partner * words + own_word].remove(context, bitmap::bit(own))?;
                }
            }
        }

        if has_lost && let Some(value) = context.value(self.vars[position]) {
            context.fix(self.vars[partners + value as usize], own as i64)?;
            return Ok(true);
        }
        Ok(false)
    }
}

impl Propagator for ShortInverse {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let length = self.vars.len() / 2;
        self.seen = setup.trailed_list(self.vars.iter().flat_map(|_| full_words(length)));
        self.bit_views = BitView::tiling(&self.vars, length, setup);
        self.open = setup.trailed(-1);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let before = context.get(self.open);
        if before < 0 {
            let last = self.vars.len() as i64 / 2 - 1;
            for &var in &self.vars {
                context.keep_ranges(var, [0..=last])?;
            }
        }

        let open = usize::try_from(before).unwrap_or(self.vars.len());
        let open = match (self.vars.len() / 2).div_ceil(WORD_BITS) {
            1 => self.pass_on_all(context, open, 1)?,
            words => self.pass_on_all(context, open, words)?,
        };
        if open as i64 != before {
            context.set(self.open, open as i64);
        }
        Ok(Status::Active)
    }
}
