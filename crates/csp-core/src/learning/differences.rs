//! Differences, as *edges*: if a condition is true, `to >= from + weight`.
//!
//! 1. Under a true condition, the bound of `to` follows that of `from`.
//! 2. A condition that would push `to` above its greatest value is false.
//! 3. The conditions of a cycle whose weight is positive are not all true.
//!
//! Each difference is two edges, of which the mirrored one passes upper bounds back.

use super::fact::{Fact, Lit, Side, View};
use super::subscribers::{Subscriber, Subscribers, grown};
use super::trail::{Deduced, Past, Reason, Trail, Truth};

/// Rule 3 is tried when one propagation has raised this many bounds, and each time that doubles.
const FIRST_SUSPICION: u64 = 256;

#[derive(Clone, Copy, Debug)]
struct Edge {
    condition: Lit,
    to: Side,
    weight: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Differences {
    /// By the side that they leave.
    edges: Vec<Vec<Edge>>,
    origins: Vec<Vec<u32>>,
    /// For each side, the edge that last raised it.
    parents: Vec<Option<(Side, u32)>>,
    /// The bounds raised in this propagation.
    pub(super) raises: u64,
}

impl Differences {
    fn edge(&self, from: Side, slot: u32) -> Edge {
        self.edges[from.index()][slot as usize]
    }

    pub(super) fn origin(&self, from: Side, slot: u32) -> u32 {
        self.origins[from.index()][slot as usize]
    }

    /// The condition, the target and the weight of each edge that leaves a side.
    pub(super) fn leaving(&self, from: Side) -> impl Iterator<Item = (Lit, Side, i64)> {
        self.edges
            .get(from.index())
            .into_iter()
            .flatten()
            .map(|it| (it.condition, it.to, it.weight))
    }

    /// Runs the edges of a side that has risen, and returns their number.
    #[inline]
    pub(super) fn follow_bound(&mut self, from: Side, trail: &mut Trail) -> Deduced<usize> {
        let Some(edges) = self.edges.get(from.index()) else { return Ok(0) };
        let (low, count, mut next) = (trail.low(from), edges.len(), 0);
        let matters = |edge: &Edge, trail: &Trail| {
            let (truth, reach) = (trail.truth(edge.condition), low + edge.weight);
            ((truth == Truth::True) & (reach > trail.low(edge.to)))
                | ((truth == Truth::Unknown) & (reach > trail.high(edge.to)))
        };
        while let Some(skipped) =
            self.edges[from.index()][next..].iter().position(|it| matters(it, trail))
        {
            self.run(from, (next + skipped) as u32, trail)?;
            next += skipped + 1;
        }
        Ok(count)
    }

    #[inline]
    pub(super) fn run(&mut self, from: Side, slot: u32, trail: &mut Trail) -> Deduced {
        let Edge { condition, to, weight } = self.edge(from, slot);
        let reach = trail.low(from) + weight;
        match trail.truth(condition) {
            Truth::True if reach > trail.low(to) => {
                trail.deduce(to.at_least(reach), Reason::Edge { from, slot })?;
                self.parents[to.index()] = Some((from, slot));
                self.raises += 1;
                if self.raises >= FIRST_SUSPICION && self.raises.is_power_of_two() {
                    return self.refute_cycle(to, trail);
                }
                Ok(())
            }
            Truth::Unknown if reach > trail.high(to) => {
                trail.deduce(!condition, Reason::Blocked { from, slot })
            }
            _ => Ok(()),
        }
    }

    /// Rule 3, for the cycle that the parents of a side may lead into.
    #[cold]
    fn refute_cycle(&self, start: Side, trail: &mut Trail) -> Deduced {
        let parent = |side: Side| {
            let found = self.parents[side.index()];
            found.filter(|&(from, slot)| trail.is_true(self.edge(from, slot).condition))
        };
        let ancestors = |side| std::iter::successors(parent(side), |it| parent(it.0));
        let steps = self.raises.min(self.parents.len() as u64) as usize;
        let Some((inside, slot)) = ancestors(start).nth(steps) else { return Ok(()) };
        let Some(last) = ancestors(inside).take(steps).position(|it| it.0 == inside) else {
            return Ok(());
        };
        let cycle =
            Vec::from_iter(ancestors(inside).take(last + 1).map(|it| self.edge(it.0, it.1)));
        if cycle.iter().map(|edge| i128::from(edge.weight)).sum::<i128>() <= 0 {
            return Ok(());
        }
        let reason = trail.store(self.origin(inside, slot), |_, premises| {
            premises.extend(cycle.iter().map(|edge| Fact::True(edge.condition)))
        });
        trail.deduce(Fact::NEVER, reason)
    }

    #[inline]
    pub(super) fn explain_raise(&self, from: Side, slot: u32, needed: i64) -> [Fact; 2] {
        let edge = self.edge(from, slot);
        [edge.condition.into(), from.at_least(needed - edge.weight)]
    }

    #[inline]
    pub(super) fn explain_block(&self, from: Side, slot: u32, past: Past<'_>) -> [Fact; 2] {
        let Edge { to, weight, .. } = self.edge(from, slot);
        let high = past.high(to);
        [from.at_least(high + 1 - weight), to.at_most(high)]
    }

    pub(super) fn add(
        &mut self,
        (condition, origin): (Lit, u32),
        [earlier, later]: [View; 2],
        trail: &mut Trail,
        subscribers: &mut Subscribers,
    ) -> Deduced {
        let weight = earlier.offset - later.offset;
        self.parents.resize(2 * trail.integers(), None);
        for (from, to) in [(earlier.side, later.side), (!later.side, !earlier.side)] {
            let slot = grown(&mut self.edges, from.index()).len() as u32;
            self.edges[from.index()].push(Edge { condition, to, weight });
            grown(&mut self.origins, from.index()).push(origin);
            subscribers.add_to_literal(condition, Subscriber::Edge { from, slot });
            self.run(from, slot, trail)?;
        }
        Ok(())
    }
}
