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

    /// At least so many serve all the stops.
    pub(crate) fn fewest_vehicles(&self) -> usize {
        let has_stops = self.demands.len() > 1;
        fewest_bins(&self.demands, self.capacity).max(has_stops.into())
    }
}

/// At least so many bins hold items of these sizes, none of which is negative. It is the bound L2 of Martello and Toth (1990).
///
/// Each item of over half a bin needs its own. For any least size, the smaller items that have it must fit into the
/// gaps which are that large, or into more bins.
pub(crate) fn fewest_bins(sizes: &[i64], capacity: i64) -> usize {
    let capacity = i128::from(capacity.max(1));
    let mut gaps = Vec::new();
    let mut small = Vec::new();
    for size in sizes.iter().map(|&size| i128::from(size)) {
        if 2 * size > capacity {
            gaps.push((capacity - size).max(0));
        } else {
            small.push(size);
        }
    }
    gaps.sort_unstable();
    small.sort_unstable();

    let large = gaps.len();
    let mut overflow = 0;
    let mut most_overflow = 0;
    for &size in small.iter().rev() {
        overflow += size;
        while let Some(gap) = gaps.pop_if(|gap| *gap >= size) {
            overflow -= gap;
        }
        most_overflow = most_overflow.max(overflow);
    }
    large + ((most_overflow + capacity - 1) / capacity) as usize
}
