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
    /// It saturates.
    pub(crate) fn total_demand(&self) -> i64 {
        self.demands.iter().fold(0, |total, &demand| total.saturating_add(demand))
    }

    /// The fewest vehicles that some stops with this demand need. It is 1 or more.
    pub(crate) fn needed_for(&self, demand: i64) -> i64 {
        1 + (demand - 1).max(0) / self.capacity.max(1)
    }

    /// The stops without just one way in or on no route, the routes too many, and the loads too great. The values are
    /// the place after each stop, and then whether each is a first.
    pub(super) fn violation(&self, values: &[i64]) -> i128 {
        let (next, is_first) = values.split_at(values.len() / 2);
        let after = |stop: usize| {
            usize::try_from(next[stop - 1]).ok().filter(|it| (1..=next.len()).contains(it))
        };
        let mut total: i128 = next.iter().map(|&it| excess(it, 0, next.len() as i64)).sum();
        total += is_first.iter().map(|&it| excess(it, 0, 1)).sum::<i128>();

        let firsts = Vec::from_iter((1..=next.len()).filter(|&it| is_first[it - 1] == 1));
        let mut ways_in = vec![0; next.len() + 1];
        (1..=next.len())
            .filter_map(after)
            .chain(firsts.iter().copied())
            .for_each(|it| ways_in[it] += 1);
        total += ways_in[1..].iter().map(|&it| excess(it, 1, 1)).sum::<i128>();

        let mut is_seen = vec![false; next.len() + 1];
        for &first in &firsts {
            let stops = std::iter::successors(Some(first), |&it| after(it));
            let new = stops.take_while(|&it| !std::mem::replace(&mut is_seen[it], true));
            total += (new.map(|it| i128::from(self.demands[it])).sum::<i128>()
                - i128::from(self.capacity))
            .max(0);
        }
        total
            + (is_seen[1..].iter().filter(|&&it| !it).count()
                + firsts.len().saturating_sub(self.vehicles)) as i128
    }
}
