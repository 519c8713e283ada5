//! Routes from a depot. Another propagator keeps two stops from having the same stop next. A
//! *chain* is some stops that are fixed to follow one another.
//!
//! 1. A stop is the first of a route just if no stop leads to it.
//! 2. No chain is a cycle, or has more demand than the capacity.
//! 3. A chain's end leads neither to its own head, nor to the head of a chain that would not fit
//!    too.
//! 4. There are no more first stops than vehicles, and no more last stops.

use std::sync::Arc;

use crate::flat::Fleet;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

/// Chains are ordered by their demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct StopChain {
    demand: i128,
    head: usize,
    end: usize,
}

#[derive(Clone, Debug)]
pub(super) struct RoutesPropagator {
    /// The depot is place 0, so the variables of stop `s` are at position `s - 1`.
    next: Vec<IntVar>,
    is_first: Vec<IntVar>,
    fleet: Arc<Fleet>,
    /// Scratch: for each place, whether a fixed step leads to it.
    is_entered: Vec<bool>,
    /// For each stop, the position in `next` of the last variable that was seen to allow it.
    supports: Vec<usize>,
    /// Scratch: all the chains. A stop that is joined to no other is one by itself.
    chains: Vec<StopChain>,
}

impl RoutesPropagator {
    pub(super) fn new(next: Vec<IntVar>, is_first: Vec<IntVar>, fleet: Arc<Fleet>) -> Self {
        let places = next.len() + 1;
        Self {
            is_entered: vec![false; places],
            supports: vec![0; places],
            next,
            is_first,
            fleet,
            chains: Vec::new(),
        }
    }

    fn mark_entered(&mut self, context: &Context<'_>) {
        self.is_entered.fill(false);
        for place in self.next.iter().filter_map(|&next| context.value(next)) {
            self.is_entered[place as usize] = true;
        }
    }

    /// Rule 1.
    fn enter_each_stop(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.mark_entered(context);
        for (stop, &is_first) in (1..).zip(&self.is_first) {
            context.spend(self.next.len() / 16)?;
            if self.is_entered[stop as usize] {
                context.fix(is_first, 0)?;
            } else if context.min(is_first) == 1 {
                context.spend(self.next.len())?;
                for &next in &self.next {
                    context.remove(next, stop)?;
                }
            } else {
                let support = &mut self.supports[stop as usize];
                let mut positions = (*support..self.next.len()).chain(0..*support);
                match positions.find(|&position| context.contains(self.next[position], stop)) {
                    Some(position) => *support = position,
                    None => context.fix(is_first, 1)?,
                }
            }
        }
        Ok(())
    }

    /// Rule 4: at most one of `vars` for each vehicle takes the value.
    fn limit_to_vehicles(
        &self,
        context: &mut Context<'_>,
        vars: &[IntVar],
        value: i64,
    ) -> Result<(), Conflict> {
        let taken = vars.iter().filter(|&&var| context.value(var) == Some(value)).count();
        if taken > self.fleet.vehicles {
            return Err(context.conflict());
        }
        if taken == self.fleet.vehicles {
            for &var in vars {
                if context.value(var) != Some(value) {
                    context.remove(var, value)?;
                }
            }
        }
        Ok(())
    }

    /// Fills `chains`. Returns whether each stop is in just one, which is not so if there is a
    /// cycle.
    fn list_chains(&mut self, context: &Context<'_>) -> bool {
        let stops = self.next.len();
        self.mark_entered(context);
        self.chains.clear();

        let next_stop = |&stop: &usize| {
            let place = context.value(self.next[stop - 1])?;
            (place > 0).then_some(place as usize)
        };
        let mut chained = 0;
        for head in (1..=stops).filter(|&stop| !self.is_entered[stop]) {
            let mut chain = StopChain { demand: 0, head, end: head };
            // The limit ends a chain that runs into a cycle.
            for stop in std::iter::successors(Some(head), next_stop).take(stops + 1 - chained) {
                chain.demand += i128::from(self.fleet.demands[stop]);
                chain.end = stop;
                chained += 1;
            }
            self.chains.push(chain);
        }
        chained == stops
    }

    /// Rules 2 and 3.
    fn keep_chains_light(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let capacity = i128::from(self.fleet.capacity);
        let covers_each_stop = self.list_chains(context);
        if !covers_each_stop || self.chains.iter().any(|chain| chain.demand > capacity) {
            return Err(context.conflict());
        }

        self.chains.sort_unstable();
        for chain in &self.chains {
            let fitting =
                self.chains.partition_point(|other| other.demand + chain.demand <= capacity);
            let too_heavy = &self.chains[fitting..];
            context.spend(4 + too_heavy.len())?;

            let next = self.next[chain.end - 1];
            for other in too_heavy {
                context.remove(next, other.head as i64)?;
            }
            context.remove(next, chain.head as i64)?;
        }
        Ok(())
    }
}

impl Propagator for RoutesPropagator {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.next.iter().chain(&self.is_first), Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let stops = self.next.len();
        context.spend(32 * stops)?;
        for &next in &self.next {
            context.keep_ranges(next, [0..=stops as i64])?;
        }
        for &is_first in &self.is_first {
            context.keep_ranges(is_first, [0..=1])?;
        }

        self.enter_each_stop(context)?;
        self.limit_to_vehicles(context, &self.is_first, 1)?;
        self.limit_to_vehicles(context, &self.next, 0)?;
        self.keep_chains_light(context)?;
        Ok(Status::Active)
    }
}
