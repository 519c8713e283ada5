//! Vehicles that leave a depot, serve some stops and come back.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::flat::fault::Fault;
use crate::flat::{Fleet, Global};
use crate::model::functions::{item_at, listed};
use crate::model::{BoolVar, Constraint, Expr, Model, sum};
use crate::store::IntVar;

/// The place at which every route starts and ends.
pub(super) const DEPOT: usize = 0;

/// Round trips that together visit each stop once. The *depot* is place 0, and the stops are the
/// places from 1. Vehicles are alike, so routes have no order. A solution's
/// [`value`](crate::Solution::value) of it is each route's stops. [`accumulate`](Self::accumulate) adds
/// time windows and other limits, and [`Vehicles`](crate::Vehicles) may differ or skip stops.
///
/// ```
/// use csp_core::Model;
///
/// // The depot and four stops lie along one road.
/// let milestone: [i64; 5] = [0, 2, 9, -4, 8];
/// let demands = [5, 4, 3, 6];
/// let vehicles = 2;
/// let capacity = 10;
///
/// let mut model = Model::new();
/// let routes = model.routes("route", demands.len());
/// model.require(routes.are_served(vehicles, capacity, demands));
///
/// let length = routes.length(|from, to| (milestone[from] - milestone[to]).abs());
/// let best = model.solver()?.minimize(&length)?.last().unwrap();
/// assert_eq!(best.value(&length), 30);
/// assert_eq!(best.value(&routes).len(), 2);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Routes {
    next: Vec<IntVar>,
    is_first: Vec<BoolVar>,
}

impl Model {
    /// Adds the variables for routes through so many stops. They mean nothing until
    /// [`Routes::are_served`] holds.
    pub fn routes(&mut self, name: impl Into<String>, stops: usize) -> Routes {
        let name = name.into();

        let mut next = Vec::new();
        for stop in 1..=stops {
            next.push(self.int(format!("{name}.next[{stop}]"), 0..=stops));
        }

        let mut is_first = Vec::new();
        for stop in 1..=stops {
            is_first.push(self.bool(format!("{name}.is_first[{stop}]")));
        }
        Routes { next, is_first }
    }
}

impl Routes {
    /// The constraint that each stop is on just one of at most so many routes, and that the demands
    /// on none come to more than the capacity. There is a demand for each stop, and none is
    /// negative.
    pub fn are_served(
        &self,
        vehicles: usize,
        capacity: i64,
        demands: impl IntoIterator<Item = i64>,
    ) -> Constraint {
        routes(&self.next, &self.is_first, vehicles, capacity, demands)
    }

    /// The place that comes after a stop.
    ///
    /// # Panics
    ///
    /// If there is no such stop.
    pub fn next(&self, stop: usize) -> IntVar {
        self.next[stop - 1]
    }

    /// Whether a vehicle comes to a stop straight from the depot.
    ///
    /// # Panics
    ///
    /// If there is no such stop.
    pub fn is_first(&self, stop: usize) -> BoolVar {
        self.is_first[stop - 1]
    }

    /// How many routes there are.
    pub fn count(&self) -> Expr {
        sum(&self.is_first)
    }

    /// The total of a distance, or any other cost, from each place on a route to the next.
    pub fn length(&self, mut distance: impl FnMut(usize, usize) -> i64) -> Expr {
        let mut total = Expr::default();
        for from in self.stops() {
            let onward = self.step_from(from, &mut distance);
            let from_depot = distance(DEPOT, from) * self.is_first(from);
            total += onward + from_depot;
        }
        total
    }

    pub(super) fn stops(&self) -> RangeInclusive<usize> {
        1..=self.next.len()
    }

    /// The step from a stop to the place after it.
    pub(super) fn step_from(&self, stop: usize, step: &mut dyn FnMut(usize, usize) -> i64) -> Expr {
        let steps = (0..=self.next.len()).map(|to| if to == stop { 0 } else { step(stop, to) });
        item_at(listed(steps), self.next(stop).into())
    }

    /// The stops of each route, given the variables' values. A route that never gets home is cut off.
    pub(crate) fn read_by(&self, value: impl Fn(IntVar) -> i64) -> Vec<Vec<usize>> {
        let stops = self.next.len();
        let mut routes = Vec::new();
        for first in 1..=stops {
            if value(self.is_first(first).into()) != 1 {
                continue;
            }

            let mut route = Vec::new();
            let mut place = first;
            while place != DEPOT && route.len() < stops {
                route.push(place);
                place = value(self.next(place)) as usize;
            }
            routes.push(route);
        }
        routes
    }
}

/// As [`Routes::are_served`], on terms of your own. For each stop from 1 on, there is the place
/// after it, whether it is the first of a route, and its demand.
pub fn routes(
    next: impl IntoIterator<Item = impl Into<Expr>>,
    is_first: impl IntoIterator<Item = impl Into<Expr>>,
    vehicles: usize,
    capacity: i64,
    demands: impl IntoIterator<Item = i64>,
) -> Constraint {
    let next = listed(next);
    let is_first = listed(is_first);
    let depot_demand = 0;
    let demands = Vec::from_iter([depot_demand].into_iter().chain(demands));
    if demands.iter().any(|&demand| demand < 0) {
        return Constraint::faulty("has a negative demand");
    }

    let check = Fault::unless_equal(next.len(), is_first.len())
        .and(Fault::unless_equal(next.len(), demands.len() - 1));
    let fleet = Fleet { vehicles: vehicles.min(demands.len()), capacity, demands };
    Constraint::checked_global(
        "routes",
        Global::Routes { next, is_first, fleet: Arc::new(fleet) },
        check,
    )
}
