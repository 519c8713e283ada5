//! What searches on several threads tell one another: their solutions, and their best nogoods.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Solution;
use super::objective::Minimand;
use crate::learning::Fact;

/// A search that falls further behind than this misses some.
const MOST_NOGOODS: usize = 1 << 14;

/// The searches' engines were compiled alike, so a fact means the same in each. A nogood holds in every
/// solution that is better than the best one here.
#[derive(Debug, Default)]
pub(crate) struct Exchange {
    best: Option<(Minimand, Solution)>,
    /// The latest, each with the seat that it came from, and how many came before them.
    nogoods: VecDeque<(usize, Box<[Fact]>)>,
    dropped: usize,
}

/// One search's place among several.
#[derive(Debug)]
pub(crate) struct Seat {
    pub(crate) number: usize,
    /// How many there are.
    pub(crate) seats: usize,
    exchange: Arc<Mutex<Exchange>>,
    /// How many nogoods it has seen.
    read: usize,
}

impl Seat {
    #[cfg(feature = "parallel")]
    pub(crate) fn all(seats: usize) -> impl Iterator<Item = Self> {
        let exchange = Arc::default();
        (0..seats).map(move |number| Self {
            number,
            seats,
            exchange: Arc::clone(&exchange),
            read: 0,
        })
    }

    fn locked(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn offer(&self, cost: Minimand, solution: &Solution) {
        let best = &mut self.locked().best;
        if best.as_ref().is_none_or(|it| cost < it.0) {
            *best = Some((cost, solution.clone()));
        }
    }

    /// Hands in nogoods. Returns the others' new ones, and their best solution if it beats this cost.
    pub(super) fn trade(&mut self, own: Vec<Box<[Fact]>>, cost: Option<Minimand>) -> Traded {
        let mut exchange = self.locked();
        let unread = exchange.nogoods.iter().skip(self.read.saturating_sub(exchange.dropped));
        let nogoods = unread.filter(|it| it.0 != self.number).map(|it| it.1.clone()).collect();
        exchange.nogoods.extend(own.into_iter().map(|it| (self.number, it)));
        let excess = exchange.nogoods.len().saturating_sub(MOST_NOGOODS);
        exchange.nogoods.drain(..excess);
        exchange.dropped += excess;
        let best = exchange.best.clone().filter(|it| cost.is_none_or(|own| it.0 < own));
        let read = exchange.dropped + exchange.nogoods.len();
        drop(exchange);
        self.read = read;
        Traded { nogoods, best }
    }
}

#[derive(Debug)]
pub(super) struct Traded {
    pub(super) nogoods: Vec<Box<[Fact]>>,
    pub(super) best: Option<(Minimand, Solution)>,
}
