//! `forward[i] == j` exactly when `backward[j] == i`. Each such pair is domain consistent.

use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Inverse {
    lists: [Vec<IntVar>; 2],
    /// Each variable's size when it was last looked at, and 0 before that.
    sizes: [Vec<Trailed>; 2],
}

impl Inverse {
    pub(crate) fn new(forward: Vec<IntVar>, backward: Vec<IntVar>) -> Self {
        Self { lists: [forward, backward], sizes: Default::default() }
    }
}

impl Propagator for Inverse {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.lists.iter().flatten(), Event::Any);
        self.sizes =
            self.lists.each_ref().map(|list| list.iter().map(|_| setup.trailed(0)).collect());
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for side in [0, 1] {
            let others = &self.lists[1 - side];
            for ((&var, &size), own) in self.lists[side].iter().zip(&self.sizes[side]).zip(0..) {
                if context.get(size) == context.size(var) as i64 {
                    continue;
                }
                context.keep_ranges(var, [0..=others.len() as i64 - 1])?;
                context.set(size, context.size(var) as i64);
                for (&other, position) in others.iter().zip(0..) {
                    if !context.contains(var, position) {
                        context.remove(other, own)?;
                    } else if context.is_fixed(var) {
                        context.fix(other, own)?;
                    }
                }
            }
        }
        Ok(Status::Active)
    }
}
