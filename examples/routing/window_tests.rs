//! Time windows and limits on a route's length, in both formats.

use fastrand::Rng;

use super::read::Overrides;
use super::{Limits, Plan, plan, read_any};

/// The direct leg from 1 to 2 is 14.14, so their windows decide whether one vehicle can serve both.
const SOLOMON: &str = "CORNER

VEHICLE
NUMBER     CAPACITY
  2         50

CUSTOMER
CUST NO.  XCOORD.  YCOORD.  DEMAND  READY TIME  DUE DATE  SERVICE TIME

    0      0        0         0        0          100        0
    1     10        0         5        0           10        3
    2      0       10         5       20           28        3
";

const VRPLIB: &str = "TYPE : VRPTW\nDIMENSION : 3\nCAPACITY : 50\nSERVICE_TIME : 3
EDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 10 0\n3 0 10
DEMAND_SECTION\n1 0\n2 5\n3 5\nTIME_WINDOW_SECTION\n1 0 100\n2 0 10\n3 20 27";

/// The headline, or else the error.
fn answer(text: &str) -> String {
    answer_with(text, Overrides::default())
}

fn answer_with(text: &str, overrides: Overrides) -> String {
    match read_any(text, overrides).map(|deliveries| plan(&deliveries, Limits::NONE)) {
        Ok(Ok(Plan { headline, .. })) => headline,
        Ok(Err(error)) => error.to_string(),
        Err(error) => error,
    }
}

#[derive(Clone, Copy)]
struct Customer {
    x: i64,
    y: i64,
    demand: i64,
    ready: i64,
    due: i64,
}

const DEPOT: Customer = Customer { x: 15, y: 15, demand: 0, ready: 0, due: 110 };
const CAPACITY: i64 = 15;
const SERVICE: i64 = 5;

/// The least length in tenths, of every way to drive on or to turn back. `free_at` is in tenths too.
fn shortest(at: Customer, free_at: i64, load: i64, unserved: &[Customer]) -> Option<i64> {
    let leg = |to: Customer| (100 * ((at.x - to.x).pow(2) + (at.y - to.y).pow(2))).isqrt();
    let mut lengths = Vec::new();
    for (position, &next) in unserved.iter().enumerate() {
        let start = (free_at + leg(next)).max(10 * next.ready);
        if start <= 10 * next.due && load + next.demand <= CAPACITY {
            let rest = [&unserved[..position], &unserved[position + 1..]].concat();
            let onward = shortest(next, start + 10 * SERVICE, load + next.demand, &rest);
            lengths.extend(onward.map(|onward| leg(next) + onward));
        }
    }
    if load > 0 && free_at + leg(DEPOT) <= 10 * DEPOT.due {
        let others = if unserved.is_empty() { Some(0) } else { shortest(DEPOT, 0, 0, unserved) };
        lengths.extend(others.map(|others| leg(DEPOT) + others));
    }
    lengths.into_iter().min()
}

#[test]
fn no_routes_that_keep_to_the_windows_are_shorter() {
    let mut times_that_windows_cost = 0;
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let mut text = "VEHICLE\n6 15\nCUSTOMER\n0 15 15 0 0 110 0\n".to_string();
        let mut customers = Vec::new();
        for number in 1..=6 {
            let [x, y, demand, ready] = [0..30, 0..30, 1..7, 10..70].map(|range| rng.i64(range));
            let due = ready + 12;
            text += &format!("{number} {x} {y} {demand} {ready} {due} {SERVICE}\n");
            customers.push(Customer { x, y, demand, ready, due });
        }

        let tenths = shortest(DEPOT, 0, 0, &customers).unwrap();
        assert_eq!(answer(&text), format!("{}.{} optimal", tenths / 10, tenths % 10));

        let always_open = customers.iter().map(|&own| Customer { ready: 0, due: 110, ..own });
        let without_windows = shortest(DEPOT, 0, 0, &Vec::from_iter(always_open));
        times_that_windows_cost += usize::from(without_windows < Some(tenths));
    }
    assert!(times_that_windows_cost >= 5);
}

#[test]
fn solomons_legs_are_rounded_down_to_tenths() {
    assert_eq!(answer(SOLOMON), "34.1 optimal");
    assert_eq!(answer(&SOLOMON.replace("28", "27.1")), "34.1 optimal");
    assert_eq!(answer(&SOLOMON.replace("28", "27.09")), "40.0 optimal");

    let precise = Overrides { vehicles: None, decimals: Some(3) };
    assert_eq!(answer_with(SOLOMON, precise), "34.142 optimal");
    assert_eq!(answer_with(&SOLOMON.replace("28", "27.1"), precise), "40.000 optimal");
}

