//! Reads the file of an example that takes one.

use std::ffi::OsString;
use std::io::Read;

const MOST_MEGABYTES: u64 = 256;

/// The text of the file (`-` is standard input), or else `built_in`. Its lines end in `\n`.
pub(crate) fn text_or(file: Option<OsString>, built_in: &str) -> Result<String, String> {
    let Some(path) = file else { return Ok(built_in.into()) };
    let (mut bytes, limit) = (Vec::new(), MOST_MEGABYTES << 20);
    let read = if path == "-" {
        std::io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(&path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    let text = match read {
        Ok(length) if length as u64 <= limit => decode(&bytes),
        Ok(_) => Err(format!("it is above the limit of {MOST_MEGABYTES} MB")),
        Err(error) => Err(error.to_string()),
    };
    text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    // A byte-order mark for UTF-16 overrides the encoding. Joined files may have more marks.
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err("it is not text, or is UTF-16 with no byte-order mark: save it as UTF-8".into());
    }
    Ok(text.replace(['\u{feff}', '\u{1a}'], "").replace("\r\n", "\n").replace('\r', "\n"))
}

#[test]
fn every_encoding_and_line_ending_reads_alike() {
    let utf16 = Vec::from_iter("\u{feff}a\r\nb\r".encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [&utf16, "\u{feff}a\nb\r\n".as_bytes()] {
        assert_eq!(decode(bytes).unwrap(), "a\nb\n");
    }
    assert!(decode(&utf16[2..]).unwrap_err().contains("UTF-16 with no byte-order mark"));
}
