use super::read::{self, Deliveries, Overrides};
use super::{Limits, Plan, TOWN, map, plan};

const POINTS: &str = "NODE_COORD_SECTION
1 8 36  2 54 51  3 48 4  4 16 7  5 31 48  6 28 30  7 41 24  8 50 13";
const DEGREES: &str = "NODE_COORD_SECTION
1 12.08 41.36  2 12.54 41.51  3 12.48 41.04  4 12.16 41.07
5 12.31 41.48  6 12.28 41.3  7 12.41 41.24  8 12.5 41.13";

const IN_A_LINE: &str = "TYPE : OVRP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\nCAPACITY : 10
NODE_COORD_SECTION\n1 0 0\n2 10 0\n3 20 0\nDEMAND_SECTION\n1 0\n2 1\n3 1\nDEPOT_SECTION\n1\n-1\nEOF";

/// Two trucks must both drive east and west, for 800. Three drive 600.
const EAST_AND_WEST: &str = "DIMENSION : 5\nEDGE_WEIGHT_TYPE : EUC_2D\nCAPACITY : 10
NODE_COORD_SECTION\n1 0 0  2 100 0  3 100 0  4 -100 0  5 -100 0
DEMAND_SECTION\n1 0  2 6  3 6  4 4  5 4";

const TRIANGLE: &str = "DIMENSION: 3\ncapacity : 9\nEDGE_WEIGHT_TYPE : EXPLICIT
EDGE_WEIGHT_FORMAT : LOWER_ROW\nEDGE_WEIGHT_SECTION\n4\n5 6
DEMAND_SECTION\n1 0\n3 2\n2 7\nDEPOT_SECTION\n1\n-1\nEOF";

const DEPOT_ELSEWHERE: &str = "NAME : own
TYPE : ACVRP
DIMENSION : 8
CAPACITY : 18
EDGE_WEIGHT_TYPE : EXPLICIT
EDGE_WEIGHT_FORMAT : FULL_MATRIX
VEHICLES : 3
EDGE_WEIGHT_SECTION
0 35 30 76 14 41 4 3
4 0 84 70 2 49 88 28
55 4 0 68 29 57 64 71
30 45 30 0 87 29 59 38
3 54 72 83 0 13 24 81
38 16 43 65 55 0 65 86
25 39 37 76 64 65 0 51
76 5 62 32 52 54 86 0
DEMAND_SECTION
1 9
2 3
3 9
4 2
5 8
6 8
7 2
8 0
DEPOT_SECTION
8
-1
EOF";

fn eight_places(weights: &str, points: &str) -> String {
    format!(
        "TYPE : CVRP\nDIMENSION : 8\nCAPACITY : 18\nEDGE_WEIGHT_TYPE : {weights}\n{points}\n\
         DEMAND_SECTION\n1 0  2 3  3 9  4 2  5 8  6 8  7 2  8 9\nDEPOT_SECTION\n1\nEOF"
    )
}

fn deliveries(text: &str) -> Deliveries {
    read::cvrplib(text, Overrides::default()).unwrap()
}

fn refusal(text: &str) -> String {
    read::cvrplib(text, Overrides::default()).unwrap_err()
}

fn headline(text: &str) -> String {
    headline_with(text, Overrides::default())
}

fn headline_with(text: &str, overrides: Overrides) -> String {
    plan(&read::cvrplib(text, overrides).unwrap(), Limits::NONE).unwrap().headline
}

/// Tries every way to drive on or to turn back, with any number of vehicles.
fn shortest(town: &Deliveries, at: usize, load: i64, unserved: &[usize]) -> i64 {
    let mut lengths = Vec::new();
    for &next in unserved {
        let load = load + town.demands[next];
        if load <= town.capacity {
            let rest = Vec::from_iter(unserved.iter().copied().filter(|&stop| stop != next));
            lengths.push(town.leg(at, next) + shortest(town, next, load, &rest));
        }
    }
    if at != town.depot {
        lengths.push(town.leg(at, town.depot) + shortest(town, town.depot, 0, unserved));
    }
    lengths.into_iter().min().unwrap_or(0)
}

#[test]
fn no_way_to_drive_on_or_turn_back_is_shorter() {
    let stops = Vec::from_iter(1..8);
    for text in [TOWN, &format!("TYPE : OVRP\n{TOWN}"), &eight_places("CEIL_2D", POINTS)] {
        let town = deliveries(text);
        let Plan { headline, routes } = plan(&town, Limits::NONE).unwrap();
        assert_eq!(headline, format!("{} optimal", shortest(&town, 0, 0, &stops)));
        let mut served = routes.concat();
        served.sort_unstable();
        assert_eq!(served, stops);
    }
}

