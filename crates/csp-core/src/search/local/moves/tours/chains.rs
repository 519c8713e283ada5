//! Stops that must follow one another directly. Such a *chain* moves as one, since no part of it fits anywhere alone.

use crate::structure::tours::Tours;

#[derive(Debug)]
pub(super) struct StopChains {
    /// By its first stop, or *head*. Most have no other.
    chains: Vec<Vec<usize>>,
    /// By stop, the head of its chain.
    head_of: Vec<usize>,
}

impl StopChains {
    pub(super) fn new(tours: &Tours, stops: &[usize]) -> Self {
        let mut followers = vec![None; tours.nodes()];
        let mut is_follower = vec![false; tours.nodes()];
        for &stop in stops {
            let mut targets =
                (0..tours.nodes()).filter(|&to| tours.allowed_price(stop, to).is_some());
            if let (Some(only), None) = (targets.next(), targets.next())
                && only != stop
                && !tours.is_anchor[only]
                && !is_follower[only]
            {
                followers[stop] = Some(only);
                is_follower[only] = true;
            }
        }

        // A stop on a ring of followers has no head, and stays by itself.
        let mut chains = Vec::from_iter((0..tours.nodes()).map(|node| vec![node]));
        let mut head_of = Vec::from_iter(0..tours.nodes());
        for &head in stops.iter().filter(|&&stop| !is_follower[stop]) {
            chains[head] = std::iter::successors(Some(head), |&stop| followers[stop]).collect();
            for &stop in &chains[head] {
                head_of[stop] = head;
            }
        }
        Self { chains, head_of }
    }

    /// The stops of this stop's chain, in order.
    #[inline]
    pub(super) fn with(&self, stop: usize) -> &[usize] {
        &self.chains[self.head_of[stop]]
    }
}
