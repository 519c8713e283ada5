//! The domain level on masks, for variables whose values all fit one word. See `matching`.

use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::propagation::{Conflict, Context};
use crate::store::IntVar;

#[derive(Clone, Debug, Default)]
pub(super) struct Matching {
    /// The variables that are not fixed, each with its values.
    open: Vec<(IntVar, u64)>,
    /// For each value in `matched`, its variable's position in `open`.
    holder: Vec<usize>,
    matched: u64,
    /// For each value in `matched`, the values that can be freed for its holder to move to.
    reach: Vec<u64>,
}

impl Matching {
    /// Returns false, and does nothing, if the values do not fit a word.
    pub(super) fn prune(
        &mut self,
        context: &mut Context<'_>,
        vars: &[IntVar],
    ) -> Result<bool, Conflict> {
        let (first, last) = (vars.iter()).fold((i64::MAX, i64::MIN), |(min, max), &var| {
            (min.min(context.min(var)), max.max(context.max(var)))
        });
        if last.abs_diff(first) >= WORD_BITS as u64 {
            return Ok(false);
        }
        self.open.clear();
        let mut taken = 0;
        for &var in vars {
            match context.bits(var, first) {
                values if !values.is_power_of_two() => self.open.push((var, values)),
                value if taken & value == 0 => taken |= value,
                _ => return Err(context.conflict()),
            }
        }

        self.holder.resize(WORD_BITS, 0);
        self.reach.resize(WORD_BITS, 0);
        self.matched = 0;
        if !(0..self.open.len()).all(|position| self.augment(position, &mut taken.clone())) {
            return Err(context.conflict());
        }

        for value in ones(self.matched) {
            self.reach[value] = self.open[self.holder[value]].1 & !taken;
        }
        for via in ones(self.matched) {
            let onward = self.reach[via];
            for value in ones(self.matched) {
                self.reach[value] |= onward * (self.reach[value] >> via & 1);
            }
        }
        for own in ones(self.matched) {
            let (var, values) = self.open[self.holder[own]];
            let freed = !self.matched | bit(own);
            let stuck: u64 = ones(values & self.matched)
                .map(|it| u64::from(self.reach[it] & freed == 0) << it)
                .sum();
            if (stuck | taken) & values != 0 {
                context.remove_bits(var, first, stuck | taken)?;
            }
        }
        Ok(true)
    }

    /// Finds the variable a value, moving others if need be. It recurses at most 64 deep.
    fn augment(&mut self, position: usize, tried: &mut u64) -> bool {
        let values = self.open[position].1 & !*tried;
        *tried |= values;
        let free = ones(values & !self.matched).next();
        let Some(value) =
            free.or_else(|| ones(values).find(|&it| self.augment(self.holder[it], tried)))
        else {
            return false;
        };
        self.holder[value] = position;
        self.matched |= bit(value);
        true
    }
}
