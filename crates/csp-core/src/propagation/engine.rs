//! Runs the constraints after a decision, at each of the three strengths.

use std::sync::Arc;

use super::context::Failed;
use super::limits::{StopReason, Watchdog};
use super::network::{Listener, Network, NetworkBuilder};
use super::propagator::BoxedPropagator;
use super::queue::Queue;
use super::reach::Reach;
use super::strength::Propagation;
use super::{Context, Status, tallies};
use crate::domain::bitmap;
use crate::store::{Domains, IntVar, Wipeout};

/// What failed last.
#[derive(Clone, Copy, Debug)]
pub(super) enum Culprit {
    /// No constraint: an assumption, a nogood or the bound on the objective.
    Search,
    Arcs {
        source: u32,
        reach: Reach,
    },
    Propagator(usize),
}

/// Why propagation did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Failed,
    Stopped(StopReason),
}

impl Halt {
    #[inline]
    fn of_propagator(clock: &mut Watchdog) -> Self {
        clock.interruption.take().map_or(Self::Failed, Self::Stopped)
    }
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
    pub(super) failure: Failed,
    /// Calls into propagators.
    pub(crate) propagations: u64,
}

impl Engine {
    pub(crate) fn new(builder: NetworkBuilder) -> Self {
        let (network, mut domains, propagators) = builder.finish();
        Self {
            network: Arc::new(network),
            queue: Queue::new(propagators.len(), &mut domains.trail),
            domains,
            propagators,
            newly_decided: Vec::new(),
            culprit: Culprit::Search,
            failure: Failed::default(),
            propagations: 0,
        }
    }

    /// What is deduced before any decision.
    pub(crate) fn start(
        &mut self,
        strength: Propagation,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        if strength == Propagation::Full {
            return self.reach_first_fixpoint(clock);
        }
        // No decision will ever wake a constraint on constants alone, so check those now.
        self.react_to::<false>(IntVar::ZERO_INDEX, Reach::Decided, clock)?;
        for propagator in 0..self.propagators.len() {
            self.take_turn(propagator, Reach::Decided, clock)?;
        }
        self.check_newly_decided(Reach::Decided, clock)
    }

    /// What is deduced from a decision on `variable`, which has been applied to its domain.
    #[inline(always)]
    pub(crate) fn follow_decision(
        &mut self,
        variable: usize,
        strength: Propagation,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        let reach = match strength {
            Propagation::Full if self.propagators.is_empty() && self.network.square.is_some() => {
                return self.run_square();
            }
            Propagation::Full => return self.reach_fixpoint(clock),
            Propagation::ForwardChecking => Reach::All,
            Propagation::Backtracking => Reach::Decided,
        };
        self.follow_textbook_decision(variable, reach, clock)
    }

    #[inline(never)]
    fn follow_textbook_decision(
        &mut self,
        variable: usize,
        reach: Reach,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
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
            self.react_to::<false>(variable, reach, clock)?;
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
        let is_ready = (self.network.scope(propagator).iter().rev())
            .all(|&it| Some(it) == profile.computes || self.domains.is_decided(it as usize));
        if (is_ready || (reach == Reach::All && !profile.reacts_to_decisions))
            && !self.queue.is_retired(propagator, &self.domains.trail)
            && self.run(propagator, clock)? == Status::Entailed
        {
            self.queue.retire(propagator, &mut self.domains.trail);
        }
        if let Some(helper) = profile.computes.map(|it| it as usize)
            && is_ready
            && !self.domains.is_decided(helper)
        {
            assert!(self.domains.is_fixed_at(helper), "a helper variable was not computed");
            self.decide(helper);
        }
        Ok(())
    }

    /// A chain that is run against its direction moves each bound one link a pass. So propagation
    /// that takes long starts again from the other end, and is given longer each time.
    fn reach_first_fixpoint(&mut self, clock: &mut Watchdog) -> Result<(), Halt> {
        let (mut most_runs, mut is_backward) = (4 * self.propagators.len() as u64 + 1000, false);
        loop {
            self.wake_all(is_backward);
            let last_run = self.propagations + most_runs;
            self.propagate_while(clock, |runs| runs < last_run)?;
            if self.queue.is_empty() {
                return Ok(());
            }
            self.queue.clear(&mut self.domains.trail);
            (most_runs, is_backward) = (2 * most_runs, !is_backward);
        }
    }

    fn reach_fixpoint(&mut self, clock: &mut Watchdog) -> Result<(), Halt> {
        self.propagate_while(clock, |_| true)
    }

