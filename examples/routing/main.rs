//! The shortest routes on which vehicles from a depot serve every customer.
//!
//! `cargo run --release --example routing [FILE] [--seconds 10] [--threads 1] [--svg MAP]` reads a CVRPLIB file, where `-`
//! is standard input. It prints the total length, with `optimal` if none is less, and then each route's stops. As in
//! CVRPLIB's solutions, a stop's number is one less than its node's.

#[path = "../support/input.rs"]
mod input;
#[path = "../support/limits.rs"]
mod limits;
mod map;
mod read;
#[path = "../support/mod.rs"]
mod support;

use std::io::Write;
use std::process::ExitCode;

use csp_core::Model;
use limits::{Answer, Arguments, Limits};
use read::Deliveries;

const TOWN: &str = "DIMENSION : 8
CAPACITY : 15
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 40 40  2 22 61  3 70 75  4 85 38  5 64 12  6 15 20  7 48 88  8 5 47
DEMAND_SECTION
1 0  2 4  3 7  4 5  5 6  6 8  7 3  8 5
DEPOT_SECTION
1 -1";

/// Each route's stops.
fn plan(deliveries: &Deliveries, limits: Limits) -> Answer<Vec<Vec<usize>>> {
    let Deliveries { vehicles, capacity, ref demands, ref distances, .. } = *deliveries;
    let mut model = Model::new();
    let routes = model.routes("route", demands.len() - 1);
    model.require(routes.are_served(vehicles, capacity, demands[1..].iter().copied()));
    let length = routes.length(|from, to| distances[from][to]);

    let search = limits.on(model.solver()?).minimize(&length)?;
    let (best, verdict) =
        limits::best_of(search)?.ok_or("the vehicles cannot carry the demands")?;
    Ok((format!("{}{verdict}", best.value(&length)), best.value(&routes)))
}

fn main() -> ExitCode {
    support::conclude(|out| {
        let arguments = Arguments::read(std::env::args_os().skip(1), &["--svg MAP"])?;
        let deliveries = read::cvrplib(&input::text_or(arguments.file.clone(), TOWN)?)?;
        let (headline, routes) = plan(&deliveries, arguments.limits)?;
        let drawn = arguments.draw(|| map::of(&routes, deliveries.points.as_deref()));
        writeln!(out, "{headline}")?;
        for (number, stops) in (1..).zip(routes) {
            writeln!(
                out,
                "Route #{number}: {}",
                Vec::from_iter(stops.iter().map(usize::to_string)).join(" ")
            )?;
        }
        Ok(drawn?)
    })
}

#[test]
fn no_way_to_drive_on_or_turn_back_is_shorter() {
    fn shortest(town: &Deliveries, at: usize, load: i64, left: u32) -> i64 {
        let fits = |&to: &usize| left >> to & 1 == 1 && load + town.demands[to] <= town.capacity;
        let on = (1..8).filter(fits).map(|to| {
            town.distances[at][to] + shortest(town, to, load + town.demands[to], left ^ 1 << to)
        });
        on.chain((at > 0).then(|| town.distances[at][0] + shortest(town, 0, 0, left)))
            .min()
            .unwrap_or(0)
    }
    let town = read::cvrplib(TOWN).unwrap();
    let (headline, routes) = plan(&town, Limits::NONE).unwrap();
    assert_eq!(headline, format!("{} optimal", shortest(&town, 0, 0, 0b1111_1110)));
    assert_eq!(routes.concat().iter().map(|it| 1 << it).sum::<u32>(), 0b1111_1110);
}
