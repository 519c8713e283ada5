//! An estimate of how much of the tree has been searched.
//!
//! The root has a whole share, each node divides its share among its branches, and each leaf
//! hands in its own.

use std::fmt;
use std::sync::{Arc, Mutex};

use crate::locks::locked;

pub(crate) type Share = u32;
/// The root's share. It is large, so that it can be divided at many depths.
const WHOLE: Share = 1 << 24;
/// A share below this goes whole to the last branch, which saves a division at most nodes.
pub(crate) const TOO_SMALL_TO_DIVIDE: Share = 1 << 10;
/// Less than this is saved up, since a report takes a lock and calls the user's code.
const WORTH_REPORTING: Share = WHOLE >> 14;

#[derive(Clone)]
pub(crate) struct Callback(pub(crate) Arc<dyn Fn(f64) + Send + Sync>);

impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}

/// Clones add to one total, so that threads can share a tree.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    callback: Option<Callback>,
    reported: Arc<Mutex<Share>>,
    unreported: Share,
}

impl Progress {
    pub(crate) fn new(callback: Option<Callback>) -> Self {
        Self { callback, reported: Arc::default(), unreported: 0 }
    }

    /// The root's share. With nobody to tell, there is nothing to divide.
    pub(crate) fn whole(&self) -> Share {
        if self.callback.is_some() { WHOLE } else { 0 }
    }

    #[inline]
    pub(crate) fn finish(&mut self, share: Share) {
        self.unreported += share;
        if self.unreported >= WORTH_REPORTING {
            self.report();
        }
    }

    /// Hands in all that is left.
    pub(crate) fn complete(&mut self) {
        self.unreported = self.whole() - *locked(&self.reported);
        self.report();
    }

    #[cold]
    pub(crate) fn report(&mut self) {
        let share = std::mem::take(&mut self.unreported);
        if let Some(Callback(callback)) = self.callback.as_ref().filter(|_| share > 0) {
            // The lock is held during the call, so that the fractions arrive in order.
            let mut reported = locked(&self.reported);
            *reported += share;
            callback(f64::from(*reported) / f64::from(WHOLE));
        }
    }
}
