//! A comparison's results as a picture.

use std::fmt;

use super::row::RankedRuns;
use super::{Row, Table};
use crate::drawing::{Captions, Measurement, MeasurementsAtSize, curve_chart, dot_chart};
use crate::sorting::sort_by;

const TITLE: &str =
    "Decisions: the median and the range over the seeds. Hollow: stopped at a limit";
const GUIDE_TO_FRAMES: &str =
    "A frame for each row, from the least effort to the most. Grey: the range of all rows";

/// The decisions that each row took, on a logarithmic scale. It prints as an SVG document.
///
/// A dot is the median run, and a bar spans all of them. A hollow dot means that a run was stopped, so
/// the true effort is greater.
///
/// ```
/// use csp_core::compare::{Comparison, Plot};
/// use csp_core::{Model, all_different};
///
/// let mut tables = Vec::new();
/// for seats in 3..=5 {
///     let mut model = Model::new();
///     let seat = model.ints("seat", seats, 0..seats);
///     model.require(all_different(&seat));
///
///     let table = Comparison::standard(&model.solver()?).seeds(0..3).run();
///     assert!(Plot::of(&table).to_string().starts_with("<svg"));
///     tables.push((seats as f64, table));
/// }
/// assert!(Plot::against("seats", tables).to_string().contains(">seats</text>"));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Plot {
    content: PlotContent,
}

#[derive(Clone, Debug)]
enum PlotContent {
    OneTable(Vec<Measurement>),
    AgainstSize { axis: String, data: Vec<MeasurementsAtSize> },
}

impl Plot {
    /// A line of the picture for each row.
    pub fn of(table: &Table) -> Self {
        Self { content: PlotContent::OneTable(measurements_of(table)) }
    }

    /// Effort against size: each table is for one size, and a curve joins the rows of one name.
    /// Up to five curves share a frame. Where there are more, each has a small frame of its own.
    pub fn against(
        axis: impl Into<String>,
        tables: impl IntoIterator<Item = (f64, Table)>,
    ) -> Self {
        let mut data = Vec::new();
        for (size, table) in tables {
            if size.is_finite() {
                data.push(MeasurementsAtSize { size, measurements: measurements_of(&table) });
            }
        }
        sort_by(&mut data, |one, other| one.size.total_cmp(&other.size));
        Self { content: PlotContent::AgainstSize { axis: axis.into(), data } }
    }
}

fn measurements_of(table: &Table) -> Vec<Measurement> {
    table.rows().iter().map(decisions_of).collect()
}

fn decisions_of(row: &Row) -> Measurement {
    let RankedRuns { fewest, median, most } = row.ranked_runs();
    Measurement {
        name: row.name(),
        least: fewest.statistics.decisions,
        median: median.statistics.decisions,
        greatest: most.statistics.decisions,
        is_lower_bound: row.stopped().is_some(),
    }
}

impl fmt::Display for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let document = match &self.content {
            PlotContent::OneTable(measurements) => dot_chart(TITLE, measurements),
            PlotContent::AgainstSize { axis, data } => {
                let captions = Captions {
                    title: TITLE,
                    quantity: "Decisions",
                    axis,
                    guide_to_frames: GUIDE_TO_FRAMES,
                };
                curve_chart(captions, data)
            }
        };
        f.write_str(&document)
    }
}
