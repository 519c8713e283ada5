//! The one way out of a run, which the search and the watchdog share: it closes the output,
//! finishes the tree's file, and exits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, process, thread};

use csp_core::StopReason;

use crate::output::{Output, tell};
use crate::refusal::Refusal;
use crate::tree::Recording;

/// After a signal, how long it waits for a reader that takes no more output.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct Ending {
    pub(crate) output: Output,
    pub(crate) recording: Option<Recording>,
    pub(crate) signalled: Arc<AtomicBool>,
    /// Held by the thread that ends the program, so that any other waits for the exit.
    pub(crate) turn: Mutex<()>,
}

impl Ending {
    /// `written` is how the search's own writing went.
    pub(crate) fn finish(&self, stopped: Option<StopReason>, written: io::Result<()>) -> ! {
        let _turn = self.turn.lock();
        // On a thread of its own, so that a full pipe does not hold up the tree.
        let (output, (sender, receiver)) = (self.output.clone(), mpsc::channel());
        let _ = thread::Builder::new().spawn(move || sender.send(output.close()));
        let recorded = self.recording.as_ref().map_or(Ok(()), |it| it.finish(stopped));
        let closed = loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(closed) => break closed,
                Err(RecvTimeoutError::Disconnected) => break self.output.close(),
                Err(_) if self.signalled.load(Ordering::Relaxed) => {
                    break Err(io::Error::other("nothing reads them"));
                }
                Err(_) => {}
            }
        };
        let printed = match written.and(closed) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.map_err(|it| format!("error: cannot write the solutions: {it}")),
        };
        exit([printed, recorded].into_iter().filter_map(Result::err))
    }

    /// For a run that cannot start.
    pub(crate) fn refuse(&self, refusal: &Refusal) -> ! {
        let _turn = self.turn.lock();
        tell(&refusal.message);
        process::exit(refusal.status.into())
    }
}

/// It frees nothing, since that takes long for a large model.
fn exit(errors: impl IntoIterator<Item = String>) -> ! {
    let failures = errors.into_iter().inspect(|it| tell(it)).count();
    process::exit((failures > 0).into())
}
