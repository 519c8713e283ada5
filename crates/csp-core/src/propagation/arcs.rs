//! Disequalities, run straight from the fixing of a variable: no queue and no dynamic dispatch.
//!
//! An *arc* is one direction of a disequality: once its *source* is fixed, its *target* loses a
//! value.

use super::cliques::{CliqueArc, Cliques, CliquesBuilder, Peers, bit_distance};
use super::context::Reach;
use super::lists::Lists;
use super::mask_arc::MaskArc;
use super::setup::pairs;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::{Domains, IntVar, Layouts, Rings, Wipeout};

/// An arc that no mask can stand for, so it removes the source's value from the target.
#[derive(Clone, Copy, Debug)]
struct ValueArc {
    source: IntVar,
    target: IntVar,
    origin: u32,
}

/// Arcs, before they are merged.
#[derive(Debug, Default)]
pub(super) struct ArcsBuilder {
    cliques: CliquesBuilder,
    /// Keyed by their source.
    by_value: Vec<(u32, ValueArc)>,
}

impl ArcsBuilder {
    /// Each two of the views differ.
    pub(super) fn add(&mut self, views: &[IntVar], origin: u32, layouts: &Layouts) {
        if self.cliques.try_add(views, origin, layouts) {
            return;
        }
        for [x, y] in pairs(views) {
            // Masks that are too far apart ever to be equal need no arc.
            if !self.cliques.try_add(&[x, y], origin, layouts)
                && bit_distance(x, y, layouts).is_none()
            {
                self.by_value.extend([
                    (x.index() as u32, ValueArc { source: x, target: y, origin }),
                    (y.index() as u32, ValueArc { source: y, target: x, origin }),
                ]);
            }
        }
    }

    /// Merges the arcs that have the same source and the same target. With `lists_peers`, a source that has
    /// only peers gets them as a set. That suits only full propagation, and the square has no use for it.
    pub(super) fn finish(self, variables: usize, lists_peers: bool) -> DisequalityArcs {
        let cliques = self.cliques.finish(variables);
        let member_sets = lists_peers.then(|| cliques.member_sets());
        let mut by_mask = Lists::with_capacity(variables, 0);
        let mut by_word = Lists::with_capacity(variables, 0);
        let mut merged = Vec::<MaskArc>::new();
        let mut peers = Vec::<Peers>::new();
        // Each target's place in `merged`, or each word's in `peers`. A place left by an earlier source is
        // told by what is there.
        let mut slot_of = vec![0; variables];
        for source in 0..variables {
            merged.clear();
            peers.clear();
            if let Some(member_sets) = &member_sets
                && cliques.has_only_peers(source)
            {
                for clique in cliques.of(source) {
                    for &Peers { word, targets } in member_sets.get(clique) {
                        let slot = &mut slot_of[word as usize];
                        if peers.get(*slot).is_none_or(|peers| peers.word != word) {
                            *slot = peers.len();
                            peers.push(Peers { word, targets: 0 });
                        }
                        peers[*slot].targets |= targets;
                    }
                }
            } else {
                cliques.visit_arcs(source, |CliqueArc { target, distance, .. }| {
                    let slot = &mut slot_of[target as usize];
                    if merged.get(*slot).is_none_or(|arc| arc.target != target) {
                        *slot = merged.len();
                        merged.push(MaskArc::new(target));
                    }
                    merged[*slot].forbid(distance);
                });
            }
            by_mask.push(&merged);
            by_word.push(&peers);
        }
        let by_value = Lists::grouped(variables, &self.by_value);
        DisequalityArcs { by_mask, peers: by_word, by_value, cliques }
    }
}

#[derive(Debug)]
pub(super) struct DisequalityArcs {
    by_mask: Lists<MaskArc>,
    /// A source is among its own peers, and is passed over since it is decided.
    peers: Lists<Peers>,
    by_value: Lists<ValueArc>,
    /// Kept so that a merged arc can name its constraints.
    cliques: Cliques,
}

impl DisequalityArcs {
    /// Whether there are at most 64 variables, and each arc is a mask between two of them.
    pub(super) fn fits_square(&self) -> bool {
        let variables = self.by_mask.len();
        let has_loop = |source: usize| self.removals(source, 0).any(|(target, _)| target == source);
        variables <= WORD_BITS && !self.by_value.has_items() && !(0..variables).any(has_loop)
    }

    /// The arcs of a square, if its variables are narrow. A whole chain of forced values then runs in
    /// one loop. Counting N-Queens takes a fifth to a third longer without it.
    pub(super) fn as_rings(&self, layouts: &Layouts) -> Option<Vec<Rings>> {
        if !self.by_mask.has_items() {
            return None;
        }
        let mut square = Vec::with_capacity(layouts.len());
        for source in 0..layouts.len() {
            let mut row = Rings { targets: 0, rings: [0; WORD_BITS] };
            for arc in self.by_mask.get(source) {
                let target = arc.target as usize;
                row.targets |= bitmap::bit(target);
                row.rings[target] = arc.as_ring(source, layouts)?;
            }
            square.push(row);
        }
        Some(square)
    }

