//! Which constraints concern which variables. Built once, and shared by all searches of a model.

use super::arcs::{Arcs, ArcsBuilder};
use super::lists::Lists;
use super::pieces::{Piece, Pieces, Source};
use super::propagator::BoxedPropagator;
use super::queue::Ticket;
use super::setup::{Declared, Refusal};
use super::tallies::Tally;
use super::{Event, Setup};
use crate::store::{Change, Domains, IntVar, Rings};

/// What the engine needs to know about one propagator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Profile {
    pub(super) ticket: Ticket,
    pub(super) piece: Piece,
    /// It prunes from single decisions, and that is all its forward checking.
    pub(super) reacts_to_decisions: bool,
    /// The helper variable that it fixes once the rest of its scope is fixed.
    pub(super) computes: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Listener {
    pub(super) propagator: usize,
    pub(super) tag: usize,
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(super) arcs: Arcs,
    /// The arcs again, if they fit a square and nothing else follows straight from a fixed variable.
    pub(super) square: Option<Vec<Rings>>,
    pub(super) profiles: Vec<Profile>,
    pub(super) pieces: Pieces,
    /// For each variable, the propagators that have it in scope. Empty in a tuned network.
    pub(super) involving: Lists<u32>,
    pub(super) listeners: Lists<Listener>,
    /// For each value of each two-valued variable.
    pub(super) tallies: Lists<(Tally, Ticket)>,
    /// For each variable, the propagators that need a last check but do not watch it.
    pub(super) unwatching: Lists<u32>,
    /// For each variable, a list for each kind of event.
    watchers: Lists<Ticket>,
}

impl Network {
    #[inline]
    pub(super) fn woken_by(&self, variable: usize, change: Change) -> &[Ticket] {
        let (first, events) = (variable * Event::KINDS, change.events());
        self.watchers.joined(first + events.start..first + events.end)
    }

    /// Its variables, ascending.
    pub(super) fn scope(&self, propagator: usize) -> &[u32] {
        self.pieces.scope(self.profiles[propagator].piece)
    }
}

#[derive(Debug)]
pub(crate) struct NetworkBuilder {
    domains: Domains,
    is_tuned: bool,
    propagators: Vec<BoxedPropagator>,
    declared: Declared,
    arcs: ArcsBuilder,
    profiles: Vec<Profile>,
    pieces: Pieces,
    involving: Vec<(u32, u32)>,
    listeners: Vec<(u32, Listener)>,
    tallies: Vec<(u32, (Tally, Ticket))>,
    unwatching: Vec<(u32, u32)>,
    watchers: Vec<(u32, Ticket)>,
    watched: Vec<usize>,
}

impl NetworkBuilder {
    /// A *tuned* network runs at full strength alone.
    pub(crate) fn new(domains: Domains, pieces: Pieces, is_tuned: bool) -> Self {
        Self {
            domains,
            is_tuned,
            propagators: Vec::new(),
            declared: Declared::default(),
            arcs: ArcsBuilder::default(),
            profiles: Vec::new(),
            pieces,
            involving: Vec::new(),
            listeners: Vec::new(),
            tallies: Vec::new(),
            unwatching: Vec::new(),
            watchers: Vec::new(),
            watched: Vec::new(),
        }
    }

    pub(crate) fn add(
        &mut self,
        mut propagator: BoxedPropagator,
        source: Source,
    ) -> Result<(), Refusal> {
        let (declared, is_tuned) = (&mut self.declared, self.is_tuned);
        declared.clear();
        propagator.setup(&mut Setup { domains: &mut self.domains, declared, is_tuned });
        declared.refusal.take().map_or(Ok(()), Err)?;

        for &(x, y) in &declared.differs {
            self.arcs.add(x, y, source.origin.unwrap_or_default(), &self.domains.layouts);
        }
        if !declared.is_just_differs() {
            self.keep(propagator, source);
        }
        Ok(())
    }

    fn keep(&mut self, kept: BoxedPropagator, source: Source) {
        let (declared, propagator) = (&self.declared, self.propagators.len());
        let is_aliased = declared.list_watched(&mut self.watched);
        let ticket = Ticket::new(propagator, declared.cost, is_aliased);
        let piece = self.pieces.add(declared.variables(), source);
        self.propagators.push(kept);
        self.profiles.push(Profile {
            ticket,
            piece,
            reacts_to_decisions: declared.reacts_to_decisions(),
            computes: source.computes.map(|helper| helper.index() as u32),
        });

        let scope = self.pieces.scope(piece).iter().map(|&index| (index, propagator as u32));
        if !self.is_tuned {
            self.involving.extend(scope.clone());
        }
        if !declared.needs_no_last_check {
            let is_watched = |index: u32| self.watched.binary_search(&(index as usize)).is_ok();
            self.unwatching.extend(scope.filter(|&(index, _)| !is_watched(index)));
        }
        // Constants never change.
        for &(index, event) in declared.watches.iter().filter(|it| it.0 != IntVar::ZERO_INDEX) {
            self.watchers.push(((index * Event::KINDS + event as usize) as u32, ticket));
        }
        self.tallies.extend(declared.tallies.iter().map(|&(key, tally)| (key, (tally, ticket))));
        for &(index, tag) in &declared.listens {
            self.listeners.push((index as u32, Listener { propagator, tag }));
        }
    }

    pub(super) fn finish(mut self) -> (Network, Domains, Vec<BoxedPropagator>) {
        let variables = self.domains.layouts.len();
        if !self.watchers.is_empty() {
            self.domains.changes.record_events();
        }
        let (arcs, square) = self.arcs.finish(&self.domains.layouts);
        let has_only_arcs =
            self.listeners.is_empty() && self.tallies.is_empty() && self.unwatching.is_empty();
        let network = Network {
            arcs,
            square: square.filter(|_| has_only_arcs),
            profiles: self.profiles,
            pieces: self.pieces,
            involving: Lists::grouped(variables, &self.involving),
            listeners: Lists::grouped(variables, &self.listeners),
            tallies: Lists::grouped(2 * variables, &self.tallies),
            unwatching: Lists::grouped(variables, &self.unwatching),
            watchers: Lists::grouped(variables * Event::KINDS, &self.watchers),
        };
        (network, self.domains, self.propagators)
    }
}
