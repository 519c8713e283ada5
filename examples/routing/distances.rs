//! Reads the distances between nodes, and makes them whole numbers for the solver.

use csp_core::Grid;

use crate::fields::{Field, Fields};
use crate::metric::{self, Metric, Point};

/// The largest number that a file may have, 10⁹, then still fits 64 bits.
pub(crate) const MOST_DECIMALS: u32 = 9;
/// Money and kilometres are written with up to three decimals, however large they are.
const USUAL_DECIMALS: u32 = 3;
/// Below this, rounding to a whole number can change a leg by more than 5%.
const SHORTEST_ROUNDABLE_LEG: f64 = 10.0;
/// A leg of so many units has six digits, so rounding hardly changes it.
const UNITS_OF_A_PRECISE_LEG: f64 = 1e5;
/// A float may fall this far short of a whole number of units, as 0.3 - 0.1 does of two tenths.
const FLOAT_ERROR: f64 = 1e-9;

#[derive(Debug)]
pub(crate) struct Distances {
    /// The distance from each node to each, in units of the last decimal place.
    pub(crate) legs: Grid<i64>,
    pub(crate) decimals: u32,
}

impl Distances {
    /// `decimals` overrides the precision that the file implies.
    pub(crate) fn read(
        fields: &Fields<'_>,
        nodes: usize,
        decimals: Option<u32>,
    ) -> Result<Self, String> {
        let kind = fields.required("EDGE_WEIGHT_TYPE")?;
        let name = kind.keyword();
        if name == "EXPLICIT" {
            let legs = matrix(fields, nodes)?;
            let decimals = decimals.unwrap_or_else(|| decimals_needed(&legs));
            return Ok(Self::rounded(&legs, decimals, f64::round));
        }

        let metric = Metric::named(&name);
        let metric = metric.ok_or_else(|| kind.error(&format!("{name:?} is not supported")))?;
        if let Some(matrix) = fields.get("EDGE_WEIGHT_SECTION") {
            return Err(matrix.error(&format!("needs EDGE_WEIGHT_TYPE : EXPLICIT, not {name}")));
        }

        let points = points(fields.required("NODE_COORD_SECTION")?, nodes, metric.axes)?;
        let legs =
            Grid::from_fn(nodes, nodes, |from, to| (metric.distance)(points[from], points[to]));
        let decimals = match decimals {
            Some(decimals) => decimals,
            None if name.starts_with("EXACT") => decimals_needed(&legs),
            None => {
                check_rounding(kind, &points, &legs, metric)?;
                0
            }
        };
        Ok(Self::rounded(&legs, decimals, metric.round))
    }

    /// Straight lines on a plane, cut off after so many decimals.
    pub(crate) fn rounded_down(points: &[[f64; 2]], decimals: u32) -> Self {
        let points = Vec::from_iter(points.iter().map(|&[x, y]| [x, y, 0.0]));
        let nodes = points.len();
        let legs =
            Grid::from_fn(nodes, nodes, |from, to| metric::straight(points[from], points[to]));
        Self::rounded(&legs, decimals, |leg| (leg + FLOAT_ERROR).floor())
    }

    fn rounded(legs: &Grid<f64>, decimals: u32, round: fn(f64) -> f64) -> Self {
        let scale = 10_f64.powi(decimals as i32);
        Self { legs: legs.map(|leg| round(leg * scale) as i64), decimals }
    }

    /// A sum of legs, in the file's own unit.
    pub(crate) fn written(&self, length: i64) -> String {
        let scale = 10_i64.pow(self.decimals);
        match self.decimals as usize {
            0 => length.to_string(),
            width => format!("{}.{:0width$}", length / scale, length % scale),
        }
    }
}

pub(crate) fn points(section: &Field<'_>, nodes: usize, axes: usize) -> Result<Vec<Point>, String> {
    let mut points = Vec::new();
    for row in section.by_node(nodes, axes)? {
        let mut point = Point::default();
        for (coordinate, word) in point.iter_mut().zip(row) {
            *coordinate = word.number()?;
        }
        points.push(point);
    }
    Ok(points)
}

fn matrix(fields: &Fields<'_>, nodes: usize) -> Result<Grid<f64>, String> {
    let format = fields.required("EDGE_WEIGHT_FORMAT")?;
    let is_given: fn(usize, usize) -> bool = match format.keyword().as_str() {
        "FULL_MATRIX" => |_, _| true,
        "LOWER_ROW" | "UPPER_COL" => |from, to| from > to,
        "UPPER_ROW" | "LOWER_COL" => |from, to| from < to,
        "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => |from, to| from >= to,
        "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => |from, to| from <= to,
        other => return Err(format.error(&format!("{other:?} is no known format of a matrix"))),
    };

    let mut legs = Grid::from_fn(nodes, nodes, |_, _| 0.0);
    let cells =
        Vec::from_iter(legs.positions().into_iter().filter(|&(from, to)| is_given(from, to)));
    let words = fields.required("EDGE_WEIGHT_SECTION")?.exactly(cells.len())?;
    for ((from, to), word) in cells.into_iter().zip(words) {
        // No route takes the diagonal, and files fill it with anything.
        if from == to {
            continue;
        }
        let leg = word.number()?;
        if leg < 0.0 {
            return Err(word.is_not("a distance of at least 0"));
        }
        legs[(from, to)] = leg;
        if !is_given(to, from) {
            legs[(to, from)] = leg;
        }
    }
    Ok(legs)
}

/// The fewest decimals that lose nothing, or else enough for a typical leg to be precise.
fn decimals_needed(legs: &Grid<f64>) -> u32 {
    let scale = |decimals: u32| 10_f64.powi(decimals as i32);
    let typical = typical_leg(legs);
    let is_precise = |&decimals: &u32| typical * scale(decimals) >= UNITS_OF_A_PRECISE_LEG;
    let loses_nothing = |&decimals: &u32| {
        legs.iter().all(|&leg| (leg * scale(decimals)).round() / scale(decimals) == leg)
    };

    let precise = (0..MOST_DECIMALS).find(is_precise).unwrap_or(MOST_DECIMALS);
    (0..=precise.max(USUAL_DECIMALS)).find(loses_nothing).unwrap_or(precise)
}

/// The median of the legs that have any length.
fn typical_leg(legs: &Grid<f64>) -> f64 {
    let mut lengths = Vec::from_iter(legs.iter().copied().filter(|&leg| leg > 0.0));
    lengths.sort_unstable_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(0.0)
}

/// Refuses coordinates, such as degrees, that are far finer than the rounding of their legs.
fn check_rounding(
    kind: &Field<'_>,
    points: &[Point],
    legs: &Grid<f64>,
    metric: Metric,
) -> Result<(), String> {
    let has_fractions = points.iter().flatten().any(|coordinate| coordinate.fract() != 0.0);
    let changes_a_leg = legs.iter().any(|&leg| (metric.round)(leg) != leg);
    if !has_fractions || !changes_a_leg {
        return Ok(());
    }
    let typical = typical_leg(legs);
    if typical >= SHORTEST_ROUNDABLE_LEG {
        return Ok(());
    }
    Err(kind.error(&format!(
        "{} rounds each leg to a whole number, and rounding makes a typical leg of {typical:.3} \
         into {}: pass --decimals {} for true lengths, or --decimals 0 to round all the same",
        kind.keyword(),
        (metric.round)(typical),
        decimals_needed(legs),
    )))
}
