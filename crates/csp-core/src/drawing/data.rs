//! What a chart shows.

/// A count that was taken once or several times.
#[derive(Clone, Debug)]
pub(crate) struct Measurement {
    pub(crate) name: String,
    pub(crate) least: u64,
    pub(crate) median: u64,
    pub(crate) greatest: u64,
    /// Whether the counting was cut short, so that the true count is greater.
    pub(crate) is_lower_bound: bool,
}

/// The measurements at one place along the bottom of a chart.
#[derive(Clone, Debug)]
pub(crate) struct MeasurementsAtSize {
    pub(crate) size: f64,
    pub(crate) measurements: Vec<Measurement>,
}

/// The words on a chart of curves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Captions<'a> {
    pub(crate) title: &'a str,
    /// What is counted.
    pub(crate) quantity: &'a str,
    /// What is along the bottom.
    pub(crate) axis: &'a str,
    /// Goes below the title if each curve has a frame of its own.
    pub(crate) guide_to_frames: &'a str,
}
