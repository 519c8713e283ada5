//! `routes`, a `circuit` or a `subcircuit` as *paths* between *anchors*, with the price of each arc and the
//! quantities that accumulate on the way.
//!
//! An anchor is a node at which the quantities start afresh: the depot, or a copy of it for each vehicle. All other
//! nodes are *stops*. The depot of `routes` is two nodes: the first, where paths start, and the last, where they end.

mod guidance;
mod links;
mod matrix;
mod quantities;
mod quantity;
mod reader;
mod skips;

pub(crate) use matrix::{BARRED, Matrix};
pub(crate) use quantity::{NO_STEP, TourQuantity};

use super::claims::Claim;
use super::dataflow::{Condition, Dataflow};
use crate::store::IntVar;

/// A matrix has a cell for each pair of nodes, and takes 8 GiB for this many.
const MOST_NODES: usize = 1 << 15;

#[derive(Debug)]
pub(crate) struct Tours {
    pub(crate) claim: Claim,
    /// By node, the view whose value is the next node. The depot of `routes` has none, and is the value 0.
    pub(crate) successors: Vec<Option<IntVar>>,
    /// By node, the view whose value is the node before, if an `inverse` gives a circuit such views. Otherwise it is empty.
    pub(crate) predecessors: Vec<IntVar>,
    pub(crate) depot: Option<Depot>,
    /// By node.
    pub(crate) is_anchor: Vec<bool>,
    /// What each arc adds to the cost, as far as that can be told.
    pub(crate) prices: Matrix,
    /// Whether the cost depends on where a stop leads.
    has_prices: bool,
    /// By node, the price of leaving it out, if that is allowed.
    pub(crate) skip_prices: Vec<Option<i64>>,
    pub(crate) quantities: Vec<TourQuantity>,
    /// By node.
    pub(crate) partners: Vec<Vec<Partner>>,
}

/// Another stop that must be on the same path, and whether that must come earlier or later.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Partner {
    pub(crate) stop: usize,
    pub(crate) is_earlier: bool,
    pub(crate) is_later: bool,
}

/// What only `routes` has.
#[derive(Debug)]
pub(crate) struct Depot {
    pub(crate) vehicles: usize,
    /// By node, whether it is the first stop of a route.
    pub(crate) is_first: Vec<Option<IntVar>>,
    /// By node, a literal that leaves it out, by giving it a route of its own that needs no vehicle.
    pub(crate) is_skipped: Vec<Option<IntVar>>,
}

/// A variable that chooses among the arcs into or out of one node.
#[derive(Clone, Copy, Debug)]
enum ArcChooser {
    Successor(usize),
    IsFirst(usize),
}

impl Tours {
    pub(crate) fn nodes(&self) -> usize {
        self.successors.len()
    }

    /// The view that says whether an arc is taken, and the value that it then has.
    pub(crate) fn arc(&self, from: usize, to: usize) -> Option<(IntVar, i64)> {
        match (&self.depot, self.successors[from]) {
            (None, successor) => Some((successor?, to as i64)),
            (Some(_), Some(_)) if to == 0 => None,
            (Some(_), Some(successor)) => Some((successor, (to % (self.nodes() - 1)) as i64)),
            (Some(depot), None) if from == 0 => Some((depot.is_first[to]?, 1)),
            (Some(_), None) => None,
        }
    }

    /// The variables that belong to a node.
    pub(crate) fn views_of(&self, node: usize) -> impl Iterator<Item = IntVar> {
        let of_depot =
            self.depot.iter().flat_map(move |depot| [depot.is_first[node], depot.is_skipped[node]]);
        let of_quantities = self.quantities.iter().map(move |quantity| quantity.views[node]);
        of_depot.chain(of_quantities).chain([self.successors[node]]).flatten()
    }

    /// The node that a successor's value stands for.
    pub(crate) fn node_of_value(&self, value: i64) -> Option<usize> {
        let last = self.nodes() - 1;
        let node = usize::try_from(value).ok()?;
        match self.depot {
            Some(_) if node == 0 => Some(last),
            Some(_) => (node < last).then_some(node),
            None => (node <= last).then_some(node),
        }
    }

    pub(crate) fn allowed_price(&self, from: usize, to: usize) -> Option<i64> {
        Some(self.prices.at(from, to)).filter(|&price| price < BARRED)
    }

    /// The arcs that are taken if a condition is false, provided that it is false for no other reason.
    fn arcs_against(
        &self,
        condition: &Condition,
        choosers: &[Option<ArcChooser>],
        dataflow: &Dataflow,
    ) -> Option<Vec<[usize; 2]>> {
        let Condition::Within { variable, values } = condition else { return None };
        let others = dataflow.variables.declared(*variable).without(values);
        match choosers[*variable]? {
            ArcChooser::Successor(from) if others.size() <= MOST_NODES as u64 => {
                let successor = self.successors[from]?;
                let nodes =
                    others.values().filter_map(|raw| self.node_of_value(successor.show(raw)));
                Some(nodes.map(|to| [from, to]).collect())
            }
            ArcChooser::Successor(_) => None,
            ArcChooser::IsFirst(to) => {
                let is_first = self.depot.as_ref()?.is_first[to]?;
                (others == [is_first.try_raw(1)?].into()).then(|| vec![[0, to]])
            }
        }
    }
}
