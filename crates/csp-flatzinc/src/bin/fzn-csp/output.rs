//! Standard output with a buffer that a timer empties: a flood of solutions takes few system
//! calls, and a lone one never waits for the next.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const CAPACITY: usize = 1 << 16;
const LONGEST_WAIT: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub(crate) struct TimedOutput(Arc<Mutex<BufWriter<Stdout>>>);

impl TimedOutput {
    pub(crate) fn start() -> Self {
        let output = Self(Arc::new(Mutex::new(BufWriter::with_capacity(CAPACITY, io::stdout()))));
        let mut shared = output.clone();
        // After an error the text stays in the buffer, so the search meets the same error later.
        let flusher = thread::Builder::new().spawn(move || {
            while shared.flush().is_ok() {
                thread::sleep(LONGEST_WAIT);
            }
        });
        if flusher.is_err() {
            *output.buffer() = BufWriter::with_capacity(0, io::stdout());
        }
        output
    }

    fn buffer(&self) -> MutexGuard<'_, BufWriter<Stdout>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for TimedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer().flush()
    }
}
