//! Routes from a depot. Another propagator keeps two stops from having the same stop next. A *chain* is some stops
//! that are fixed to follow one another.
//!
//! 1. A stop is a first just if no stop leads to it.
//! 2. No chain is a cycle, or has more demand than the capacity.
//! 3. A chain's end leads neither to its own head, nor to one whose chain would not fit too.
//! 4. There are no more firsts than vehicles, and no more lasts.

use std::sync::Arc;

use crate::flat::Fleet;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(super) struct Routes {
    /// Each stop's is at the position before its number.
    next: Vec<IntVar>,
    is_first: Vec<IntVar>,
    fleet: Arc<Fleet>,
    /// Scratch: by place, whether a fixed step leads to it; and each chain's demand, head and end.
    is_entered: Vec<bool>,
    chains: Vec<(i128, usize, usize)>,
}

impl Routes {
    pub(super) fn new(next: Vec<IntVar>, is_first: Vec<IntVar>, fleet: Arc<Fleet>) -> Self {
        Self { is_entered: vec![false; next.len() + 1], next, is_first, fleet, chains: Vec::new() }
    }

    /// Rules 1 and 4.
    fn enter_each(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.is_entered.fill(false);
        self.next
            .iter()
            .filter_map(|&it| context.value(it))
            .for_each(|it| self.is_entered[it as usize] = true);
        for (stop, &is_first) in (1..).zip(&self.is_first) {
            context.spend(self.next.len() / 16)?;
            if self.is_entered[stop as usize] {
                context.fix(is_first, 0)?;
            } else if context.min(is_first) == 1 {
                context.spend(self.next.len())?;
                self.next.iter().try_for_each(|&it| context.remove(it, stop))?;
            } else if !self.next.iter().any(|&it| context.contains(it, stop)) {
                context.fix(is_first, 1)?;
            }
        }
        for (vars, value) in [(&self.is_first, 1), (&self.next, 0)] {
            let is_taken = |var: IntVar, context: &Context<'_>| context.value(var) == Some(value);
            let taken = vars.iter().filter(|&&it| is_taken(it, context)).count();
            if taken > self.fleet.vehicles {
                return Err(context.conflict());
            }
            for &var in vars.iter().filter(|_| taken == self.fleet.vehicles) {
                if !is_taken(var, context) {
                    context.remove(var, value)?;
                }
            }
        }
        Ok(())
    }

    /// Rules 2 and 3.
    fn keep_chains_light(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let (stops, capacity) = (self.next.len(), i128::from(self.fleet.capacity));
        self.is_entered.fill(false);
        self.next
            .iter()
            .filter_map(|&it| context.value(it))
            .for_each(|it| self.is_entered[it as usize] = true);
        self.chains.clear();
        let mut chained = 0;
        for head in (1..=stops).filter(|&it| !self.is_entered[it]) {
            let step = |&stop: &usize| {
                context.value(self.next[stop - 1]).filter(|&it| it > 0).map(|it| it as usize)
            };
            let (mut demand, mut end) = (0, head);
            for stop in std::iter::successors(Some(head), step).take(stops + 1 - chained) {
                (demand, end, chained) =
                    (demand + i128::from(self.fleet.demands[stop]), stop, chained + 1);
            }
            self.chains.push((demand, head, end));
        }
        if chained != stops || self.chains.iter().any(|it| it.0 > capacity) {
            return Err(context.conflict());
        }
        self.chains.sort_unstable();
        for &(demand, head, end) in &self.chains {
            let heavy = &self.chains[self.chains.partition_point(|it| it.0 + demand <= capacity)..];
            context.spend(4 + heavy.len())?;
            let mut barred = heavy.iter().map(|it| it.1).chain([head]);
            barred.try_for_each(|it| context.remove(self.next[end - 1], it as i64))?;
        }
        Ok(())
    }
}

impl Propagator for Routes {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.next.iter().chain(&self.is_first), Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let stops = self.next.len();
        context.spend(32 * stops)?;
        self.next.iter().try_for_each(|&it| context.keep_ranges(it, [0..=stops as i64]))?;
        self.is_first.iter().try_for_each(|&it| context.keep_ranges(it, [0..=1]))?;
        self.enter_each(context)?;
        self.keep_chains_light(context).map(|()| Status::Active)
    }
}
