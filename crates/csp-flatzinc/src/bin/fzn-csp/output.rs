//! Standard output with a buffer that a timer empties: a flood of solutions takes few system
//! calls, and a lone one never waits for the next. It can end the output at any moment, with the
//! best solution so far.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const CAPACITY: usize = 1 << 16;
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Each write is one solution, or else all that comes after the last.
#[derive(Clone, Debug)]
pub(crate) struct Output(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    buffer: BufWriter<Stdout>,
    /// The latest solution, if only the last is to be printed.
    held: Option<Vec<u8>>,
    has_solution: bool,
    has_ended: bool,
}

impl Output {
    pub(crate) fn start(prints_each: bool) -> Self {
        let buffer = BufWriter::with_capacity(CAPACITY, io::stdout());
        let held = (!prints_each).then(Vec::new);
        let state = State { buffer, held, has_solution: false, has_ended: false };
        let output = Self(Arc::new(Mutex::new(state)));
        let mut shared = output.clone();
        // After an error the text stays in the buffer, so the search meets the same error later.
        let flusher = thread::Builder::new().spawn(move || {
            while shared.flush().is_ok() {
                thread::sleep(LONGEST_WAIT);
            }
        });
        if flusher.is_err() {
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

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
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

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        match (state.has_ended, bytes.ends_with(b"----------\n")) {
            (true, _) => {}
            (false, true) => state.add_solution(bytes)?,
            (false, false) => state.end_with(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.state().buffer.flush()
    }
}

/// Unlike `eprintln!`, it does not panic when nobody listens.
pub(crate) fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
