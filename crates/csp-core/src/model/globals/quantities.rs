//! What accumulates along a route, such as time, load or length.

use super::routes::{DEPOT, Routes};
use super::vehicles::Vehicles;
use crate::domain::Domain;
use crate::model::functions::{item_at, listed};
use crate::model::{Constraint, Expr, Model, all};
use crate::store::IntVar;

/// Something that accumulates along each route, such as time, load or length. Others call it a
/// dimension or a resource. [`Routes::accumulate`] and [`Vehicles::accumulate`] make one.
///
/// From a place to the next it grows by *at least* the step between them, as time does when a
/// vehicle may wait. So where there is slack, a solution has any of the values that fit, and not
/// always the least. A limit from above is exact, and one from below is met by waiting.
///
/// A stop that is skipped has the least value of its window. A further rule that forbids that value
/// makes the stop compulsory, unless you write it as `vehicles.is_served(stop).implies(rule)`.
///
/// ```
/// use csp_core::Model;
///
/// // The depot and two stops lie along one road, and a mile takes a minute.
/// let milestone: [i64; 3] = [0, 5, 20];
/// let minutes = |from: usize, to: usize| (milestone[from] - milestone[to]).abs();
/// let open = [0..=60, 30..=40, 0..=25];
///
/// let mut model = Model::new();
/// let routes = model.routes("route", 2);
/// model.require(routes.are_served(1, 0, [0, 0]));
/// let time = routes.accumulate(&mut model, "time", |place| open[place].clone(), minutes);
///
/// let best = model.solver()?.minimize(time.at(1))?.last().unwrap();
/// assert_eq!(best.value(&routes), [[2, 1]]);
/// assert_eq!(best.value(time.at(1)), 35);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Quantity {
    at_stops: Vec<IntVar>,
    /// By vehicle. This list and the next are empty for `Routes`.
    at_starts: Vec<IntVar>,
    at_ends: Vec<IntVar>,
}

impl Quantity {
    /// The value at a stop, after the step that leads there. For time, it is when the service starts.
    ///
    /// # Panics
    ///
    /// If there is no such stop.
    pub fn at(&self, stop: usize) -> IntVar {
        assert!((1..=self.at_stops.len()).contains(&stop), "there is no stop {stop}");
        self.at_stops[stop - 1]
    }

    /// The value with which one of some [`Vehicles`] leaves the depot.
    ///
    /// # Panics
    ///
    /// If there is no such vehicle. Those of [`Routes`] have no numbers.
    pub fn at_start(&self, vehicle: usize) -> IntVar {
        of_vehicle(&self.at_starts, vehicle)
    }

    /// The value with which one of some [`Vehicles`] is back at the depot. Limit it to give the vehicle
    /// its own capacity, range or end of shift.
    ///
    /// # Panics
    ///
    /// As [`at_start`](Self::at_start) does.
    pub fn at_end(&self, vehicle: usize) -> IntVar {
        of_vehicle(&self.at_ends, vehicle)
    }
}

fn of_vehicle(vars: &[IntVar], vehicle: usize) -> IntVar {
    assert!(!vars.is_empty(), "only the vehicles of `Model::vehicles` have numbers");
    assert!(vehicle < vars.len(), "there is no vehicle {vehicle}");
    vars[vehicle]
}

impl Routes {
    /// Adds a [`Quantity`] to the model, with its constraints. At each place it is within that place's
    /// `window`, and from a place to the next it grows by the `step` between them or more. The depot's
    /// window holds for leaving and for coming back. An empty window is an error in the model.
    pub fn accumulate<D: Into<Domain>>(
        &self,
        model: &mut Model,
        name: impl Into<String>,
        mut window: impl FnMut(usize) -> D,
        mut step: impl FnMut(usize, usize) -> i64,
    ) -> Quantity {
        let name = name.into();
        let depot_window = window(DEPOT).into();
        let mut at_stops = Vec::new();
        for stop in self.stops() {
            at_stops.push(model.int(format!("{name}[{stop}]"), window(stop)));
        }

        model.require(self.accumulation(&at_stops, &depot_window, &mut step)).named(name);
        Quantity { at_stops, at_starts: Vec::new(), at_ends: Vec::new() }
    }

    /// A vehicle may wait, so it loses nothing if it leaves at the depot's least value and is back at
    /// the greatest.
    fn accumulation(
        &self,
        at_stops: &[IntVar],
        depot_window: &Domain,
        step: &mut dyn FnMut(usize, usize) -> i64,
    ) -> Constraint {
        if depot_window.overflowed() {
            return Constraint::faulty("has a window at the depot that does not fit 64 bits");
        }
        if depot_window.is_empty() {
            return Constraint::faulty("has an empty window at the depot");
        }
        let (on_leaving, on_return) = depot_window.bounds();
        let at_places = [&[on_return.into()], at_stops].concat();

        let mut rules = Vec::new();
        for stop in self.stops() {
            let from_depot = Expr::from(on_leaving) + step(DEPOT, stop);
            rules.push(self.is_first(stop).implies(at_places[stop].at_least(from_depot)));

            let at_successor = item_at(listed(&at_places), self.next(stop).into());
            rules.push(at_successor.at_least(at_places[stop] + self.step_from(stop, step)));
        }
        all(rules)
    }
}

impl Vehicles {
    /// Adds a [`Quantity`] to the model, as [`Routes::accumulate`] does. It also has a variable for
    /// each vehicle's start and end.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let weight = [0, 7, 2];
    /// let mut model = Model::new();
    /// let vans = model.vehicles("van", 2, 2);
    /// model.require(vans.is_served(1) & vans.is_served(2));
    ///
    /// // Van 0 carries 3, and van 1 carries 8.
    /// let load = vans.accumulate(&mut model, "load", |_| 0..=8, |_, to| weight[to]);
    /// model.require(load.at_end(0).at_most(3));
    ///
    /// let solution = model.solver()?.solve().into_result()?;
    /// assert_eq!(solution.value(&vans), [[2], [1]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn accumulate<D: Into<Domain>>(
        &self,
        model: &mut Model,
        name: impl Into<String>,
        mut window: impl FnMut(usize) -> D,
        mut step: impl FnMut(usize, usize) -> i64,
    ) -> Quantity {
        let name = name.into();
        let nodes = self.nodes;
        let mut rules = Vec::new();

        let mut at_nodes = Vec::new();
        for node in nodes.all() {
            let window: Domain = window(nodes.place(node)).into();
            let value = model.int(format!("{name}[{}]", nodes.name(node)), &window);
            at_nodes.push(value);

            // Otherwise a plan would be a solution once for each value of a stop that it skips.
            if nodes.stops().contains(&node)
                && let Some(least) = window.values().next()
            {
                rules.push(self.is_skipped(node).implies(value.at_most(least)));
            }
        }

        for node in nodes.departures() {
            let after_step = at_nodes[node] + self.step_from(node, &mut step);
            rules.push(self.at_successor(node, &at_nodes).at_least(after_step));
        }
        model.require(all(rules)).named(name);

        Quantity {
            at_stops: at_nodes[nodes.stops()].to_vec(),
            at_starts: at_nodes[nodes.starts()].to_vec(),
            at_ends: at_nodes[nodes.ends()].to_vec(),
        }
    }
}
