//! Which constraints concern which variables. Built once, and shared by all searches of a model.

use std::sync::OnceLock;

use super::arcs::{Arcs, ArcsBuilder};
use super::counters::Counter;
use super::lists::Lists;
use super::propagator::BoxedPropagator;
use super::provenance::{ConstraintId, Origin, Provenance};
use super::queue::QueueEntry;
use super::setup::Declared;
use super::{Event, Setup};
use crate::store::{Change, Domains, IntVar, Misuse, Rings};

/// What the engine needs to know about one propagator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub(super) entry: QueueEntry,
    pub(super) id: ConstraintId,
    /// It prunes from single decisions, and that is all its forward checking.
    pub(super) reacts_to_decisions: bool,
    needs_last_check: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Advisor {
    pub(super) propagator: usize,
    pub(super) tag: usize,
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(super) arcs: Arcs,
    /// The arcs again, if they fit a square and nothing else follows straight from a fixed variable.
    pub(super) square: Option<Vec<Rings>>,
    pub(super) profiles: Vec<Profile>,
    pub(super) provenance: Provenance,
    involving: OnceLock<Lists<u32>>,
    pub(super) advisors: Lists<Advisor>,
    /// For each value of each two-valued variable.
    pub(super) counters: Lists<(Counter, QueueEntry)>,
    /// For each variable, the propagators that need a last check but do not watch it.
    pub(super) unwatching: Lists<u32>,
    /// For each variable, a list for each kind of event.
    watchers: Lists<QueueEntry>,
}

impl Network {
    #[inline]
    pub(super) fn woken_by(&self, variable: usize, change: Change) -> &[QueueEntry] {
        let (first, events) = (variable * Event::KINDS, change.events());
        self.watchers.joined(first + events.start..first + events.end)
    }

    /// The propagators on a variable that advisors alone do not serve. Only the textbook asks.
    pub(super) fn involving(&self, variable: usize) -> &[u32] {
        let list = || {
            let profiles = self.profiles.iter().zip(0..).filter(|(it, _)| it.needs_last_check);
            let mentions = profiles.flat_map(|(profile, propagator)| {
                self.provenance.scope(profile.id).iter().map(move |&index| (index, propagator))
            });
            Lists::grouped(self.advisors.len(), &Vec::from_iter(mentions))
        };
        self.involving.get_or_init(list).get(variable)
    }

    /// Its variables, ascending.
    pub(super) fn scope(&self, propagator: usize) -> &[u32] {
        self.provenance.scope(self.profiles[propagator].id)
    }
}

#[derive(Debug)]
pub(crate) struct NetworkBuilder {
    domains: Domains,
    propagators: Vec<BoxedPropagator>,
    declared: Declared,
    arcs: ArcsBuilder,
    profiles: Vec<Profile>,
    provenance: Provenance,
    advisors: Vec<(u32, Advisor)>,
    counters: Vec<(u32, (Counter, QueueEntry))>,
    unwatching: Vec<(u32, u32)>,
    watchers: Vec<(u32, QueueEntry)>,
    watched: Vec<usize>,
}

impl NetworkBuilder {
    pub(crate) fn new(domains: Domains, provenance: Provenance, propagators: usize) -> Self {
        Self {
            domains,
            propagators: Vec::with_capacity(propagators),
            declared: Declared::default(),
            arcs: ArcsBuilder::default(),
            profiles: Vec::with_capacity(propagators),
            provenance,
            advisors: Vec::new(),
            counters: Vec::new(),
            unwatching: Vec::new(),
            watchers: Vec::with_capacity(32),
            watched: Vec::new(),
        }
    }

    pub(crate) fn add(
        &mut self,
        mut propagator: BoxedPropagator,
        origin: Origin,
    ) -> Result<(), Misuse> {
        let declared = &mut self.declared;
        declared.clear();
        propagator.setup(&mut Setup { domains: &mut self.domains, declared });
        declared.misuse.take().map_or(Ok(()), Err)?;

        for &(x, y) in &declared.differs {
            self.arcs.add(x, y, origin.position.unwrap_or_default(), &self.domains.layouts);
        }
        if !declared.is_just_differs() {
            self.keep(propagator, origin);
        }
        Ok(())
    }

    fn keep(&mut self, kept: BoxedPropagator, origin: Origin) {
        let (declared, propagator) = (&self.declared, self.propagators.len());
        let is_aliased = declared.list_watched(&mut self.watched);
        let entry = QueueEntry::new(propagator, declared.cost, is_aliased);
        let id = self.provenance.add(declared.variables(), origin);
        self.propagators.push(kept);
        self.profiles.push(Profile {
            entry,
            id,
            reacts_to_decisions: declared.reacts_to_decisions(),
            needs_last_check: !declared.needs_no_last_check,
        });

        let scope = self.provenance.scope(id).iter().map(|&index| (index, propagator as u32));
        if !declared.needs_no_last_check {
            let is_watched = |index: u32| self.watched.binary_search(&(index as usize)).is_ok();
            self.unwatching.extend(scope.filter(|&(index, _)| !is_watched(index)));
        }
        // Constants never change.
        for &(index, event) in declared.watches.iter().filter(|it| it.0 != IntVar::ZERO_INDEX) {
            self.watchers.push(((index * Event::KINDS + event as usize) as u32, entry));
        }
        self.counters
            .extend(declared.counters.iter().map(|&(key, counter)| (key, (counter, entry))));
        for &(index, tag) in &declared.listens {
            self.advisors.push((index as u32, Advisor { propagator, tag }));
        }
    }

    pub(super) fn finish(mut self) -> (Network, Domains, Vec<BoxedPropagator>) {
        let variables = self.domains.layouts.len();
        if !self.watchers.is_empty() {
            self.domains.changes.record_events();
        }
        let arcs = self.arcs.finish(variables);
        let has_only_arcs =
            self.advisors.is_empty() && self.counters.is_empty() && self.unwatching.is_empty();
        let square = has_only_arcs.then(|| arcs.as_square(&self.domains.layouts)).flatten();
        if square.is_some() {
            self.domains.pad_for_chains();
        }
        let network = Network {
            arcs,
            square,
            profiles: self.profiles,
            provenance: self.provenance,
            involving: OnceLock::new(),
            advisors: Lists::grouped(variables, &self.advisors),
            counters: Lists::grouped(2 * variables, &self.counters),
            unwatching: Lists::grouped(variables, &self.unwatching),
            watchers: Lists::grouped(variables * Event::KINDS, &self.watchers),
        };
        (network, self.domains, self.propagators)
    }
}
