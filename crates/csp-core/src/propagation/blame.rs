//! Which constraint failed, and which variables it is about. The engine notes next to nothing at
//! a failure, and the rest is worked out here only when an order or an observer asks.

use super::engine::{ConflictSource, Engine};
use super::network::Square;
use super::provenance::ConstraintId;
use crate::store::{BrokenArc, Domains, IntVar};

/// The variables of a failed constraint, in memory that is reused.
#[derive(Clone, Debug, Default)]
pub(crate) struct Suspects {
    listed: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Suspects {
    fn clear(&mut self, variables: usize) {
        self.is_listed.resize(variables, false);
        for index in self.listed.drain(..) {
            self.is_listed[index as usize] = false;
        }
    }

    fn add(&mut self, index: u32) {
        let is_listed = &mut self.is_listed[index as usize];
        if !*is_listed {
            *is_listed = true;
            self.listed.push(index);
        }
    }

    fn add_all(&mut self, scope: &[u32]) {
        for &index in scope {
            self.add(index);
        }
    }
}

/// These methods are all about the failure at the current node.
impl Engine {
    /// The variable that lost its last value.
    pub(crate) fn emptied(&self, domains: &Domains) -> Option<usize> {
        match self.conflict_source {
            ConflictSource::Search => None,
            ConflictSource::Arcs(source, reach) => {
                self.network.arcs.emptied(source as usize, domains, reach)
            }
            ConflictSource::Square(arc) => Some(arc.target as usize),
            ConflictSource::Propagator(_) => self.failure.emptied.map(|index| index as usize),
        }
    }

    fn failed_id(&self, propagator: usize) -> ConstraintId {
        self.failure.id.unwrap_or(self.network.profiles[propagator].id)
    }

    /// The position of the user's constraint.
    pub(crate) fn failed_constraint(&self, domains: &Domains) -> Option<usize> {
        let position = match self.conflict_source {
            ConflictSource::Search => return None,
            ConflictSource::Arcs(source, _) => {
                self.network.arcs.origin(source as usize, self.emptied(domains)?, domains)?
            }
            ConflictSource::Square(arc) => self.origin_in_square(arc, domains)?,
            ConflictSource::Propagator(propagator) => {
                self.network.provenance.origin(self.failed_id(propagator))?
            }
        };
        Some(position as usize)
    }

    /// A constraint that forbids one of the target's last values.
    fn origin_in_square(&self, broken: BrokenArc, domains: &Domains) -> Option<u32> {
        let Some(Square::Relations(_, relations)) = &self.network.square else { return None };
        let source = broken.source as usize;
        let target = broken.target as usize;
        for relation in relations {
            for arc in relation.arcs() {
                if arc.source() == source && arc.target() == target && arc.prunes(domains) {
                    return relation.origin.position;
                }
            }
        }
        self.network.arcs.origin(source, target, domains)
    }

    /// The user's variables in the scope that failed. An auxiliary stands for the variables that
    /// define it.
    pub(crate) fn suspects<'a>(
        &self,
        domains: &Domains,
        suspects: &'a mut Suspects,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let provenance = &self.network.provenance;
        suspects.clear(domains.layouts.len());
        match self.conflict_source {
            ConflictSource::Search => {}
            ConflictSource::Arcs(source, _) => {
                suspects.add(source);
                if let Some(target) = self.emptied(domains) {
                    suspects.add(target as u32);
                }
            }
            ConflictSource::Square(arc) => suspects.add_all(&[arc.source, arc.target]),
            ConflictSource::Propagator(propagator) => {
                suspects.add_all(provenance.scope(self.failed_id(propagator)));
            }
        }

        // The list grows while it is read, since a definition may have auxiliaries of its own.
        let mut visited = 0;
        while let Some(&index) = suspects.listed.get(visited) {
            visited += 1;
            if let Some(id) = provenance.definition(index as usize) {
                suspects.add_all(provenance.scope(id));
            }
        }

        let users = IntVar::ZERO_INDEX + 1..domains.first_auxiliary;
        let indices = suspects.listed.iter().map(|&index| index as usize);
        indices.filter(move |index| users.contains(index))
    }
}
