//! The required routes and circuits, as the arcs between their places.

use crate::flat::{Flat, Fleet, Global, Reification, Statement};
use crate::store::IntVar;

/// The greatest total demand. No sum along a route can then overflow.
pub(crate) const LARGEST: i64 = 1 << 36;

/// Place 0 is the depot. In a circuit, that is the first node.
#[derive(Debug)]
pub(crate) struct RouteGraph {
    pub(crate) fleet: Fleet,
    /// The place after each stop, from place 1 on.
    next: Vec<IntVar>,
    departures: Departures,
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

    pub(crate) fn is_one_cycle(&self) -> bool {
        matches!(self.departures, Departures::Next(_))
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

    /// The graph of a required `routes`, `circuit` or `subcircuit`. `None` for any other constraint.
    pub(super) fn stated_by(flat: &Flat) -> Option<Self> {
        let Statement::Global(global) = &flat.statement else { return None };
        let (fleet, next, departures) = match global {
            _ if flat.reification != Reification::Required => return None,
            Global::Routes { next, is_first, fleet } => {
                (Fleet::clone(fleet), next.clone(), Departures::IsFirst(is_first.clone()))
            }
            Global::Circuit { next: successors } | Global::Subcircuit { next: successors } => {
                let (&after_depot, next) = successors.split_first()?;
                let fleet = Fleet { vehicles: 1, capacity: 0, demands: vec![0; successors.len()] };
                (fleet, next.to_vec(), Departures::Next(after_depot))
            }
            _ => return None,
        };
        (fleet.total_demand() <= LARGEST).then_some(Self { fleet, next, departures })
    }
}
