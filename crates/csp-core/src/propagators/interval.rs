//! Reading and pruning bounds as intervals.

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context};
use crate::store::{Domains, IntVar};

/// A variable's least and greatest value, for arithmetic that is known to fit 64 bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct VarBounds {
    pub(super) min: i64,
    pub(super) max: i64,
}

impl VarBounds {
    #[inline(always)]
    pub(super) fn of(var: IntVar, domains: &Domains) -> Self {
        Self { min: domains.min(var), max: domains.max(var) }
    }

    /// The bounds of the variable with an index.
    #[inline(always)]
    pub(super) fn at(index: usize, domains: &Domains) -> Self {
        Self { min: domains.min_at(index), max: domains.max_at(index) }
    }
}

impl Interval {
    pub(super) fn of(domains: &Domains, var: IntVar) -> Self {
        Self::new(domains.min(var), domains.max(var))
    }

    /// Removes the variable's values outside the interval.
    pub(super) fn confine(self, context: &mut Context<'_>, var: IntVar) -> Result<(), Conflict> {
        let Self { low, high } = self.meet(Self::of(context, var));
        if low > high {
            return Err(context.conflict());
        }
        context.set_min(var, low as i64)?;
        context.set_max(var, high as i64)
    }
}