#[test]
fn an_open_route_ends_at_its_last_stop() {
    assert_eq!(headline(IN_A_LINE), "20 optimal");
    assert_eq!(headline(&IN_A_LINE.replace("OVRP", "CVRP")), "40 optimal");
}

#[test]
fn a_tour_needs_no_demands_and_no_depot() {
    let tour = format!("DIMENSION : 8\nEDGE_WEIGHT_TYPE : EUC_2D\n{POINTS}\nEOF");
    for kind in ["TYPE : TSP\n", "TYPE: TSP (a remark)\n", "TYPE : ATSP\n", ""] {
        assert_eq!(headline(&format!("{kind}{tour}")), "177 optimal");
    }
    assert!(refusal(&format!("TYPE : TSP\nVEHICLES : 2\n{tour}")).starts_with("line 2: VEHICLES"));
}

#[test]
fn the_fleet_is_read_wherever_the_file_gives_it() {
    for (heading, expected) in [
        ("NAME : trucks-n5-k2\nCOMMENT : (No of trucks: 2, Optimal value: 800)", "800 optimal"),
        ("NAME : P-n5-k2", "800 optimal"),
        ("COMMENT : Ours\nCOMMENT : (Min no of trucks: 2, Best value: 800)", "800 optimal"),
        ("VEHICLES : 2", "800 optimal"),
        ("NAME : A-n5-k2\nVEHICLES : 3", "600 optimal"),
        ("NAME : X-n5-k2", "600 optimal"),
        ("NAME : depot-k2", "600 optimal"),
    ] {
        assert_eq!(headline(&format!("{heading}\n{EAST_AND_WEST}")), expected, "{heading}");
    }
    let unclear = format!("NAME : A-n5-k2\nCOMMENT : No of trucks: 4\n{EAST_AND_WEST}");
    assert!(refusal(&unclear).starts_with("NAME gives 2 vehicles, but COMMENT gives 4"));
    let three = Overrides { vehicles: Some(3), decimals: None };
    assert_eq!(headline_with(&unclear, three), "600 optimal");
}

#[test]
fn the_depot_is_any_node_and_its_list_needs_no_end() {
    assert_eq!(headline(&eight_places("EUC_2D", POINTS)), "289 optimal");
    let town = deliveries(DEPOT_ELSEWHERE);
    let Plan { headline, routes } = plan(&town, Limits::NONE).unwrap();
    assert_eq!(headline, "310 optimal");

    let mut length = 0;
    for stops in &routes {
        assert!(!stops.contains(&7));
        length += town.path(stops).windows(2).map(|leg| town.leg(leg[0], leg[1])).sum::<i64>();
    }
    assert_eq!(length, 310);
}

#[test]
fn each_kind_of_distance_has_its_own_formula() {
    assert_eq!(headline(&eight_places("FLOOR_2D", POINTS)), "284 optimal");
    for (kind, far_point, expected) in [
        ("EUC_2D", "20 30", "36"),
        ("EUC_2D", "20 32", "38"),
        ("CEIL_2D", "20 30", "37"),
        ("FLOOR_2D", "20 32", "37"),
        ("EXACT_2D", "20 30", "36.0555"),
        ("MAN_2D", "20 -30", "50"),
        ("MAX_2D", "20 -30", "30"),
        ("ATT", "20 30", "12"),
        ("EUC_3D", "20 30 60", "70"),
        ("MAN_3D", "20 30 60", "110"),
        ("MAX_3D", "20 30 60", "60"),
        // A degree and a half of the equator is 166.99 km.
        ("GEO", "0 -1.30", "167"),
    ] {
        let origin = if kind.ends_with("3D") { "0 0 0" } else { "0 0" };
        let points = format!("NODE_COORD_SECTION\n1 {origin}\n2 {far_point}");
        let pair = deliveries(&format!("DIMENSION : 2\nEDGE_WEIGHT_TYPE : {kind}\n{points}"));
        assert_eq!(pair.distances.written(pair.leg(0, 1)), expected, "{kind}");
    }
}

#[test]
fn coordinates_in_degrees_are_not_rounded_away() {
    let rounded = eight_places("EUC_2D", DEGREES);
    let message = refusal(&rounded);
    assert!(message.contains("into 0: pass --decimals 6"), "{message}");
    let precise = Overrides { vehicles: None, decimals: Some(6) };
    for headline in [headline_with(&rounded, precise), headline(&eight_places("EXACT_2D", DEGREES))]
    {
        let length: f64 = headline.strip_suffix(" optimal").unwrap().parse().unwrap();
        assert!((length - 2.895).abs() < 0.001, "{headline}");
    }
}

