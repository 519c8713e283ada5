//! Ends the program on time where the search cannot: while loading, and when stuck on a full pipe.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

const POLL: Duration = Duration::from_millis(20);
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default)]
pub(crate) struct Watchdog {
    /// Set by an interrupt or a request to terminate.
    pub(crate) signalled: Arc<AtomicBool>,
    /// Set by whichever thread gives the verdict.
    is_claimed: Arc<AtomicBool>,
}

impl Watchdog {
    pub(crate) fn start(deadline: Option<Instant>) -> Self {
        let watchdog = Self::default();
        for signal in [SIGINT, SIGTERM] {
            // Without the handler the signal still ends the program, only less politely.
            let _ = signal_hook::flag::register(signal, Arc::clone(&watchdog.signalled));
        }
        let shared = watchdog.clone();
        let _ = thread::Builder::new().spawn(move || shared.watch(deadline));
        watchdog
    }

    /// From here on the search watches the limits, and the caller gives the verdict.
    pub(crate) fn loading_is_over(&self) {
        while self.is_claimed.swap(true, Ordering::Relaxed) {
            thread::park();
        }
    }

    fn watch(&self, deadline: Option<Instant>) {
        loop {
            thread::sleep(POLL);
            let is_signalled = self.signalled.load(Ordering::Relaxed);
            let is_over = is_signalled || deadline.is_some_and(|it| Instant::now() >= it);
            if is_over && !self.is_claimed.swap(true, Ordering::Relaxed) {
                let written = writeln!(io::stdout(), "=====UNKNOWN=====");
                signal_hook::low_level::exit(written.is_err().into());
            } else if is_signalled {
                thread::sleep(GRACE);
                signal_hook::low_level::exit(1);
            }
        }
    }
}
