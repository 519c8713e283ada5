//! The propagators that give reasons, for the constraints that clauses, differences and sums do not
//! state well. Each file opens with its rules, and with the premises of each.

mod adapter;
mod circuit;
mod connected;
mod cumulative;
mod edge_finding;
mod hall;
mod maximum;
mod product;
mod regions;

use std::collections::VecDeque;
use std::fmt::Debug;
use std::ops::Deref;

use dyn_clone::DynClone;

pub(crate) use adapter::Adapter;
pub(crate) use circuit::Circuit;
pub(crate) use connected::Connected;
pub(crate) use cumulative::{Cumulative, CumulativeTask};
pub(crate) use edge_finding::EdgeFinding;
pub(crate) use hall::Hall;
pub(crate) use maximum::MaximumBound;
pub(crate) use product::Product;
pub(crate) use regions::Regions;

use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
pub(crate) use super::trail::Deduced;
use super::trail::{Past, Reason, Trail, TrailConflict};
use super::values::Values;
use crate::propagation::Cost;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::Domains;

pub(crate) trait Explained: Debug + DynClone + Send + Sync {
    /// Says what wakes the propagator, and returns how long a run takes.
    fn subscribe(&self, wakers: &mut Wakers) -> Cost;

    /// A propagator's own deductions wake it again. It must fail if all is fixed and its constraint
    /// is broken.
    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced;

    /// Adds the premises of a fact that it [deduced lazily](Deducer::deduce_lazily). Of a bound,
    /// only as much as `needed` is to be explained.
    fn explain(&self, _note: u32, _needed: i64, _past: Past<'_>, _premises: &mut Vec<Fact>) {
        unreachable!("this propagator stores all its reasons")
    }
}

dyn_clone::clone_trait_object!(Explained);

/// The literals whose truth wakes a propagator, and the sides whose rise does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wakers {
    pub(crate) literals: Vec<Lit>,
    pub(crate) sides: Vec<Side>,
    /// More of them, each with a tag. The next run finds the tags in its [`News`].
    pub(crate) tagged_literals: Vec<(Lit, u32)>,
    pub(crate) tagged_sides: Vec<(Side, u32)>,
}

/// What has changed since a propagator's last run, so that it need not look at the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct News {
    /// A tag may be there several times.
    pub(crate) tags: Vec<u32>,
    /// Whether the guard has just become true, so that all is new.
    pub(crate) is_first_run: bool,
}

impl News {
    #[inline]
    fn clear(&mut self) {
        self.tags.clear();
        self.is_first_run = false;
    }
}

const TAG_OF_GUARD: u32 = u32::MAX;

/// What a running propagator sees and changes. It reads as the trail.
#[derive(Debug)]
pub(crate) struct Deducer<'a> {
    trail: &'a mut Trail,
    values: &'a Values,
    sandbox: &'a mut Option<Domains>,
    budget: &'a mut Budget,
    interruption: &'a mut Option<StopReason>,
    registration: Registration,
    news: &'a News,
}

impl Deducer<'_> {
    /// Makes a fact true. `write` adds the premises, and is called only if the fact is new.
    #[inline]
    pub(crate) fn deduce(
        &mut self,
        fact: Fact,
        write: impl FnOnce(&Trail, &mut Vec<Fact>),
    ) -> Deduced {
        if self.holds(fact) {
            return Ok(());
        }
        let reason = self.store(write);
        self.trail.deduce(fact, reason)
    }

    /// Makes several literals true, with one reason.
    fn deduce_all(
        &mut self,
        literals: impl Iterator<Item = Lit>,
        write: impl FnOnce(&Trail, &mut Vec<Fact>),
    ) -> Deduced {
        let new = Vec::from_iter(literals.filter(|&lit| !self.is_true(lit)));
        if new.is_empty() {
            return Ok(());
        }
        let reason = self.store(write);
        for lit in new {
            self.trail.deduce(lit, reason)?;
        }
        Ok(())
    }

    #[inline]
    fn store(&mut self, write: impl FnOnce(&Trail, &mut Vec<Fact>)) -> Reason {
        self.trail.store(self.registration.origin, |trail, premises| {
            premises.push(self.registration.guard.into());
            write(trail, premises)
        })
    }

    /// Makes a fact true. If its premises are ever needed, [`Explained::explain`] is given the
    /// note.
    #[inline]
    fn deduce_lazily(&mut self, fact: Fact, note: u32) -> Deduced {
        self.trail.deduce(fact, Reason::Lazy { propagator: self.registration.number, note })
    }

    /// Counts steps of a few nanoseconds each, and ends the run if a limit has been met.
    #[inline]
    fn spend(&mut self, steps: usize) -> Deduced {
        let spent = self.budget.spend(steps);
        self.unless_stopped(spent)
    }

    /// Ends the run as a conflict would, if a limit has been met, and leaves word for the engine.
    #[inline]
    fn unless_stopped<T>(&mut self, result: Result<T, StopReason>) -> Deduced<T> {
        match result {
            Ok(value) => Ok(value),
            Err(reason) => {
                *self.interruption = Some(reason);
                Err(TrailConflict)
            }
        }
    }
}

