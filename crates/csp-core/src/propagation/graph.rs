//! The constraint graph as the user wrote it: whole constraints, on the user's variables alone.

use super::engine::Engine;
use super::lists::Lists;
use crate::store::IntVar;

#[derive(Debug)]
pub(crate) struct Scopes {
    /// For each constraint its variables, and for each variable its constraints.
    variables: Lists<u32>,
    constraints: Lists<u32>,
}

impl Scopes {
    pub(crate) fn of(engine: &Engine) -> Self {
        let (network, all) = (&engine.network, engine.domains.layouts.len());
        let mut mentions = Vec::new();
        for piece in network.pieces.all() {
            if let Some(origin) = network.pieces.origin(piece) {
                mentions.extend(network.pieces.scope(piece).iter().map(|&index| (origin, index)));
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
                // A helper stands for the variables that it comes from.
                match network.pieces.definition(index) {
                    Some(piece) => pending.extend(network.pieces.scope(piece)),
                    None if index < engine.domains.first_helper => scope.push(index as u32),
                    None => {}
                }
            }
            scope.sort_unstable();
            variables.push(&scope);
            memberships.extend(scope.iter().map(|&index| (index, constraint)));
        }
        Self { variables, constraints: Lists::grouped(engine.domains.first_helper, &memberships) }
    }

    /// The variables of each constraint on a variable.
    pub(crate) fn around(&self, index: usize) -> impl Iterator<Item = &[u32]> {
        self.constraints
            .get(index)
            .iter()
            .map(|&constraint| self.variables.get(constraint as usize))
    }
}
