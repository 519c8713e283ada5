//! The one way out of a run, which the search and the watchdog share: it closes the output,
//! finishes the tree's file, and exits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, process, thread};

use csp_core::StopReason;

use crate::output::{SolutionOutput, tell};
use crate::refusal::Refusal;
use crate::tree::TreeRecording;

/// After a signal, how long the program waits for a reader that takes no more output.
const WAIT_FOR_READER: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct ProgramEnding {
    pub(crate) output: SolutionOutput,
    pub(crate) recording: Option<TreeRecording>,
    pub(crate) signalled: Arc<AtomicBool>,
    /// Held by the thread that ends the program, so that any other waits for the exit.
    pub(crate) turn: Mutex<()>,
}

impl ProgramEnding {
    /// `written` is how the search's own writing went.
    pub(crate) fn finish(&self, stopped: Option<StopReason>, written: io::Result<()>) -> ! {
        let _turn = self.turn.lock();

        // The output closes on a thread of its own, so that a full pipe does not hold up the tree.
        let output = self.output.clone();
        let (sender, receiver) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || sender.send(output.close()));
        let recorded = match &self.recording {
            Some(recording) => recording.finish(stopped),
            None => Ok(()),
        };
        let closed = self.wait_for_output(&receiver);

        let mut status = 0;
        if let Err(error) = written.and(closed)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            tell(format!("error: cannot write the solutions: {error}"));
            status = 1;
        }
        if let Err(message) = recorded {
            tell(message);
            status = 1;
        }
        // Exiting frees nothing, which would take long for a large model.
        process::exit(status)
    }

    /// Waits to hear how closing the output went.
    fn wait_for_output(&self, receiver: &Receiver<io::Result<()>>) -> io::Result<()> {
        loop {
            match receiver.recv_timeout(WAIT_FOR_READER) {
                Ok(closed) => return closed,
                // The thread could not be started.
                Err(RecvTimeoutError::Disconnected) => return self.output.close(),
                Err(RecvTimeoutError::Timeout) => {
                    if self.signalled.load(Ordering::Relaxed) {
                        return Err(io::Error::other("nothing reads them"));
                    }
                }
            }
        }
    }

    /// Ends a run that cannot start.
    pub(crate) fn refuse(&self, refusal: &Refusal) -> ! {
        let _turn = self.turn.lock();
        tell(&refusal.message);
        process::exit(refusal.status.into())
    }
}
