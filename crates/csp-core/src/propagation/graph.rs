//! The constraint graph as the user wrote it: whole constraints, on the user's variables alone.

use super::lists::Lists;
use super::network::Network;
use crate::store::{Domains, IntVar};

/// For each of the user's variables, how many constraints tie it to other variables.
pub(crate) fn degrees(network: &Network, domains: &Domains) -> Vec<u32> {
    let (provenance, users) = (&network.provenance, domains.first_auxiliary);
    let mut ties = Vec::new();
    for id in provenance.all() {
        let scope = provenance.scope(id).iter().filter(|&&it| it as usize != IntVar::ZERO_INDEX);
        if let Some(origin) = provenance.origin(id).filter(|_| scope.clone().count() > 1) {
            ties.extend(scope.filter(|&&it| (it as usize) < users).map(|&it| (it, origin)));
        }
    }
    let (ties, mut origins) = (Lists::grouped(users, &ties), Vec::new());
    let degree = |index: usize| {
        origins.clear();
        origins.extend(ties.get(index).iter().copied().chain(network.arcs.origins(index)));
        origins.sort_unstable();
        origins.dedup();
        origins.len() as u32
    };
    (0..users).map(degree).collect()
}

#[derive(Debug)]
pub(crate) struct Scopes {
    /// For each constraint its variables, and for each variable its constraints.
    variables: Lists<u32>,
    constraints: Lists<u32>,
}

impl Scopes {
    pub(crate) fn of(network: &Network, domains: &Domains) -> Self {
        let all = domains.layouts.len();
        let mut mentions = Vec::new();
        for id in network.provenance.all() {
            if let Some(origin) = network.provenance.origin(id) {
                mentions.extend(network.provenance.scope(id).iter().map(|&index| (origin, index)));
            }
        }
        for index in 0..all {
            mentions.extend(network.arcs.origins(index).map(|origin| (origin, index as u32)));
        }
        let count = mentions.iter().map(|it| it.0 + 1).max().unwrap_or(0);
        let mentions = Lists::grouped(count as usize, &mentions);

        let (mut variables, mut memberships) = (Lists::new(), Vec::new());
        let (mut last_in, mut scope, mut pending) = (vec![None; all], Vec::new(), Vec::new());
        for constraint in 0..count {
            scope.clear();
            pending.extend(mentions.get(constraint as usize));
            while let Some(index) = pending.pop().map(|it: u32| it as usize) {
                if index == IntVar::ZERO_INDEX
                    || last_in[index].replace(constraint) == Some(constraint)
                {
                    continue;
                }
                // An auxiliary stands for the variables that it comes from.
                match network.provenance.definition(index) {
                    Some(id) => pending.extend(network.provenance.scope(id)),
                    None if index < domains.first_auxiliary => scope.push(index as u32),
                    None => {}
                }
            }
            scope.sort_unstable();
            variables.push(&scope);
            memberships.extend(scope.iter().map(|&index| (index, constraint)));
        }
        Self { variables, constraints: Lists::grouped(domains.first_auxiliary, &memberships) }
    }

    /// The variables of each constraint on a variable.
    pub(crate) fn around(&self, index: usize) -> impl Iterator<Item = &[u32]> {
        self.constraints
            .get(index)
            .iter()
            .map(|&constraint| self.variables.get(constraint as usize))
    }
}
