//! Disequalities, run straight from the fixing of a variable: no queue and no dynamic dispatch.

use super::context::Reach;
use super::lists::Lists;
use crate::domain::bitmap;
use crate::store::{Domains, IntVar, Layouts, Wipeout};

/// All disequalities from one one-word variable to another, merged. Each forbids the target's bit
/// at some distance from the bit that the source is fixed to.
#[derive(Clone, Copy, Debug)]
struct MaskArc {
    target: u32,
    /// Bit `d` forbids the bit `d` places higher.
    above: u64,
    /// Bit `63 - d` forbids the bit `d` places lower.
    below: u64,
}

impl MaskArc {
    fn forbid(&mut self, distance: i8) {
        if distance >= 0 {
            self.above |= 1 << distance;
        } else {
            self.below |= 1 << (63 + distance);
        }
    }

    #[inline]
    fn forbidden(&self, source_bit: u32) -> u64 {
        (self.above << source_bit) | (self.below >> (63 - source_bit))
    }
}

/// One direction of any other disequality.
#[derive(Clone, Copy, Debug)]
struct ValueArc {
    source: IntVar,
    target: IntVar,
    origin: u32,
}

/// One of the disequalities that a [`MaskArc`] merges.
#[derive(Clone, Copy, Debug)]
struct Unmerged {
    target: u32,
    distance: i8,
    origin: u32,
}

/// Arcs, keyed by their source, before they are merged.
#[derive(Debug, Default)]
pub(super) struct ArcsBuilder {
    distances: Vec<(u32, Unmerged)>,
    by_value: Vec<(u32, ValueArc)>,
}

impl ArcsBuilder {
    pub(super) fn add(&mut self, x: IntVar, y: IntVar, origin: u32, layouts: &Layouts) {
        for (source, target) in [(x, y), (y, x)] {
            let key = source.index() as u32;
            match bit_distance(source, target, layouts) {
                Some(distance @ -63..=63) => {
                    let (target, distance) = (target.index() as u32, distance as i8);
                    self.distances.push((key, Unmerged { target, distance, origin }));
                }
                Some(_) => {} // Too far apart ever to be equal.
                None => self.by_value.push((key, ValueArc { source, target, origin })),
            }
        }
    }

    pub(super) fn finish(self, variables: usize) -> Arcs {
        let distances = Lists::grouped(variables, &self.distances);
        let mut by_mask = Lists::new();
        let mut merged: Vec<MaskArc> = Vec::new();
        let mut slot_of = vec![0; variables];
        for source in 0..variables {
            merged.clear();
            for &Unmerged { target, distance, .. } in distances.get(source) {
                let slot = &mut slot_of[target as usize];
                if merged.get(*slot).is_none_or(|arc| arc.target != target) {
                    *slot = merged.len();
                    merged.push(MaskArc { target, above: 0, below: 0 });
                }
                merged[*slot].forbid(distance);
            }
            by_mask.push(&merged);
        }
        Arcs { by_mask, by_value: Lists::grouped(variables, &self.by_value), unmerged: distances }
    }
}

/// How much higher the target's bit is than the source's when the views are equal, if that is fixed.
fn bit_distance(source: IntVar, target: IntVar, layouts: &Layouts) -> Option<i128> {
    let source_base = layouts.word_base(source.index())?;
    let target_base = layouts.word_base(target.index())?;
    (source.is_negated() == target.is_negated())
        .then(|| target.raw(source.show(source_base)) - i128::from(target_base))
}

#[derive(Debug)]
pub(super) struct Arcs {
    by_mask: Lists<MaskArc>,
    by_value: Lists<ValueArc>,
    /// Kept so that a merged arc can name its constraints.
    unmerged: Lists<Unmerged>,
}

impl Arcs {
    /// The constraints that the arcs from a variable come from, with repeats.
    pub(super) fn origins(&self, source: usize) -> impl Iterator<Item = u32> {
        (self.unmerged.get(source).iter().map(|arc| arc.origin))
            .chain(self.by_value.get(source).iter().map(|arc| arc.origin))
    }

    /// The target that [`run`](Self::run) has just failed on.
    pub(super) fn emptied(&self, source: usize, domains: &Domains, reach: Reach) -> Option<usize> {
        let bit = domains.word_at(source).trailing_zeros() % u64::BITS;
        let by_mask = (self.by_mask.get(source).iter())
            .filter(|arc| domains.word_at(arc.target as usize) & !arc.forbidden(bit) == 0)
            .map(|arc| arc.target as usize);
        let by_value = self.broken_by_value(source, domains).map(|arc| arc.target.index());
        by_mask.chain(by_value).find(|&target| reach.includes(domains, target))
    }

    /// A constraint that forbids one of the last values of that target.
    pub(super) fn origin(&self, source: usize, target: usize, domains: &Domains) -> Option<u32> {
        let hits = |arc: &&Unmerged| {
            let forbidden = bitmap::shifted(domains.word_at(source), arc.distance.into());
            arc.target as usize == target && domains.word_at(target) & forbidden != 0
        };
        let by_value = self.broken_by_value(source, domains).find(|it| it.target.index() == target);
        (self.unmerged.get(source).iter().find(hits).map(|arc| arc.origin))
            .or(by_value.map(|arc| arc.origin))
    }

    fn broken_by_value(&self, source: usize, domains: &Domains) -> impl Iterator<Item = &ValueArc> {
        let arcs = self.by_value.get(source).iter();
        arcs.filter(|arc| domains.value(arc.target) == Some(domains.min(arc.source)))
    }

    /// Prunes the neighbours of the fixed variable `source`.
    #[inline(always)]
    pub(super) fn run(
        &self,
        source: usize,
        domains: &mut Domains,
        reach: Reach,
    ) -> Result<(), Wipeout> {
        let masks = self.by_mask.get(source);
        if !masks.is_empty() {
            let bit = domains.word_at(source).trailing_zeros() % u64::BITS;
            if reach == Reach::All {
                domains.clear_bits(masks.iter().map(|arc| (arc.target, arc.forbidden(bit))))?;
            } else if masks.iter().any(|arc| {
                let target = arc.target as usize;
                domains.word_at(target) & arc.forbidden(bit) != 0 && domains.is_decided(target)
            }) {
                return Err(Wipeout);
            }
        }
        if self.by_value.has_items() {
            for arc in self.by_value.get(source) {
                if reach.includes(domains, arc.target.index()) {
                    domains.remove(arc.target, domains.min(arc.source))?;
                }
            }
        }
        Ok(())
    }
}
