//! When to stop a count, and whom to tell of its progress.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use csp_core::StopReason;

pub(super) struct Control<'a> {
    pub(super) deadline: Option<Instant>,
    pub(super) cancel: Option<&'a AtomicBool>,
    pub(super) on_progress: Option<&'a (dyn Fn(f64) + Send + Sync)>,
}

impl Control<'_> {
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), StopReason> {
        if self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(StopReason::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(StopReason::TimeLimit)
        } else {
            Ok(())
        }
    }
}
