//! Which constraint failed, and which variables it is about. The engine notes next to nothing at
//! a failure, and the rest is worked out here for those who ask.

use super::engine::{ConflictSource, Engine};
use super::provenance::ConstraintId;
use crate::store::{Domains, IntVar};

/// The variables of a failed constraint, in memory that is reused.
#[derive(Clone, Debug, Default)]
pub(crate) struct Suspects {
    listed: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Suspects {
    fn add(&mut self, index: u32) {
        if !std::mem::replace(&mut self.is_listed[index as usize], true) {
            self.listed.push(index);
        }
    }
}

/// All are about the failure at the current node.
impl Engine {
    /// The variable that lost its last value.
    pub(crate) fn emptied(&self, domains: &Domains) -> Option<usize> {
        match self.conflict_source {
            ConflictSource::Search => None,
            ConflictSource::Arcs(source, reach) => {
                self.network.arcs.emptied(source as usize, domains, reach)
            }
            ConflictSource::Propagator(_) => self.failure.emptied.map(|it| it as usize),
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
            ConflictSource::Propagator(propagator) => {
                self.network.provenance.origin(self.failed_id(propagator))?
            }
        };
        Some(position as usize)
    }

    /// The user's variables in the scope that failed. An auxiliary stands for those that define it.
    pub(crate) fn suspects<'a>(
        &self,
        domains: &Domains,
        suspects: &'a mut Suspects,
    ) -> impl Iterator<Item = usize> + use<'a> {
        suspects.is_listed.resize(domains.layouts.len(), false);
        suspects.listed.drain(..).for_each(|index| suspects.is_listed[index as usize] = false);
        let scope = |id| self.network.provenance.scope(id).iter().copied();
        match self.conflict_source {
            ConflictSource::Search => {}
            ConflictSource::Arcs(source, _) => {
                suspects.add(source);
                self.emptied(domains).into_iter().for_each(|target| suspects.add(target as u32));
            }
            ConflictSource::Propagator(propagator) => {
                scope(self.failed_id(propagator)).for_each(|index| suspects.add(index));
            }
        }
        let (users, mut visited) = (IntVar::ZERO_INDEX + 1..domains.first_auxiliary, 0);
        while let Some(&index) = suspects.listed.get(visited) {
            visited += 1;
            if let Some(id) = self.network.provenance.definition(index as usize) {
                scope(id).for_each(|index| suspects.add(index));
            }
        }
        suspects.listed.iter().map(|&index| index as usize).filter(move |it| users.contains(it))
    }
}
