//! Reading and pruning bounds as intervals.

use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context};
use crate::store::{Domains, IntVar};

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
