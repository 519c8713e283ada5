//! Runs the constraints after a decision, at each of the three strengths.

use std::sync::Arc;

use super::blame::Culprit;
use super::context::{Failed, Reach};
use super::limits::{StopReason, Watchdog};
use super::network::{Network, NetworkBuilder};
use super::propagator::BoxedPropagator;
use super::queue::Queue;
use super::strength::Propagation;
use super::{Context, Status};
use crate::store::{Domains, IntVar, Wipeout};

/// Why propagation did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Failed,
    Stopped(StopReason),
}

impl From<Wipeout> for Halt {
    fn from(_: Wipeout) -> Self {
        Self::Failed
    }
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Engine {
    pub(super) network: Arc<Network>,
    pub(crate) domains: Domains,
    propagators: Vec<BoxedPropagator>,
    queue: Queue,
    /// At the textbook strengths: decided variables whose constraints have yet to get their turn.
    newly_decided: Vec<usize>,
    pub(super) culprit: Culprit,
    /// Calls into propagators.
    pub(crate) propagations: u64,
}

impl Engine {
    pub(crate) fn new(builder: NetworkBuilder) -> Self {
        let (network, domains, propagators) = builder.finish();
        let queue = Queue::new(propagators.len());
        Self {
            network: Arc::new(network),
            domains,
            propagators,
            queue,
            newly_decided: Vec::new(),
            culprit: Culprit::Search,
            propagations: 0,
        }
    }

    /// Whether the search still has to decide a variable.
    #[inline]
    pub(crate) fn is_undecided(&self, index: usize, strength: Propagation) -> bool {
        match strength {
            Propagation::Full => !self.domains.is_fixed_at(index),
            _ => !self.domains.is_decided(index),
        }
    }

    /// What is deduced before any decision.
    pub(crate) fn start(
        &mut self,
        strength: Propagation,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        if strength == Propagation::Full {
            self.wake_all();
            return self.reach_fixpoint(clock);
        }
        // No decision will ever wake a constraint on constants alone, so check those now.
        self.react_to(IntVar::ZERO_INDEX, Reach::Decided, clock)?;
        for propagator in 0..self.propagators.len() {
            self.take_turn(propagator, Reach::Decided, clock)?;
        }
        self.check_newly_decided(Reach::Decided, clock)
    }

    /// What is deduced from a decision on `variable`, which has been applied to its domain.
    #[inline]
    pub(crate) fn follow_decision(
        &mut self,
        variable: usize,
        strength: Propagation,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        let reach = match strength {
            Propagation::Full => return self.reach_fixpoint(clock),
            Propagation::ForwardChecking => Reach::All,
            Propagation::Backtracking => Reach::Decided,
        };
        self.newly_decided.clear();
        self.decide(variable);
        self.check_newly_decided(reach, clock)
    }

    /// What is deduced from changes that were no decision.
    pub(crate) fn follow_changes(
        &mut self,
        strength: Propagation,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        if strength == Propagation::Full { self.reach_fixpoint(clock) } else { Ok(()) }
    }

    fn decide(&mut self, variable: usize) {
        self.domains.mark_decided(variable);
        self.newly_decided.push(variable);
    }

    /// The two textbook strengths: each constraint on a decided variable gets one turn.
    fn check_newly_decided(&mut self, reach: Reach, clock: &mut Watchdog) -> Result<(), Halt> {
        while let Some(variable) = self.newly_decided.pop() {
            self.react_to(variable, reach, clock)?;
            for position in 0..self.network.involving.get(variable).len() {
                self.take_turn(
                    self.network.involving.get(variable)[position] as usize,
                    reach,
                    clock,
                )?;
            }
        }
        self.domains.changes.discard();
        Ok(())
    }

    /// A helper counts as decided as soon as all that it is computed from is.
    fn take_turn(
        &mut self,
        propagator: usize,
        reach: Reach,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        let profile = self.network.profiles[propagator];
        // Later variables tend to be decided last, so this direction ends soonest.
        let is_ready = (self.network.scopes.get(propagator).iter().rev())
            .all(|&it| Some(it) == profile.computes || self.domains.is_decided(it as usize));
        if is_ready || (reach == Reach::All && !profile.reacts_to_decisions) {
            self.run(propagator, clock)?;
        }
        if let Some(helper) = profile.computes.map(|it| it as usize)
            && is_ready
            && !self.domains.is_decided(helper)
        {
            assert!(self.domains.size_at(helper) == 1, "a helper variable was not computed");
            self.decide(helper);
        }
        Ok(())
    }

