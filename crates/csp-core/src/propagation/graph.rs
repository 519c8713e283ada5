//! The constraint graph as the user wrote it: whole constraints, on the user's variables alone.

use super::lists::Lists;
use super::network::Network;
use crate::store::{Domains, IntVar};

/// For each of the user's variables, how many constraints tie it to other variables.
pub(crate) fn degrees(network: &Network, domains: &Domains) -> Vec<u32> {
    let provenance = &network.provenance;
    let users = domains.first_auxiliary;
    let mut mentions = Vec::new();
    for id in provenance.all() {
        let Some(origin) = provenance.origin(id) else { continue };
        let scope = provenance.scope(id).iter().copied();
        let variables = scope.filter(|&index| index as usize != IntVar::ZERO_INDEX);
        if variables.clone().count() <= 1 {
            continue;
        }
        for index in variables {
            if (index as usize) < users {
                mentions.push((index, origin));
            }
        }
    }
    let mentions = Lists::grouped(users, &mentions);

    let mut degrees = Vec::with_capacity(users);
    // For each constraint, the latest variable that has counted it.
    let mut counted_by = Vec::new();
    for index in 0..users {
        let mut degree = 0;
        for origin in mentions.get(index).iter().copied().chain(network.arcs.origins(index)) {
            if counted_by.len() <= origin as usize {
                counted_by.resize(2 * origin as usize + 1, usize::MAX);
            }
            degree += u32::from(counted_by[origin as usize] != index);
            counted_by[origin as usize] = index;
        }
        degrees.push(degree);
    }
    degrees
}

/// For each of the user's constraints, the variables of all that it was compiled to, with repeats.
fn compiled_scopes(network: &Network, variables: usize) -> Lists<u32> {
    let mut mentions = Vec::new();
    for id in network.provenance.all() {
        if let Some(origin) = network.provenance.origin(id) {
            mentions.extend(network.provenance.scope(id).iter().map(|&index| (origin, index)));
        }
    }
    for index in 0..variables {
        mentions.extend(network.arcs.origins(index).map(|origin| (origin, index as u32)));
    }
    let constraints = mentions.iter().map(|&(origin, _)| origin + 1).max().unwrap_or(0);
    Lists::grouped(constraints as usize, &mentions)
}

#[derive(Debug)]
pub(crate) struct Scopes {
    /// For each constraint, its variables.
    variables: Lists<u32>,
    /// For each variable, its constraints.
    constraints: Lists<u32>,
}

impl Scopes {
    pub(crate) fn of(network: &Network, domains: &Domains) -> Self {
        let compiled = compiled_scopes(network, domains.layouts.len());
        let mut variables = Lists::new();
        let mut memberships = Vec::new();
        // For each variable, the latest constraint in which it has been met.
        let mut last_met_in = vec![None; domains.layouts.len()];
        let mut scope = Vec::new();
        let mut pending = Vec::<u32>::new();
        for constraint in 0..compiled.len() as u32 {
            scope.clear();
            pending.extend(compiled.get(constraint as usize));
            while let Some(index) = pending.pop() {
                let index = index as usize;
                if index == IntVar::ZERO_INDEX || last_met_in[index] == Some(constraint) {
                    continue;
                }
                last_met_in[index] = Some(constraint);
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

    /// The number of constraints.
    pub(crate) fn len(&self) -> usize {
        self.variables.len()
    }

    #[inline]
    pub(crate) fn variables_of(&self, constraint: usize) -> &[u32] {
        self.variables.get(constraint)
    }

    #[inline]
    pub(crate) fn constraints_on(&self, index: usize) -> &[u32] {
        self.constraints.get(index)
    }

    /// The variables of each constraint on a variable.
    pub(crate) fn around(&self, index: usize) -> impl Iterator<Item = &[u32]> {
        self.constraints_on(index).iter().map(|&constraint| self.variables_of(constraint as usize))
    }
}
