//! `int_pow`, the one builtin that csp-core has no expression for.

use csp_core::IntVar;
use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};

/// `result` is `base` to the power `exponent`. For a negative exponent that is `1 div base^-exponent`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Power {
    pub(super) base: IntVar,
    pub(super) exponent: IntVar,
    pub(super) result: IntVar,
}

/// `None` where it is undefined. A power past 128 bits keeps its sign.
fn power(base: i64, exponent: i64) -> Option<i128> {
    let is_odd = exponent % 2 != 0;
    match (base, exponent) {
        (0, ..0) => None,
        (-1, _) => Some(if is_odd { -1 } else { 1 }),
        (1, _) => Some(1),
        (_, ..0) => Some(0),
        _ => Some(i128::from(base).saturating_pow(exponent.min(128 + i64::from(is_odd)) as u32)),
    }
}

/// The greatest number whose power is at most `limit`.
fn root(limit: u64, exponent: i64) -> u64 {
    let fits = |it: u64| it.checked_pow(exponent.min(64) as u32).is_some_and(|it| it <= limit);
    (0..64).rev().fold(0, |root, bit| if fits(root | 1 << bit) { root | 1 << bit } else { root })
}

fn clamped(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

impl Propagator for Power {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.base, self.exponent, self.result], Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { base, exponent, result } = *self;
        let ends = |var| (context.min(var), context.max(var));
        let ((base_low, base_high), (low, high)) = (ends(base), ends(exponent));

        // The extremes lie at the ends or around 0, under an exponent of either parity.
        let bases = [base_low, -1, 0, 1, base_high].map(|it| it.clamp(base_low, base_high));
        let exponents = [low, low.saturating_add(1), -1, 0, 1, high.saturating_sub(1), high];
        let exponents = exponents.map(|it| it.clamp(low, high));
        let powers = bases.iter().flat_map(|&x| exponents.iter().filter_map(move |&y| power(x, y)));
        let (Some(least), Some(most)) = (powers.clone().min(), powers.max()) else {
            return Err(context.conflict());
        };
        if least > i64::MAX.into() || most < i64::MIN.into() {
            return Err(context.conflict());
        }
        context.set_min(result, clamped(least))?;
        context.set_max(result, clamped(most))?;

        let limit = context.min(result).unsigned_abs().max(context.max(result).unsigned_abs());
        if low > 0 {
            let reach = i128::from(root(limit, low));
            context.set_min(base, clamped(-reach))?;
            context.set_max(base, clamped(reach))?;
        }
        let nearest_zero = 0.clamp(base_low, base_high).unsigned_abs();
        if nearest_zero > 1 {
            context.set_max(exponent, limit.checked_ilog(nearest_zero).map_or(-1, i64::from))?;
            if !context.contains(result, 0) {
                context.set_min(exponent, 0)?;
            }
        }
        Ok(Status::Active)
    }
}
