//! Standard output with a buffer that a timer empties: a flood of solutions takes few system
//! calls, and a lone one never waits for the next. It can end the output at any moment, with the
//! best solution so far.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// The buffer's size in bytes, which is that of a pipe on Linux.
const CAPACITY: usize = 1 << 16;

/// How long a solution may stay in the buffer: too short for a person to notice.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Each write is one solution, or else all that comes after the last.
#[derive(Clone, Debug)]
pub(crate) struct SolutionOutput {
    state: Arc<Mutex<OutputState>>,
}

#[derive(Debug)]
struct OutputState {
    buffer: BufWriter<Stdout>,
    /// The latest solution, if only the last is to be printed.
    held: Option<Vec<u8>>,
    has_solution: bool,
    has_ended: bool,
}

impl SolutionOutput {
    pub(crate) fn start(prints_each: bool) -> Self {
        let buffer = BufWriter::with_capacity(CAPACITY, io::stdout());
        let held = if prints_each { None } else { Some(Vec::new()) };
        let state = OutputState { buffer, held, has_solution: false, has_ended: false };
        let output = Self { state: Arc::new(Mutex::new(state)) };

        let mut shared = output.clone();
        // After an error the text stays in the buffer, so the search meets the same error later.
        let flusher = thread::Builder::new().spawn(move || {
            while shared.flush().is_ok() {
                thread::sleep(LONGEST_WAIT);
            }
        });
        if flusher.is_err() {
            // With no timer, nothing may wait in a buffer.
            output.state().buffer = BufWriter::with_capacity(0, io::stdout());
        }
        output
    }

    /// Ends the output without a verdict, unless the search has ended it.
    pub(crate) fn close(&self) -> io::Result<()> {
        let mut state = self.state();
        if !state.has_ended {
            let ending = if state.has_solution { "" } else { "=====UNKNOWN=====\n" };
            state.end_with(ending.as_bytes())?;
        }
        state.buffer.flush()
    }

    fn state(&self) -> MutexGuard<'_, OutputState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl OutputState {
    fn end_with(&mut self, ending: &[u8]) -> io::Result<()> {
        self.has_ended = true;
        self.buffer.write_all(&self.held.take().unwrap_or_default())?;
        self.buffer.write_all(ending)
    }

    fn add_solution(&mut self, solution: &[u8]) -> io::Result<()> {
        self.has_solution = true;
        match &mut self.held {
            Some(held) => solution.clone_into(held),
            None => self.buffer.write_all(solution)?,
        }
        Ok(())
    }
}

impl Write for SolutionOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        if state.has_ended {
            return Ok(bytes.len());
        }
        if bytes.ends_with(b"----------\n") {
            state.add_solution(bytes)?;
        } else {
            state.end_with(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.state().buffer.flush()
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when nobody listens.
pub(crate) fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
