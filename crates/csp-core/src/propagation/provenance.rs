//! Where the compiled constraints come from, as far as it takes to tell who is to blame for a
//! failure. A compiled constraint is a propagator, or one of many small rules that a propagator
//! runs together.

use super::lists::Lists;
use crate::store::IntVar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConstraintId(u32);

impl ConstraintId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    /// The position of the user's constraint. A propagator that merges others has none.
    pub(crate) position: Option<u32>,
    /// The auxiliary variable that the constraint fixes once the rest of its scope is fixed.
    pub(crate) defines: Option<IntVar>,
}

#[derive(Debug)]
pub(crate) struct Provenance {
    /// Each constraint's variables, ascending and with no repeats.
    scopes: Lists<u32>,
    origins: Vec<Option<u32>>,
    /// For each variable up to the last auxiliary, the constraint that defines it.
    definitions: Vec<Option<ConstraintId>>,
    scratch: Vec<u32>,
}

impl Provenance {
    pub(crate) fn new() -> Self {
        Self {
            scopes: Lists::new(),
            origins: Vec::with_capacity(32),
            definitions: Vec::new(),
            scratch: Vec::with_capacity(32),
        }
    }

    pub(crate) fn add(
        &mut self,
        scope: impl Iterator<Item = usize>,
        origin: Origin,
    ) -> ConstraintId {
        let id = ConstraintId(self.origins.len() as u32);
        self.scratch.clear();
        self.scratch.extend(scope.map(|index| index as u32));
        if !self.scratch.is_sorted_by(|index, next| index < next) {
            self.scratch.sort_unstable();
            self.scratch.dedup();
        }
        self.scopes.push(&self.scratch);
        self.origins.push(origin.position);
        if let Some(auxiliary) = origin.defines.map(IntVar::index) {
            self.definitions.resize(self.definitions.len().max(auxiliary + 1), None);
            self.definitions[auxiliary] = Some(id);
        }
        id
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = ConstraintId> + use<> {
        (0..self.scopes.len() as u32).map(ConstraintId)
    }

    pub(super) fn scope(&self, id: ConstraintId) -> &[u32] {
        self.scopes.get(id.index())
    }

    pub(super) fn origin(&self, id: ConstraintId) -> Option<u32> {
        self.origins[id.index()]
    }

    pub(super) fn definition(&self, index: usize) -> Option<ConstraintId> {
        *self.definitions.get(index)?
    }
}
