//! Reads the FlatZinc file, or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use csp_flatzinc::Program;

const MOST_BYTES: u64 = Program::MAX_BYTES as u64;

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether the path is the temporary file in which MiniZinc hands a model over.
pub(crate) fn is_from_minizinc(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("mznfile") || name.ends_with(".tmp.fzn")
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let shown = path.display();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "mzn" || extension == "dzn" {
        let model = if extension == "dzn" { "MODEL.mzn " } else { "" };
        return Err(format!(
            "error: {shown} is MiniZinc, and fzn-csp reads FlatZinc. Run this instead:\n    \
             minizinc --solver csp {model}{shown}\n\
             If MiniZinc does not know the solver yet, `fzn-csp --install` registers it."
        ));
    }
    read_bytes(path).map_err(|error| format!("error: cannot read {shown}: {error}"))
}

/// Reads at most one byte past the limit, which is enough for the parser to refuse the input.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if is_standard_input(path) {
        io::stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        return Ok(bytes);
    }

    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MOST_BYTES {
        return Err(io::Error::other("it is larger than 2 GiB, the limit"));
    }
    bytes.reserve_exact(size as usize);
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
