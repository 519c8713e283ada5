//! The rules, applied to one island at a time.

use std::sync::Arc;

use super::{KnownDivision, RegionFact, RegionPruner, RegionRule};
use crate::flat::topology::Topology;
use crate::propagators::flood::Flood;

/// An estimate of the work of following the edges of one node. Revising an island follows them about four times.
const WORK_PER_NODE: usize = 8;
/// Rule 7 gives up on a basin once that has so many more nodes than the least size. With none to spare, or four
/// times as many, large Fillominos take half as long again.
const SPARE_BASIN: i64 = 16;

/// The island that a node was found in.
#[derive(Clone, Copy, Debug, Default)]
struct IslandLabel {
    /// The run that found it.
    run: u64,
    /// The node that it was found from.
    leader: u32,
    size: u32,
    is_revised: bool,
}

/// An open edge that leaves an island.
#[derive(Clone, Copy, Debug)]
struct Exit {
    from: usize,
    edge: usize,
    to: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct RegionRules {
    pub(crate) topology: Arc<Topology>,
    run: u64,
    labels: Vec<IslandLabel>,
    /// The island that is being revised.
    island: Flood,
    /// Any other flood.
    pub(super) flood: Flood,
    exits: Vec<Exit>,
    /// The nodes behind the island's walls.
    walled_off: Vec<usize>,
}

impl RegionRules {
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self {
            run: 0,
            labels: vec![IslandLabel::default(); topology.nodes],
            island: Flood::new(topology.nodes),
            flood: Flood::new(topology.nodes),
            exits: Vec::new(),
            walled_off: Vec::new(),
            topology,
        }
    }

