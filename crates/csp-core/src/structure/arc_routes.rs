//! Routes as a mixed-integer model has them (Miller, Tucker and Zemlin, 1960). Each arc has a Boolean, and each stop has one arc
//! out, one arc in, and a *potential*: a load, a time or a place in the order.
//!
//! 1. An arc between two stops is a literal that puts one potential before another. So such arcs make no cycle.
//! 2. A stop is a potential with an equation for its arcs out, and one for its arcs in. Each may have one other literal,
//!    which is the arc to the depot, or from it.
//! 3. A stop's demand is its least gap from a stop before, and the potentials' range is the capacity.
//! 4. A limit on the arcs from the depot is the number of vehicles.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::precedences::{Precedence, implied_by_literals};
use super::routes::LARGEST;
use crate::domain::Domain;
use crate::flat::{FlatModel, Fleet, Global, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// The arcs are a table of all pairs.
const MOST_STOPS: usize = 2000;

#[derive(Debug)]
pub(crate) struct ArcRoutes {
    /// For each stop from place 1 on, the literal of its arc to each place. It is the constant 0 where there is none.
    pub(crate) arcs: Vec<Vec<IntVar>>,
    pub(crate) is_first: Vec<IntVar>,
    fleet: Fleet,
    /// The positions of the equations of step 2.
    pub(crate) equations: Vec<usize>,
}

/// An equation that makes just one of some literals true.
struct ExactlyOne {
    position: usize,
    literals: Vec<IntVar>,
}

struct Stop {
    potential: IntVar,
    leaving: ExactlyOne,
    arriving: ExactlyOne,
}

impl ArcRoutes {
    pub(crate) fn of(model: &FlatModel, budget: &mut Budget) -> Result<Option<Self>, StopReason> {
        budget.spend(8 * model.constraints.len())?;
        let precedences = implied_by_literals(model);
        if precedences.is_empty() {
            return Ok(None);
        }
        let stops = stops_of(model, &precedences, budget)?;
        if !(3..=MOST_STOPS).contains(&stops.len()) {
            return Ok(None);
        }
        budget.spend(16 * stops.len().pow(2))?;
        Ok(Self::through(&stops, &precedences, model))
    }

    /// `None` unless the equations agree on the arcs between the stops.
    fn through(
        stops: &[Stop],
        precedences: &FxHashMap<IntVar, Precedence>,
        model: &FlatModel,
    ) -> Option<Self> {
        let no_arc = IntVar::from(0);
        let places = FxHashMap::from_iter(stops.iter().map(|stop| stop.potential).zip(1..));
        let ends_of = |literal: &IntVar| {
            let precedence = precedences.get(literal)?;
            Some((*places.get(&precedence.earlier)?, *places.get(&precedence.later)?))
        };

        let mut arcs = vec![vec![no_arc; stops.len() + 1]; stops.len()];
        for (stop, place) in stops.iter().zip(1_usize..) {
            for literal in &stop.leaving.literals {
                let to =
                    ends_of(literal).filter(|&(from, _)| from == place).map_or(0, |(_, to)| to);
                if std::mem::replace(&mut arcs[place - 1][to], *literal) != no_arc {
                    return None;
                }
            }
        }

        let mut is_first = Vec::new();
        let mut demands = vec![0];
        for (stop, place) in stops.iter().zip(1_usize..) {
            let inner = FxHashSet::from_iter(
                arcs.iter().map(|own| own[place]).filter(|&arc| arc != no_arc),
            );
            let others = Vec::from_iter(
                stop.arriving.literals.iter().filter(|literal| !inner.contains(literal)),
            );
            if others.len() > 1 || inner.len() + others.len() != stop.arriving.literals.len() {
                return None;
            }
            is_first.push(others.first().map_or(no_arc, |&&literal| literal));
            demands.push(inner.iter().map(|arc| precedences[arc].gap).min().unwrap_or(0));
        }

        let capacity = capacity_for(stops, &demands, model)?;
        let mut fleet = Fleet { vehicles: vehicles_for(&is_first, model), capacity, demands };
        if fleet.total_demand() <= capacity || fleet.total_demand() > LARGEST {
            fleet.demands.fill(0);
            fleet.capacity = 0;
        }
        let equations =
            stops.iter().flat_map(|stop| [stop.leaving.position, stop.arriving.position]).collect();
        Some(Self { arcs, is_first, fleet, equations })
    }

    /// The places that one stop's arcs lead to.
    pub(crate) fn places_after(arcs: &[IntVar]) -> Domain {
        (0_i64..).zip(arcs).filter(|(_, arc)| !arc.is_constant()).map(|(place, _)| place).collect()
    }

    /// Ties the arcs to a variable for the place after each stop, and requires `routes` of those.
    pub(crate) fn require_of(&self, next: Vec<IntVar>, model: &mut FlatModel) {
        let origin = model.constraints[self.equations[0]].origin;
        for (arcs, &successor) in self.arcs.iter().zip(&next) {
            for (place, &arc) in (0_i64..).zip(arcs).filter(|(_, arc)| !arc.is_constant()) {
                model.add(
                    Statement::Member(successor, [place].into()),
                    Reification::Reified(arc),
                    origin,
                );
            }
        }
        let routes = Global::Routes {
            next,
            is_first: self.is_first.clone(),
            fleet: Arc::new(self.fleet.clone()),
        };
        model.add(Statement::Global(routes), Reification::Required, origin);
    }
}

/// Step 2, in the order of the equations for the arcs out.
fn stops_of(
    model: &FlatModel,
    precedences: &FxHashMap<IntVar, Precedence>,
    budget: &mut Budget,
) -> Result<Vec<Stop>, StopReason> {
    let mut leavings = Vec::new();
    let mut arrivals = FxHashMap::default();
    for (position, flat) in model.constraints.iter().enumerate() {
        let Some(mut literals) = flat.as_exactly_one(&model.variables) else { continue };
        budget.spend(16 * literals.len())?;
        literals.retain(|&literal| model.variables.only_value(literal) != Some(0));
        if literals.iter().any(|&literal| model.variables.width(literal) == 0) {
            continue;
        }
        let earlier = shared_end(&literals, |literal| Some(precedences.get(literal)?.earlier));
        let later = shared_end(&literals, |literal| Some(precedences.get(literal)?.later));
        let equation = ExactlyOne { position, literals };
        if let Some(potential) = earlier {
            leavings.push((potential, equation));
        } else if let Some(potential) = later {
            arrivals.insert(potential, equation);
        }
    }

    let mut stops = Vec::new();
    for (potential, leaving) in leavings {
        if let Some(arriving) = arrivals.remove(&potential) {
            stops.push(Stop { potential, leaving, arriving });
        }
    }
    Ok(stops)
}

/// The end that several literals have, and all but one at most.
fn shared_end(literals: &[IntVar], end_of: impl Fn(&IntVar) -> Option<IntVar>) -> Option<IntVar> {
    let mut candidates = literals.iter().take(2).filter_map(&end_of);
    candidates.find(|&end| {
        let count = literals.iter().filter(|literal| end_of(literal) == Some(end)).count();
        count > 1 && count + 1 >= literals.len()
    })
}

/// Step 3. A route's demand is at most its last potential, less what its first has beyond its own demand.
fn capacity_for(stops: &[Stop], demands: &[i64], model: &FlatModel) -> Option<i64> {
    let ranges = stops.iter().map(|stop| model.variables.bounds(stop.potential));
    let empty = ranges
        .clone()
        .zip(&demands[1..])
        .map(|(range, &demand)| range.low as i64 - demand)
        .min()?;
    let full = ranges.map(|range| range.high as i64).max()?;
    Some(full - empty)
}

/// Step 4.
fn vehicles_for(is_first: &[IntVar], model: &FlatModel) -> usize {
    let departures = FxHashSet::from_iter(is_first.iter().filter(|literal| !literal.is_constant()));
    let count = is_first.iter().filter(|literal| !literal.is_constant()).count();
    let mut vehicles = count as i128;
    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        let (sum, signs) = match &flat.statement {
            Statement::Linear(sum, Relation::AtMost) => (sum, &[1][..]),
            Statement::Linear(sum, Relation::Equal) => (sum, &[1, -1][..]),
            _ => continue,
        };
        for &sign in signs {
            let named = sum
                .terms
                .iter()
                .filter(|(weight, var)| *weight == sign && departures.contains(var));
            if named.count() == count && model.variables.fits_64_bits(sum) {
                // With no departure, the sum can be this far within its limit.
                let range = model.variables.range(sum);
                vehicles = vehicles.min(if sign == 1 { -range.low } else { range.high });
            }
        }
    }
    vehicles.max(0) as usize
}
