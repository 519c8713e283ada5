//! The progress bar. It appears on a terminal, once the work has proved to be long.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(200);
const STEPS: u64 = 10_000;

/// Parts of the work, each as the bits of an `f64` from 0 to 1.
#[derive(Default)]
struct Done {
    now: AtomicU64,
    /// The part done by earlier runs, which tell nothing of this one's pace.
    at_start: AtomicU64,
}

/// The bar is drawn by a thread of its own, so its clock runs even while nothing is reported.
pub(crate) struct ProgressDisplay {
    done: Arc<Done>,
    painter: Option<Painter>,
}

struct Painter {
    /// The thread ends when this is dropped.
    keep_painting: mpsc::Sender<()>,
    thread: JoinHandle<()>,
}

impl ProgressDisplay {
    pub(crate) fn with_estimate() -> Self {
        Self::start("{elapsed_precise} [{wide_bar}] {percent:>3}% {msg:28}")
    }

    pub(crate) fn without_estimate() -> Self {
        Self::start("{elapsed_precise} searching")
    }

    fn start(template: &'static str) -> Self {
        let done = Arc::<Done>::default();
        if !io::stderr().is_terminal() {
            return Self { done, painter: None };
        }

        let (keep_painting, signal) = mpsc::channel();
        let shared = Arc::clone(&done);
        let thread = thread::Builder::new().spawn(move || paint(template, &shared, &signal));
        Self { done, painter: thread.ok().map(|thread| Painter { keep_painting, thread }) }
    }

    pub(crate) fn reporter(&self) -> impl Fn(f64) + Send + Sync + 'static {
        let done = Arc::clone(&self.done);
        move |fraction| done.now.store(fraction.to_bits(), Ordering::Relaxed)
    }

    pub(crate) fn resume_from(&self, fraction: f64) {
        self.done.now.store(fraction.to_bits(), Ordering::Relaxed);
        self.done.at_start.store(fraction.to_bits(), Ordering::Relaxed);
    }

    /// Clears the bar from the screen, for good.
    pub(crate) fn hide(&mut self) {
        if let Some(Painter { keep_painting, thread }) = self.painter.take() {
            drop(keep_painting);
            let _ = thread.join();
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.hide();
    }
}

fn paint(template: &str, done: &Done, signal: &mpsc::Receiver<()>) {
    let started = Instant::now();
    let goes_on_for = |wait| signal.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
    if !goes_on_for(DELAY) {
        return;
    }
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> ")).with_elapsed(DELAY);
    while goes_on_for(REFRESH) {
        let at_start = f64::from_bits(done.at_start.load(Ordering::Relaxed));
        let now = f64::from_bits(done.now.load(Ordering::Relaxed));
        bar.set_position((now * STEPS as f64) as u64);
        bar.set_message(estimate(started.elapsed(), (now - at_start) / (1.0 - at_start)));
    }
    bar.finish_and_clear();
}

fn estimate(elapsed: Duration, done: f64) -> String {
    match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done) {
        Ok(left) => format!("about {} left", HumanDuration(left)),
        Err(_) => "no estimate yet".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_assumes_a_steady_pace() {
        let minute = Duration::from_secs(60);
        assert_eq!(estimate(minute, 0.25), "about 3 minutes left");
        assert_eq!(estimate(minute, 0.0), "no estimate yet");
    }
}
