//! Ends the program on time where the search cannot, as while it is loading or compiling.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use csp_core::StopReason;
use signal_hook::consts::{SIGINT, SIGTERM};

/// How often the watchdog looks for a signal or the deadline: well within the grace.
const POLL: Duration = Duration::from_millis(10);

/// How long the search has to stop by itself, which also gives its statistics.
const GRACE: Duration = Duration::from_millis(100);

/// A flag that is set by an interrupt or a request to terminate.
pub(crate) fn signal_flag() -> Arc<AtomicBool> {
    let flag = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        // Without the handler the signal still ends the program, only less politely.
        let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
    }
    flag
}

/// Calls `end` on another thread, if the program still runs a little after a signal or the deadline.
pub(crate) fn watch(
    signalled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    end: impl FnOnce(StopReason) + Send + 'static,
) {
    let _ = thread::Builder::new().spawn(move || {
        let reason = loop {
            if signalled.load(Ordering::Relaxed) {
                break StopReason::Cancelled;
            } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break StopReason::TimeLimit;
            }
            thread::sleep(POLL);
        };
        thread::sleep(GRACE);
        end(reason);
    });
}
