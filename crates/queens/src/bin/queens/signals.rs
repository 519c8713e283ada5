//! Stopping on SIGINT and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit;

const POLL: Duration = Duration::from_millis(100);
const GRACE: Duration = Duration::from_secs(3);

/// A flag that either signal sets, so that a search can stop and say how far it got.
pub(crate) fn watch() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(start_watching);
    Arc::clone(&FLAG)
}

fn start_watching() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Without the handler the signal still ends the program, only less politely.
        let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
    }
    // The main thread may be stuck writing to a full pipe, where it cannot look at the flag.
    let signalled = Arc::clone(&flag);
    let _ = thread::Builder::new().spawn(move || {
        while !signalled.load(Ordering::Relaxed) {
            thread::sleep(POLL);
        }
        thread::sleep(GRACE);
        signal_hook::low_level::exit(exit::STOPPED.into());
    });
    flag
}
