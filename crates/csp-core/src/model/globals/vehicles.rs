//! Vehicles that differ, and stops that may be skipped.
//!
//! The routes are joined into one *giant tour*. Its nodes are the stops, then a start for each
//! vehicle, then an end for each. An end leads to the next vehicle's start, and a stop that is
//! skipped leads to itself.

use std::ops::Range;
use std::sync::Arc;

use super::distinct::subcircuit;
use super::routes::DEPOT;
use crate::domain::Domain;
use crate::model::choice::Labelled;
use crate::model::functions::{item_at, listed};
use crate::model::{Choice, Constraint, Expr, Model, all, sum};
use crate::store::IntVar;

/// Vehicles that can be told apart, each with one round trip or none. They count from 0. The *depot*
/// is place 0, and the stops are the places from 1. A solution's [`value`](crate::Solution::value)
/// of it is each vehicle's stops.
///
/// A stop is visited at most once, and is optional until you require that it
/// [`is_served`](Self::is_served). If the vehicles are alike and every stop must be served,
/// [`Routes`](crate::Routes) is the smaller model.
///
/// ```
/// use csp_core::Model;
///
/// // The depot and three stops lie along one road.
/// let milestone: [i64; 4] = [0, 2, 9, -4];
/// let mut model = Model::new();
/// let vans = model.vehicles("van", 2, 3);
///
/// // Stops 1 and 3 must be served, and stop 2 is worth 10.
/// model.require(vans.is_served(1) & vans.is_served(3));
/// model.prefer(vans.is_served(2), 10);
///
/// // Van 0 is too wide for stop 3, and van 1 costs 5 to hire.
/// model.require(!vans.vehicle(3).is(Some(0)));
/// let hire = 5 * vans.is_used(1);
///
/// let length = vans.length(|from, to| (milestone[from] - milestone[to]).abs());
/// let cost = length + hire + model.penalty();
/// let best = model.solver()?.minimize(&cost)?.last().unwrap();
/// assert_eq!(best.value(&cost), 27);
/// assert_eq!(best.value(vans.vehicle(2)), None);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Vehicles {
    pub(super) nodes: TourNodes,
    /// For each node, the one after it.
    pub(super) next: Vec<IntVar>,
    vehicle_of_stop: Vec<Choice<Option<usize>>>,
}

/// How the nodes of a giant tour are numbered.
#[derive(Clone, Copy, Debug)]
pub(super) struct TourNodes {
    stop_count: usize,
    vehicle_count: usize,
}

impl TourNodes {
    pub(super) fn stops(self) -> Range<usize> {
        0..self.stop_count
    }

    pub(super) fn starts(self) -> Range<usize> {
        self.stop_count..self.stop_count + self.vehicle_count
    }

    pub(super) fn ends(self) -> Range<usize> {
        self.starts().end..self.starts().end + self.vehicle_count
    }

    pub(super) fn all(self) -> Range<usize> {
        0..self.ends().end
    }

    /// The nodes that a vehicle drives on from: the stops and the starts.
    pub(super) fn departures(self) -> Range<usize> {
        0..self.starts().end
    }

    fn of_stop(self, stop: usize) -> usize {
        assert!((1..=self.stop_count).contains(&stop), "there is no stop {stop}");
        stop - 1
    }

    fn start_of(self, vehicle: usize) -> usize {
        assert!(vehicle < self.vehicle_count, "there is no vehicle {vehicle}");
        self.stop_count + vehicle
    }

    fn end_of(self, vehicle: usize) -> usize {
        self.start_of(vehicle) + self.vehicle_count
    }

    /// The vehicle of a start or an end.
    fn vehicle_at(self, node: usize) -> usize {
        (node - self.stop_count) % self.vehicle_count
    }

    pub(super) fn place(self, node: usize) -> usize {
        if self.stops().contains(&node) { node + 1 } else { DEPOT }
    }

    /// A node's name stays the same when stops or vehicles are added, and its number does not.
    pub(super) fn name(self, node: usize) -> String {
        if self.stops().contains(&node) {
            return self.place(node).to_string();
        }
        let side = if self.starts().contains(&node) { "start" } else { "end" };
        format!("{side} {}", self.vehicle_at(node))
    }

    fn successors(self, node: usize) -> Domain {
        if self.vehicle_count == 0 {
            return [node].into();
        }
        if self.stops().contains(&node) {
            return Domain::from(self.stops()).union(self.ends());
        }
        let vehicle = self.vehicle_at(node);
        if self.starts().contains(&node) {
            return Domain::from(self.stops()).union([self.end_of(vehicle)]);
        }
        [self.start_of((vehicle + 1) % self.vehicle_count)].into()
    }
}

