//! Short lists, with a bit for each value that each variable had when it was last looked at.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::BitView;
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(super) struct ShortInverse {
    /// The two lists, end to end.
    vars: Vec<IntVar>,
    /// For each word of each variable.
    bit_views: Vec<BitView>,
    /// Their positions, with those not yet seen to be fixed first. Their number is negative before
    /// the first run.
    order: Vec<usize>,
    open: Trailed,
    /// For each variable, the words of its values when it was last looked at.
    seen: Trailed,
}

impl ShortInverse {
    pub(super) fn new(vars: Vec<IntVar>) -> Self {
        let unset = Trailed::default();
        Self {
            order: (0..vars.len()).collect(),
            vars,
            bit_views: Vec::new(),
            open: unset,
            seen: unset,
        }
    }

    /// Passes on what one variable has lost. Returns whether it is fixed.
    #[inline]
    fn pass_on(&self, context: &mut Context<'_>, position: usize) -> Result<bool, Conflict> {
        let length = self.vars.len() / 2;
        let (own, others) = position.checked_sub(length).map_or((position, length), |own| (own, 0));
        let (words, mut has_lost) = (length.div_ceil(WORD_BITS), false);
        for word in 0..words {
            let at = position * words + word;
            let (seen, left) = (context.word(self.seen.nth(at)), self.bit_views[at].bits(context));
            if seen != left {
                context.set_word(self.seen.nth(at), left);
                has_lost = true;
                for other in bitmap::ones(seen ^ left).map(|bit| others + word * WORD_BITS + bit) {
                    self.bit_views[other * words + own / WORD_BITS]
                        .remove(context, bitmap::bit(own))?;
                }
            }
        }
        let value = has_lost.then(|| context.value(self.vars[position])).flatten();
        value.map_or(Ok(false), |value| {
            context.fix(self.vars[others + value as usize], own as i64).map(|()| true)
        })
    }
}

impl Propagator for ShortInverse {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let all_values = |_| bitmap::masks(0, self.vars.len() / 2 - 1).map(|(_, bits)| bits);
        self.seen = setup.trailed_list(self.vars.iter().flat_map(all_values));
        self.bit_views = BitView::tiling(&self.vars, self.vars.len() / 2, setup);
        self.open = setup.trailed(-1);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let before = context.get(self.open);
        if before < 0 {
            let last = self.vars.len() as i64 / 2 - 1;
            self.vars.iter().try_for_each(|&var| context.keep_ranges(var, [0..=last]))?;
        }
        let mut open = usize::try_from(before).unwrap_or(self.vars.len());
        for at in (0..open).rev() {
            if self.pass_on(context, self.order[at])? {
                open -= 1;
                self.order.swap(at, open);
            }
        }
        if open as i64 != before {
            context.set(self.open, open as i64);
        }
        Ok(Status::Active)
    }
}
