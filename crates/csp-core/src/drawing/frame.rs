//! A rectangle with two axes, in which curves are drawn. Lengths are in pixels.

use super::data::{Measurement, MeasurementsAtSize};
use super::scale::{AxisTick, LogScale};
use super::svg::{BASELINE_DROP, Canvas, GRID_PEN, Pen, Point, TextAnchor, width_of};

/// The first and the last size lie this far inside, so that their dots do too.
const INSET: f64 = 10.0;
/// The room between the frame and a tick's label, and between the labels of two sizes.
const TICK_LABEL_GAP: f64 = 8.0;
const SIZE_LABEL_GAP: f64 = 10.0;
/// From the frame down to the baselines of the two lines of text below it.
const SIZE_LABEL_DROP: f64 = 18.0;
const AXIS_NAME_DROP: f64 = 34.0;

/// One point of a curve.
#[derive(Clone, Copy)]
pub(super) struct CurvePoint<'a> {
    pub(super) size: f64,
    pub(super) measurement: &'a Measurement,
}

#[derive(Clone, Copy)]
pub(super) struct ChartFrame<'a> {
    /// The name of what is along the bottom.
    pub(super) axis: &'a str,
    /// All that the chart shows, in order of size.
    pub(super) data: &'a [MeasurementsAtSize],
    pub(super) scale: LogScale,
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl ChartFrame<'_> {
    pub(super) fn right(self) -> f64 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.top + self.height
    }

    /// Where the median lies.
    pub(super) fn place_of(self, point: CurvePoint<'_>) -> Point {
        [self.x_of(point.size), self.y_of(point.measurement.median)]
    }

    pub(super) fn places_of(self, points: &[CurvePoint<'_>]) -> Vec<Point> {
        points.iter().map(|&point| self.place_of(point)).collect()
    }

    pub(super) fn draw_axes(self, canvas: &mut Canvas) {
        for AxisTick { count, label } in self.scale.ticks() {
            let y = self.y_of(count);
            canvas.line(&[[self.left, y], [self.right(), y]], GRID_PEN);
            canvas.text([self.left - TICK_LABEL_GAP, y + BASELINE_DROP], TextAnchor::End, &label);
        }

        // A size is left out if its label would touch the one before.
        let mut free_from = f64::MIN;
        for &MeasurementsAtSize { size, .. } in self.data {
            let x = self.x_of(size);
            let label = size.to_string();
            let half_width = width_of(&label) / 2.0;
            if x - half_width >= free_from {
                canvas.text([x, self.bottom() + SIZE_LABEL_DROP], TextAnchor::Middle, &label);
                free_from = x + half_width + SIZE_LABEL_GAP;
            }
        }

        let middle = self.left + self.width / 2.0;
        canvas.text([middle, self.bottom() + AXIS_NAME_DROP], TextAnchor::Middle, self.axis);
    }

    pub(super) fn draw_curve(self, canvas: &mut Canvas, points: &[CurvePoint<'_>], pen: Pen) {
        canvas.line(&self.places_of(points), pen);
        for point in points {
            let x = self.x_of(point.size);
            canvas.measurement(point.measurement, pen.colour, |count| [x, self.y_of(count)]);
        }
    }

    fn x_of(self, size: f64) -> f64 {
        let fraction = match self.data {
            [first, .., last] if first.size < last.size => {
                (size - first.size) / (last.size - first.size)
            }
            _ => 0.5,
        };
        self.left + INSET + (self.width - 2.0 * INSET) * fraction
    }

    fn y_of(self, count: u64) -> f64 {
        self.bottom() - self.height * self.scale.fraction(count)
    }
}
