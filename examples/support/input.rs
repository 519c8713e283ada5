//! Reads the file of an example that takes one.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};

/// An endless input, such as a device, is refused before it fills the memory.
const MOST_MEGABYTES: u64 = 256;
const MOST_BYTES: u64 = MOST_MEGABYTES << 20;

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Control-Z, with which old programs end a file.
const END_OF_FILE_MARK: char = '\u{1a}';

/// The text of the file (`-` is standard input), or else `built_in`. Its lines end in `\n`.
pub(crate) fn text_or(file: Option<OsString>, built_in: &str) -> Result<String, String> {
    let Some(path) = file else { return Ok(built_in.into()) };
    let text = match first_bytes(&path, MOST_BYTES + 1) {
        Ok(bytes) if bytes.len() as u64 <= MOST_BYTES => decode(&bytes),
        Ok(_) => Err(format!("it is above the limit of {MOST_MEGABYTES} MB")),
        Err(error) => Err(error.to_string()),
    };
    text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

fn first_bytes(path: &OsStr, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().take(most).read_to_end(&mut bytes)?;
    } else {
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    // A byte-order mark for UTF-16 overrides the encoding. Joined files may have more marks.
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err("it is not text, or is UTF-16 with no byte-order mark: save it as UTF-8".into());
    }
    let text = text.replace([BYTE_ORDER_MARK, END_OF_FILE_MARK], "");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[test]
fn every_encoding_and_line_ending_reads_alike() {
    let utf16 = Vec::from_iter("\u{feff}a\r\nb\r".encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [&utf16, "\u{feff}a\nb\r\n".as_bytes()] {
        assert_eq!(decode(bytes).unwrap(), "a\nb\n");
    }
    assert!(decode(&utf16[2..]).unwrap_err().contains("UTF-16 with no byte-order mark"));
}
