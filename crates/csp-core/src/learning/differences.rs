//! Difference logic: constraints `x + k <= y`, each under a condition, as a graph on the bounds.
//!
//! An *edge* says that if its condition is true, `to >= from + weight`. Each difference is two
//! edges: one carries lower bounds forward, and one between the mirrored sides carries upper bounds
//! back. The bounds are then longest paths, which are found as in the method of Bellman (1958) and
//! Ford (1956). An edge runs when the bound of `from` rises, or its condition becomes true:
//!
//! 1. Under a true condition, `to` is raised to `from + weight`, because of the condition and the
//!    bound of `from`. The edge becomes the *parent* of `to`.
//! 2. An open condition that would push `to` above its greatest value is false, because of the
//!    bounds of the two.
//! 3. Around a cycle of positive weight, rule 1 would raise the bounds lap after lap, through the
//!    whole of their domains. So after many raises it follows the parents back. If they lead round
//!    such a cycle, it fails at once, because of the cycle's conditions alone.

use super::fact::{Fact, Lit, Side, View};
use super::shared_lists::SharedLists;
use super::subscribers::{Subscriber, Subscribers};
use super::trail::{Deduced, LitTruth, Past, Reason, Trail};

/// Rule 3 is tried when one propagation has raised this many bounds, and each time that doubles. A
/// lower number would catch a cycle sooner, but search more often where there is none.
const FIRST_CYCLE_CHECK: u64 = 256;

#[derive(Clone, Copy, Debug)]
struct DifferenceEdge {
    condition: Lit,
    to: Side,
    weight: i64,
}

/// Where an edge is kept: the side that it leaves, and its place among the edges of that side.
#[derive(Clone, Copy, Debug)]
struct EdgeAddress {
    from: Side,
    slot: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Differences {
    /// By the side that they leave.
    edges: SharedLists<DifferenceEdge>,
    /// The origin of each edge, kept apart since propagation never reads it.
    origins: SharedLists<u32>,
    /// For each side, the edge that last raised it. A backjump does not undo these.
    parents: Vec<Option<EdgeAddress>>,
    /// How many bounds rule 1 has raised in this propagation.
    pub(super) raises: u64,
}

impl Differences {
    /// If the condition is true, `earlier <= later`.
    pub(super) fn add(
        &mut self,
        condition: Lit,
        [earlier, later]: [View; 2],
        origin: u32,
        trail: &mut Trail,
        subscribers: &mut Subscribers,
    ) -> Deduced {
        let weight = earlier.offset - later.offset;
        self.parents.resize(2 * trail.integers(), None);
        for (from, to) in [(earlier.side, later.side), (!later.side, !earlier.side)] {
            let slot = self.edges.get(from.index()).len() as u32;
            self.edges.push(from.index(), DifferenceEdge { condition, to, weight });
            self.origins.push(from.index(), origin);

            subscribers.add_to_literal(condition, Subscriber::Edge { from, slot });
            self.run(from, slot, trail)?;
        }
        Ok(())
    }

    pub(super) fn freeze(&mut self) {
        self.edges.freeze();
        self.origins.freeze();
    }

    fn edge(&self, from: Side, slot: u32) -> DifferenceEdge {
        self.edges.get(from.index())[slot as usize]
    }

    pub(super) fn origin(&self, from: Side, slot: u32) -> u32 {
        self.origins.get(from.index())[slot as usize]
    }

    /// The condition, the target and the weight of each edge that leaves a side.
    pub(super) fn leaving(&self, from: Side) -> impl Iterator<Item = (Lit, Side, i64)> {
        let edges = self.edges.get(from.index()).iter();
        edges.map(|edge| (edge.condition, edge.to, edge.weight))
    }

