//! A graph is divided into regions with sizes. [`RegionRules`] has the rules, and their premises.

use std::sync::Arc;

use super::{Deduced, Deducer, Explained, Wakers};
use crate::flat::topology::Topology;
use crate::learning::fact::{Fact, Lit, View};
use crate::learning::trail::{Past, TrailConflict};
use crate::locks::Scratch;
use crate::propagation::Cost;
use crate::propagators::{KnownDivision, RegionFact, RegionPruner, RegionRule, RegionRules};

#[derive(Clone, Debug)]
pub(crate) struct Regions {
    terms: Arc<RegionTerms>,
    topology: Arc<Topology>,
    rules: Scratch<RegionRules>,
}

#[derive(Debug)]
struct RegionTerms {
    /// By edge.
    joins: Vec<Lit>,
    /// By node.
    sizes: Vec<View>,
}

impl RegionTerms {
    #[inline]
    fn fact(&self, fact: RegionFact) -> Fact {
        match fact {
            RegionFact::Join(edge) => self.joins[edge].into(),
            RegionFact::Wall(edge) => (!self.joins[edge]).into(),
            RegionFact::AtLeast(node, size) => self.sizes[node].at_least(size),
            RegionFact::AtMost(node, size) => self.sizes[node].at_most(size),
        }
    }
}

impl Regions {
    pub(crate) fn new(joins: Vec<Lit>, sizes: Vec<View>, topology: Arc<Topology>) -> Self {
        let rules = Scratch::new(RegionRules::new(Arc::clone(&topology)));
        Self { terms: Arc::new(RegionTerms { joins, sizes }), topology, rules }
    }

    /// The size that a rule's conclusion states, from the bound of the engine's side.
    fn size_stated(&self, rule: RegionRule, bound: i64) -> i64 {
        let sizes = &self.terms.sizes;
        let behind = |end: usize| {
            let (_, node) = self.topology.edge_and_node(end ^ 1);
            node
        };
        match rule {
            RegionRule::IslandSize { node } => bound + sizes[node].offset,
            RegionRule::SharedLeast { from_end } => bound + sizes[behind(from_end)].offset,
            RegionRule::BasinSize { node } => !bound + sizes[node].offset,
            RegionRule::SharedMost { from_end } => !bound + sizes[behind(from_end)].offset,
            _ => 0,
        }
    }
}

impl Explained for Regions {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        // The tags are the parts of the graph.
        let mut parts = 0..;
        for (size, part) in self.terms.sizes.iter().zip(&mut parts) {
            wakers.tagged_sides.extend([(size.side, part), (!size.side, part)]);
        }
        for (&join, part) in self.terms.joins.iter().zip(parts) {
            wakers.tagged_literals.extend([(join, part), (!join, part)]);
        }
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let news = context.news;
        let all_parts = 0..if news.is_first_run { self.topology.parts() } else { 0 };
        let changed_parts = all_parts.chain(news.tags.iter().map(|&tag| tag as usize));
        self.rules
            .get_mut()
            .run(changed_parts, &mut PresentDivision { terms: &self.terms, context })
    }

    fn explain(&self, note: u32, needed: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        let rule = RegionRule::unpacked(note);
        let size = self.size_stated(rule, needed);
        let terms = &*self.terms;
        let add = &mut |premise| premises.push(terms.fact(premise));
        self.rules.get().premises(rule, size, &EarlierDivision { terms, past }, add);
    }
}

struct PresentDivision<'a, 'b> {
    terms: &'a RegionTerms,
    context: &'a mut Deducer<'b>,
}

impl KnownDivision for PresentDivision<'_, '_> {
    #[inline]
    fn is_join(&self, edge: usize) -> Option<bool> {
        self.context.value_of(self.terms.joins[edge])
    }

    #[inline]
    fn least(&self, node: usize) -> i64 {
        self.context.min(self.terms.sizes[node])
    }

    #[inline]
    fn most(&self, node: usize) -> i64 {
        self.context.max(self.terms.sizes[node])
    }
}

impl RegionPruner for PresentDivision<'_, '_> {
    type Failure = TrailConflict;

    fn conclude(&mut self, fact: RegionFact, rule: RegionRule) -> Deduced {
        self.context.deduce_lazily(self.terms.fact(fact), rule.packed())
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Deduced {
        self.context.spend(steps)
    }
}

struct EarlierDivision<'a> {
    terms: &'a RegionTerms,
    past: Past<'a>,
}

impl KnownDivision for EarlierDivision<'_> {
    #[inline]
    fn is_join(&self, edge: usize) -> Option<bool> {
        self.past.value_of(self.terms.joins[edge])
    }

    #[inline]
    fn least(&self, node: usize) -> i64 {
        self.past.min(self.terms.sizes[node])
    }

    #[inline]
    fn most(&self, node: usize) -> i64 {
        self.past.max(self.terms.sizes[node])
    }
}
