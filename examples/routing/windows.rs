//! Limits on what accumulates along a route: time windows, and a route's greatest length.

use std::ops::RangeInclusive;

use crate::fields::{Fields, Word};

/// Times are rounded to so many decimals, unless the legs have more.
const MOST_DECIMALS_OF_A_TIME: u32 = 6;

/// One limit, in whole units that are fine enough for both its own numbers and the legs.
#[derive(Debug)]
pub(crate) struct Windows {
    /// What a message calls the limit.
    pub(crate) name: &'static str,
    /// For each node, when its service may start.
    pub(crate) of_node: Vec<RangeInclusive<i64>>,
    service: Vec<i64>,
    units_in_a_legs_unit: i64,
}

impl Windows {
    /// There is a window and a service time for each node, in the file's own unit.
    pub(crate) fn new(
        name: &'static str,
        windows: &[RangeInclusive<f64>],
        service: &[f64],
        decimals_of_legs: u32,
    ) -> Self {
        let mut times = service.to_vec();
        times.extend(windows.iter().flat_map(|window| [*window.start(), *window.end()]));
        let scale = |decimals: u32| 10_f64.powi(decimals as i32);
        let loses_nothing = |&decimals: &u32| {
            times.iter().all(|&time| (time * scale(decimals)).round() / scale(decimals) == time)
        };
        let most = MOST_DECIMALS_OF_A_TIME.max(decimals_of_legs);
        let decimals = (decimals_of_legs..most).find(loses_nothing).unwrap_or(most);

        let units = |time: &f64| (time * scale(decimals)).round() as i64;
        Self {
            name,
            of_node: windows.iter().map(|open| units(open.start())..=units(open.end())).collect(),
            service: service.iter().map(units).collect(),
            units_in_a_legs_unit: 10_i64.pow(decimals - decimals_of_legs),
        }
    }

    /// The service at a node, and then a leg from there.
    pub(crate) fn step(&self, from: usize, leg: i64) -> i64 {
        self.service[from] + leg * self.units_in_a_legs_unit
    }

    /// Whether a route with just this stop keeps to the limit, given its two legs.
    pub(crate) fn allow_alone(&self, depot: usize, stop: usize, [out, back]: [i64; 2]) -> bool {
        let arrival = self.of_node[depot].start() + self.step(depot, out);
        let start = arrival.max(*self.of_node[stop].start());
        let home = start.saturating_add(self.step(stop, back));
        start <= *self.of_node[stop].end() && home <= *self.of_node[depot].end()
    }
}

/// The window from one word to another.
pub(crate) fn window(opens: Word<'_>, closes: Word<'_>) -> Result<RangeInclusive<f64>, String> {
    let window = opens.amount()?..=closes.amount()?;
    if window.is_empty() {
        return Err(closes.is_not(&format!("a window that closes at {} or later", opens.text)));
    }
    Ok(window)
}

/// The limits that a TSPLIB or CVRPLIB file has.
pub(crate) fn read(
    fields: &Fields<'_>,
    nodes: usize,
    depot: usize,
    decimals_of_legs: u32,
) -> Result<Vec<Windows>, String> {
    let mut limits = Vec::new();
    if let Some(section) = fields.get("TIME_WINDOW_SECTION") {
        let mut windows = Vec::new();
        for row in section.by_node(nodes, 2)? {
            windows.push(window(row[0], row[1])?);
        }
        let service = service_times(fields, nodes, depot)?;
        limits.push(Windows::new("the time windows", &windows, &service, decimals_of_legs));
    }

    for key in ["DISTANCE", "VEHICLES_MAX_DISTANCE"] {
        let Some(field) = fields.get(key) else { continue };
        let windows = vec![0.0..=field.exactly(1)?[0].amount()?; nodes];
        // The sets that have `DISTANCE` count the service in it.
        let service =
            if key == "DISTANCE" { service_times(fields, nodes, depot)? } else { vec![0.0; nodes] };
        limits.push(Windows::new(key, &windows, &service, decimals_of_legs));
    }
    Ok(limits)
}

fn service_times(fields: &Fields<'_>, nodes: usize, depot: usize) -> Result<Vec<f64>, String> {
    match (fields.get("SERVICE_TIME"), fields.get("SERVICE_TIME_SECTION")) {
        (None, None) => Ok(vec![0.0; nodes]),
        (None, Some(section)) => {
            section.by_node(nodes, 1)?.iter().map(|row| row[0].amount()).collect()
        }
        (Some(field), None) => {
            let mut times = vec![field.exactly(1)?[0].amount()?; nodes];
            times[depot] = 0.0;
            Ok(times)
        }
        (Some(field), Some(_)) => {
            Err(field.error("and SERVICE_TIME_SECTION are both given: keep one"))
        }
    }
}
