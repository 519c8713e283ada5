//! The *pieces* that constraints compile to, as far as it takes to tell who is to blame for a
//! failure. A piece is a propagator, or one of many small rules that a propagator runs together.

use super::lists::Lists;
use crate::store::IntVar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece(u32);

/// Where a piece comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    /// The position of its constraint. A propagator that merges others' pieces has none.
    pub(crate) origin: Option<u32>,
    /// The helper variable that it fixes once the rest of its scope is fixed.
    pub(crate) computes: Option<IntVar>,
}

impl Source {
    pub(crate) fn position(self) -> usize {
        self.origin.unwrap_or_default() as usize
    }
}

#[derive(Debug)]
pub(crate) struct Pieces {
    /// Each ascends, with no repeats.
    scopes: Lists<u32>,
    origins: Vec<Option<u32>>,
    /// For each variable up to the last helper, the piece that computes it.
    definitions: Vec<Option<Piece>>,
    scratch: Vec<u32>,
}

impl Pieces {
    pub(crate) fn new() -> Self {
        Self {
            scopes: Lists::new(),
            origins: Vec::new(),
            definitions: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, scope: impl Iterator<Item = usize>, source: Source) -> Piece {
        let piece = Piece(self.origins.len() as u32);
        self.scratch.clear();
        self.scratch.extend(scope.map(|index| index as u32));
        self.scratch.sort_unstable();
        self.scratch.dedup();
        self.scopes.push(&self.scratch);
        self.origins.push(source.origin);
        if let Some(helper) = source.computes.map(IntVar::index) {
            self.definitions.resize(self.definitions.len().max(helper + 1), None);
            self.definitions[helper] = Some(piece);
        }
        piece
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Piece> + use<> {
        (0..self.scopes.len() as u32).map(Piece)
    }

    pub(super) fn scope(&self, piece: Piece) -> &[u32] {
        self.scopes.get(piece.0 as usize)
    }

    pub(super) fn origin(&self, piece: Piece) -> Option<u32> {
        self.origins[piece.0 as usize]
    }

    pub(super) fn definition(&self, index: usize) -> Option<Piece> {
        *self.definitions.get(index)?
    }
}
