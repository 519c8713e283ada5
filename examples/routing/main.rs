//! The shortest routes on which vehicles from a depot serve every customer.
//!
//! `cargo run --release --example routing [FILE] [--seconds 10] [--threads 1] [--svg MAP]` reads a
//! CVRPLIB, TSPLIB or Solomon file, where `-` is standard input. It prints the total length, with `optimal`
//! if none is less, and then each route's stops. As in CVRPLIB's solutions, a stop's number is one
//! less than its node's.
//!
//! `--vehicles N` replaces the file's fleet. `--decimals N` rounds each leg to so many decimals,
//! where most files round it to a whole number, and Solomon's down to tenths.

mod distances;
mod fields;
mod fleet;
#[path = "../support/input.rs"]
mod input;
mod labels;
#[path = "../support/limits.rs"]
mod limits;
mod map;
mod metric;
mod read;
mod solomon;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/svg.rs"]
mod svg;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod window_tests;
mod windows;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::Model;
use fleet::Fleet;
use limits::{Arguments, Best, Limits};
use read::{Deliveries, Overrides};

const TOWN: &str = "DIMENSION : 8
CAPACITY : 15
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 40 40  2 22 61  3 70 75  4 85 38  5 64 12  6 15 20  7 48 88  8 5 47
DEMAND_SECTION
1 0  2 4  3 7  4 5  5 6  6 8  7 3  8 5
DEPOT_SECTION
1 -1";

struct Plan {
    /// The total length, and whether that is optimal.
    headline: String,
    /// The stops of each route.
    routes: Vec<Vec<usize>>,
}

fn plan(deliveries: &Deliveries, limits: Limits) -> Result<Plan, Box<dyn Error>> {
    // The model's place 0 is the depot, wherever the file lists that.
    let mut node_at = Vec::from_iter(0..deliveries.demands.len());
    node_at.swap(0, deliveries.depot);
    let stops = &node_at[1..];
    let leg = |from: usize, to: usize| deliveries.leg(node_at[from], node_at[to]);

    let mut model = Model::new();
    let routes = model.routes("route", stops.len());

    // The fleet serves every stop, and no vehicle carries more than its capacity.
    let vehicles = deliveries.fleet.map_or(stops.len(), |fleet| fleet.vehicles);
    let demands = stops.iter().map(|&node| deliveries.demands[node]);
    model.require(routes.are_served(vehicles, deliveries.capacity, demands));

    // Each route keeps to the time windows, and to any limit on its length.
    for limit in &deliveries.limits {
        let window = |place: usize| limit.of_node[node_at[place]].clone();
        let step = |from, to| limit.step(node_at[from], leg(from, to));
        routes.accumulate(&mut model, limit.name, window, step);
    }

    // The routes are as short as can be.
    let length = routes.length(leg);
    let search = limits.on(model.solver()?).minimize(&length)?;
    let Best { solution, verdict } =
        limits::best_of(search)?.ok_or_else(|| why_no_plan(deliveries))?;

    let headline = deliveries.distances.written(solution.value(&length)) + verdict;
    let mut nodes_of_each_route = Vec::new();
    for places in solution.value(&routes) {
        nodes_of_each_route.push(places.into_iter().map(|place| node_at[place]).collect());
    }
    Ok(Plan { headline, routes: nodes_of_each_route })
}

fn why_no_plan(deliveries: &Deliveries) -> String {
    if deliveries.limits.is_empty() {
        return "the vehicles cannot carry the demands".into();
    }
    let names = Vec::from_iter(deliveries.limits.iter().map(|limit| limit.name));
    let verdict = format!("no routes keep to the capacity and {}", names.join(" and "));

    let depot = deliveries.depot;
    for stop in (0..deliveries.demands.len()).filter(|&node| node != depot) {
        let legs = [deliveries.leg(depot, stop), deliveries.leg(stop, depot)];
        let is_in_reach =
            deliveries.limits.iter().all(|limit| limit.allow_alone(depot, stop, legs));
        if !is_in_reach || deliveries.demands[stop] > deliveries.capacity {
            return format!("{verdict}: stop {stop} cannot be served even by a vehicle of its own");
        }
    }
    match deliveries.fleet {
        Some(Fleet { vehicles, .. }) => format!("{verdict} with a fleet of {vehicles}"),
        None => verdict,
    }
}

fn read_any(text: &str, overrides: Overrides) -> Result<Deliveries, String> {
    if text.trim().is_empty() {
        return Err("the file is empty".into());
    }
    if solomon::is_format_of(text) {
        solomon::read(text, overrides)
    } else {
        read::cvrplib(text, overrides)
    }
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let flags = ["--svg MAP", "--vehicles N", "--decimals N"];
        let arguments = Arguments::read(std::env::args_os().skip(1), &flags)?;
        let overrides = Overrides {
            vehicles: arguments.number("--vehicles", 1..=1_000_000)?,
            decimals: arguments.number("--decimals", 0..=distances::MOST_DECIMALS)?,
        };
        let text = input::text_or(arguments.file.clone(), TOWN)?;
        let deliveries = read_any(&text, overrides)?;
        if let Some(Fleet { vehicles, source: source @ ("NAME" | "COMMENT") }) = deliveries.fleet {
            let note = format!("{source} gives a fleet of {vehicles}; --vehicles N replaces it");
            writeln!(std::io::stderr(), "note: {note}")?;
        }

        let Plan { headline, routes } = plan(&deliveries, arguments.limits)?;

        // The routes are printed even if their map cannot be written.
        let drawn = arguments.draw(|| map::of(&deliveries, &routes, &headline));
        writeln!(out, "{headline}")?;
        for (number, stops) in (1..).zip(routes) {
            let stops = Vec::from_iter(stops.iter().map(usize::to_string));
            writeln!(out, "Route #{number}: {}", stops.join(" "))?;
        }
        Ok(drawn?)
    })
}
