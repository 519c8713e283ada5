//! The required routes and circuits whose arcs have a part in the cost, and what each arc costs.

use rustc_hash::FxHashMap;

use crate::flat::{Flat, FlatModel, Fleet, Function, Global, Reification, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The greatest total demand, and the greatest price of an arc. No sum along a route can then overflow.
pub(crate) const LARGEST: i64 = 1 << 36;
/// The table of prices has a cell for each pair of places, and takes 128 MB for this many.
const MOST_PLACES: usize = 1 << 12;

/// Place 0 is the depot. In a circuit, that is the first node.
#[derive(Debug)]
pub(crate) struct RouteGraph {
    pub(crate) fleet: Fleet,
    /// The place after each stop, from place 1 on.
    next: Vec<IntVar>,
    departures: Departures,
    /// What the arc from each place to each adds to the cost, as far as that could be told.
    pub(crate) prices: Vec<Vec<i64>>,
}

/// What says where the vehicles go from the depot.
#[derive(Debug)]
enum Departures {
    /// The place after the depot, in a circuit.
    Next(IntVar),
    /// For each stop, whether it is the first of a route.
    IsFirst(Vec<IntVar>),
}

impl RouteGraph {
    pub(crate) fn places(&self) -> usize {
        self.fleet.demands.len()
    }

    /// A variable, and the value that it has just when the arc is taken.
    pub(crate) fn arc(&self, from: usize, to: usize) -> (IntVar, i64) {
        match (from, to, &self.departures) {
            (0, _, Departures::Next(next)) => (*next, to as i64),
            (0, 0, Departures::IsFirst(_)) => (0.into(), 1),
            (0, _, Departures::IsFirst(is_first)) => (is_first[to - 1], 1),
            _ => (self.next[from - 1], to as i64),
        }
    }

    /// The graph of a required `routes` or `circuit`, with no prices yet. `None` for any other constraint.
    fn stated_by(flat: &Flat) -> Option<Self> {
        let Statement::Global(global) = &flat.statement else { return None };
        let (fleet, next, departures) = match global {
            _ if flat.reification != Reification::Required => return None,
            Global::Routes { next, is_first, fleet } => {
                (Fleet::clone(fleet), next.clone(), Departures::IsFirst(is_first.clone()))
            }
            Global::Circuit { next: successors } => {
                let (&after_depot, next) = successors.split_first()?;
                let fleet = Fleet { vehicles: 1, capacity: 0, demands: vec![0; successors.len()] };
                (fleet, next.to_vec(), Departures::Next(after_depot))
            }
            _ => return None,
        };
        let is_tame = fleet.total_demand() <= LARGEST && fleet.demands.len() <= MOST_PLACES;
        is_tame.then_some(Self { fleet, next, departures, prices: Vec::new() })
    }
}

/// `cost_terms` is the [sum](super::objective_terms) of the objective.
pub(super) fn of(
    model: &FlatModel,
    cost_terms: &Sum,
    budget: &mut Budget,
) -> Result<Vec<RouteGraph>, StopReason> {
    let mut graphs = Vec::from_iter(model.constraints.iter().filter_map(RouteGraph::stated_by));
    if graphs.is_empty() {
        return Ok(graphs);
    }
    let prices = Prices::of(model, cost_terms, budget)?;
    for graph in &mut graphs {
        for from in 0..graph.places() {
            budget.spend(graph.places())?;
            let mut row = Vec::with_capacity(graph.places());
            for to in 0..graph.places() {
                let (var, value) = graph.arc(from, to);
                row.push(prices.get(var, value));
            }
            graph.prices.push(row);
        }
    }
    graphs.retain(|graph| graph.prices.iter().flatten().any(|&price| price != 0));
    Ok(graphs)
}

/// The item of a list at a variable index.
struct LookUp {
    index: IntVar,
    items: Vec<IntVar>,
}

impl LookUp {
    /// An element, or a cell of a grid whose row or column is constant.
    fn of(function: Function, operands: &[IntVar]) -> Option<Self> {
        match (function, operands) {
            (Function::Element, &[index, ref items @ ..]) => {
                Some(Self { index, items: items.to_vec() })
            }
            (Function::Cell { width }, &[row, column, ref cells @ ..]) if row.is_constant() => {
                let items = cells.chunks(width).nth(usize::try_from(row.offset()).ok()?)?;
                Some(Self { index: column, items: items.to_vec() })
            }
            (Function::Cell { width }, &[row, column, ref cells @ ..]) if column.is_constant() => {
                let column = usize::try_from(column.offset()).ok()?;
                let mut items = Vec::new();
                for cells_of_row in cells.chunks(width) {
                    items.push(*cells_of_row.get(column)?);
                }
                Some(Self { index: row, items })
            }
            _ => None,
        }
    }
}

/// What a variable adds to the cost if it has a value: directly, through a look-up, or through a membership.
struct Prices {
    /// By the variable's index and its own value, beneath any view.
    by_value: FxHashMap<(usize, i64), i64>,
}

impl Prices {
    fn of(model: &FlatModel, cost_terms: &Sum, budget: &mut Budget) -> Result<Self, StopReason> {
        let mut prices = Self { by_value: FxHashMap::default() };
        let mut weights = FxHashMap::default();
        for &(weight, var) in &cost_terms.terms {
            weights.insert(var.index(), weight);
            if model.variables.width(var) == 1 {
                prices.add(var, model.variables.bounds(var).high as i64, weight);
            }
        }
        let weight_of = |view: IntVar| {
            let weight: i128 = *weights.get(&view.index())?;
            Some(if view.is_negated() { -weight } else { weight })
        };

        for flat in model.constraints.iter() {
            budget.spend(flat.work_to_read())?;
            match (&flat.statement, flat.reification) {
                (Statement::Function { function, operands, result }, _) => {
                    if let Some(weight) = weight_of(*result)
                        && let Some(look_up) = LookUp::of(*function, operands)
                    {
                        prices.add_look_up(&look_up, weight);
                    }
                }
                (Statement::Member(var, values), Reification::Reified(truth)) => {
                    if let Some(weight) = weight_of(truth)
                        && values.size() == 1
                    {
                        let (value, _) = values.bounds();
                        prices.add(*var, value, weight);
                    }
                }
                _ => {}
            }
        }
        Ok(prices)
    }

    fn add_look_up(&mut self, look_up: &LookUp, weight: i128) {
        for (position, item) in (0..).zip(&look_up.items) {
            if item.is_constant() {
                self.add(look_up.index, position, weight * i128::from(item.offset()));
            }
        }
    }

    fn add(&mut self, view: IntVar, value: i64, price: i128) {
        let Some(raw) = view.try_raw(value) else { return };
        let total = self.by_value.entry((view.index(), raw)).or_default();
        *total = (i128::from(*total) + price).clamp((-LARGEST).into(), LARGEST.into()) as i64;
    }

    fn get(&self, view: IntVar, value: i64) -> i64 {
        let price = view.try_raw(value).and_then(|raw| self.by_value.get(&(view.index(), raw)));
        price.copied().unwrap_or(0)
    }
}
