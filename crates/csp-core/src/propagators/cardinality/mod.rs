//! How often each of some values occurs among some variables.
//!
//! 1. A count is at least the variables that are fixed to its value, and at most those that have
//!    it.
//! 2. A value that has reached its most leaves the other variables.
//! 3. A value that needs every variable that has it is given to them.
//! 4. If the least counts need every variable that can be counted, those take only counted values.
//!
//! Each value's count is domain consistent by itself, and the counts must also fit the number of
//! variables together.

mod tally;

use tally::{OccurrenceBounds, Tally};

use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::sorting;
use crate::store::IntVar;

/// The value occurs from `least` to `most` times. One variable for both is the exact number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueQuota {
    pub(crate) value: i64,
    pub(crate) least: IntVar,
    pub(crate) most: IntVar,
}

impl ValueQuota {
    /// The quotas in the order of their values. Where no most is given, the least is the exact
    /// count.
    pub(super) fn list(values: &[i64], leasts: Vec<IntVar>, mosts: &[Option<i64>]) -> Vec<Self> {
        let mut quotas = Vec::with_capacity(values.len());
        for ((&value, least), most) in values.iter().zip(leasts).zip(mosts) {
            quotas.push(Self { value, least, most: most.map_or(least, IntVar::from) });
        }
        sorting::sort_by_key(&mut quotas, |quota| quota.value);
        quotas
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cardinality {
    vars: Vec<IntVar>,
    quotas: Vec<ValueQuota>,
    tally: Tally,
}

impl Cardinality {
    /// The quotas must ascend by value, with no value twice.
    pub(crate) fn new(vars: Vec<IntVar>, quotas: Vec<ValueQuota>) -> Self {
        Self { tally: Tally::new(quotas.iter().map(|quota| quota.value)), vars, quotas }
    }

    /// Prunes each variable that had a counted value and another value, when they were counted.
    #[inline(always)]
    fn prune_open(
        &self,
        context: &mut Context<'_>,
        prune: impl Fn(&mut Context<'_>, IntVar) -> Result<(), Conflict>,
    ) -> Result<(), Conflict> {
        context.spend(self.vars.len())?;
        for (position, &var) in self.vars.iter().enumerate() {
            if self.tally.was_open(position, context) {
                prune(context, var)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Cardinality {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        self.tally.setup(self.vars.len(), setup);
        setup.watch_all(&self.vars, Event::Any);
        setup.watch_all(
            self.quotas.iter().flat_map(|quota| [quota.least, quota.most]),
            Event::Bounds,
        );
    }

    /// Each rule holds of the counts, however stale the rules before it have made them.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        self.tally.update(&self.vars, context)?;
        context.spend(self.quotas.len())?;

        let mut needed = 0;
        let mut room = 0;
        let mut is_settled = true;
        for (position, &quota) in self.quotas.iter().enumerate() {
            let OccurrenceBounds { sure, possible } = self.tally.of(position, context);
            is_settled &= sure == possible;

            // Rule 1.
            let mut least = quota.least.offset();
            let mut most = quota.most.offset();
            if !quota.least.is_constant() || !quota.most.is_constant() {
                context.set_max(quota.least, possible)?;
                context.set_min(quota.most, sure)?;
                least = context.min(quota.least);
                most = context.max(quota.most);
            }
            let least = least.max(sure);
            let most = most.min(possible);
            if least > most {
                return Err(context.conflict());
            }

            // Rules 2 and 3.
            let value = quota.value;
            if sure < possible && most == sure {
                self.prune_open(context, |context, var| context.remove(var, value))?;
            } else if sure < possible && least == possible {
                self.prune_open(context, |context, var| {
                    if context.contains(var, value) { context.fix(var, value) } else { Ok(()) }
                })?;
            }
            needed += least;
            room += most;
        }

        // Rule 4.
        let overall = self.tally.of(self.quotas.len(), context);
        if needed > overall.possible || room < overall.sure {
            return Err(context.conflict());
        }
        if needed == overall.possible && overall.sure < overall.possible {
            let counted = || self.quotas.iter().map(|quota| quota.value..=quota.value);
            self.prune_open(context, |context, var| context.keep_ranges(var, counted()))?;
        }
        Ok(if is_settled { Status::Entailed } else { Status::Active })
    }
}
