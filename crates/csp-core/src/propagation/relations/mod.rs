//! Any constraint on two one-word variables, as a matrix of bits. It is arc consistent.
//!
//! 1. A value leaves one variable, the *target*, if it clashes with every value of the other, the
//!    *source*.
//!
//! The engine runs them itself if the model fits a [square]. Otherwise each source has a
//! [propagator](supports).

pub(super) mod square;
pub(super) mod supports;

use super::provenance::Origin;
use crate::domain::bitmap;
use crate::store::Domains;

#[derive(Clone, Debug)]
pub(crate) struct BinaryRelation {
    /// The variables, by index. Each is a *side*.
    vars: [usize; 2],
    /// Each one's declared values.
    declared: [u64; 2],
    /// For each side and each of its bits, the other side's declared bits that clash with it.
    clashes: [Vec<u64>; 2],
    pub(super) origin: Origin,
}

impl BinaryRelation {
    /// `rows` has, for each bit of the first variable, the bits of the second that clash with it. Only
    /// declared bits may.
    pub(crate) fn new(
        vars: [usize; 2],
        declared: [u64; 2],
        rows: Vec<u64>,
        origin: Origin,
    ) -> Self {
        let mut columns = vec![0; declared[1].ilog2() as usize + 1];
        // A row that is mostly ones goes in as its zeros, and is flipped afterwards.
        let mut flipped = 0;
        for (first, &row) in rows.iter().enumerate() {
            let is_dense = 2 * bitmap::size(row) > bitmap::size(declared[1]);
            flipped |= u64::from(is_dense) << first;
            for second in bitmap::ones(if is_dense { row ^ declared[1] } else { row }) {
                columns[second] |= bitmap::bit(first);
            }
        }
        for second in bitmap::ones(declared[1]) {
            columns[second] ^= flipped;
        }
        Self { vars, declared, clashes: [rows, columns], origin }
    }

    pub(super) fn vars(&self) -> [usize; 2] {
        self.vars
    }

    /// The relation from each side.
    pub(super) fn arcs(&self) -> [RelationArc<'_>; 2] {
        [0, 1].map(|side| RelationArc { relation: self, side })
    }
}

/// One direction of a relation.
#[derive(Clone, Copy, Debug)]
pub(super) struct RelationArc<'a> {
    relation: &'a BinaryRelation,
    /// That of the source.
    side: usize,
}

impl<'a> RelationArc<'a> {
    pub(super) fn source(self) -> usize {
        self.relation.vars[self.side]
    }

    pub(super) fn target(self) -> usize {
        self.relation.vars[1 - self.side]
    }

    /// For each bit of the source, those of the target that clash with it.
    fn rows(self) -> &'a [u64] {
        &self.relation.clashes[self.side]
    }

    /// The most values of the source that one value of the target clashes with. With more than that
    /// left, the source supports all.
    fn reach(self) -> u64 {
        let BinaryRelation { declared, clashes, .. } = self.relation;
        let size_of = |bit: usize| bitmap::size(clashes[1 - self.side][bit]);
        bitmap::ones(declared[1 - self.side]).map(size_of).max().unwrap_or(0)
    }

    /// Whether some value that the target has clashes with all of the source's.
    pub(super) fn prunes(self, domains: &Domains) -> bool {
        let values = domains.word_at(self.source());
        unsupported(domains.word_at(self.target()), values, self.rows()) != 0
    }
}

/// Rule 1: those of a target's bits that clash with all the values of the source.
#[inline(always)]
fn unsupported(mut bits: u64, source_values: u64, rows: &[u64]) -> u64 {
    for value in bitmap::ones(source_values) {
        bits &= rows[value];
        if bits == 0 {
            break;
        }
    }
    bits
}
