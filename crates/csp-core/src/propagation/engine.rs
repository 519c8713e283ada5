//! Runs the constraints after a change, until none can prune more.

use std::sync::Arc;

use super::budget::Budget;
use super::context::{Failed, Reach};
use super::limits::StopReason;
use super::network::{Advisor, Network, NetworkBuilder, Square};
use super::propagator::BoxedPropagator;
use super::queue::Queue;
use super::relations::BinaryRelation;
use super::{Context, Status, counters};
use crate::domain::bitmap;
use crate::store::{BrokenArc, Domains, Wipeout};

/// What failed last.
#[derive(Clone, Copy, Debug)]
pub(super) enum ConflictSource {
    /// No constraint: an assumption, a nogood or the bound on the objective.
    Search,
    /// An arc from this variable.
    Arcs(u32, Reach),
    /// An arc in a square of relations.
    Square(BrokenArc),
    Propagator(usize),
}

/// Why propagation did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Failed,
    Stopped(StopReason),
}

impl Halt {
    /// Whether a propagation has ended without a failure, unless a limit has stopped it.
    pub(crate) fn is_consistent(propagated: Propagated) -> Result<bool, StopReason> {
        match propagated {
            Ok(()) => Ok(true),
            Err(Self::Failed) => Ok(false),
            Err(Self::Stopped(reason)) => Err(reason),
        }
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

pub(crate) type Propagated<T = ()> = Result<T, Halt>;

/// The propagators of one search. An engine works only on the domains that were made with it.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    pub(crate) network: Arc<Network>,
    pub(super) propagators: Vec<BoxedPropagator>,
    pub(super) queue: Queue,
    /// Whether the network has a square of relations, which any change may concern.
    has_relations: bool,
    pub(super) conflict_source: ConflictSource,
    pub(super) failure: Failed,
    pub(crate) budget: Budget,
    /// Calls into propagators.
    pub(crate) propagations: u64,
}

impl Engine {
    /// A tuned engine runs only at full strength.
    pub(crate) fn new(
        builder: NetworkBuilder,
        relations: Vec<BinaryRelation>,
        is_tuned: bool,
    ) -> (Self, Domains) {
        let (network, queue, domains, propagators) = builder.finish(relations, is_tuned);
        let engine = Self {
            has_relations: matches!(network.square, Some(Square::Relations(..))),
            network: Arc::new(network),
            queue,
            propagators,
            conflict_source: ConflictSource::Search,
            failure: Failed::default(),
            budget: Budget::unlimited(),
            propagations: 0,
        };
        (engine, domains)
    }

    /// Runs all that follows from the changes since the last fixpoint.
    #[inline(always)]
    pub(crate) fn reach_fixpoint(&mut self, domains: &mut Domains) -> Propagated {
        self.propagate_until(domains, u64::MAX)?;
        Ok(())
    }

    /// Propagates, but pauses between two propagators once the work has reached `until`. Returns
    /// whether it is at the fixpoint. If not, another call goes on just as this one would have.
    #[inline(always)]
    pub(crate) fn propagate_until(
        &mut self,
        domains: &mut Domains,
        until: u64,
    ) -> Propagated<bool> {
        if self.propagators.is_empty() && self.network.square.is_some() {
            self.run_square(domains)?;
            return Ok(true);
        }
        self.empty_queue(domains, until)
    }

    fn empty_queue(&mut self, domains: &mut Domains, until: u64) -> Propagated<bool> {
        self.propagate_while(domains, |engine| engine.budget.work() < until)
    }

    /// Runs the queue for as long as `goes_on` says. Returns whether it is empty.
    #[inline(always)]
    pub(super) fn propagate_while(
        &mut self,
        domains: &mut Domains,
        goes_on: impl Fn(&Self) -> bool,
    ) -> Propagated<bool> {
        loop {
            if domains.changes.has_fixed() || (self.has_relations && domains.changes.shrunk != 0) {
                self.react(domains)?;
            }
            self.queue.wake(domains);
            if !goes_on(self) {
                return Ok(self.queue.is_empty(&domains.trail));
            }
            let Some(entry) = self.queue.pop(&domains.trail) else { return Ok(true) };
            let status = self.run(entry.propagator(), domains);
            if status == Ok(Status::Entailed) {
                self.queue.retire(entry.propagator(), &mut domains.trail);
                continue;
            }
            if status == Ok(Status::AtFixpoint) && !entry.is_aliased() {
                // The queue still holds the propagator, so its own changes wake only the others.
                self.queue.wake(domains);
            }
            self.queue.release(entry.propagator(), &mut domains.trail);
            status?;
        }
    }

