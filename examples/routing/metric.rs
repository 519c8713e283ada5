//! The ways in which an `EDGE_WEIGHT_TYPE` turns coordinates into distances.

/// The third coordinate is 0 on a plane.
pub(crate) type Point = [f64; 3];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    /// How many coordinates a node has.
    pub(crate) axes: usize,
    pub(crate) distance: fn(Point, Point) -> f64,
    pub(crate) round: fn(f64) -> f64,
}

impl Metric {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let axes = if name.ends_with("_3D") { 3 } else { 2 };
        let metric = |distance, round| Some(Self { axes, distance, round });
        match name {
            "EUC_2D" | "EUC_3D" | "EXACT_2D" | "EXACT_3D" => metric(straight, f64::round),
            "CEIL_2D" | "CEIL_3D" => metric(straight, f64::ceil),
            "FLOOR_2D" | "FLOOR_3D" => metric(straight, f64::floor),
            "MAN_2D" | "MAN_3D" => metric(manhattan, f64::round),
            "MAX_2D" | "MAX_3D" => metric(longest_axis, f64::round),
            "ATT" => metric(pseudo_euclidean, f64::ceil),
            "GEO" => metric(on_the_globe, |kilometres| kilometres.floor() + 1.0),
            _ => None,
        }
    }
}

fn gaps(from: Point, to: Point) -> [f64; 3] {
    [0, 1, 2].map(|axis| (from[axis] - to[axis]).abs())
}

fn squared(from: Point, to: Point) -> f64 {
    gaps(from, to).iter().map(|gap| gap * gap).sum()
}

pub(crate) fn straight(from: Point, to: Point) -> f64 {
    squared(from, to).sqrt()
}

fn manhattan(from: Point, to: Point) -> f64 {
    gaps(from, to).iter().sum()
}

fn longest_axis(from: Point, to: Point) -> f64 {
    gaps(from, to).into_iter().fold(0.0, f64::max)
}

fn pseudo_euclidean(from: Point, to: Point) -> f64 {
    (squared(from, to) / 10.0).sqrt()
}

/// In kilometres. A point is a latitude and a longitude, each written `DEGREES.MINUTES`.
fn on_the_globe(from: Point, to: Point) -> f64 {
    #[expect(clippy::approx_constant, reason = "TSPLIB's published lengths use just these digits")]
    const PI: f64 = 3.141592;
    const EARTH_RADIUS: f64 = 6378.388;
    let radians = |angle: f64| PI * (angle.trunc() + angle.fract() * 100.0 / 60.0) / 180.0;
    let [from_latitude, from_longitude, _] = from.map(radians);
    let [to_latitude, to_longitude, _] = to.map(radians);
    let cosine = from_latitude.sin() * to_latitude.sin()
        + from_latitude.cos() * to_latitude.cos() * (from_longitude - to_longitude).cos();
    EARTH_RADIUS * cosine.clamp(-1.0, 1.0).acos()
}
