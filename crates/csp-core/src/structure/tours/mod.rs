//! `routes`, a `circuit` or a `subcircuit` as *paths* between *anchors*, with the price of each arc and the
//! quantities that accumulate on the way.
//!
//! An anchor is a node at which the quantities start afresh: the depot, or a copy of it for each vehicle. All other
//! nodes are *stops*. The depot of `routes` is two nodes: the first, where paths start, and the last, where they end.

mod links;
mod matrix;
mod quantities;
mod skips;

pub(crate) use matrix::Matrix;
pub(crate) use quantities::{NO_STEP, Quantity};

use super::claims::{Claim, Claims};
use super::dataflow::{Condition, Dataflow, Form};
use crate::flat::{Flat, Fleet, Global, Reification, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use links::Links;

/// No price, step or quantity is larger, so that no sum along a path overflows.
const LARGEST: i64 = 1 << 36;
/// The price of an arc that cannot be taken. It is huge, and yet 2^16 of them add up without overflow.
pub(crate) const BARRED: i64 = 1 << 46;
/// With fewer nodes there is hardly an order to choose.
const FEWEST_NODES: usize = 4;
/// A matrix has a cell for each pair of nodes, and takes 8 GiB for this many.
const MOST_NODES: usize = 1 << 15;

#[derive(Debug)]
pub(crate) struct Tours {
    pub(crate) claim: Claim,
    /// By node, the view whose value is the next node. The depot of `routes` has none, and is the value 0.
    pub(crate) successors: Vec<Option<IntVar>>,
    pub(crate) depot: Option<Depot>,
    /// By node.
    pub(crate) is_anchor: Vec<bool>,
    /// What each arc adds to the cost, as far as that can be told.
    pub(crate) prices: Matrix,
    /// Whether the cost depends on where a stop leads.
    has_prices: bool,
    /// By node, the price of leaving it out, if that is allowed.
    pub(crate) skip_prices: Vec<Option<i64>>,
    pub(crate) quantities: Vec<Quantity>,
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

    /// `None` if the requirement is no such constraint, or its terms are not variables of their own.
    pub(crate) fn read(
        number: usize,
        flat: &Flat,
        dataflow: &Dataflow,
        claims: &Claims,
        budget: &mut Budget,
    ) -> Result<Option<Self>, StopReason> {
        let Some(mut tours) = Self::stated_by(flat, dataflow) else { return Ok(None) };
        let Some(choosers) = tours.claim_choosers(dataflow, claims) else { return Ok(None) };
        tours.claim.requirements.push(number);

        let cost = dataflow.cost().unwrap_or_default();
        tours.set_prices(&cost, dataflow, budget)?;
        let may_skip = matches!(flat.statement, Statement::Global(Global::Subcircuit { .. }));
        if !may_skip {
            for node in 0..tours.nodes() {
                tours.prices.set(node, node, BARRED);
            }
        }

        let links = Links::read(&mut tours, &choosers, dataflow, claims, budget)?;
        quantities::add_those_of(&links, &mut tours, dataflow, budget)?;
        tours.skip_prices =
            (0..tours.nodes()).map(|node| tours.allowed_price(node, node)).collect();
        skips::read(&mut tours, &choosers, &cost, dataflow, claims, budget)?;
        if !tours.has_prices {
            tours.price_by_steps();
        }
        Ok(Some(tours))
    }

    fn stated_by(flat: &Flat, dataflow: &Dataflow) -> Option<Self> {
        let (Statement::Global(global), Reification::Required) =
            (&flat.statement, flat.reification)
        else {
            return None;
        };
        let plain = |view: &IntVar| match dataflow.constant_value(*view) {
            Some(value) => Some(IntVar::from(value)),
            None => dataflow.as_view(&dataflow.form_of(*view)?),
        };
        let each = |views: &[IntVar]| views.iter().map(plain).collect::<Option<Vec<IntVar>>>();
        let between_depots = |views: Vec<IntVar>| {
            [None].into_iter().chain(views.into_iter().map(Some)).chain([None]).collect::<Vec<_>>()
        };

        let (successors, depot, quantities) = match global {
            Global::Circuit { next } | Global::Subcircuit { next } => {
                (each(next)?.into_iter().map(Some).collect(), None, Vec::new())
            }
            Global::Routes { next, is_first, fleet } if is_tame(fleet) => {
                let is_first = between_depots(each(is_first)?);
                let is_skipped = vec![None; is_first.len()];
                let depot = Depot { vehicles: fleet.vehicles, is_first, is_skipped };
                (between_depots(each(next)?), Some(depot), vec![Quantity::load_of(fleet)])
            }
            _ => return None,
        };
        let nodes = successors.len();
        (FEWEST_NODES..=MOST_NODES).contains(&nodes).then(|| Self {
            claim: Claim::default(),
            is_anchor: successors.iter().map(Option::is_none).collect(),
            successors,
            depot,
            prices: Matrix::new(nodes, BARRED),
            has_prices: false,
            skip_prices: Vec::new(),
            quantities,
        })
    }

    /// By variable. `None` if one is not available, or is there twice.
    fn claim_choosers(
        &mut self,
        dataflow: &Dataflow,
        claims: &Claims,
    ) -> Option<Vec<Option<ArcChooser>>> {
        let mut choosers = vec![None; dataflow.variables.len()];
        for node in 0..self.nodes() {
            let is_first = self.depot.as_ref().and_then(|depot| depot.is_first[node]);
            for (view, chooser) in [
                (self.successors[node], ArcChooser::Successor(node)),
                (is_first, ArcChooser::IsFirst(node)),
            ] {
                let Some(view) = view.filter(|view| !view.is_constant()) else { continue };
                let earlier = choosers[view.index()].replace(chooser);
                if earlier.is_some() || !claims.is_available[view.index()] {
                    return None;
                }
                self.claim.variables.push(view.index());
            }
        }
        Some(choosers)
    }

    fn set_prices(
        &mut self,
        cost: &Form,
        dataflow: &Dataflow,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let variables = &dataflow.variables;
        let price = |view: IntVar, value: i64| {
            let raw = view.try_raw(value).filter(|_| variables.contains(view, value))?;
            Some(cost.part_of(view.index(), raw).clamp(-LARGEST, LARGEST))
        };
        for from in 0..self.nodes() {
            budget.spend(8 * self.nodes())?;
            for to in 0..self.nodes() {
                let Some((view, value)) = self.arc(from, to) else { continue };
                let Some(mut own) = price(view, value) else { continue };
                // An arc from a stop also says that the next is not the first of a route.
                let is_first = self.depot.as_ref().and_then(|depot| depot.is_first[to]);
                match is_first.map(|is_first| price(is_first, 0)) {
                    Some(None) if from != 0 => continue,
                    Some(Some(otherwise)) if from == 0 => own -= otherwise,
                    _ => {}
                }
                self.prices.set(from, to, own);
                self.has_prices |= own != 0 && from != 0;
            }
        }
        if self.depot.is_some() {
            self.prices.set(0, self.nodes() - 1, 0);
        }
        Ok(())
    }

    pub(crate) fn allowed_price(&self, from: usize, to: usize) -> Option<i64> {
        Some(self.prices.at(from, to)).filter(|&price| price < BARRED)
    }

    /// Where the cost is a time or a load, short steps are the best guess at a low cost.
    fn price_by_steps(&mut self) {
        let Some(steps) = self.quantities.iter().find_map(|quantity| quantity.steps.as_ref())
        else {
            return;
        };
        for from in 0..self.successors.len() {
            for to in 0..self.successors.len() {
                let price = self.prices.at(from, to);
                if price < BARRED {
                    self.prices.set(from, to, price + steps.at(from, to).max(0));
                }
            }
        }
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

fn is_tame(fleet: &Fleet) -> bool {
    fleet.total_demand() <= LARGEST && fleet.capacity >= 0
}
