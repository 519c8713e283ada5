//! What the examples that take input share.

use std::error::Error;
use std::io::{ErrorKind, Read};
use std::process::ExitCode;

const MOST_MEGABYTES: u64 = 256;

/// The text of the file named on the command line (`-` is standard input), or else `built_in`.
/// Whatever its encoding and line endings were, it comes back with lines that end in `\n`.
pub(crate) fn input_or(built_in: &str) -> Result<String, String> {
    let Some(path) = std::env::args_os().nth(1) else { return Ok(built_in.into()) };
    if std::env::args_os().len() > 2 {
        return Err("give just one file, or - for standard input".into());
    }
    let (mut bytes, limit) = (Vec::new(), MOST_MEGABYTES << 20);
    let read = if path == "-" {
        std::io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(&path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    match read {
        Ok(length) if length as u64 <= limit => Ok(decode(&bytes)),
        Ok(_) => Err(format!("{} is above the limit of {MOST_MEGABYTES} MB", path.display())),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

fn decode(bytes: &[u8]) -> String {
    // A byte-order mark for UTF-16 overrides the encoding. Joined files may have more marks.
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    text.replace(['\u{feff}', '\u{1a}'], "").replace("\r\n", "\n").replace('\r', "\n")
}

/// Status 2 and a message for an error. A closed pipe is not one.
pub(crate) fn conclude(result: Result<(), Box<dyn Error>>) -> ExitCode {
    let is_closed_pipe = |it: &std::io::Error| it.kind() == ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}

#[test]
fn every_encoding_and_line_ending_reads_alike() {
    let utf16 = Vec::from_iter("\u{feff}a\r\nb\r".encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!([decode(&utf16), decode("\u{feff}a\nb\r\n".as_bytes())], ["a\nb\n"; 2]);
}
