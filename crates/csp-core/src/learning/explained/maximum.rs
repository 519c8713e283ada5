//! `result` is at most the greatest of the options that are still possible. Differences say the rest
//! of a maximum, and two mirrored envelopes bound the item that an index selects.
//!
//! 1. `result <= b`, because each option is impossible or at most `b`.
//! 2. An option is at least `b`, because the result is and each other option is impossible or less.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit, View};
use crate::learning::trail::Past;
use crate::propagation::Cost;

/// The note of rule 1. That of rule 2 is the option's position.
const RESULT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Maximum {
    /// Each is possible unless its literal is false.
    options: Vec<(Lit, View)>,
    result: View,
    /// The two options that last reached highest. While they still reach, no rule applies.
    highest: usize,
    second: usize,
}

impl Maximum {
    /// There is at least one option.
    pub(crate) fn new(options: Vec<(Lit, View)>, result: View) -> Self {
        Self { second: options.len() - 1, options, result, highest: 0 }
    }
}

impl Explained for Maximum {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.literals.extend(self.options.iter().map(|&(lit, _)| !lit));
        wakers.sides.extend(self.options.iter().map(|(_, view)| !view.side));
        wakers.sides.push(self.result.side);
        Cost::Linear
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let (least, greatest) = (context.min(self.result), context.max(self.result));
        let reach = |&(lit, view): &(Lit, View)| {
            if context.is_false(lit) { least - 1 } else { context.max(view) }
        };
        let mut top = [self.highest, self.second].map(|at| reach(&self.options[at]));
        if top[0] >= greatest && top[1] >= least && self.highest != self.second {
            return Ok(());
        }
        top = [least - 1; 2];
        for (at, reach) in self.options.iter().map(reach).enumerate() {
            if reach > top[0] {
                (top, self.second, self.highest) = ([reach, top[0]], self.highest, at);
            } else if reach > top[1] {
                (top[1], self.second) = (reach, at);
            }
        }
        context.spend(2 * self.options.len())?;
        context.deduce_lazily(self.result.at_most(top[0]), RESULT)?;
        if top[1] < least {
            context
                .deduce_lazily(self.options[self.highest].1.at_least(least), self.highest as u32)?;
        }
        Ok(())
    }

    fn explain(&self, note: u32, needed: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        let others = self.options.iter().zip(0..).filter(|&(_, at)| at != note).map(|it| *it.0);
        let ceiling = match self.options.get(note as usize) {
            None => !needed + self.result.offset,
            Some((_, own)) => {
                let possible = others.clone().filter(|&(lit, _)| !past.is_true(!lit));
                let ceiling =
                    possible.map(|it| past.max(it.1)).fold(needed + own.offset - 1, i64::max);
                premises.push(self.result.at_least(ceiling + 1));
                ceiling
            }
        };
        for (lit, view) in others {
            if !past.trail.root_low(!view.side) + view.offset > ceiling {
                premises.push(if past.is_true(!lit) {
                    (!lit).into()
                } else {
                    view.at_most(ceiling)
                });
            }
        }
    }
}
