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

/// `None` where the power is undefined. A power past 128 bits keeps its sign.
fn power(base: i64, exponent: i64) -> Option<i128> {
    let is_odd = exponent % 2 != 0;
    match (base, exponent) {
        (0, ..0) => None,
        (-1, _) => Some(if is_odd { -1 } else { 1 }),
        (1, _) => Some(1),
        (_, ..0) => Some(0),
        _ => {
            // Any higher exponent of the same parity saturates alike.
            let exponent = exponent.min(i64::from(i128::BITS) + i64::from(is_odd));
            Some(i128::from(base).saturating_pow(exponent as u32))
        }
    }
}

/// The greatest number whose power is at most `limit`.
fn root(limit: u64, exponent: i64) -> u64 {
    let exponent = exponent.min(u64::BITS.into()) as u32;
    let mut root: u64 = 0;
    for bit in (0..u64::BITS).rev() {
        let larger = root | 1 << bit;
        if larger.checked_pow(exponent).is_some_and(|power| power <= limit) {
            root = larger;
        }
    }
    root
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
        let base_low = context.min(base);
        let base_high = context.max(base);
        let low = context.min(exponent);
        let high = context.max(exponent);

        // The extremes lie at the ends or around 0, under an exponent of either parity.
        let bases = [base_low, -1, 0, 1, base_high].map(|base| base.clamp(base_low, base_high));
        let exponents = [low, low.saturating_add(1), -1, 0, 1, high.saturating_sub(1), high];
        let exponents = exponents.map(|exponent| exponent.clamp(low, high));
        let mut least = i128::MAX;
        let mut most = i128::MIN;
        for base in bases {
            for exponent in exponents {
                if let Some(power) = power(base, exponent) {
                    least = least.min(power);
                    most = most.max(power);
                }
            }
        }

        // This also fails where no power is defined, since `least` is then still `i128::MAX`.
        if least > i64::MAX.into() || most < i64::MIN.into() {
            return Err(context.conflict());
        }
        context.set_min(result, clamped(least))?;
        context.set_max(result, clamped(most))?;

        // The size of the result limits the base and the exponent.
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
