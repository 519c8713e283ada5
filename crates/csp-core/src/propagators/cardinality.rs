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

use super::windows::Window;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// The value occurs from `least` to `most` times. One variable for both is the exact number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    pub(crate) value: i64,
    pub(crate) least: IntVar,
    pub(crate) most: IntVar,
}

impl Quota {
    /// In the order of their values. One with no most has its least as its exact count.
    pub(super) fn list(counted: &[(i64, Option<i64>)], leasts: Vec<IntVar>) -> Vec<Self> {
        let quota = |(&(value, most), least): (&(i64, Option<i64>), IntVar)| Self {
            value,
            least,
            most: most.map_or(least, Into::into),
        };
        let mut quotas = Vec::from_iter(counted.iter().zip(leasts).map(quota));
        quotas.sort_unstable_by_key(|quota| quota.value);
        quotas
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cardinality {
    vars: Vec<IntVar>,
    quotas: Vec<Quota>,
    windows: Arc<[Window]>,
    /// Scratch: for each quota, how many variables are fixed to its value, and how many have it.
    counts: Vec<(i64, i64)>,
    /// Scratch: the open variables that have a counted value.
    open: Vec<IntVar>,
}

impl Cardinality {
    /// The quotas must ascend by value, with no value twice.
    pub(crate) fn new(vars: Vec<IntVar>, quotas: Vec<Quota>) -> Self {
        let windows = Window::over(quotas.iter().map(|quota| quota.value)).into();
        Self { counts: vec![(0, 0); quotas.len()], open: Vec::new(), vars, quotas, windows }
    }

    /// Returns how many variables can take a counted value, and how many must.
    fn recount(&mut self, context: &mut Context<'_>) -> Result<(i64, i64), Conflict> {
        self.counts.fill((0, 0));
        self.open.clear();
        let (mut able, mut bound) = (0, 0);
        for &var in &self.vars {
            let (is_fixed, mut counted) = (context.is_fixed(var), 0);
            for window in self.windows.iter() {
                for position in window.positions(context.bits(var, window.first) & window.mask) {
                    let (sure, possible) = &mut self.counts[position];
                    *sure += i64::from(is_fixed);
                    *possible += 1;
                    counted += 1;
                }
            }
            context.spend(self.windows.len() + counted as usize)?;
            able += i64::from(counted > 0);
            bound += i64::from(counted == context.size(var));
            if counted > 0 && !is_fixed {
                self.open.push(var);
            }
        }
        Ok((able, bound))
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

    /// Each rule holds of the counters, however stale the rules before it have made them.
    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let (able, bound) = self.recount(context)?;
        let (mut needed, mut room) = (0, 0);
        for (&quota, &(sure, possible)) in self.quotas.iter().zip(&self.counts) {
            context.set_max(quota.least, possible)?;
            context.set_min(quota.most, sure)?;
            let (least, most) =
                (context.min(quota.least).max(sure), context.max(quota.most).min(possible));
            if least > most {
                return Err(context.conflict());
            }
            context.spend(self.open.len())?;
            if sure < possible && most == sure {
                self.open.iter().try_for_each(|&var| context.remove(var, quota.value))?;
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
        if needed > able || room < bound {
            return Err(context.conflict());
        }
        if needed == able && bound < able {
            for &var in &self.open {
                context.keep_ranges(var, self.quotas.iter().map(|it| it.value..=it.value))?;
            }
        }
        Ok(if self.open.is_empty() { Status::Entailed } else { Status::Active })
    }
}