    #[inline]
    fn reach_fixpoint(&mut self, clock: &mut Watchdog) -> Result<(), Halt> {
        loop {
            while let Some(variable) = self.domains.changes.next_fixed() {
                self.react_to(variable, Reach::All, clock)?;
                if self.network.unwatching.has_items() {
                    self.wake_for_last_check(variable);
                }
            }
            self.wake_watchers();
            let Some(propagator) = self.queue.pop() else { return Ok(()) };
            let status = self.run(propagator, clock);
            if status == Ok(Status::AtFixpoint) && !self.network.profiles[propagator].is_aliased {
                // The queue still holds it, so its own changes wake only the others.
                self.wake_watchers();
            }
            self.queue.release(propagator);
            status?;
        }
    }

    #[inline]
    pub(crate) fn undo_level(&mut self) {
        self.culprit = Culprit::Search;
        self.queue.clear();
        self.domains.undo_level();
    }

    fn wake_all(&mut self) {
        for (propagator, profile) in self.network.profiles.iter().enumerate() {
            self.queue.push(propagator, profile.cost);
        }
    }

    #[inline]
    fn wake_watchers(&mut self) {
        while let Some((variable, event)) = self.domains.changes.next_event() {
            for &propagator in self.network.woken_by(variable, event) {
                let profile = &self.network.profiles[propagator as usize];
                if self.domains.trail.get(profile.entailed_cell) == 0 {
                    self.queue.push(propagator as usize, profile.cost);
                }
            }
        }
    }

    /// Every propagator gets to check its whole scope once that is fixed, whatever it watches.
    fn wake_for_last_check(&mut self, variable: usize) {
        for propagator in self.network.unwatching.get(variable).iter().map(|&it| it as usize) {
            let mut scope = self.network.scopes.get(propagator).iter().rev();
            if scope.all(|&it| self.domains.size_at(it as usize) == 1) {
                self.queue.push(propagator, self.network.profiles[propagator].cost);
            }
        }
    }

    /// Runs all that follows from one decided variable without the queue.
    #[inline(always)]
    fn react_to(
        &mut self,
        variable: usize,
        reach: Reach,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        if self.network.arcs.run(variable, &mut self.domains, reach).is_err() {
            self.culprit = Culprit::Arcs { source: variable as u32, reach };
            return Err(Halt::Failed);
        }
        if self.network.listeners.has_items() {
            self.call_listeners(variable, reach, clock)?;
        }
        Ok(())
    }

    fn call_listeners(
        &mut self,
        variable: usize,
        reach: Reach,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        for listener in self.network.listeners.get(variable) {
            let id = listener.propagator;
            if !self.is_entailed(id) {
                clock.tick()?;
                self.propagations += 1;
                Context::enter(&mut self.domains, &self.network, id, reach, |context| {
                    self.propagators[id].on_decided(listener.tag, context)
                })
                .map_err(|failed| blame(&mut self.culprit, id, failed))?;
            }
        }
        Ok(())
    }

    fn run(&mut self, id: usize, clock: &mut Watchdog) -> Result<Status, Halt> {
        if self.is_entailed(id) {
            return Ok(Status::Entailed);
        }
        clock.tick()?;
        self.propagations += 1;
        let status = Context::enter(&mut self.domains, &self.network, id, Reach::All, |context| {
            self.propagators[id].propagate(context)
        })
        .map_err(|failed| blame(&mut self.culprit, id, failed))?;
        if status == Status::Entailed {
            self.domains.trail.set(self.network.profiles[id].entailed_cell, 1);
        }
        Ok(status)
    }

    #[inline]
    fn is_entailed(&self, propagator: usize) -> bool {
        self.domains.trail.get(self.network.profiles[propagator].entailed_cell) != 0
    }
}

fn blame(culprit: &mut Culprit, propagator: usize, Failed(emptied): Failed) -> Halt {
    *culprit = Culprit::Propagator { id: propagator as u32, emptied };
    Halt::Failed
}
