//! The upper half of a maximum: `result` is at most the greatest of the options that are still
//! possible. Differences say that it is at least each of them. Two of these, one mirrored, also
//! bound the item that an index selects.
//!
//! 1. `result <= b`, because each option is impossible or at most `b`.
//! 2. An option is at least `b`, because the result is, and each other option is impossible or
//!    less.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit, View};
use crate::learning::trail::Past;
use crate::propagation::Cost;

/// The note of rule 1. The note of rule 2 is the option's position.
const RESULT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct MaximumOption {
    /// The option is possible unless this is false.
    lit: Lit,
    view: View,
}

#[derive(Clone, Debug)]
pub(crate) struct MaximumBound {
    options: Vec<MaximumOption>,
    result: View,
    /// The two options that last reached highest. While they still reach far enough, no rule
    /// applies.
    highest: usize,
    second: usize,
}

impl MaximumBound {
    /// There is at least one option, and each is possible unless its literal is false.
    pub(crate) fn new(options: Vec<(Lit, View)>, result: View) -> Self {
        let options =
            Vec::from_iter(options.into_iter().map(|(lit, view)| MaximumOption { lit, view }));
        Self { highest: 0, second: options.len() - 1, options, result }
    }

    /// The options but for the one that a note may name.
    fn others(&self, note: u32) -> impl Iterator<Item = MaximumOption> {
        let numbered = self.options.iter().zip(0..);
        numbered.filter(move |&(_, position)| position != note).map(|(&option, _)| option)
    }
}

impl Explained for MaximumBound {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for option in &self.options {
            wakers.literals.push(!option.lit);
            wakers.sides.push(!option.view.side);
        }
        wakers.sides.push(self.result.side);
        Cost::Linear
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let least = context.min(self.result);
        let greatest = context.max(self.result);
        // An impossible option counts as one that falls short of the result.
        let reach_of = |option: &MaximumOption| {
            if context.is_false(option.lit) { least - 1 } else { context.max(option.view) }
        };
        if reach_of(&self.options[self.highest]) >= greatest
            && reach_of(&self.options[self.second]) >= least
            && self.highest != self.second
        {
            return Ok(());
        }

        let mut highest_reach = least - 1;
        let mut second_reach = least - 1;
        for (position, option) in self.options.iter().enumerate() {
            let reach = reach_of(option);
            if reach > highest_reach {
                second_reach = highest_reach;
                self.second = self.highest;
                highest_reach = reach;
                self.highest = position;
            } else if reach > second_reach {
                second_reach = reach;
                self.second = position;
            }
        }
        context.spend(2 * self.options.len())?;

        context.deduce_lazily(self.result.at_most(highest_reach), RESULT)?;
        if second_reach < least {
            let only = self.options[self.highest].view;
            context.deduce_lazily(only.at_least(least), self.highest as u32)?;
        }
        Ok(())
    }

    fn explain(&self, note: u32, needed: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        // Both rules rest on a ceiling that the other options do not pass.
        let ceiling = if note == RESULT {
            // What is needed is a bound of the result's mirrored side.
            !needed + self.result.offset
        } else {
            let mut ceiling = needed + self.options[note as usize].view.offset - 1;
            for other in self.others(note) {
                if !past.is_true(!other.lit) {
                    ceiling = ceiling.max(past.max(other.view));
                }
            }
            premises.push(self.result.at_least(ceiling + 1));
            ceiling
        };

        for MaximumOption { lit, view } in self.others(note) {
            let is_always_below = past.trail.root_high(view.side) + view.offset <= ceiling;
            if is_always_below {
                continue;
            }
            let is_impossible = past.is_true(!lit);
            premises.push(if is_impossible { Fact::True(!lit) } else { view.at_most(ceiling) });
        }
    }
}
