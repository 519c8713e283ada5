//! Which constraints concern which variables. Built once, and shared by all searches of a model.

use super::arcs::{Arcs, ArcsBuilder};
use super::lists::Lists;
use super::propagator::BoxedPropagator;
use super::setup::Declared;
use super::{Cost, Event, Setup};
use crate::store::{Domains, IntVar, Misuse};

/// What the engine needs to know about one propagator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub(super) cost: Cost,
    /// The trail's cell that is nonzero while the propagator is entailed.
    pub(super) entailed_cell: usize,
    /// It prunes from single decisions, and that is all its forward checking.
    pub(super) reacts_to_decisions: bool,
    /// It watches a variable twice, so it may be mistaken about its own fixpoint.
    pub(super) is_aliased: bool,
    /// The helper variable that it fixes once the rest of its scope is fixed.
    pub(super) computes: Option<u32>,
    /// The position of the constraint that it comes from.
    pub(super) origin: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Listener {
    pub(super) propagator: usize,
    pub(super) tag: usize,
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(super) arcs: Arcs,
    pub(super) profiles: Vec<Profile>,
    /// For each propagator, its variables, ascending.
    pub(super) scopes: Lists<u32>,
    /// For each variable, the propagators that have it in scope.
    pub(super) involving: Lists<u32>,
    pub(super) listeners: Lists<Listener>,
    /// For each variable, the propagators that have it in scope but do not watch it.
    pub(super) unwatching: Lists<u32>,
    /// For each variable, a list for each kind of event.
    watchers: Lists<u32>,
}

impl Network {
    /// The propagators that an event wakes: those that watch its kind, or one that includes it.
    #[inline]
    pub(super) fn woken_by(&self, variable: usize, event: Event) -> &[u32] {
        self.watchers.joined(watch_list(variable, event)..(variable + 1) * Event::KINDS)
    }

    pub(super) fn is_in_scope(&self, propagator: usize, variable: usize) -> bool {
        self.scopes.get(propagator).binary_search(&(variable as u32)).is_ok()
    }
}

#[inline]
fn watch_list(variable: usize, event: Event) -> usize {
    variable * Event::KINDS + event as usize
}

#[derive(Debug)]
pub(crate) struct NetworkBuilder {
    domains: Domains,
    propagators: Vec<BoxedPropagator>,
    declared: Declared,
    arcs: ArcsBuilder,
    profiles: Vec<Profile>,
    scopes: Lists<u32>,
    involving: Vec<(u32, u32)>,
    listeners: Vec<(u32, Listener)>,
    unwatching: Vec<(u32, u32)>,
    watchers: Vec<(u32, u32)>,
}

impl NetworkBuilder {
    pub(crate) fn new(domains: Domains) -> Self {
        Self {
            domains,
            propagators: Vec::new(),
            declared: Declared::default(),
            arcs: ArcsBuilder::default(),
            profiles: Vec::new(),
            scopes: Lists::new(),
            involving: Vec::new(),
            listeners: Vec::new(),
            unwatching: Vec::new(),
            watchers: Vec::new(),
        }
    }

    pub(crate) fn add(
        &mut self,
        mut propagator: BoxedPropagator,
        computes: Option<IntVar>,
        origin: u32,
    ) -> Result<(), Misuse> {
        let declared = &mut self.declared;
        declared.clear();
        propagator.setup(&mut Setup { domains: &mut self.domains, declared });
        declared.misuse.take().map_or(Ok(()), Err)?;

        for &(x, y) in &declared.differs {
            self.arcs.add(x, y, origin, &self.domains.layouts);
        }
        if !declared.is_just_differs() {
            self.keep(propagator, computes, origin);
        }
        Ok(())
    }

    fn keep(&mut self, kept: BoxedPropagator, computes: Option<IntVar>, origin: u32) {
        let (declared, propagator) = (&self.declared, self.propagators.len());
        let watched = declared.watched();
        self.propagators.push(kept);
        self.profiles.push(Profile {
            cost: declared.cost,
            entailed_cell: self.domains.trail.allocate([0]),
            reacts_to_decisions: declared.reacts_to_decisions(),
            is_aliased: declared.is_aliased(),
            computes: computes.map(|helper| helper.index() as u32),
            origin,
        });

        let mut scope: Vec<u32> = declared.variables().map(|index| index as u32).collect();
        scope.sort_unstable();
        scope.dedup();
        self.scopes.push(&scope);
        self.involving.extend(scope.iter().map(|&index| (index, propagator as u32)));
        let unwatched =
            scope.iter().filter(|&&index| watched.binary_search(&(index as usize)).is_err());
        self.unwatching.extend(unwatched.map(|&index| (index, propagator as u32)));
        // Constants never change.
        for &(index, event) in declared.watches.iter().filter(|it| it.0 != IntVar::ZERO_INDEX) {
            self.watchers.push((watch_list(index, event) as u32, propagator as u32));
        }
        for &(index, tag) in &declared.listens {
            self.listeners.push((index as u32, Listener { propagator, tag }));
        }
    }

    pub(super) fn finish(mut self) -> (Network, Domains, Vec<BoxedPropagator>) {
        let variables = self.domains.layouts.len();
        if !self.watchers.is_empty() {
            self.domains.changes.record_events();
        }
        let network = Network {
            arcs: self.arcs.finish(variables),
            profiles: self.profiles,
            scopes: self.scopes,
            involving: Lists::grouped(variables, &self.involving),
            listeners: Lists::grouped(variables, &self.listeners),
            unwatching: Lists::grouped(variables, &self.unwatching),
            watchers: Lists::grouped(variables * Event::KINDS, &self.watchers),
        };
        (network, self.domains, self.propagators)
    }
}
