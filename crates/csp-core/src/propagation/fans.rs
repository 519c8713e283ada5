//! The arcs of a dense graph. A *fan* has those from one variable to many of some 64 others.
//!
//! Its decided targets are passed over a word at a time: each has run its own arc
//! back, so it has nothing to lose.

use super::lists::Lists;
use super::mask_arc::MaskArc;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::{Domains, Layouts, Wipeout};

/// Fewer arcs than this are quicker to run than to choose among.
const FEWEST_ARCS: usize = 6;

#[derive(Clone, Copy, Debug)]
struct Fan {
    /// Which 64 variables, and a bit for each target among them.
    word: usize,
    targets: u64,
    /// The ring for the target of bit `i` is at `start + i`, with gaps where there is none.
    start: usize,
}

#[derive(Debug)]
pub(super) struct Fans {
    by_source: Lists<Fan>,
    /// Each forbids some of its target's bits, once it is rotated by the source's bit. There are 64
    /// from the start of every fan.
    rings: Vec<u64>,
    /// Where the last fan's rings end.
    end: usize,
}

impl Fans {
    pub(super) fn new() -> Self {
        Self { by_source: Lists::new(), rings: Vec::new(), end: 0 }
    }

    /// Takes those of the next source's arcs that are worth a fan.
    pub(super) fn take_from(&mut self, source: usize, arcs: &mut Vec<MaskArc>, layouts: &Layouts) {
        if arcs.len() < FEWEST_ARCS {
            return self.by_source.push(&[]);
        }
        // The source is decided when its arcs run, so a fan would pass over an arc to itself.
        let others = arcs.iter().filter(|arc| arc.target as usize != source);
        let mut rings: Vec<(usize, u64)> = others
            .filter_map(|arc| Some((arc.target as usize, arc.as_ring(source, layouts)?)))
            .collect();
        rings.sort_unstable();
        let by_word = rings.chunk_by(|a, b| a.0 / WORD_BITS == b.0 / WORD_BITS);
        let fans: Vec<Fan> = by_word.filter_map(|rings| self.lay_out(rings)).collect();
        arcs.retain(|arc| {
            let (word, bit) = (arc.target as usize / WORD_BITS, bitmap::bit(arc.target as usize));
            !fans
                .binary_search_by_key(&word, |fan| fan.word)
                .is_ok_and(|at| fans[at].targets & bit != 0)
        });
        self.by_source.push(&fans);
    }

    /// `None` if the rings are too few, or would be mostly gaps.
    fn lay_out(&mut self, rings: &[(usize, u64)]) -> Option<Fan> {
        let (first, last) = (rings.first()?.0, rings.last()?.0);
        if rings.len() < FEWEST_ARCS || last - first >= 8 * rings.len() {
            return None;
        }
        let start = self.end.saturating_sub(first % WORD_BITS);
        self.end = start + last % WORD_BITS + 1;
        self.rings.resize(self.rings.len().max(start + WORD_BITS), 0);
        rings.iter().for_each(|&(target, ring)| self.rings[start + target % WORD_BITS] = ring);
        Some(Fan {
            word: first / WORD_BITS,
            targets: rings.iter().map(|it| bitmap::bit(it.0)).sum(),
            start,
        })
    }

    /// Each target, with the bits that are forbidden to it when the source has this one.
    pub(super) fn removals(&self, source: usize, bit: u32) -> impl Iterator<Item = (usize, u64)> {
        self.by_source.get(source).iter().flat_map(move |fan| {
            let removal = move |at| {
                (fan.word * WORD_BITS + at, u64::rotate_left(self.rings[fan.start + at], bit))
            };
            bitmap::ones(fan.targets).map(removal)
        })
    }

    #[inline(always)]
    pub(super) fn run(
        &self,
        source: usize,
        bit: u32,
        domains: &mut Domains,
    ) -> Result<(), Wipeout> {
        if !self.by_source.has_items() {
            return Ok(());
        }
        for fan in self.by_source.get(source) {
            let passed = domains.decided_word(fan.word);
            let rings = self.rings[fan.start..].first_chunk().expect("every fan has 64 rings");
            domains.clear_rings(fan.word, fan.targets & !passed, rings, bit)?;
        }
        Ok(())
    }
}
