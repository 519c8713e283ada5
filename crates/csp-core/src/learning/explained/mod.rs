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
pub(crate) use maximum::Maximum;
pub(crate) use product::Product;

use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
pub(crate) use super::trail::Deduced;
use super::trail::{Conflict, Past, Reason, Trail};
use super::values::Values;
use crate::propagation::Cost;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::Domains;

pub(crate) trait Explained: Debug + DynClone + Send + Sync {
    /// Says what wakes it, and returns how long a run takes.
    fn subscribe(&self, wakers: &mut Wakers) -> Cost;

    /// Its own deductions wake it again. It must fail if all is fixed and its constraint is broken.
    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced;

    /// Adds the premises of a fact that it [deduced lazily](Deducer::deduce_lazily). Of a bound, only
    /// as much as `needed` is to be explained.
    fn explain(&self, _note: u32, _needed: i64, _past: Past<'_>, _premises: &mut Vec<Fact>) {
        unreachable!("it stores all its reasons")
    }
}

dyn_clone::clone_trait_object!(Explained);

/// The literals whose truth wakes a propagator, and the sides whose rise does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wakers {
    pub(crate) literals: Vec<Lit>,
    pub(crate) sides: Vec<Side>,
}

/// What a running propagator sees and changes. It reads as the trail.
#[derive(Debug)]
pub(crate) struct Deducer<'a> {
    trail: &'a mut Trail,
    values: &'a Values,
    sandbox: &'a mut Option<Domains>,
    budget: &'a mut Budget,
    interruption: &'a mut Option<StopReason>,

    profile: Profile,
}

impl Deducer<'_> {
    /// `write` adds the premises, and is called only if the fact is new.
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

    /// The same for several literals, with one reason.
    fn deduce_all(
        &mut self,
        literals: impl Iterator<Item = Lit>,
        write: impl FnOnce(&Trail, &mut Vec<Fact>),
    ) -> Deduced {
        let new = Vec::from_iter(literals.filter(|&it| !self.is_true(it)));
        if new.is_empty() {
            return Ok(());
        }
        let reason = self.store(write);
        new.into_iter().try_for_each(|lit| self.trail.deduce(lit, reason))
    }

    #[inline]
    fn store(&mut self, write: impl FnOnce(&Trail, &mut Vec<Fact>)) -> Reason {
        self.trail.store(self.profile.origin, |trail, premises| {
            premises.push(self.profile.guard.into());
            write(trail, premises)
        })
    }

    /// The premises of this fact are asked for only if they are needed, with the same note.
    #[inline]
    fn deduce_lazily(&mut self, fact: Fact, note: u32) -> Deduced {
        self.trail.deduce(fact, Reason::Lazy { propagator: self.profile.number, note })
    }

    /// Counts steps of a few nanoseconds each, and ends the run if a limit has been met.
    #[inline]
    fn spend(&mut self, steps: usize) -> Deduced {
        let spent = self.budget.spend(steps);
        self.unless_stopped(spent)
    }

    #[inline]
    fn unless_stopped<T>(&mut self, result: Result<T, StopReason>) -> Deduced<T> {
        result.inspect_err(|&reason| *self.interruption = Some(reason)).map_err(|_| Conflict)
    }
}

impl Deref for Deducer<'_> {
    type Target = Trail;

    #[inline]
    fn deref(&self) -> &Trail {
        self.trail
    }
}

#[derive(Clone, Copy, Debug)]
struct Profile {
    number: u32,
    /// It runs only while this is true, which is then a premise of all that it deduces.
    guard: Lit,
    origin: u32,
    is_costly: bool,
    is_queued: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Propagators {
    list: Vec<Box<dyn Explained>>,
    profiles: Vec<Profile>,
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
        let profile = &mut self.profiles[number as usize];
        if !std::mem::replace(&mut profile.is_queued, true) {
            if profile.is_costly { &mut self.costly } else { &mut self.cheap }.push_back(number);
        }
    }

    #[inline]
    fn next(&mut self) -> Option<Profile> {
        let number = self.cheap.pop_front().or_else(|| self.costly.pop_front())?;
        self.profiles[number as usize].is_queued = false;
        Some(self.profiles[number as usize])
    }

    pub(super) fn clear_queue(&mut self) {
        while self.next().is_some() {}
    }

    pub(super) fn origin(&self, number: u32) -> u32 {
        self.profiles[number as usize].origin
    }

    pub(super) fn explain(
        &self,
        number: u32,
        note: u32,
        needed: i64,
        past: Past<'_>,
        premises: &mut Vec<Fact>,
    ) {
        premises.push(self.profiles[number as usize].guard.into());
        self.list[number as usize].explain(note, needed, past, premises);
    }

    pub(super) fn add(
        &mut self,
        (guard, origin): (Lit, u32),
        propagator: Box<dyn Explained>,
        subscribers: &mut Subscribers,
    ) {
        let (number, mut wakers) = (self.list.len() as u32, Wakers::default());
        let is_costly = propagator.subscribe(&mut wakers) == Cost::High;
        for lit in wakers.literals.into_iter().chain([guard]) {
            subscribers.add_to_literal(lit, Subscriber::Propagator(number));
        }
        for side in wakers.sides {
            subscribers.add_to_side(side, Subscriber::Propagator(number));
        }
        self.list.push(propagator);
        self.profiles.push(Profile { number, guard, origin, is_costly, is_queued: false });
        self.wake(number);
    }

    /// Returns whether any was waiting.
    #[inline]
    pub(super) fn run_next(
        &mut self,
        trail: &mut Trail,
        values: &Values,
        budget: &mut Budget,
    ) -> Deduced<bool> {
        let Some(profile) = self.next() else { return Ok(false) };
        budget.charge(12);
        if trail.is_true(profile.guard) {
            let Self { list, sandbox, interruption, .. } = self;
            let mut context = Deducer { trail, values, sandbox, budget, interruption, profile };
            list[profile.number as usize].propagate(&mut context)?;
        }
        Ok(true)
    }
}