    /// The constraints that the arcs from a variable come from, with repeats.
    pub(super) fn origins(&self, source: usize) -> impl Iterator<Item = u32> {
        let by_mask = self.cliques.origins(source);
        let by_value = self.by_value.get(source).iter().map(|arc| arc.origin);
        by_mask.chain(by_value)
    }

    /// Each one-word target of a fixed variable, with the bits that are forbidden to it.
    pub(super) fn removals(&self, source: usize, bit: u32) -> impl Iterator<Item = (usize, u64)> {
        self.by_mask.get(source).iter().map(move |arc| (arc.target as usize, arc.forbidden(bit)))
    }

    /// The target that [`run`](Self::run) has just failed on.
    pub(super) fn emptied(&self, source: usize, domains: &Domains, reach: Reach) -> Option<usize> {
        let bit = domains.word_at(source).trailing_zeros() % u64::BITS;
        let by_mask = (self.removals(source, bit)).filter_map(|(target, forbidden)| {
            (domains.word_at(target) & !forbidden == 0).then_some(target)
        });
        let peers = self.peers.get(source).iter().flat_map(|peers| peers.undecided(domains));
        let peers = peers.filter(|&target| domains.word_at(target) == domains.word_at(source));
        let by_value = self.broken_by_value(source, domains).map(|arc| arc.target.index());
        by_mask.chain(peers).chain(by_value).find(|&target| reach.includes(domains, target))
    }

    /// A constraint that forbids one of the last values of the [emptied](Self::emptied) target.
    pub(super) fn origin(&self, source: usize, target: usize, domains: &Domains) -> Option<u32> {
        let mut origin = None;
        self.cliques.visit_arcs(source, |arc| {
            let forbidden = bitmap::shifted(domains.word_at(source), arc.distance.into());
            if arc.target as usize == target && domains.word_at(target) & forbidden != 0 {
                origin.get_or_insert(arc.origin);
            }
        });
        if origin.is_some() {
            return origin;
        }
        let arc = self.broken_by_value(source, domains).find(|arc| arc.target.index() == target)?;
        Some(arc.origin)
    }

    fn broken_by_value(&self, source: usize, domains: &Domains) -> impl Iterator<Item = &ValueArc> {
        let arcs = self.by_value.get(source).iter();
        arcs.filter(|arc| domains.value(arc.target) == Some(domains.min(arc.source)))
    }

    /// Prunes the neighbours of the fixed variable `source`, in the search for a fixpoint.
    #[inline(always)]
    pub(super) fn run(&self, source: usize, domains: &mut Domains) -> Result<(), Wipeout> {
        let bit = domains.word_at(source).trailing_zeros() % u64::BITS;
        if self.by_mask.has_items() {
            let arcs = self.by_mask.get(source);
            domains
                .clear_bits(arcs.len(), arcs.iter().map(|arc| (arc.target, arc.forbidden(bit))))?;
        }
        if self.peers.has_items() {
            // A decided peer has taken its own value from the source.
            for peers in self.peers.get(source) {
                let removals = peers.undecided(domains).map(|target| (target as u32, 1 << bit));
                domains.clear_bits(WORD_BITS, removals)?;
            }
        }
        if self.by_value.has_items() {
            for arc in self.by_value.get(source) {
                domains.remove(arc.target, domains.min(arc.source))?;
            }
        }
        Ok(())
    }

    /// Prunes just the neighbours in reach, whether or not they have run their own arcs.
    #[inline(always)]
    pub(super) fn run_within(
        &self,
        source: usize,
        reach: Reach,
        domains: &mut Domains,
    ) -> Result<(), Wipeout> {
        match reach {
            _ if !self.by_mask.has_items() && !self.by_value.has_items() => Ok(()),
            Reach::All => self.run(source, domains),
            Reach::Decided => self.check(source, domains),
        }
    }

    /// Compares a variable with its decided neighbours.
    fn check(&self, source: usize, domains: &mut Domains) -> Result<(), Wipeout> {
        let bit = domains.word_at(source).trailing_zeros() % u64::BITS;
        let removals = self.by_mask.get(source).iter().map(|arc| (arc.target, arc.forbidden(bit)));
        let is_decided = |arc: &ValueArc, domains: &Domains| domains.is_decided(arc.target.index());
        let is_broken = domains.check_or_doom(removals).is_some()
            || self.broken_by_value(source, domains).any(|arc| is_decided(arc, domains));
        if is_broken { Err(Wipeout) } else { Ok(()) }
    }
}
