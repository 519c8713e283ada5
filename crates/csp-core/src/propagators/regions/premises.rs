//! Why a rule of a division applied. Each reason is found afresh, from what was known at the time.

use super::rules::flood_basin;
use super::{KnownDivision, RegionFact, RegionRule, RegionRules};

impl RegionRules {
    /// Gives each premise of a rule. `needed` is the bound to explain, if the rule gave one.
    pub(crate) fn premises(
        &mut self,
        rule: RegionRule,
        needed: i64,
        known: &impl KnownDivision,
        add: &mut impl FnMut(RegionFact),
    ) {
        match rule {
            RegionRule::IslandSize { node } => self.tree(node, needed, None, known, add),
            RegionRule::SharedLeast { from_end } => {
                let (edge, from) = self.topology.edge_and_node(from_end);
                add(RegionFact::Join(edge));
                add(RegionFact::AtLeast(from, needed));
            }
            RegionRule::SharedMost { from_end } => {
                let (edge, from) = self.topology.edge_and_node(from_end);
                add(RegionFact::Join(edge));
                add(RegionFact::AtMost(from, needed));
            }
            RegionRule::WithinIsland { edge } => {
                let [one, other] = self.topology.ends[edge];
                self.flood_joins(one, usize::MAX, None, known);
                for join in self.flood.way_back(other) {
                    add(RegionFact::Join(join));
                }
            }
            RegionRule::RangesMiss { edge } => {
                let [one, other] = self.topology.ends[edge];
                let is_one_smaller = known.most(one) < known.least(other);
                let [smaller, larger] = if is_one_smaller { [one, other] } else { [other, one] };
                add(RegionFact::AtMost(smaller, known.most(smaller)));
                add(RegionFact::AtLeast(larger, known.most(smaller) + 1));
            }
            RegionRule::TooLarge { edge } => {
                let [one, other] = self.topology.ends[edge];
                let tighter = if known.most(one) <= known.most(other) { one } else { other };
                add(RegionFact::AtMost(tighter, known.most(tighter)));
                self.tree(tighter, known.most(tighter) + 1, Some(edge), known, add);
            }
            RegionRule::WalledApart { edge } => self.wall_within(edge, known, add),
            RegionRule::BasinSize { node } => self.rim_of_basin(node, needed, known, add),
            RegionRule::OnlyExit { from_end } => self.other_walls(from_end, known, add),
        }
    }

    /// Floods over the joins, and over an edge that is supposed to be one.
    fn flood_joins(
        &mut self,
        start: usize,
        enough: usize,
        supposed: Option<usize>,
        known: &impl KnownDivision,
    ) {
        let is_join = |edge, _| Some(edge) == supposed || known.is_join(edge) == Some(true);
        self.flood.run(&self.topology, start, enough, is_join);
    }

    /// The joins that connect a node with enough others to make up a size.
    fn tree(
        &mut self,
        start: usize,
        size: i64,
        supposed: Option<usize>,
        known: &impl KnownDivision,
        add: &mut impl FnMut(RegionFact),
    ) {
        self.flood_joins(start, size.max(1) as usize, supposed, known);
        debug_assert!(self.flood.nodes.len() as i64 >= size);
        for &node in &self.flood.nodes[1..] {
            let (edge, _) = self.flood.way_in(node);
            if Some(edge) != supposed {
                add(RegionFact::Join(edge));
            }
        }
    }

    /// The nearest wall that an edge would put within an island, and the ways to its ends.
    fn wall_within(
        &mut self,
        edge: usize,
        known: &impl KnownDivision,
        add: &mut impl FnMut(RegionFact),
    ) {
        let [start, _] = self.topology.ends[edge];
        self.flood_joins(start, usize::MAX, Some(edge), known);
        for &node in &self.flood.nodes {
            for (wall, next) in self.topology.edges_at(node) {
                if wall != edge && self.flood.has(next) && known.is_join(wall) == Some(false) {
                    add(RegionFact::Wall(wall));
                    let ways = self.flood.way_back(node).chain(self.flood.way_back(next));
                    for join in ways.filter(|&join| join != edge) {
                        add(RegionFact::Join(join));
                    }
                    return;
                }
            }
        }
        unreachable!("the rule found a wall")
    }

    /// What keeps a node's region to at most `size` nodes.
    fn rim_of_basin(
        &mut self,
        start: usize,
        size: i64,
        known: &impl KnownDivision,
        add: &mut impl FnMut(RegionFact),
    ) {
        // Suppose that the region is larger.
        let least = known.least(start).max(size + 1);
        let most = known.most(start);
        flood_basin(&mut self.flood, &self.topology, start, least..=most, usize::MAX, known);
        debug_assert!(self.flood.nodes.len() as i64 <= size);

        let mut least_needed = size + 1;
        let mut most_needed = i64::MAX;
        for &node in &self.flood.nodes {
            for (edge, next) in self.topology.edges_at(node) {
                if self.flood.has(next) {
                    continue;
                }
                if known.is_join(edge) == Some(false) {
                    add(RegionFact::Wall(edge));
                } else if known.most(next) < least {
                    let its_most = known.most(next).max(size);
                    add(RegionFact::AtMost(next, its_most));
                    least_needed = least_needed.max(its_most + 1);
                } else {
                    add(RegionFact::AtLeast(next, known.least(next)));
                    most_needed = most_needed.min(known.least(next) - 1);
                }
            }
        }
        if least_needed > size + 1 {
            add(RegionFact::AtLeast(start, least_needed));
        }
        if most_needed < i64::MAX {
            add(RegionFact::AtMost(start, most_needed));
        }
    }

    /// The walls around an island but for its exit, and the bound that makes it leave.
    fn other_walls(
        &mut self,
        from_end: usize,
        known: &impl KnownDivision,
        add: &mut impl FnMut(RegionFact),
    ) {
        let (exit, start) = self.topology.edge_and_node(from_end);
        let may_cross = |edge, _| edge != exit && known.is_join(edge) != Some(false);
        self.flood.run(&self.topology, start, usize::MAX, may_cross);
        add(RegionFact::AtLeast(start, self.flood.nodes.len() as i64 + 1));
        for &node in &self.flood.nodes {
            for (edge, next) in self.topology.edges_at(node) {
                if edge != exit && !self.flood.has(next) {
                    add(RegionFact::Wall(edge));
                }
            }
        }
    }
}
