//! The time limit of the whole command, and work that cannot watch it or the signals for itself.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use csp_core::StopReason;

use crate::signals;

const POLL: Duration = Duration::from_millis(10);
/// The time that work gets to stop by itself, when it has more to tell.
const GRACE: Duration = Duration::from_millis(50);

static DEADLINE: OnceLock<Instant> = OnceLock::new();

/// Starts the clock. A limit too long for it is none.
pub(crate) fn set(limit: Option<Duration>) {
    if let Some(deadline) = limit.and_then(|it| Instant::now().checked_add(it)) {
        DEADLINE.get_or_init(|| deadline);
    }
}

pub(crate) fn time_left() -> Duration {
    DEADLINE.get().map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()))
}

/// Does the work, but stops waiting for it at the time limit or a signal. It then runs on until the
/// program ends, so it must write no file.
pub(crate) fn within<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
    work: F,
) -> Result<T, StopReason> {
    let ((give, take), (finish, finished)) = (mpsc::channel::<F>(), mpsc::channel());
    let worker = move || take.iter().for_each(|work| drop(finish.send(work())));
    // If the system refuses a thread, the work is still here to do.
    let Ok(worker) = thread::Builder::new().spawn(worker) else { return Ok(work()) };
    give.send(work).expect("the worker is waiting");
    loop {
        let stopped = reason_to_stop();
        match (finished.recv_timeout(stopped.map_or(POLL, |_| GRACE)), stopped) {
            (Ok(result), _) => return Ok(result),
            (Err(RecvTimeoutError::Timeout), Some(reason)) => return Err(reason),
            (Err(RecvTimeoutError::Timeout), None) => {}
            (Err(RecvTimeoutError::Disconnected), _) => {
                panic::resume_unwind(worker.join().expect_err("only a panic ends it early"))
            }
        }
    }
}

fn reason_to_stop() -> Option<StopReason> {
    if signals::watch().load(Ordering::Relaxed) {
        Some(StopReason::Cancelled)
    } else {
        time_left().is_zero().then_some(StopReason::TimeLimit)
    }
}
