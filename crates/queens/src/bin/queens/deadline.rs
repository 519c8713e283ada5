//! The time limit of the whole command, and work that cannot watch it or the signals for itself.

use std::any::Any;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use csp_core::StopReason;

use crate::signals;

/// How often to look at the clock and the signals: too soon for a person to notice the wait.
const POLL: Duration = Duration::from_millis(10);
/// The time that work gets to stop by itself, when it has more to tell.
const GRACE: Duration = Duration::from_millis(50);

static DEADLINE: OnceLock<Instant> = OnceLock::new();

/// Starts the clock. A limit too long for the clock is no limit.
pub(crate) fn set(limit: Option<Duration>) {
    if let Some(limit) = limit
        && let Some(deadline) = Instant::now().checked_add(limit)
    {
        DEADLINE.get_or_init(|| deadline);
    }
}

pub(crate) fn time_left() -> Duration {
    DEADLINE
        .get()
        .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
}

/// Does the work, but stops waiting for it at the time limit or a signal. The work then runs on
/// until the program ends, so it must write no file.
pub(crate) fn within<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, StopReason> {
    let result = wait_for(Box::new(|| Box::new(work())))?;
    Ok(*result.downcast().expect("it is the work's own result"))
}

/// Work of any type. A thread and its channels are long to compile, so all work shares one copy.
type BoxedWork = Box<dyn FnOnce() -> Box<dyn Any + Send> + Send>;

fn wait_for(work: BoxedWork) -> Result<Box<dyn Any + Send>, StopReason> {
    let (work_sender, work_receiver) = mpsc::channel::<BoxedWork>();
    let (result_sender, result_receiver) = mpsc::channel();
    let worker = move || {
        if let Ok(work) = work_receiver.recv() {
            // Nobody may be waiting for the result any more.
            let _ = result_sender.send(work());
        }
    };
    // If the system refuses a thread, the work is still here to do.
    let Ok(worker) = thread::Builder::new().spawn(worker) else { return Ok(work()) };
    work_sender.send(work).expect("the worker is waiting");

    loop {
        let stopped = reason_to_stop();
        let wait = if stopped.is_some() { GRACE } else { POLL };
        match (result_receiver.recv_timeout(wait), stopped) {
            (Ok(result), _) => return Ok(result),
            (Err(RecvTimeoutError::Timeout), Some(reason)) => return Err(reason),
            (Err(RecvTimeoutError::Timeout), None) => {}
            (Err(RecvTimeoutError::Disconnected), _) => {
                panic::resume_unwind(worker.join().expect_err("only a panic ends it early"))
            }
        }
    }
}

pub(crate) fn reason_to_stop() -> Option<StopReason> {
    if signals::watch().load(Ordering::Relaxed) {
        Some(StopReason::Cancelled)
    } else if time_left().is_zero() {
        Some(StopReason::TimeLimit)
    } else {
        None
    }
}
