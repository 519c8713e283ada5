//! Which constraints concern which variables. Built once, and shared by all searches of a model.

use std::sync::OnceLock;

use super::Setup;
use super::arcs::{ArcsBuilder, DisequalityArcs};
use super::counters::FixingCounter;
use super::lists::Lists;
use super::propagator::BoxedPropagator;
use super::provenance::{ConstraintId, Origin, Provenance};
use super::queue::{Queue, QueueEntry, watch_key};
use super::relations::supports::Supports;
use super::relations::{BinaryRelation, square};
use super::setup::Declared;
use crate::domain::bitmap::WORD_BITS;
use crate::store::{Domains, IntVar, Misuse, Rings, SourceClashes};

/// What the engine needs to know about one propagator.
#[derive(Clone, Copy, Debug)]
pub(super) struct PropagatorProfile {
    pub(super) entry: QueueEntry,
    pub(super) id: ConstraintId,
    /// Whether the propagator prunes from single decisions, which is then all its forward checking.
    pub(super) reacts_to_decisions: bool,
    /// Whether the propagator must run once its whole scope is fixed.
    needs_last_check: bool,
}

/// A propagator that is told at once, with its tag, when a variable is decided.
#[derive(Clone, Copy, Debug)]
pub(super) struct Advisor {
    pub(super) propagator: usize,
    pub(super) tag: usize,
}

/// The constraints on pairs of up to 64 variables, laid out for one loop.
#[derive(Debug)]
pub(super) enum Square {
    Disequalities(Vec<Rings>),
    /// The relations are kept so that a failure can name one.
    Relations(Vec<SourceClashes>, Vec<BinaryRelation>),
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(super) arcs: DisequalityArcs,
    /// The arcs again, and the relations, if they fit a square and nothing else follows straight
    /// from a fixed variable.
    pub(super) square: Option<Square>,
    pub(super) profiles: Vec<PropagatorProfile>,
    pub(super) provenance: Provenance,
    involving: OnceLock<Lists<u32>>,
    pub(super) advisors: Lists<Advisor>,
    /// The counters of each value of each two-valued variable.
    pub(super) counters: Lists<(FixingCounter, QueueEntry)>,
    /// For each variable, the propagators that need a last check but do not watch it.
    pub(super) unwatching: Lists<u32>,
}

impl Network {
    /// The propagators on a variable that advisors alone do not serve. Only the textbook asks.
    pub(super) fn involving(&self, variable: usize) -> &[u32] {
        self.involving.get_or_init(|| self.list_involving()).get(variable)
    }

    fn list_involving(&self) -> Lists<u32> {
        let mut mentions = Vec::new();
        for (propagator, profile) in self.profiles.iter().enumerate() {
            if profile.needs_last_check {
                for &index in self.provenance.scope(profile.id) {
                    mentions.push((index, propagator as u32));
                }
            }
        }
        Lists::grouped(self.advisors.len(), &mentions)
    }

    /// A propagator's variables, ascending.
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
    profiles: Vec<PropagatorProfile>,
    provenance: Provenance,
    advisors: Vec<(u32, Advisor)>,
    counters: Vec<(u32, (FixingCounter, QueueEntry))>,
    unwatching: Vec<(u32, u32)>,
    watchers: Vec<(u32, QueueEntry)>,
    /// Scratch: the variables that the latest propagator watches, ascending.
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
        if let Some(misuse) = declared.misuse.take() {
            return Err(misuse);
        }

        for clique in declared.cliques() {
            self.arcs.add(clique, origin.position.unwrap_or_default(), &self.domains.layouts);
        }
        if !declared.is_just_differs() {
            self.keep(propagator, origin);
        }
        Ok(())
    }

    fn keep(&mut self, kept: BoxedPropagator, origin: Origin) {
        let declared = &self.declared;
        let propagator = self.propagators.len();
        let is_aliased = declared.list_watched(&mut self.watched);
        let entry = QueueEntry::new(propagator, declared.cost, is_aliased);
        let id = self.provenance.add(declared.variables(), origin);
        self.propagators.push(kept);
        self.profiles.push(PropagatorProfile {
            entry,
            id,
            reacts_to_decisions: declared.reacts_to_decisions(),
            needs_last_check: !declared.needs_no_last_check,
        });

        if !declared.needs_no_last_check {
            for &index in self.provenance.scope(id) {
                if self.watched.binary_search(&(index as usize)).is_err() {
                    self.unwatching.push((index, propagator as u32));
                }
            }
        }
        for &(index, event) in &declared.watches {
            // Constants never change.
            if index != IntVar::ZERO_INDEX {
                self.watchers.push((watch_key(index, event), entry));
            }
        }
        for &(key, counter) in &declared.counters {
            self.counters.push((key, (counter, entry)));
        }
        for &(index, tag) in &declared.listens {
            self.advisors.push((index as u32, Advisor { propagator, tag }));
        }
    }

    /// Lays the arcs and the relations out as a square, or else gives the relations propagators.
    fn square(&mut self, arcs: &DisequalityArcs, relations: Vec<BinaryRelation>) -> Option<Square> {
        let mut ids = Vec::with_capacity(relations.len());
        for relation in &relations {
            ids.push(self.provenance.add(relation.vars().into_iter(), relation.origin));
        }

        let has_only_arcs =
            self.advisors.is_empty() && self.counters.is_empty() && self.unwatching.is_empty();
        if !has_only_arcs || !arcs.fits_square() {
            for supports in Supports::all(&relations, &ids) {
                self.add(Box::new(supports), Origin::default()).expect("they are the engine's own");
            }
            return None;
        }
        if relations.is_empty() {
            return arcs.as_rings(&self.domains.layouts).map(Square::Disequalities);
        }
        self.domains.changes.record_events();
        Some(Square::Relations(square::lay_out(&relations, arcs, &self.domains.layouts), relations))
    }

    pub(super) fn finish(
        mut self,
        relations: Vec<BinaryRelation>,
        is_tuned: bool,
    ) -> (Network, Queue, Domains, Vec<BoxedPropagator>) {
        let variables = self.domains.layouts.len();
        let arcs =
            std::mem::take(&mut self.arcs).finish(variables, is_tuned && variables > WORD_BITS);
        let square = self.square(&arcs, relations);
        if square.is_some() {
            self.domains.pad_for_chains();
        }
        let entries = self.profiles.iter().map(|profile| profile.entry).collect();
        let queue = Queue::new(entries, &self.watchers, &mut self.domains);
        let network = Network {
            arcs,
            square,
            profiles: self.profiles,
            provenance: self.provenance,
            involving: OnceLock::new(),
            advisors: Lists::grouped(variables, &self.advisors),
            counters: Lists::grouped(2 * variables, &self.counters),
            unwatching: Lists::grouped(variables, &self.unwatching),
        };
        (network, queue, self.domains, self.propagators)
    }
}
