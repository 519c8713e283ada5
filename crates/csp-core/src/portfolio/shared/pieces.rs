//! One search, divided among threads. The first to ask gets the whole, and whoever has a piece may give
//! parts of it away. Together the pieces cover the search once.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::locks::locked;

#[derive(Debug)]
pub(crate) enum Piece<T> {
    Whole,
    Given(T),
}

#[derive(Debug)]
pub(crate) struct Pieces<T> {
    stock: Mutex<Stock<T>>,
    has_changed: Condvar,
}

#[derive(Debug)]
struct Stock<T> {
    is_whole_taken: bool,
    untaken: VecDeque<T>,
    /// The pieces that have been given, and those that are not finished, the whole included.
    given: u64,
    unfinished: usize,
    waiting_threads: usize,
    is_closed: bool,
}

impl<T> Pieces<T> {
    pub(super) fn new() -> Self {
        let stock = Stock {
            is_whole_taken: false,
            untaken: VecDeque::new(),
            given: 0,
            unfinished: 1,
            waiting_threads: 0,
            is_closed: false,
        };
        Self { stock: Mutex::new(stock), has_changed: Condvar::new() }
    }

    /// Waits for a piece. `None` once the search has ended.
    pub(crate) fn take(&self) -> Option<Piece<T>> {
        let mut stock = locked(&self.stock);
        if !stock.is_whole_taken {
            stock.is_whole_taken = true;
            return Some(Piece::Whole);
        }
        while !stock.is_closed {
            if let Some(piece) = stock.untaken.pop_front() {
                return Some(Piece::Given(piece));
            }
            stock.waiting_threads += 1;
            stock = self.has_changed.wait(stock).unwrap_or_else(PoisonError::into_inner);
            stock.waiting_threads -= 1;
        }
        None
    }

    /// Whether a thread waits that no piece is there for.
    pub(crate) fn is_wanted(&self) -> bool {
        let stock = locked(&self.stock);
        stock.waiting_threads > stock.untaken.len()
    }

    pub(crate) fn given_count(&self) -> u64 {
        locked(&self.stock).given
    }

    pub(crate) fn give(&self, piece: T) {
        let mut stock = locked(&self.stock);
        stock.untaken.push_back(piece);
        stock.given += 1;
        stock.unfinished += 1;
        self.has_changed.notify_one();
    }

    /// One piece has been searched to its end. Returns whether it was the last.
    pub(crate) fn finish_one(&self) -> bool {
        let mut stock = locked(&self.stock);
        stock.unfinished -= 1;
        stock.unfinished == 0
    }

    pub(super) fn close(&self) {
        let mut stock = locked(&self.stock);
        stock.is_closed = true;
        if stock.waiting_threads > 0 {
            self.has_changed.notify_all();
        }
    }
}
