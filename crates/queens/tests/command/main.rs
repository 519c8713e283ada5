//! The `queens` command, run as a user runs it.

mod bad_input;
mod check;
mod checkpoints;
mod compare;
mod count;
mod methods;
mod placements;
mod shards;
mod stopping;
mod tree;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

#[derive(Debug)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

fn start(arguments: &str) -> Child {
    start_in(Path::new("."), arguments)
}

/// `arguments` are split at spaces.
fn start_in(folder: &Path, arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.current_dir(folder).args(arguments.split(' ').filter(|word| !word.is_empty()));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn run_on(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = start(arguments);
    // The command may rightly end before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    finish(child)
}

fn run(arguments: &str) -> Run {
    run_on(arguments, "")
}

/// Waits for a minute at least.
#[track_caller]
fn await_that(mut holds: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        std::thread::sleep(Duration::from_millis(1));
        if holds() {
            return;
        }
    }
    panic!("the wait has timed out");
}

impl Run {
    /// Standard output, after a clean success.
    #[track_caller]
    fn answer(self) -> String {
        assert!(self.status == 0 && self.err.is_empty(), "{self:?}");
        self.out
    }

    #[track_caller]
    fn assert_refused(self, cause: &str) {
        assert!(self.status == 2 && self.out.is_empty(), "{self:?}");
        assert!(self.err.lines().count() == 1 && self.err.contains(cause), "{cause}: {self:?}");
    }
}

/// The text as different people and programs would save it.
fn spellings(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let mut spellings: Vec<Vec<u8>> = [
        text.to_string(),
        text.trim_end().to_string(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "  \n\n \t"),
        format!("\u{feff}{text}"),
        format!("\n\n# 10x10\n####\n{text}\u{1a}"),
        text.to_lowercase(),
        text.to_uppercase(),
        text.replace(' ', "   "),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        text.replace([' ', ','], ", "),
        text.replace([' ', ','], ";"),
    ]
    .map(String::into_bytes)
    .into();
    spellings.push(utf16(format!("\u{feff}{text}"), u16::to_le_bytes));
    spellings.push(utf16(format!("\u{feff}{text}"), u16::to_be_bytes));
    spellings
}
