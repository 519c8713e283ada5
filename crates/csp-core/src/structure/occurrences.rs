//! The constraint graph of a flat model, on the variables that are not fixed.

use crate::flat::FlatModel;
use crate::propagation::lists::Lists;

#[derive(Debug)]
pub(crate) struct Occurrences {
    /// By constraint, the indices of its variables, each once.
    scopes: Lists<u32>,
    /// By variable, its constraints.
    constraints: Lists<u32>,
}

impl Occurrences {
    pub(crate) fn of(model: &FlatModel) -> Self {
        let mut scopes = Lists::new();
        let mut memberships = Vec::new();
        for (flat, position) in model.constraints.iter().zip(0..) {
            let views = flat.statement.views().into_iter().chain(flat.reification.literal());
            let open = views.filter(|&view| model.variables.width(view) > 0);
            let mut scope = Vec::from_iter(open.map(|view| view.index() as u32));
            scope.sort_unstable();
            scope.dedup();
            memberships.extend(scope.iter().map(|&index| (index, position)));
            scopes.push(&scope);
        }
        Self { scopes, constraints: Lists::grouped(model.variables.len(), &memberships) }
    }

    pub(crate) fn scope(&self, position: usize) -> &[u32] {
        self.scopes.get(position)
    }

    /// The positions of the constraints on a variable.
    pub(crate) fn constraints_on(&self, index: usize) -> &[u32] {
        self.constraints.get(index)
    }
}
