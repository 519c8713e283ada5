//! How often each of some values occurs among some variables.
//!
//! Each value's count is domain consistent by itself, and the counts must also fit the number of
//! variables together.

use smallvec::SmallVec;

use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// The value occurs from `least` to `most` times. One variable for both is the exact number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota {
    pub(crate) value: i64,
    pub(crate) least: IntVar,
    pub(crate) most: IntVar,
}

#[derive(Clone, Debug)]
pub(crate) struct Cardinality {
    pub(crate) vars: Vec<IntVar>,
    /// Ascending by value, with no value twice.
    pub(crate) quotas: Vec<Quota>,
}

impl Cardinality {
    /// Returns the least and the greatest number of times that the value can occur.
    fn enforce(&self, context: &mut Context<'_>, quota: Quota) -> Result<(i64, i64), Conflict> {
        // Listed first, because pruning one view of a variable can change another.
        let (mut sure, mut open) = (0, SmallVec::<[IntVar; 32]>::new());
        for &var in self.vars.iter().filter(|&&var| context.contains(var, quota.value)) {
            if context.is_fixed(var) { sure += 1 } else { open.push(var) }
        }
        let possible = sure + open.len() as i64;
        context.set_max(quota.least, possible)?;
        context.set_min(quota.most, sure)?;
        let (least, most) =
            (context.min(quota.least).max(sure), context.max(quota.most).min(possible));
        if least > most {
            return Err(context.conflict());
        }
        if most == sure {
            open.into_iter().try_for_each(|var| context.remove(var, quota.value))?;
        } else if least == possible {
            open.into_iter().try_for_each(|var| context.fix(var, quota.value))?;
        }
        Ok((least, most))
    }

    /// How many of the variable's values have a quota.
    fn counted_values(&self, context: &Context<'_>, var: IntVar) -> u64 {
        self.quotas.iter().filter(|quota| context.contains(var, quota.value)).count() as u64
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

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let (mut needed, mut room) = (0, 0);
        for &quota in &self.quotas {
            let (least, most) = self.enforce(context, quota)?;
            (needed, room) = (needed + least, room + most);
        }

        let (mut able, mut bound) = (0, 0);
        for &var in &self.vars {
            let counted = self.counted_values(context, var);
            able += i64::from(counted > 0);
            bound += i64::from(counted == context.size(var));
        }
        if needed > able || room < bound {
            return Err(context.conflict());
        }
        if needed == able && bound < able {
            for &var in &self.vars {
                if self.counted_values(context, var) > 0 {
                    context.keep_ranges(var, self.quotas.iter().map(|it| it.value..=it.value))?;
                }
            }
        }
        Ok(Status::Active)
    }
}
