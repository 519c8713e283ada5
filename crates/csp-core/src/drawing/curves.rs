//! Measurements against size. Lengths are in pixels.
//!
//! A few curves share one frame. More would hide one another whatever their styles, since many
//! have the very same counts, so then each has a small frame of its own.

use super::data::{Captions, MeasurementsAtSize};
use super::frame::{ChartFrame, CurvePoint};
use super::numbers::with_commas;
use super::scale::LogScale;
use super::svg::{
    BASELINE_DROP, Canvas, LINE_HEIGHT, PADDING, PENS, Pen, TOP_MARGIN, TextAnchor, width_of,
};
use crate::sorting::sort_by_key;

/// The room to the left of a frame, for the labels of its ticks.
const LEFT_MARGIN: f64 = 70.0;

/// The width and the height of a frame that fits across a page with its key.
const SHARED_FRAME: [f64; 2] = [520.0, 380.0];
/// The room below the shared frame, for the sizes and the name of their axis.
const BOTTOM_MARGIN: f64 = 50.0;
/// The room between the shared frame and its key, for the leaders to fan out in.
const KEY_GAP: f64 = 30.0;
/// Long enough for each pen's pattern to show twice.
const DASH_SAMPLE_LENGTH: f64 = 36.0;
/// A leader joins a curve to its name. It is grey, so as not to pass for a part of the curve.
const LEADER_PEN: Pen = Pen::solid("#aaaaaa");

/// The width and the height of a small frame, and how many of those fit across a page.
const SMALL_FRAME: [f64; 2] = [230.0, 130.0];
const FRAMES_ACROSS: usize = 3;
/// The room above a small frame and below it, for two lines of text each.
const HEADING_HEIGHT: f64 = 54.0;
const FOOTING_HEIGHT: f64 = 46.0;

/// The measurements of one name.
struct Curve<'a> {
    name: &'a str,
    /// In order of size. There is at least one.
    points: Vec<CurvePoint<'a>>,
}

impl<'a> Curve<'a> {
    fn end(&self) -> CurvePoint<'a> {
        self.points[self.points.len() - 1]
    }
}

/// Returns an SVG document. The data are in order of size.
pub(crate) fn curve_chart(captions: Captions<'_>, data: &[MeasurementsAtSize]) -> String {
    let curves = curves_of(data);
    let has_enough_pens = curves.len() <= PENS.len();
    let [width, height] = if has_enough_pens { SHARED_FRAME } else { SMALL_FRAME };
    let frame = ChartFrame {
        axis: captions.axis,
        data,
        scale: LogScale::covering(data.iter().flat_map(|at_size| &at_size.measurements)),
        left: LEFT_MARGIN,
        top: TOP_MARGIN,
        width,
        height,
    };
    if has_enough_pens {
        in_one_frame(captions, frame, curves)
    } else {
        in_small_frames(captions, frame, curves)
    }
}

/// Measurements at one size that share a name are on different curves.
fn curves_of(data: &[MeasurementsAtSize]) -> Vec<Curve<'_>> {
    let mut curves = Vec::<Curve<'_>>::new();
    for at_size in data {
        let mut extended = Vec::new();
        for measurement in &at_size.measurements {
            let name = measurement.name.as_str();
            let fits = |index: &usize| curves[*index].name == name && !extended.contains(index);
            let index = (0..curves.len()).find(fits).unwrap_or(curves.len());
            if index == curves.len() {
                curves.push(Curve { name, points: Vec::new() });
            }
            curves[index].points.push(CurvePoint { size: at_size.size, measurement });
            extended.push(index);
        }
    }
    curves
}

