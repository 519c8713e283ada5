//! Standard output, in a form that tells another thread when its reader has stopped reading.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::sync::atomic::{AtomicU32, Ordering};

/// As much as a pipe holds on Linux.
const BUFFER: usize = 1 << 16;

/// Goes up before and after each write, so it is odd during one.
static STEPS: AtomicU32 = AtomicU32::new(0);

pub(crate) fn buffered() -> BufWriter<impl Write> {
    BufWriter::with_capacity(BUFFER, WatchedStdout(io::stdout().lock()))
}

/// A number for the write that is under way, if one is.
pub(crate) fn write_under_way() -> Option<u32> {
    let steps = STEPS.load(Ordering::Relaxed);
    (steps % 2 == 1).then_some(steps)
}

struct WatchedStdout(StdoutLock<'static>);

impl Write for WatchedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        counted(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        counted(|| self.0.flush())
    }
}

fn counted<T>(write: impl FnOnce() -> T) -> T {
    STEPS.fetch_add(1, Ordering::Relaxed);
    let result = write();
    STEPS.fetch_add(1, Ordering::Relaxed);
    result
}