    /// Applies the rules around the parts that have changed. The next run must be told of its changes too.
    pub(crate) fn run<P: RegionPruner>(
        &mut self,
        changed_parts: impl Iterator<Item = usize>,
        engine: &mut P,
    ) -> Result<(), P::Failure> {
        self.run += 1;
        for part in changed_parts {
            match part.checked_sub(self.topology.nodes) {
                None => self.revise(part, engine)?,
                Some(edge) => {
                    for end in self.topology.ends[edge] {
                        self.revise(end, engine)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn revise<P: RegionPruner>(&mut self, start: usize, engine: &mut P) -> Result<(), P::Failure> {
        let label = self.labels[start];
        if label.run == self.run && label.is_revised {
            return Ok(());
        }
        let is_join = |edge, _| engine.is_join(edge) == Some(true);
        self.island.run(&self.topology, start, usize::MAX, is_join);
        label_all(&self.island.nodes, self.run, true, &mut self.labels);
        let size = self.island.nodes.len() as i64;
        engine.spend(4 * WORK_PER_NODE * self.island.nodes.len())?;

        if engine.least(start) < size {
            engine.conclude(
                RegionFact::AtLeast(start, size),
                RegionRule::IslandSize { node: start },
            )?;
        }
        self.share_bounds(engine)?;
        self.sort_edges(engine)?;
        self.close_exits(engine)?;
        self.limit_to_basin(start, engine)?;

        if let [Exit { from, edge, .. }] = self.exits[..]
            && engine.least(from) > size
        {
            let from_end = self.topology.end(edge, from);
            engine.conclude(RegionFact::Join(edge), RegionRule::OnlyExit { from_end })?;
        }
        Ok(())
    }

    /// Rule 2, up the island's tree and then down.
    fn share_bounds<P: RegionPruner>(&self, engine: &mut P) -> Result<(), P::Failure> {
        let others = &self.island.nodes[1..];
        for &node in others.iter().rev() {
            let (edge, parent) = self.island.way_in(node);
            self.pass_bounds(node, edge, parent, engine)?;
        }
        for &node in others {
            let (edge, parent) = self.island.way_in(node);
            self.pass_bounds(parent, edge, node, engine)?;
        }
        Ok(())
    }

    #[inline]
    fn pass_bounds<P: RegionPruner>(
        &self,
        from: usize,
        edge: usize,
        to: usize,
        engine: &mut P,
    ) -> Result<(), P::Failure> {
        let least = engine.least(from);
        if least > engine.least(to) {
            let from_end = self.topology.end(edge, from);
            engine
                .conclude(RegionFact::AtLeast(to, least), RegionRule::SharedLeast { from_end })?;
        }
        let most = engine.most(from);
        if most < engine.most(to) {
            let from_end = self.topology.end(edge, from);
            engine.conclude(RegionFact::AtMost(to, most), RegionRule::SharedMost { from_end })?;
        }
        Ok(())
    }

    /// Rules 3 and 4. The edges that leave the island go to `exits` and `walled_off`.
    fn sort_edges<P: RegionPruner>(&mut self, engine: &mut P) -> Result<(), P::Failure> {
        self.exits.clear();
        self.walled_off.clear();
        for &from in &self.island.nodes {
            for (edge, to) in self.topology.edges_at(from) {
                let is_join = engine.is_join(edge);
                if self.island.has(to) {
                    if is_join != Some(true) {
                        engine
                            .conclude(RegionFact::Join(edge), RegionRule::WithinIsland { edge })?;
                    }
                } else if is_join == Some(false) {
                    self.walled_off.push(to);
                } else if engine.least(to) > engine.most(from)
                    || engine.most(to) < engine.least(from)
                {
                    engine.conclude(RegionFact::Wall(edge), RegionRule::RangesMiss { edge })?;
                } else {
                    self.exits.push(Exit { from, edge, to });
                }
            }
        }
        Ok(())
    }

    /// Rules 5 and 6.
    fn close_exits<P: RegionPruner>(&mut self, engine: &mut P) -> Result<(), P::Failure> {
        let mut kept = 0;
        for position in 0..self.exits.len() {
            let exit @ Exit { from, edge, to } = self.exits[position];
            let other = self.label_of(to, engine)?;
            let size_together = self.island.nodes.len() as i64 + i64::from(other.size);
            let is_in_other = |&node: &usize| {
                self.labels[node].run == self.run && self.labels[node].leader == other.leader
            };

            if size_together > engine.most(from).min(engine.most(to)) {
                engine.conclude(RegionFact::Wall(edge), RegionRule::TooLarge { edge })?;
            } else if self.walled_off.iter().any(is_in_other) {
                engine.conclude(RegionFact::Wall(edge), RegionRule::WalledApart { edge })?;
            } else {
                self.exits[kept] = exit;
                kept += 1;
            }
        }
        self.exits.truncate(kept);
        Ok(())
    }

    /// The island of a node outside the one that is being revised. It may have grown since in this run.
    fn label_of<P: RegionPruner>(
        &mut self,
        node: usize,
        engine: &mut P,
    ) -> Result<IslandLabel, P::Failure> {
        if self.labels[node].run != self.run {
            let is_new_join = |edge, next: usize| {
                engine.is_join(edge) == Some(true) && self.labels[next].run != self.run
            };
            self.flood.run(&self.topology, node, usize::MAX, is_new_join);
            label_all(&self.flood.nodes, self.run, false, &mut self.labels);
            engine.spend(WORK_PER_NODE * self.flood.nodes.len())?;
        }
        Ok(self.labels[node])
    }

    /// Rule 7.
    fn limit_to_basin<P: RegionPruner>(
        &mut self,
        node: usize,
        engine: &mut P,
    ) -> Result<(), P::Failure> {
        let least = engine.least(node);
        let most = engine.most(node);
        if most <= self.island.nodes.len() as i64 {
            return Ok(());
        }
        let enough = most.min(least.saturating_add(SPARE_BASIN)).min(self.topology.nodes as i64 + 1)
            as usize;
        flood_basin(&mut self.flood, &self.topology, node, least..=most, enough, engine);
        let size = self.flood.nodes.len();
        engine.spend(WORK_PER_NODE * size)?;
        if size < enough {
            engine
                .conclude(RegionFact::AtMost(node, size as i64), RegionRule::BasinSize { node })?;
        }
        Ok(())
    }
}

#[inline]
pub(super) fn flood_basin(
    flood: &mut Flood,
    topology: &Topology,
    start: usize,
    sizes: std::ops::RangeInclusive<i64>,
    enough: usize,
    known: &impl KnownDivision,
) {
    let may_enter = |edge, node| {
        known.is_join(edge) != Some(false)
            && known.least(node) <= *sizes.end()
            && known.most(node) >= *sizes.start()
    };
    flood.run(topology, start, enough, may_enter);
}

fn label_all(island: &[usize], run: u64, is_revised: bool, labels: &mut [IslandLabel]) {
    let label =
        IslandLabel { run, leader: island[0] as u32, size: island.len() as u32, is_revised };
    for &node in island {
        labels[node] = label;
    }
}