    /// Runs the queue until it is empty, or until `goes_on` refuses the count of runs.
    #[inline(always)]
    fn propagate_while(
        &mut self,
        clock: &mut Watchdog,
        goes_on: impl Fn(u64) -> bool,
    ) -> Result<(), Halt> {
        loop {
            self.run_square()?;
            while let Some(variable) = self.domains.changes.next_fixed() {
                self.domains.mark_decided(variable);
                self.react_to::<true>(variable, Reach::All, clock)?;
                if self.network.tallies.has_items() {
                    let key = 2 * variable + usize::from(self.domains.word_at(variable) != 1);
                    let trail = &mut self.domains.trail;
                    tallies::add_up(self.network.tallies.get(key), trail, &mut self.queue);
                }
                if self.network.unwatching.has_items() {
                    self.wake_for_last_check(variable);
                }
            }
            if self.propagators.is_empty() {
                return Ok(());
            }
            self.wake_watchers();
            if !goes_on(self.propagations) {
                return Ok(());
            }
            let Some(ticket) = self.queue.pop() else { return Ok(()) };
            let status = self.run(ticket.propagator(), clock);
            if status == Ok(Status::Entailed) {
                self.queue.retire(ticket.propagator(), &mut self.domains.trail);
                continue;
            }
            if status == Ok(Status::AtFixpoint) && !ticket.is_aliased() {
                // The queue still holds it, so its own changes wake only the others.
                self.wake_watchers();
            }
            self.queue.release(ticket.propagator(), &mut self.domains.trail);
            status?;
        }
    }

    /// If there is a square, this leaves no fixed variable to react to.
    #[inline(always)]
    fn run_square(&mut self) -> Result<(), Halt> {
        let Some(square) = &self.network.square else { return Ok(()) };
        let fixed = std::iter::from_fn(|| self.domains.changes.next_fixed())
            .fold(0, |all, it| all | bitmap::bit(it));
        if fixed == 0 {
            return Ok(());
        }
        self.domains.clear_in_chain(fixed, square).map_err(|source| {
            self.culprit = Culprit::Arcs { source, reach: Reach::All };
            Halt::Failed
        })
    }

    #[inline(always)]
    pub(crate) fn undo_level(&mut self) {
        self.culprit = Culprit::Search;
        if !self.propagators.is_empty() {
            self.queue.clear(&mut self.domains.trail);
        }
        self.domains.undo_level();
    }

    fn wake_all(&mut self, is_backward: bool) {
        let mut profiles = self.network.profiles.iter();
        while let Some(profile) = if is_backward { profiles.next_back() } else { profiles.next() } {
            self.queue.push(&[profile.ticket], &mut self.domains.trail);
        }
    }

    #[inline(always)]
    fn wake_watchers(&mut self) {
        while let Some((variable, change)) = self.domains.changes.next_change() {
            self.queue.push(self.network.woken_by(variable, change), &mut self.domains.trail);
        }
    }

    /// A propagator gets to check its whole scope once that is fixed, whatever it watches.
    fn wake_for_last_check(&mut self, variable: usize) {
        for propagator in self.network.unwatching.get(variable).iter().map(|&it| it as usize) {
            let mut scope = self.network.scope(propagator).iter().rev();
            if scope.all(|&it| self.domains.is_fixed_at(it as usize)) {
                self.queue
                    .push(&[self.network.profiles[propagator].ticket], &mut self.domains.trail);
            }
        }
    }

    /// Runs all that follows from one decided variable without the queue.
    #[inline(always)]
    fn react_to<const IS_FULL: bool>(
        &mut self,
        variable: usize,
        reach: Reach,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        if self.network.arcs.run::<IS_FULL>(variable, &mut self.domains, reach).is_err() {
            self.culprit = Culprit::Arcs { source: variable as u32, reach };
            return Err(Halt::Failed);
        }
        if self.network.listeners.has_items() {
            self.call_listeners(variable, reach, clock)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn call_listeners(
        &mut self,
        variable: usize,
        reach: Reach,
        clock: &mut Watchdog,
    ) -> Result<(), Halt> {
        for &Listener { propagator, tag } in self.network.listeners.get(variable) {
            if self.queue.is_retired(propagator, &self.domains.trail) {
                continue;
            }
            clock.tick()?;
            self.propagations += 1;
            let state = (&mut self.domains, &mut self.failure, &mut *clock);
            let call =
                |context: &mut Context<'_>| self.propagators[propagator].on_decided(tag, context);
            if Context::enter(state, &self.network, propagator, reach, call).is_none() {
                self.culprit = Culprit::Propagator(propagator);
                return Err(Halt::of_propagator(clock));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn run(&mut self, propagator: usize, clock: &mut Watchdog) -> Result<Status, Halt> {
        clock.tick()?;
        self.propagations += 1;
        let state = (&mut self.domains, &mut self.failure, &mut *clock);
        let call = |context: &mut Context<'_>| self.propagators[propagator].propagate(context);
        Context::enter(state, &self.network, propagator, Reach::All, call).ok_or_else(|| {
            self.culprit = Culprit::Propagator(propagator);
            Halt::of_propagator(clock)
        })
    }
}