    /// Runs the edges of a side that has risen, and returns their number.
    #[inline]
    pub(super) fn follow_bound(&mut self, from: Side, trail: &mut Trail) -> Deduced<usize> {
        let count = self.edges.get(from.index()).len();
        let low = trail.low(from);

        // Most edges have nothing to deduce. `&` and `|` skip those with one branch each.
        let can_deduce = |edge: &DifferenceEdge, trail: &Trail| {
            let truth = trail.truth(edge.condition);
            let reach = low + edge.weight;
            let raises = (truth == LitTruth::True) & (reach > trail.low(edge.to));
            let is_blocked = (truth == LitTruth::Open) & (reach > trail.high(edge.to));
            raises | is_blocked
        };
        let mut next = 0;
        while let Some(skipped) =
            self.edges.get(from.index())[next..].iter().position(|edge| can_deduce(edge, trail))
        {
            self.run(from, (next + skipped) as u32, trail)?;
            next += skipped + 1;
        }
        Ok(count)
    }

    /// Rules 1 and 2, for one edge.
    #[inline]
    pub(super) fn run(&mut self, from: Side, slot: u32, trail: &mut Trail) -> Deduced {
        let DifferenceEdge { condition, to, weight } = self.edge(from, slot);
        let reach = trail.low(from) + weight;
        match trail.truth(condition) {
            LitTruth::True if reach > trail.low(to) => {
                trail.deduce(to.at_least(reach), Reason::Edge { from, slot })?;
                self.parents[to.index()] = Some(EdgeAddress { from, slot });
                self.raises += 1;
                if self.raises >= FIRST_CYCLE_CHECK && self.raises.is_power_of_two() {
                    return self.refute_positive_cycle(to, trail);
                }
                Ok(())
            }
            LitTruth::Open if reach > trail.high(to) => {
                trail.deduce(!condition, Reason::Blocked { from, slot })
            }
            _ => Ok(()),
        }
    }

    /// Rule 3, for the cycle that the parents of a side may lead into.
    #[cold]
    fn refute_positive_cycle(&self, start: Side, trail: &mut Trail) -> Deduced {
        let steps = self.raises.min(self.parents.len() as u64) as usize;
        // If the parents lead into a cycle, so long a walk should end on it.
        let Some(entrance) = self.ancestors(start, trail).nth(steps) else { return Ok(()) };
        let Some(cycle) = self.cycle_through(entrance.from, steps, trail) else { return Ok(()) };

        // Parents may be left from before a backjump, so a cycle of them need not be positive.
        let weight: i128 = cycle.iter().map(|edge| i128::from(edge.weight)).sum();
        if weight <= 0 {
            return Ok(());
        }
        let reason = trail.store(self.origin(entrance.from, entrance.slot), |_, premises| {
            premises.extend(cycle.iter().map(|edge| Fact::True(edge.condition)));
        });
        trail.deduce(Fact::NEVER, reason)
    }

    /// The edges by which the parents lead from a side back to itself, if they do within `steps`.
    fn cycle_through(
        &self,
        side: Side,
        steps: usize,
        trail: &Trail,
    ) -> Option<Vec<DifferenceEdge>> {
        let mut cycle = Vec::new();
        for EdgeAddress { from, slot } in self.ancestors(side, trail).take(steps) {
            cycle.push(self.edge(from, slot));
            if from == side {
                return Some(cycle);
            }
        }
        None
    }

    /// A side's parent, the parent of the side that it leaves, and so on while their conditions
    /// hold.
    fn ancestors(&self, side: Side, trail: &Trail) -> impl Iterator<Item = EdgeAddress> {
        let parent_of = move |side: Side| {
            let parent = self.parents[side.index()]?;
            trail.is_true(self.edge(parent.from, parent.slot).condition).then_some(parent)
        };
        std::iter::successors(parent_of(side), move |edge| parent_of(edge.from))
    }

    /// The premises of rule 1, for a target that is at least `needed`.
    #[inline]
    pub(super) fn explain_raise(&self, from: Side, slot: u32, needed: i64) -> [Fact; 2] {
        let edge = self.edge(from, slot);
        [edge.condition.into(), from.at_least(needed - edge.weight)]
    }

    /// The premises of rule 2, with the weakest bound of `from` that blocks the edge.
    #[inline]
    pub(super) fn explain_block(&self, from: Side, slot: u32, past: Past<'_>) -> [Fact; 2] {
        let DifferenceEdge { to, weight, .. } = self.edge(from, slot);
        let high = past.high(to);
        [from.at_least(high + 1 - weight), to.at_most(high)]
    }
}