#[test]
fn every_format_of_a_matrix_is_read() {
    let symmetric = [0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0];
    for (formats, numbers) in [
        (["LOWER_ROW", "UPPER_COL"], "1 2 4 3 5 6"),
        (["UPPER_ROW", "LOWER_COL"], "1 2 3 4 5 6"),
        (["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], "0 1 0 2 4 0 3 5 6 0"),
        (["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], "0 1 2 3 0 4 5 0 6 0"),
        (["FULL_MATRIX", "full_matrix"], "9999999999 1 2 3 1 -1 4 5 2 4 0 6 3 5 6.0 0"),
    ] {
        for format in formats {
            let matrix = format!("EDGE_WEIGHT_FORMAT : {format}\nEDGE_WEIGHT_SECTION\n{numbers}");
            let read = deliveries(&format!("DIMENSION : 4\nEDGE_WEIGHT_TYPE : EXPLICIT\n{matrix}"));
            assert!(read.distances.legs.iter().eq(&symmetric), "{format}");
        }
    }
    assert_eq!(headline(TRIANGLE), "15 optimal");
    assert_eq!(headline(&TRIANGLE.replace("5 6", "5.01 6.04")), "15.05 optimal");
    assert_eq!(headline(&format!("SERVICE_TIME : 10\n{TRIANGLE}")), "15 optimal");
}

#[test]
fn what_the_model_does_not_state_is_refused_by_name() {
    for (line, error) in [
        ("TYPE : SOP", "TYPE \"SOP\" is not supported"),
        ("TYPE : TSP", "CAPACITY does not fit a TSP"),
        (
            "VEHICLES_MAX_DURATION : 200",
            "VEHICLES_MAX_DURATION is for limits on a route's duration",
        ),
        ("RELEASE_TIME_SECTION", "RELEASE_TIME_SECTION is for release times"),
        ("BACKHAUL_SECTION", "BACKHAUL_SECTION is for backhauls"),
        ("FIXED_EDGES_SECTION", "FIXED_EDGES_SECTION is for fixed edges"),
        ("SALESMEN : 2", "SALESMEN is an unknown key"),
    ] {
        let message = refusal(&format!("{line}\n{TRIANGLE}"));
        assert!(message.contains(error), "{message}");
    }
}

#[test]
fn bad_lines_are_named() {
    for (right, wrong, error) in [
        ("capacity : 9", "", "there is no CAPACITY"),
        ("EOF", "CAPACITY 3", "line 15: CAPACITY is given twice"),
        ("EOF", "EOF\n4 1", "line 16: there is more after EOF"),
        ("LOWER_ROW", "LOWER_ROW\n7", "line 5: expected a key"),
        ("5 6", "5", "line 5: EDGE_WEIGHT_SECTION should have 3 numbers, but has 2"),
        ("5 6", "5 -6", "line 7: expected a distance of at least 0"),
        ("2 7", "2 7.5", "line 11: expected a whole number"),
        ("2 7", "3 7", "line 11: expected a new node"),
        ("1\n-1", "2\n-1", "line 11: expected a demand of 0 at the depot, node 2"),
        ("1\n-1", "1\n2\n-1", "line 12: DEPOT_SECTION names several depots"),
        ("EXPLICIT", "XRAY1", "line 3: EDGE_WEIGHT_TYPE \"XRAY1\" is not supported"),
        ("EXPLICIT", "EUC_2D", "line 5: EDGE_WEIGHT_SECTION needs EDGE_WEIGHT_TYPE : EXPLICIT"),
    ] {
        let message = refusal(&TRIANGLE.replace(right, wrong));
        assert!(message.starts_with(error), "{message}");
    }
}

#[test]
fn a_map_numbers_its_stops_and_routes_and_shows_their_direction() {
    let line = deliveries(&format!("NAME : <b>&\u{1}\n{IN_A_LINE}"));
    let svg = map::of(&line, &[vec![2, 1]], "30");
    let key = "#1: length 30, load 2 of 10; depot → 2 → 1";
    for text in ["Routes for &lt;b&gt;&amp; : total length 30", "depot", "1", "2", "#1", key] {
        assert!(svg.contains(&format!(">{text}</text>")), "{text}");
    }
    let arrows = Vec::from_iter(svg.split("rotate(").skip(1).map(|rest| rest.split(')').next()));
    assert_eq!(arrows, [Some("0"), Some("180")]);
    assert!(!svg.contains("Not a map"));
}

#[test]
fn a_layout_that_is_not_geography_says_so() {
    let drawn = |text: &str| map::of(&deliveries(text), &[vec![1, 2]], "15");
    assert!(drawn(TRIANGLE).contains(">Not a map"));
    let displayed = TRIANGLE.replace("EOF", "DISPLAY_DATA_SECTION\n1 0 0\n2 1 0\n3 0 1");
    assert!(drawn(&displayed).contains(">Lengths come from the file's matrix"));
}
