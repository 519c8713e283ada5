//! What routes must keep to. Place 0 is the depot, and the stops are the places from 1.

use super::measures::excess;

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

    /// The stops without just one way in or on no route, the routes too many, and the loads too great.
    /// For each stop, there is the place after it, and whether it is the first of a route.
    pub(super) fn violation(&self, next: &[i64], is_first: &[i64]) -> i128 {
        let stops = 1..=next.len();
        let stop_after = |stop: usize| {
            usize::try_from(next[stop - 1]).ok().filter(|place| stops.contains(place))
        };
        let firsts = Vec::from_iter(stops.clone().filter(|&stop| is_first[stop - 1] == 1));

        let mut total = firsts.len().saturating_sub(self.vehicles) as i128;
        for (&place, &is_first) in next.iter().zip(is_first) {
            total += excess(place, 0, next.len() as i64) + excess(is_first, 0, 1);
        }

        let mut ways_in = vec![0; next.len() + 1];
        for stop in stops.clone().filter_map(stop_after).chain(firsts.iter().copied()) {
            ways_in[stop] += 1;
        }

        let mut is_served = vec![false; next.len() + 1];
        for &first in &firsts {
            let mut load = 0;
            let mut place = Some(first);
            while let Some(stop) = place
                && !is_served[stop]
            {
                is_served[stop] = true;
                load += i128::from(self.demands[stop]);
                place = stop_after(stop);
            }
            total += (load - i128::from(self.capacity)).max(0);
        }

        for stop in stops {
            total += excess(ways_in[stop], 1, 1) + i128::from(!is_served[stop]);
        }
        total
    }
}
