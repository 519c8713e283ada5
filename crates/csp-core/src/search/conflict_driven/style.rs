//! What makes one thread's learner search differently from another's.

use super::modes::SearchMode;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchStyle {
    /// The mode that gets nearly all the runs, if one does.
    pub(crate) favourite_mode: Option<SearchMode>,
    /// At each conflict, every score of activity fades by this factor.
    pub(crate) fading: f64,
    /// Whether the first decisions are on random Booleans, with random values.
    pub(crate) is_scattered: bool,
}

impl SearchStyle {
    /// The fading is MiniSat's, so a score mostly stands for the last few dozen conflicts.
    pub(crate) const USUAL: Self = Self { favourite_mode: None, fading: 0.95, is_scattered: false };
}
