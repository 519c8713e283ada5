//! What routes must keep to. Place 0 is the depot, and the stops are the places from 1.

#[derive(Clone, Debug)]
pub(crate) struct Fleet {
    pub(crate) vehicles: usize,
    pub(crate) capacity: i64,
    /// By place. None is negative.
    pub(crate) demands: Vec<i64>,
}

impl Fleet {
    /// The sum saturates at `i64::MAX`.
    pub(crate) fn total_demand(&self) -> i64 {
        self.demands.iter().fold(0, |total, &demand| total.saturating_add(demand))
    }

    /// The fewest vehicles that some stops with this demand need: 1 or more.
    pub(crate) fn needed_for(&self, demand: i64) -> i64 {
        1 + (demand - 1).max(0) / self.capacity.max(1)
    }
}