#[test]
fn solomons_files_read_alike_however_they_are_laid_out() {
    let spreadsheet = Vec::from_iter(
        SOLOMON.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(";") + ";;"),
    );
    let fleet = "VEHICLE\nNUMBER     CAPACITY\n  2         50";
    for text in [
        spreadsheet.join("\n"),
        SOLOMON.to_lowercase(),
        format!("Vehicle routes for 3 May\n# a note\n{SOLOMON}EOF"),
        SOLOMON.replace(fleet, "VEHICLE NUMBER: 2\nCAPACITY: 50"),
        SOLOMON.replace(fleet, "CAPACITY 50\nNUMBER 2"),
        SOLOMON.replace("CUSTOMER\n", "").replace(" 5 ", " 5.00 "),
        SOLOMON.replace("\n    2 ", "\n3 ").replace("\n    1 ", "\n2 ").replace("\n    0 ", "\n1 "),
    ] {
        assert_eq!(answer(&text), "34.1 optimal", "{text}");
    }
}

#[test]
fn a_fault_in_solomons_file_is_named() {
    for (right, wrong, error) in [
        ("  2         50", "2", "line 3: VEHICLE should have 2 numbers"),
        ("  2         50", "2 lots", "line 5: expected a whole number"),
        ("VEHICLE\nNUMBER     CAPACITY", "", "there is no VEHICLE"),
        ("READY TIME  DUE DATE", "DUE DATE  READY TIME", "line 8: the columns should be"),
        ("28        3", "28", "line 12: a customer should have 7 numbers, but has 6"),
        ("28        3", "28 -3", "line 12: expected a number from 0"),
        ("28", "19", "line 12: expected a window that closes at 20 or later"),
        ("\n    2 ", "\n1 ", "line 12: expected a new customer"),
        ("\n    2 ", "\nTotal ", "line 12: expected a customer's number"),
        ("\n    2 ", "\n3 ", "there is a customer 3, but no customer 2"),
        ("\n    0 ", "\n# ", "line 11: expected a demand of 0 at the depot, customer 1"),
        ("0           10 ", "0 9 ", "no routes keep to the capacity and the time windows: stop 1"),
    ] {
        let message = answer(&SOLOMON.replace(right, wrong));
        assert!(message.starts_with(error), "{message}");
    }
    assert_eq!(answer(" \n"), "the file is empty");

    let one_van = Overrides { vehicles: Some(1), decimals: None };
    let message = answer_with(&SOLOMON.replace("28", "27"), one_van);
    assert_eq!(message, "no routes keep to the capacity and the time windows with a fleet of 1");
}

#[test]
fn vrplibs_windows_and_service_times_are_kept_to() {
    let each_its_own = "SERVICE_TIME_SECTION\n1 0\n2 4\n3 0";
    for (right, other, expected) in [
        ("VRPTW", "CVRP", "34 optimal"),
        ("20 27", "20 26", "40 optimal"),
        ("SERVICE_TIME : 3", "SERVICE_TIME : 3.25", "40 optimal"),
        ("SERVICE_TIME : 3", each_its_own, "40 optimal"),
        ("1 0 100", "1 0 40", "34 optimal"),
        ("1 0 100", "1 0 39", "40 optimal"),
        ("VRPTW", "OVRP", "20 optimal"),
        ("20 27", "27 20", "line 17: expected a window that closes at 27 or later, not \"20\""),
        ("\n3 20 27", "", "line 14: TIME_WINDOW_SECTION should have 9 numbers, but has 6"),
    ] {
        assert_eq!(answer(&VRPLIB.replace(right, other)), expected, "{other}");
    }
    assert!(answer(&format!("{VRPLIB}\n{each_its_own}")).contains("are both given"));

    let (without_windows, _) = VRPLIB.split_once("TIME_WINDOW").unwrap();
    assert_eq!(answer(without_windows), "there is no TIME_WINDOW_SECTION");
}

#[test]
fn distance_counts_the_service_and_max_distance_does_not() {
    let (without_windows, _) = VRPLIB.split_once("TIME_WINDOW").unwrap();
    for (limit, expected) in [
        ("DISTANCE : 40", "34 optimal"),
        ("DISTANCE : 39.9", "40 optimal"),
        ("VEHICLES_MAX_DISTANCE : 34", "34 optimal"),
        ("VEHICLES_MAX_DISTANCE : 33", "40 optimal"),
        ("DISTANCE : 22", "no routes keep to the capacity and DISTANCE: stop 1"),
    ] {
        let text = without_windows.replace("VRPTW", &format!("DCVRP\n{limit}"));
        assert!(answer(&text).starts_with(expected), "{limit}");
    }
}
