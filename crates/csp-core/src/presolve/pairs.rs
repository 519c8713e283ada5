//! A graph of views, with an edge for each constraint on a pair of them.

use rustc_hash::FxHashMap;

use crate::cliques;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The work of hashing, sorting and covering one edge.
const WORK_FOR_AN_EDGE: usize = 200;

#[derive(Debug, Default)]
pub(super) struct PairGraph {
    views: Vec<IntVar>,
    numbers: FxHashMap<IntVar, u32>,
    edges: Vec<[u32; 2]>,
}

impl PairGraph {
    pub(super) fn add(&mut self, pair: [IntVar; 2]) {
        let edge = pair.map(|view| {
            *self.numbers.entry(view).or_insert_with(|| {
                self.views.push(view);
                self.views.len() as u32 - 1
            })
        });
        if pair[0].index() != pair[1].index() {
            self.edges.push(edge);
        }
    }

    /// Of the cliques that cover the edges, those with at least so many views.
    pub(super) fn cliques(
        &self,
        fewest: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Vec<IntVar>>, StopReason> {
        budget.spend(WORK_FOR_AN_EDGE * self.edges.len())?;
        let mut neighbours = vec![Vec::new(); self.views.len()];
        for &[one, other] in &self.edges {
            neighbours[one as usize].push(other);
            neighbours[other as usize].push(one);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        let has_enough = |&node: &u32| neighbours[node as usize].len() + 1 >= fewest;
        let edges =
            Vec::from_iter(self.edges.iter().copied().filter(|edge| edge.iter().all(has_enough)));

        let mut large = Vec::new();
        for mut clique in cliques::covering(&edges, &|node| &neighbours[node as usize]) {
            if clique.len() >= fewest {
                clique.sort_unstable();
                large.push(clique.into_iter().map(|node| self.views[node as usize]).collect());
            }
        }
        Ok(large)
    }
}
