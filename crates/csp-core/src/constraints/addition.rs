//! `weight * x + y == z`, on three different variables. Bounds consistent over the reals, and domain
//! consistent once each spans under 64 values and `x` has few.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// Where domains are declared wider than this, their holes are not worth waking for.
const WIDEST_FOR_HOLES: u64 = 64;

/// Sums and differences of the terms must fit 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Addition {
    /// Positive.
    weight: i64,
    vars: [IntVar; 3],
}

impl Addition {
    pub(crate) fn new(weight: i64, x: IntVar, y: IntVar, z: IntVar) -> Self {
        Self { weight, vars: [x, y, z] }
    }

    /// Slides `y`'s word along `z`'s, to each value of `x`.
    fn match_words(&self, context: &mut Context<'_>, firsts: [i64; 3]) -> Result<(), Conflict> {
        let words = [0, 1, 2].map(|at| context.bits(self.vars[at], firsts[at]));
        let least_distance = self.weight * firsts[0] + firsts[1] - firsts[2];
        let mut supported = [0; 3];
        for bit in bitmap::ones(words[0]) {
            let distance = least_distance + self.weight * bit as i64;
            let sums = bitmap::shifted(words[1], distance.into()) & words[2];
            supported[0] |= u64::from(sums != 0) << bit;
            supported[1] |= bitmap::shifted(sums, (-distance).into());
            supported[2] |= sums;
        }
        for at in (0..3).filter(|&at| supported[at] != words[at]) {
            context.remove_bits(self.vars[at], firsts[at], !supported[at])?;
        }
        Ok(())
    }
}

impl Propagator for Addition {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let is_narrow =
            self.vars.iter().all(|&var| setup.max(var).abs_diff(setup.min(var)) < WIDEST_FOR_HOLES);
        setup.watch_all(self.vars, if is_narrow { Event::Any } else { Event::Bounds });
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { weight, vars: [x, y, z] } = *self;
        let (lows, highs) =
            (self.vars.map(|var| context.min(var)), self.vars.map(|var| context.max(var)));
        if (0..3).all(|at| highs[at] - lows[at] < WORD_BITS as i64) {
            self.match_words(context, lows)?;
            return Ok(if context.is_fixed(x) && context.is_fixed(y) {
                Status::Entailed
            } else {
                Status::AtFixpoint
            });
        }
        context.set_min(z, weight * lows[0] + lows[1])?;
        context.set_max(z, weight * highs[0] + highs[1])?;
        context.set_min(y, lows[2] - weight * highs[0])?;
        context.set_max(y, highs[2] - weight * lows[0])?;
        context.set_min(x, -(highs[1] - lows[2]).div_euclid(weight))?;
        context.set_max(x, (highs[2] - lows[1]).div_euclid(weight))?;
        Ok(Status::Active)
    }
}