impl Model {
    /// Adds so many [`Vehicles`] and stops, with the constraints that make their routes round trips.
    pub fn vehicles(&mut self, name: impl Into<String>, count: usize, stops: usize) -> Vehicles {
        let name = name.into();
        let nodes = TourNodes { stop_count: stops, vehicle_count: count };

        let node_names: Arc<[String]> = nodes.all().map(|node| nodes.name(node)).collect();
        let mut next = Vec::new();
        for node in nodes.all() {
            let name = format!("{name}.next[{}]", node_names[node]);
            next.push(self.labelled_int(name, &node_names, nodes.successors(node)));
        }
        self.require(subcircuit(&next)).named(format!("{name}.next"));

        // `None` comes first, since a skipped stop has the least value of each of its variables.
        let options = Labelled::new([None].into_iter().chain((0..count).map(Some)).collect());
        let mut vehicle_of_node = Vec::new();
        for node in nodes.all() {
            let positions = if nodes.stops().contains(&node) {
                Domain::from(0..=count)
            } else {
                Domain::from([1 + nodes.vehicle_at(node)])
            };
            let name = format!("{name}.vehicle[{}]", node_names[node]);
            vehicle_of_node.push(self.choice_among(name, &options, positions));
        }

        let vehicles = Vehicles { nodes, next, vehicle_of_stop: vehicle_of_node[..stops].to_vec() };
        let labels = Vec::from_iter(vehicle_of_node.iter().map(Choice::index));
        self.require(vehicles.pass_on(&labels)).named(format!("{name}.vehicle"));
        vehicles
    }
}

impl Vehicles {
    /// The constraint that some vehicle visits a stop. Require it, or [`prefer`](Model::prefer) it at
    /// the price of skipping the stop.
    ///
    /// # Panics
    ///
    /// If there is no such stop.
    pub fn is_served(&self, stop: usize) -> Constraint {
        !self.is_skipped(self.nodes.of_stop(stop))
    }

    /// The vehicle that serves a stop, or `None` if the stop is skipped.
    ///
    /// # Panics
    ///
    /// If there is no such stop.
    pub fn vehicle(&self, stop: usize) -> &Choice<Option<usize>> {
        &self.vehicle_of_stop[self.nodes.of_stop(stop)]
    }

    /// The constraint that a vehicle has a stop. Times a price, it is the vehicle's fixed cost.
    ///
    /// # Panics
    ///
    /// If there is no such vehicle.
    pub fn is_used(&self, vehicle: usize) -> Constraint {
        !self.next[self.nodes.start_of(vehicle)].equals(self.nodes.end_of(vehicle))
    }

    /// The place that comes after a stop, which is the stop itself if that is skipped.
    ///
    /// # Panics
    ///
    /// If there is no such stop.
    pub fn next(&self, stop: usize) -> Expr {
        let places = self.nodes.all().map(|node| self.nodes.place(node));
        self.at_successor(self.nodes.of_stop(stop), places)
    }

    /// The total of a distance, or any other cost, from each place on a route to the next. A vehicle
    /// with no stop adds nothing.
    pub fn length(&self, mut distance: impl FnMut(usize, usize) -> i64) -> Expr {
        sum(self.nodes.departures().map(|node| self.step_from(node, &mut distance)))
    }

    pub(super) fn is_skipped(&self, node: usize) -> Constraint {
        self.next[node].equals(node)
    }

    /// The item of the node after this one. There is an item for each node.
    pub(super) fn at_successor(
        &self,
        node: usize,
        items: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Expr {
        item_at(listed(items), self.next[node].into())
    }

    /// The step from a node's place to that of its successor, or 0 if the two are one place.
    pub(super) fn step_from(&self, node: usize, step: &mut dyn FnMut(usize, usize) -> i64) -> Expr {
        let from = self.nodes.place(node);
        let places = self.nodes.all().map(|successor| self.nodes.place(successor));
        self.at_successor(node, places.map(|to| if to == from { 0 } else { step(from, to) }))
    }

    /// Each node has the label of the one before it on its route, and a skipped stop has 0. That also
    /// brings each vehicle to its own end.
    fn pass_on(&self, labels: &[IntVar]) -> Constraint {
        let mut rules = Vec::new();
        for node in self.nodes.departures() {
            rules.push(self.at_successor(node, labels).equals(labels[node]));
        }
        for node in self.nodes.stops() {
            rules.push(self.is_skipped(node).implies(labels[node].at_most(0)));
        }
        all(rules)
    }

    /// The stops of each vehicle, given the variables' values. A route that never gets home is cut off.
    pub(crate) fn read_by(&self, value: impl Fn(IntVar) -> i64) -> Vec<Vec<usize>> {
        let stops = self.nodes.stops();
        let mut routes = Vec::new();
        for start in self.nodes.starts() {
            let mut route = Vec::new();
            let mut node = value(self.next[start]) as usize;
            while stops.contains(&node) && route.len() < stops.len() {
                route.push(self.nodes.place(node));
                node = value(self.next[node]) as usize;
            }
            routes.push(route);
        }
        routes
    }
}
