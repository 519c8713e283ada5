//! A dot plot: a line for each measurement, with its name on the left. Lengths are in pixels.

use super::data::Measurement;
use super::scale::{AxisTick, LogScale};
use super::svg::{
    BASELINE_DROP, Canvas, GRID_PEN, LINE_HEIGHT, PADDING, PENS, TOP_MARGIN, TextAnchor, width_of,
};

/// With the names beside it, this fits across a page.
const AXIS_LENGTH: f64 = 520.0;
/// The label of the last tick sticks out past the axis.
const RIGHT_MARGIN: f64 = 40.0;
/// From the last line down to the baseline of the ticks' labels, and to the edge.
const TICK_LABEL_DROP: f64 = 16.0;
const BOTTOM_MARGIN: f64 = 30.0;

/// Returns an SVG document.
pub(crate) fn dot_chart(title: &str, measurements: &[Measurement]) -> String {
    let scale = LogScale::covering(measurements);
    let name_widths = measurements.iter().map(|measurement| width_of(&measurement.name));
    let left = 2.0 * PADDING + name_widths.fold(0.0, f64::max);
    let bottom = TOP_MARGIN + LINE_HEIGHT * measurements.len() as f64;
    let x_of = |count| left + AXIS_LENGTH * scale.fraction(count);

    let mut canvas = Canvas::with_title(title);
    for AxisTick { count, label } in scale.ticks() {
        let x = x_of(count);
        canvas.line(&[[x, TOP_MARGIN], [x, bottom]], GRID_PEN);
        canvas.text([x, bottom + TICK_LABEL_DROP], TextAnchor::Middle, &label);
    }
    for (line, measurement) in measurements.iter().enumerate() {
        let y = TOP_MARGIN + LINE_HEIGHT * (line as f64 + 0.5);
        canvas.text([left - PADDING, y + BASELINE_DROP], TextAnchor::End, &measurement.name);
        canvas.measurement(measurement, PENS[0].colour, |count| [x_of(count), y]);
    }
    canvas.into_document(left + AXIS_LENGTH + RIGHT_MARGIN, bottom + BOTTOM_MARGIN)
}
