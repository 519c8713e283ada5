//! Stopping on SIGINT and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::{exit, output};

/// How often to look at the flag, and at the output.
const POLL: Duration = Duration::from_millis(20);
/// A write that takes this long has a reader who is not reading.
const STUCK: Duration = Duration::from_millis(150);
/// So long after a signal, the program ends whatever it is doing.
const LAST_RESORT: Duration = Duration::from_secs(3);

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

    let signalled = Arc::clone(&flag);
    let _ = thread::Builder::new().spawn(move || {
        while !signalled.load(Ordering::Relaxed) {
            thread::sleep(POLL);
        }
        // A file is always finished.
        if !std::fs::metadata("/dev/stdout").is_ok_and(|output| output.is_file()) {
            leave_a_full_pipe();
        }
    });
    flag
}

/// The main thread may be stuck writing, where it cannot look at the flag.
fn leave_a_full_pipe() {
    let started = Instant::now();
    while started.elapsed() < LAST_RESORT {
        let write = output::write_under_way();
        thread::sleep(if write.is_some() { STUCK } else { POLL });
        if write.is_some() && write == output::write_under_way() {
            break;
        }
    }

    // Standard error may go to the same pipe.
    let _ = thread::Builder::new().spawn(|| exit::tell(exit::SIGNALLED));
    thread::sleep(POLL);
    signal_hook::low_level::exit(exit::STOPPED.into());
}