/// A key on the right has each curve's name beside its end, with a sample of its dashes.
fn in_one_frame(
    captions: Captions<'_>,
    frame: ChartFrame<'_>,
    mut curves: Vec<Curve<'_>>,
) -> String {
    let mut canvas = Canvas::with_title(captions.title);
    frame.draw_axes(&mut canvas);

    let sample_left = frame.right() + KEY_GAP;
    let sample_right = sample_left + DASH_SAMPLE_LENGTH;
    let name_left = sample_right + 8.0;
    let mut width = sample_left;

    // Names go upward from the lowest curve, and leave room above for the rest.
    sort_by_key(&mut curves, |curve| curve.end().measurement.median);
    let mut lowest_free = frame.bottom();
    for (index, (curve, pen)) in curves.iter().zip(PENS).enumerate() {
        frame.draw_curve(&mut canvas, &curve.points, pen);

        let [end_x, end_y] = frame.place_of(curve.end());
        let room_above = LINE_HEIGHT * (curves.len() - 1 - index) as f64;
        let y = end_y.min(lowest_free).max(frame.top + room_above);
        lowest_free = y - LINE_HEIGHT;

        // The leader touches neither the dot nor the sample.
        canvas.line(&[[end_x + 6.0, end_y], [sample_left - 4.0, y]], LEADER_PEN);
        canvas.line(&[[sample_left, y], [sample_right, y]], pen);
        canvas.text([name_left, y + BASELINE_DROP], TextAnchor::Start, curve.name);
        width = width.max(name_left + width_of(curve.name) + PADDING);
    }
    canvas.into_document(width, frame.bottom() + BOTTOM_MARGIN)
}

/// The frames have the size and the scales of `template`, and come in order of their last counts.
fn in_small_frames(
    captions: Captions<'_>,
    template: ChartFrame<'_>,
    mut curves: Vec<Curve<'_>>,
) -> String {
    let mut canvas = Canvas::with_title(captions.title);
    canvas.text([PADDING, TOP_MARGIN - 8.0], TextAnchor::Start, captions.guide_to_frames);

    // A lower bound may stand for any greater count, so those come last.
    sort_by_key(&mut curves, |curve| {
        let last = curve.end().measurement;
        (last.is_lower_bound, last.median)
    });

    let widest_name = curves.iter().map(|curve| width_of(curve.name)).fold(0.0, f64::max);
    let cell_width = (LEFT_MARGIN + template.width).max(widest_name + PADDING) + PADDING;
    let cell_height = HEADING_HEIGHT + template.height + FOOTING_HEIGHT;
    let outline = outline_of(template.data);

    for (index, curve) in curves.iter().enumerate() {
        let x = cell_width * (index % FRAMES_ACROSS) as f64;
        let y = TOP_MARGIN + cell_height * (index / FRAMES_ACROSS) as f64;
        let summary = summary_of(curve.end(), captions.quantity);
        canvas.text([x + PADDING, y + 24.0], TextAnchor::Start, curve.name);
        canvas.text([x + PADDING, y + 40.0], TextAnchor::Start, &summary);

        let frame = ChartFrame { left: x + LEFT_MARGIN, top: y + HEADING_HEIGHT, ..template };
        frame.draw_axes(&mut canvas);
        canvas.shade(&frame.places_of(&outline));
        frame.draw_curve(&mut canvas, &curve.points, PENS[0]);
    }

    let frames_down = curves.len().div_ceil(FRAMES_ACROSS);
    let height = TOP_MARGIN + cell_height * frames_down as f64;
    canvas.into_document(cell_width * FRAMES_ACROSS as f64, height)
}

/// As `Decisions: at least 1,000 at 8`.
fn summary_of(CurvePoint { size, measurement }: CurvePoint<'_>, quantity: &str) -> String {
    let at_least = if measurement.is_lower_bound { "at least " } else { "" };
    format!("{quantity}: {at_least}{} at {size}", with_commas(measurement.median))
}

/// The corners of the area that all the curves lie in: along the least medians, and back along the
/// greatest.
fn outline_of(data: &[MeasurementsAtSize]) -> Vec<CurvePoint<'_>> {
    let mut lower_edge = Vec::new();
    let mut upper_edge = Vec::new();
    for &MeasurementsAtSize { size, ref measurements } in data {
        let points = measurements.iter().map(|measurement| CurvePoint { size, measurement });
        lower_edge.extend(points.clone().min_by_key(|point| point.measurement.median));
        upper_edge.extend(points.max_by_key(|point| point.measurement.median));
    }
    upper_edge.reverse();
    [lower_edge, upper_edge].concat()
}
