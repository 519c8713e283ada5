//! What each specialist does.

use std::fmt::Debug;

use crate::propagation::limits::{Clock, StopReason};
use crate::search::objective::Minimand;

pub(super) trait Method: Debug + Send + Sync {
    fn name(&self) -> &'static str;

    /// About the work of building the engines.
    fn head_start(&self) -> u64;

    fn step(&mut self, meter: &mut Meter) -> Result<(), StopReason>;

    /// Its best values for some variables, by index, if they are better than when it was last asked.
    fn propose(&mut self) -> Option<Vec<(usize, i64)>>;

    /// Takes up the values of a better solution.
    fn go_on_from(&mut self, values: &[i64], meter: &mut Meter) -> Result<(), StopReason>;

    /// What no solution can beat.
    fn bound(&self) -> Option<Minimand> {
        None
    }
}

/// Counts work in the units of the engines.
#[derive(Debug)]
pub(super) struct Meter {
    pub(super) clock: Clock,
    pub(super) work: u64,
}

impl Meter {
    pub(super) fn spend(&mut self, work: usize) -> Result<(), StopReason> {
        self.work += work as u64;
        self.clock.spend(work)
    }
}
