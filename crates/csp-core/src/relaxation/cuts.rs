//! Rounded capacity cuts (Laporte and Nobert, 1983). Some stops that need k vehicles have at most k fewer arcs among
//! them than they are many. With k = 1, that rules out a short cycle.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::route_arcs::RouteArcs;
use super::rows::Row;
use crate::learning::Lit;
use crate::propagation::budget::Budget;

/// It takes time by the cube of the places.
const MOST_PLACES: usize = 150;
const MOST_AT_ONCE: usize = 20;
const LEAST_VIOLATION: f64 = 0.05;

/// For each arc of a network, its column if it has one, and whether that is 1 if the arc is taken.
#[derive(Debug)]
pub(super) struct Separator {
    network: usize,
    columns: Vec<Vec<Option<(usize, bool)>>>,
}

impl Separator {
    pub(super) fn all(
        networks: &[RouteArcs],
        numbers: &FxHashMap<(bool, usize), usize>,
    ) -> Vec<Self> {
        let small = networks.iter().enumerate().filter(|it| it.1.arcs.len() <= MOST_PLACES);
        let separator = |(network, RouteArcs { arcs, .. }): (usize, &RouteArcs)| {
            let row = |arcs: &Vec<_>| {
                arcs.iter()
                    .map(|lit: &Lit| {
                        Some((*numbers.get(&(false, lit.boolean()))?, lit.is_positive()))
                    })
                    .collect()
            };
            Self { network, columns: arcs.iter().map(row).collect() }
        };
        small.map(separator).collect()
    }

    /// Some that the values break. From each stop it grows a set, always by the stop that is most tied to it.
    pub(super) fn cuts(
        &self,
        networks: &[RouteArcs],
        values: &[f64],
        budget: &mut Budget,
    ) -> Vec<Row> {
        let (fleet, places) = (&networks[self.network].fleet, self.columns.len());
        let flow = |from: usize, to: usize| {
            self.columns[from][to].map_or(0.0, |(column, is_positive)| {
                if is_positive { values[column] } else { 1.0 - values[column] }
            })
        };
        let ties_of = |one| {
            Vec::from_iter(
                (1..places).map(|it| (it, flow(one, it) + flow(it, one))).filter(|it| it.1 > 1e-6),
            )
        };
        let (ties, mut broken) = (Vec::from_iter((0..places).map(ties_of)), Vec::new());
        for seed in 1..places {
            let (mut set, mut is_in, mut outside) =
                (Vec::new(), vec![false; places], vec![(seed, 0.0)]);
            let (mut inside, mut demand, mut worst) = (0.0, 0, (LEAST_VIOLATION, 0, 0));
            while let Some(at) =
                (0..outside.len()).max_by(|&a, &b| f64::total_cmp(&outside[a].1, &outside[b].1))
            {
                let (stop, tie) = outside.swap_remove(at);
                (is_in[stop], inside, demand) = (true, inside + tie, demand + fleet.demands[stop]);
                set.push(stop);
                for &(other, tie) in ties[stop].iter().filter(|it| !is_in[it.0]) {
                    match outside.iter_mut().find(|it| it.0 == other) {
                        Some(known) => known.1 += tie,
                        None => outside.push((other, tie)),
                    }
                }
                let limit = set.len() as i64 - fleet.needed_for(demand);
                if inside - limit as f64 > worst.0 {
                    worst = (inside - limit as f64, set.len(), limit);
                }
                budget.charge(8 + 4 * outside.len());
            }
            broken.extend(
                (worst.1 > 0).then(|| {
                    (worst.0, BTreeSet::from_iter(set[..worst.1].iter().copied()), worst.2)
                }),
            );
        }
        budget.charge(2 * places * places);
        broken.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = BTreeSet::new();
        broken
            .iter()
            .filter(|it| seen.insert(&it.1))
            .take(MOST_AT_ONCE)
            .map(|it| self.row(&it.1, it.2))
            .collect()
    }

    /// An arc with no column is left out, which only weakens it.
    fn row(&self, set: &BTreeSet<usize>, mut limit: i64) -> Row {
        let arcs =
            set.iter().flat_map(|&from| set.iter().filter_map(move |&to| self.columns[from][to]));
        let mut terms = Vec::from_iter(
            arcs.map(|(column, is_positive)| (column, if is_positive { 1 } else { -1 })),
        );
        limit -= terms.iter().filter(|it| it.1 < 0).count() as i64;
        terms.sort_unstable();
        terms.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        Row { terms, limit }
    }
}
