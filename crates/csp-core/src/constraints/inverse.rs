//! `forward[i] == j` exactly when `backward[j] == i`. Each such pair is domain consistent.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Inverse {
    /// The two lists, end to end.
    vars: Vec<IntVar>,
    /// Their positions, with those not yet seen to be fixed first. Their number is negative before
    /// the first run.
    order: Vec<usize>,
    open: Trailed,
    /// For each variable, the words of its values when it was last looked at.
    seen: Trailed,
}

impl Inverse {
    pub(crate) fn new(forward: Vec<IntVar>, backward: Vec<IntVar>) -> Self {
        let (vars, unset) = ([forward, backward].concat(), Trailed::default());
        Self { order: (0..vars.len()).collect(), vars, open: unset, seen: unset }
    }

    /// Passes on what one variable has lost. Returns whether it is fixed.
    #[inline]
    fn pass_on(&self, context: &mut Context<'_>, position: usize) -> Result<bool, Conflict> {
        let (length, var) = (self.vars.len() / 2, self.vars[position]);
        let (own, others) = match position.checked_sub(length) {
            Some(own) => (own as i64, &self.vars[..length]),
            None => (position as i64, &self.vars[length..]),
        };
        let (words, value) = (length.div_ceil(WORD_BITS), context.value(var));
        for word in 0..words {
            let cell = self.seen.nth(position * words + word);
            let lost = context.word(cell) & !context.bits(var, (word * WORD_BITS) as i64);
            if lost != 0 {
                context.set_word(cell, context.word(cell) ^ lost);
                bitmap::ones(lost)
                    .try_for_each(|bit| context.remove(others[word * WORD_BITS + bit], own))?;
            }
        }
        value.map_or(Ok(false), |value| context.fix(others[value as usize], own).map(|()| true))
    }
}

impl Propagator for Inverse {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let all_values = |_| bitmap::masks(0, self.vars.len() / 2 - 1).map(|(_, bits)| bits);
        self.seen = setup.trailed_list(self.vars.iter().flat_map(all_values));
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
