//! Reads the problem that a TSPLIB or CVRPLIB file states.

use crate::distances::{self, Distances};
use crate::fields::Fields;
use crate::fleet::{self, Fleet};
use crate::metric::Metric;
use crate::windows::{self, Windows};

/// The model's memory grows by the square of the number of nodes.
pub(crate) const MOST_NODES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// One round of every node, with nothing to carry.
    Tour,
    /// Vehicles come back to the depot.
    RoundTrips,
    /// Vehicles stay at their last stop.
    OpenRoutes,
}

/// Nodes count from 0 here, and from 1 in the file.
#[derive(Debug)]
pub(crate) struct Deliveries {
    pub(crate) name: Option<String>,
    pub(crate) kind: Kind,
    pub(crate) depot: usize,
    pub(crate) fleet: Option<Fleet>,
    pub(crate) capacity: i64,
    pub(crate) demands: Vec<i64>,
    pub(crate) distances: Distances,
    pub(crate) limits: Vec<Windows>,
    pub(crate) layout: Option<Layout>,
}

/// Where the nodes lie on a map.
#[derive(Debug)]
pub(crate) struct Layout {
    /// How far east, and how far north, each node is.
    pub(crate) points: Vec<[f64; 2]>,
    /// How the map differs from the distances, if it does.
    pub(crate) caveat: Option<&'static str>,
}

/// What the user says in place of the file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) vehicles: Option<usize>,
    pub(crate) decimals: Option<u32>,
}

impl Deliveries {
    /// The way home from an open route is not driven, and so is free.
    pub(crate) fn leg(&self, from: usize, to: usize) -> i64 {
        let is_driven = self.kind != Kind::OpenRoutes || to != self.depot;
        if is_driven { self.distances.legs[(from, to)] } else { 0 }
    }

    /// The nodes that a vehicle passes, with the depot.
    pub(crate) fn path(&self, stops: &[usize]) -> Vec<usize> {
        let mut path = [&[self.depot], stops].concat();
        if self.kind != Kind::OpenRoutes {
            path.push(self.depot);
        }
        path
    }
}

pub(crate) fn cvrplib(text: &str, overrides: Overrides) -> Result<Deliveries, String> {
    let fields = Fields::read(text)?;
    let kind = kind(&fields)?;
    let dimension = fields.required("DIMENSION")?;
    let nodes = dimension.whole_number()? as usize;
    if !(1..=MOST_NODES).contains(&nodes) {
        return Err(dimension.error(&format!("must be from 1 to {MOST_NODES}")));
    }

    let depot = depot(&fields, nodes)?;
    let distances = Distances::read(&fields, nodes, overrides.decimals)?;
    let mut deliveries = Deliveries {
        name: fields.get("NAME").map(|name| name.text()),
        kind,
        depot,
        fleet: Some(Fleet { vehicles: 1, source: "TYPE" }),
        capacity: 0,
        demands: vec![0; nodes],
        limits: windows::read(&fields, nodes, depot, distances.decimals)?,
        distances,
        layout: layout(&fields, nodes)?,
    };
    if kind == Kind::Tour {
        check_tour(&fields, overrides)?;
    } else {
        deliveries.capacity = fields.required("CAPACITY")?.whole_number()?;
        deliveries.demands = demands(&fields, nodes, depot)?;
        deliveries.fleet = match overrides.vehicles {
            Some(vehicles) => Some(Fleet { vehicles, source: "--vehicles" }),
            None => fleet::read(&fields)?,
        };
    }
    Ok(deliveries)
}

fn kind(fields: &Fields<'_>) -> Result<Kind, String> {
    let Some(field) = fields.get("TYPE") else {
        let has_loads = fields.get("CAPACITY").or(fields.get("DEMAND_SECTION")).is_some();
        return Ok(if has_loads { Kind::RoundTrips } else { Kind::Tour });
    };
    let name = field.keyword();
    let kind = match name.as_str() {
        "TSP" | "ATSP" | "TSPTW" => Kind::Tour,
        "CVRP" | "ACVRP" | "DCVRP" | "VRP" | "VRPTW" | "CVRPTW" => Kind::RoundTrips,
        "OVRP" => Kind::OpenRoutes,
        other => {
            let known = "CVRP, ACVRP, DCVRP, VRPTW, OVRP, TSP, ATSP and TSPTW";
            return Err(field.error(&format!("{other:?} is not supported: only {known} are")));
        }
    };
    if name.ends_with("TW") {
        fields.required("TIME_WINDOW_SECTION")?;
    }
    Ok(kind)
}

fn check_tour(fields: &Fields<'_>, overrides: Overrides) -> Result<(), String> {
    let cause = "does not fit a TSP, which has one vehicle and no loads";
    if let Some(field) = fields.get("CAPACITY").or(fields.get("DEMAND_SECTION")) {
        return Err(field.error(cause));
    }
    match (overrides.vehicles, fields.get("VEHICLES")) {
        (Some(vehicles), _) if vehicles != 1 => Err(format!("--vehicles {vehicles} {cause}")),
        (None, Some(field)) if field.whole_number()? != 1 => Err(field.error(cause)),
        _ => Ok(()),
    }
}

/// The first node, unless the file names another.
fn depot(fields: &Fields<'_>, nodes: usize) -> Result<usize, String> {
    let Some(section) = fields.get("DEPOT_SECTION") else { return Ok(0) };
    // TSPLIB ends the list with -1, and other writers do not.
    let depots = match section.words.split_last() {
        Some((end, depots)) if end.number() == Ok(-1.0) => depots,
        _ => &section.words,
    };
    match depots {
        [depot] => depot.node(nodes),
        [] => Err(section.error("names no depot")),
        _ => Err(section.error("names several depots, which are not supported")),
    }
}

fn demands(fields: &Fields<'_>, nodes: usize, depot: usize) -> Result<Vec<i64>, String> {
    let rows = fields.required("DEMAND_SECTION")?.by_node(nodes, 1)?;
    let mut demands = Vec::new();
    for row in &rows {
        demands.push(row[0].whole_number()?);
    }
    if demands[depot] > 0 {
        let expected = format!("a demand of 0 at the depot, node {}", depot + 1);
        return Err(rows[depot][0].is_not(&expected));
    }
    Ok(demands)
}

fn layout(fields: &Fields<'_>, nodes: usize) -> Result<Option<Layout>, String> {
    let kind = fields.required("EDGE_WEIGHT_TYPE")?.keyword();
    let Some(section) = fields.get("NODE_COORD_SECTION").or(fields.get("DISPLAY_DATA_SECTION"))
    else {
        return Ok(None);
    };
    let axes = match Metric::named(&kind) {
        Some(metric) => metric.axes,
        // Each node has its number, and then its coordinates.
        None if section.words.len() == nodes * 4 => 3,
        None => 2,
    };
    let caveat = match kind.as_str() {
        "EXPLICIT" => Some("Lengths come from the file's matrix, and not from this map."),
        "GEO" => Some("Longitude runs across and latitude up, so lengths are not to scale."),
        _ if axes == 3 => Some("The map leaves out the third coordinate."),
        _ => None,
    };

    let mut points = Vec::new();
    for [first, second, _] in distances::points(section, nodes, axes)? {
        // A point on the globe has its latitude first.
        points.push(if kind == "GEO" { [second, first] } else { [first, second] });
    }
    Ok(Some(Layout { points, caveat }))
}
