//! Reads files and standard input as text, however they were saved.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use crate::exit::{self, Exit};
use crate::values;

/// Room for the columns of the largest board, at up to eight bytes for each of its rows.
const MOST_MEGABYTES: u64 = 32;

const COMMENT_STARTS: [&str; 3] = ["//", "```", "sep="];
/// What a spreadsheet shows in a cell whose formula has failed.
const ERROR_CODES: [&str; 4] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!"];

/// A text, and the name of its source for messages.
pub(crate) struct Input {
    name: String,
    pub(crate) text: String,
}

impl Input {
    /// `-` is standard input. Lines end in `\n` afterwards, and comment lines are blank.
    pub(crate) fn read(path: &Path) -> Result<Self, Exit> {
        let (name, bytes) = if path == Path::new("-") {
            ("standard input".to_string(), read_limited(io::stdin()))
        } else {
            (path.display().to_string(), File::open(path).and_then(read_limited))
        };
        let text = (bytes.and_then(|bytes| decode(&bytes)))
            .map_err(|error| Exit::Error(format!("cannot read {name}: {error}")))?;
        let uncommented = |line| if is_comment(line) { "\n" } else { line };
        Ok(Self { name, text: text.split_inclusive('\n').map(uncommented).collect() })
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Exit {
        Exit::Error(format!("{}: {cause}", self.name))
    }
}

/// Notes, the fences of a pasted block, and a spreadsheet's hint of its separator.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    if line.starts_with('#') {
        // A row or a cell that starts so must get an error, and not vanish.
        let is_an_error_code = ERROR_CODES.iter().any(|code| line.starts_with(code));
        !is_an_error_code && !is_a_row_with_hashes(line)
    } else {
        COMMENT_STARTS.iter().any(|start| line.starts_with(start))
    }
}

/// Whether the line is a row that draws blocked squares as `#`, among other squares.
fn is_a_row_with_hashes(line: &str) -> bool {
    let words = || values::tokens(line);
    let symbols = || words().flat_map(str::chars);
    let is_spaced_as_a_row = words().count() == 1 || words().all(|word| word.len() == 1);
    is_spaced_as_a_row
        && symbols().all(|symbol| "#Qq1.0Xx".contains(symbol))
        && symbols().any(|symbol| symbol != '#')
}

fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let limit = MOST_MEGABYTES << 20;
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is above the limit of {MOST_MEGABYTES} MB")));
    }
    Ok(bytes)
}

/// UTF-8, or UTF-16 after a byte-order mark. Bytes that are neither become a character that no
/// format has, so they are reported where they matter.
fn decode(bytes: &[u8]) -> io::Result<String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let cause = "it is not text, or is UTF-16 with no byte-order mark: save it as UTF-8";
        return Err(io::Error::other(cause));
    }
    // DOS ends a file with a mark of its own.
    Ok(text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn size_from_standard_input() -> Result<usize, Exit> {
    let input = if io::stdin().is_terminal() {
        exit::tell("Type N, the size of the board (`queens --help` tells what else there is):");
        let line = io::stdin().lines().next().and_then(Result::ok);
        Input { name: "standard input".into(), text: line.unwrap_or_default() }
    } else {
        Input::read(Path::new("-"))?
    };
    if values::tokens(&input.text).next().is_none() {
        return Err(input.error("the input is empty, but should be N, the size of the board"));
    }
    let quoted = values::quoted(input.text.trim());
    values::size(&input.text)
        .map_err(|cause| input.error(format!("invalid value {quoted}: {cause}")))
}
