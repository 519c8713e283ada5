//! Draws routes, in SVG.

use std::f64::consts::TAU;

const SIDE: f64 = 800.0;

/// Without points, the stops stand in a ring around the depot, in the order of their visits.
pub(crate) fn of(routes: &[Vec<usize>], points: Option<&[[f64; 2]]>) -> String {
    let stops = routes.concat();
    let mut ring = vec![[0.0; 2]; stops.len() + 1];
    for (turn, &stop) in stops.iter().enumerate() {
        ring[stop] = (TAU * turn as f64 / stops.len() as f64).sin_cos().into();
    }
    let points = points.unwrap_or(&ring);
    let ends = |axis: usize| {
        [f64::min, f64::max].map(|end| points.iter().map(|it| it[axis]).fold(points[0][axis], end))
    };
    let ([left, right], [bottom, top]) = (ends(0), ends(1));
    let scale = SIDE / (right - left).max(top - bottom).max(f64::EPSILON);
    let at = |place: usize| {
        [points[place][0] - left, top - points[place][1]].map(|it| (it * scale).round())
    };

    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-20 -20 840 840' style='background: white'>\n",
    );
    for (number, route) in routes.iter().enumerate() {
        let corners = Vec::from_iter(
            [0].iter().chain(route).map(|&it| at(it)).map(|[x, y]| format!("{x},{y}")),
        );
        let colour = format!("hsl({} 70% 40%)", number * 137 % 360);
        svg += &format!(
            "<polygon points='{}' fill='none' stroke='{colour}' stroke-width='2'/>\n",
            corners.join(" ")
        );
        for (stop, [x, y]) in route.iter().map(|&it| (it, at(it))) {
            svg += &format!(
                "<circle cx='{x}' cy='{y}' r='4' fill='{colour}'><title>Stop {stop}</title></circle>\n"
            );
        }
    }
    let [x, y] = at(0);
    svg + &format!("<circle cx='{x}' cy='{y}' r='9'><title>The depot</title></circle>\n</svg>\n")
}

#[test]
fn a_route_is_a_polygon_through_the_depot() {
    let points = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0]];
    assert!(of(&[vec![2, 1]], Some(&points)).contains("points='0,400 800,0 800,400'"));
    assert!(of(&[vec![2, 1]], None).contains("points='0,400 0,0 0,800'"));
}