    /// Runs all that needs no queue.
    #[inline(never)]
    fn react(&mut self, domains: &mut Domains) -> Propagated {
        self.run_square(domains)?;
        while let Some(variable) = domains.changes.next_fixed() {
            self.react_to_fixing(variable, domains)?;
        }
        Ok(())
    }

    /// Runs the square, if there is one. That leaves no fixed variable to react to.
    #[inline(always)]
    fn run_square(&mut self, domains: &mut Domains) -> Propagated {
        let Some(square) = &self.network.square else { return Ok(()) };
        let mut fixed = 0;
        while let Some(variable) = domains.changes.next_fixed() {
            fixed |= bitmap::bit(variable);
        }
        let outcome = match square {
            Square::Disequalities(_) if fixed == 0 => return Ok(()),
            Square::Disequalities(rings) => domains
                .clear_in_chain(fixed, rings)
                .map_err(|source| ConflictSource::Arcs(source, Reach::All)),
            Square::Relations(..) if domains.changes.shrunk == 0 => return Ok(()),
            Square::Relations(clashes, _) => domains
                .revise_in_chain(fixed, clashes, !self.propagators.is_empty())
                .map_err(ConflictSource::Square),
        };
        outcome.map_err(|source| {
            self.conflict_source = source;
            Halt::Failed
        })
    }

    /// Runs all that follows from one fixed variable without the queue.
    #[inline(always)]
    fn react_to_fixing(&mut self, variable: usize, domains: &mut Domains) -> Propagated {
        domains.mark_decided(variable);
        if self.network.arcs.run(variable, domains).is_err() {
            self.conflict_source = ConflictSource::Arcs(variable as u32, Reach::All);
            return Err(Halt::Failed);
        }
        if self.network.advisors.has_items() {
            self.call_advisors(variable, Reach::All, domains)?;
        }
        if self.network.counters.has_items() {
            let key = 2 * variable + usize::from(domains.word_at(variable) != 1);
            let counters = self.network.counters.get(key);
            if let Err(propagator) = counters::add_up(counters, &mut domains.trail, &mut self.queue)
            {
                self.failure = Failed::default();
                return Err(self.halt_by(propagator));
            }
        }
        if self.network.unwatching.has_items() {
            self.wake_for_last_check(variable, domains);
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn undo_level(&mut self, domains: &mut Domains) {
        self.conflict_source = ConflictSource::Search;
        if !self.propagators.is_empty() {
            self.queue.clear(&mut domains.trail);
        }
        domains.undo_level();
    }

    /// A propagator gets to check its whole scope once that is fixed, whatever it watches.
    fn wake_for_last_check(&mut self, variable: usize, domains: &mut Domains) {
        for &propagator in self.network.unwatching.get(variable) {
            let propagator = propagator as usize;
            let mut scope = self.network.scope(propagator).iter().rev();
            if scope.all(|&index| domains.is_fixed_at(index as usize)) {
                self.queue.push(self.network.profiles[propagator].entry, &mut domains.trail);
            }
        }
    }

    #[inline(always)]
    pub(super) fn call_advisors(
        &mut self,
        variable: usize,
        reach: Reach,
        domains: &mut Domains,
    ) -> Propagated {
        for &Advisor { propagator, tag } in self.network.advisors.get(variable) {
            if self.queue.is_retired(propagator, &domains.trail) {
                continue;
            }
            self.budget.tick()?;
            self.propagations += 1;
            let mut context = Context::new(domains, reach, &mut self.failure, &mut self.budget);
            context.confine_to(|| self.network.scope(propagator));
            let result = self.propagators[propagator].on_decided(tag, &mut context);
            if context.outcome(result).is_none() {
                return Err(self.halt_by(propagator));
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn run(&mut self, propagator: usize, domains: &mut Domains) -> Propagated<Status> {
        self.budget.tick()?;
        self.propagations += 1;
        let mut context = Context::new(domains, Reach::All, &mut self.failure, &mut self.budget);
        context.confine_to(|| self.network.scope(propagator));
        let result = self.propagators[propagator].propagate(&mut context);
        context.outcome(result).ok_or_else(|| self.halt_by(propagator))
    }

    #[inline]
    fn halt_by(&mut self, propagator: usize) -> Halt {
        self.conflict_source = ConflictSource::Propagator(propagator);
        self.budget.interruption.take().map_or(Halt::Failed, Halt::Stopped)
    }
}
