//! All-different, value consistent: a decided variable's value is removed from the others.

use std::collections::HashSet;

use smallvec::SmallVec;

use crate::propagation::{Conflict, Context, Propagator, Setup, Status};
use crate::store::IntVar;

/// Up to this many variables, the engine's disequalities are worth their quadratic memory.
const MOST_FOR_PAIRS: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct AllDifferent {
    vars: SmallVec<[IntVar; 4]>,
    repeats_a_view: bool,
    /// Scratch space, kept so that a search does not allocate.
    fixed_values: Vec<i64>,
}

impl AllDifferent {
    pub(crate) fn new(vars: SmallVec<[IntVar; 4]>) -> Self {
        let mut seen = HashSet::with_capacity(vars.len());
        let repeats_a_view = !vars.iter().all(|&var| seen.insert(var));
        Self { vars, repeats_a_view, fixed_values: Vec::new() }
    }
}

impl Propagator for AllDifferent {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let by_pairs = (2..=MOST_FOR_PAIRS).contains(&self.vars.len()) && !self.repeats_a_view;
        for (position, &var) in self.vars.iter().enumerate() {
            if by_pairs {
                self.vars[..position].iter().for_each(|&earlier| setup.differ(earlier, var));
            } else {
                setup.listen(var, position);
            }
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let values = &mut self.fixed_values;
        values.clear();
        values.extend(self.vars.iter().filter_map(|&var| context.value(var)));
        values.sort_unstable();
        if self.repeats_a_view || values.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(context.conflict());
        }
        Ok(Status::AtFixpoint)
    }

    fn on_decided(&mut self, position: usize, context: &mut Context<'_>) -> Result<(), Conflict> {
        let value = context.min(self.vars[position]);
        let mut others = self.vars[..position].iter().chain(&self.vars[position + 1..]);
        others.try_for_each(|&other| context.remove(other, value))
    }
}
