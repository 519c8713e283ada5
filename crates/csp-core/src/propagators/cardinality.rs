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

use std::sync::Arc;

use super::windows::ValueWindow;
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

/// How many variables take a value, or one of a set of values.
#[derive(Clone, Copy, Debug, Default)]
struct OccurrenceBounds {
    /// The variables that have no other value left.
    sure: i64,
    /// The variables that still can, which include the sure ones.
    possible: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Cardinality {
    vars: Vec<IntVar>,
    quotas: Vec<ValueQuota>,
    windows: Arc<[ValueWindow]>,
    /// Scratch: the occurrences of each quota's value.
    counts: Vec<OccurrenceBounds>,
    /// Scratch: the open variables that have a counted value.
    open: Vec<IntVar>,
}

impl Cardinality {
    /// The quotas must ascend by value, with no value twice.
    pub(crate) fn new(vars: Vec<IntVar>, quotas: Vec<ValueQuota>) -> Self {
        let windows = ValueWindow::over(quotas.iter().map(|quota| quota.value)).into();
        let counts = vec![OccurrenceBounds::default(); quotas.len()];
        Self { vars, quotas, windows, counts, open: Vec::new() }
    }

    /// Fills `counts` and `open`. Returns the occurrences of the counted values taken together.
    fn recount(&mut self, context: &mut Context<'_>) -> Result<OccurrenceBounds, Conflict> {
        self.counts.fill(OccurrenceBounds::default());
        self.open.clear();
        let mut overall = OccurrenceBounds::default();
        for &var in &self.vars {
            let size = context.size(var);
            let is_fixed = size == 1;
            let mut counted_values = 0;
            for window in self.windows.iter() {
                for position in window.positions(context.bits(var, window.first) & window.mask) {
                    let count = &mut self.counts[position];
                    count.sure += i64::from(is_fixed);
                    count.possible += 1;
                    counted_values += 1;
                }
            }
            context.spend(self.windows.len() + counted_values as usize)?;

            overall.possible += i64::from(counted_values > 0);
            overall.sure += i64::from(counted_values == size);
            if counted_values > 0 && !is_fixed {
                self.open.push(var);
            }
        }
        Ok(overall)
    }
}

impl Propagator for Cardinality {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        setup.watch_all(
            self.quotas.iter().flat_map(|quota| [quota.least, quota.most]),
            Event::Bounds,
        );
    }

    /// Each rule holds of the counts, however stale the rules before it have made them.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let overall = self.recount(context)?;

        let mut needed = 0;
        let mut room = 0;
        for (&quota, &OccurrenceBounds { sure, possible }) in self.quotas.iter().zip(&self.counts) {
            // Rule 1.
            context.set_max(quota.least, possible)?;
            context.set_min(quota.most, sure)?;
            let least = context.min(quota.least).max(sure);
            let most = context.max(quota.most).min(possible);
            if least > most {
                return Err(context.conflict());
            }

            // Rules 2 and 3.
            context.spend(self.open.len())?;
            if sure < possible && most == sure {
                for &var in &self.open {
                    context.remove(var, quota.value)?;
                }
            } else if sure < possible && least == possible {
                for &var in &self.open {
                    if context.contains(var, quota.value) {
                        context.fix(var, quota.value)?;
                    }
                }
            }
            needed += least;
            room += most;
        }

        // Rule 4.
        if needed > overall.possible || room < overall.sure {
            return Err(context.conflict());
        }
        if needed == overall.possible && overall.sure < overall.possible {
            for &var in &self.open {
                context
                    .keep_ranges(var, self.quotas.iter().map(|quota| quota.value..=quota.value))?;
            }
        }
        Ok(if self.open.is_empty() { Status::Entailed } else { Status::Active })
    }
}