impl Deref for Deducer<'_> {
    type Target = Trail;

    #[inline]
    fn deref(&self) -> &Trail {
        self.trail
    }
}

/// What the engine knows of a propagator.
#[derive(Clone, Copy, Debug)]
struct Registration {
    number: u32,
    /// The propagator runs only while this is true, which is then a premise of all that it deduces.
    guard: Lit,
    origin: u32,
    is_costly: bool,
    is_queued: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Propagators {
    list: Vec<Box<dyn Explained>>,
    registrations: Vec<Registration>,
    /// Only a propagator that is queued has any.
    news: Vec<News>,
    /// The two queues. A costly propagator runs only when no cheap one waits.
    cheap: VecDeque<u32>,
    costly: VecDeque<u32>,
    /// Where the adapters run their propagators.
    pub(super) sandbox: Option<Domains>,
    /// What stopped a propagator in the middle of its run, until the engine hears of it.
    pub(super) interruption: Option<StopReason>,
}

impl Propagators {
    #[inline]
    pub(super) fn wake(&mut self, number: u32) {
        let registration = &mut self.registrations[number as usize];
        if !registration.is_queued {
            registration.is_queued = true;
            let queue = if registration.is_costly { &mut self.costly } else { &mut self.cheap };
            queue.push_back(number);
        }
    }

    #[inline]
    pub(super) fn tell(&mut self, number: u32, tag: u32) {
        let news = &mut self.news[number as usize];
        if tag == TAG_OF_GUARD {
            news.is_first_run = true;
        } else {
            news.tags.push(tag);
        }
        self.wake(number);
    }

    /// Takes the next propagator that waits off its queue.
    #[inline]
    pub(super) fn next_queued(&mut self) -> Option<u32> {
        let number = self.cheap.pop_front().or_else(|| self.costly.pop_front())?;
        self.registrations[number as usize].is_queued = false;
        Some(number)
    }

    pub(super) fn clear_queue(&mut self) {
        while let Some(number) = self.cheap.pop_front().or_else(|| self.costly.pop_front()) {
            self.registrations[number as usize].is_queued = false;
            self.news[number as usize].clear();
        }
    }

    pub(super) fn origin(&self, number: u32) -> u32 {
        self.registrations[number as usize].origin
    }

    pub(super) fn explain(
        &self,
        number: u32,
        note: u32,
        needed: i64,
        past: Past<'_>,
        premises: &mut Vec<Fact>,
    ) {
        premises.push(self.registrations[number as usize].guard.into());
        self.list[number as usize].explain(note, needed, past, premises);
    }

    pub(super) fn add(
        &mut self,
        guard: Lit,
        propagator: Box<dyn Explained>,
        origin: u32,
        subscribers: &mut Subscribers,
    ) {
        let number = self.list.len() as u32;
        let mut wakers = Wakers::default();
        let is_costly = propagator.subscribe(&mut wakers) == Cost::High;
        for lit in wakers.literals {
            subscribers.add_to_literal(lit, Subscriber::Propagator(number));
        }
        for side in wakers.sides {
            subscribers.add_to_side(side, Subscriber::Propagator(number));
        }
        for (lit, tag) in wakers.tagged_literals.into_iter().chain([(guard, TAG_OF_GUARD)]) {
            subscribers.add_to_literal(lit, Subscriber::Listener { propagator: number, tag });
        }
        for (side, tag) in wakers.tagged_sides {
            subscribers.add_to_side(side, Subscriber::Listener { propagator: number, tag });
        }

        self.list.push(propagator);
        self.news.push(News::default());
        self.registrations.push(Registration {
            number,
            guard,
            origin,
            is_costly,
            is_queued: false,
        });
        self.tell(number, TAG_OF_GUARD);
    }

    /// Runs a propagator, if its guard is true.
    #[inline]
    pub(super) fn run(
        &mut self,
        number: u32,
        trail: &mut Trail,
        values: &Values,
        budget: &mut Budget,
    ) -> Deduced {
        budget.charge(12);
        let registration = self.registrations[number as usize];
        let Self { list, sandbox, interruption, news, .. } = self;
        let news = &mut news[number as usize];
        let mut outcome = Ok(());
        if trail.is_true(registration.guard) {
            let mut context =
                Deducer { trail, values, sandbox, budget, interruption, registration, news };
            outcome = list[number as usize].propagate(&mut context);
        }
        news.clear();
        outcome
    }
}
