//! Makes a doctest of each `rust` block in the README and the manual, for `lib.rs` to include.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

/// A block without a `main` gets this last line, which lets it use `?`.
const ENDING: &str = "Ok::<(), Box<dyn std::error::Error>>(())";

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = Vec::from(["README.md", "CONTRIBUTING.md", "docs"].map(PathBuf::from));
    for path in &paths {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for entry in fs::read_dir("docs")? {
        paths.push(entry?.path());
    }

    let mut source = String::new();
    for page in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = stem.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
        for Doctest { line, text } in doctests(&fs::read_to_string(page)?) {
            source += &format!("#[doc = {text:?}]\nmod page_{name}_line_{line} {{}}\n");
        }
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("doctests.rs"), source)?;
    Ok(())
}

struct Doctest {
    /// Where the block starts on its page.
    line: usize,
    /// The block, with its fences.
    text: String,
}

fn doctests(page: &str) -> Vec<Doctest> {
    let lines = Vec::from_iter(page.lines());
    let mut tests = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let fence = line.trim();
        if !fence.starts_with("```rust") {
            continue;
        }
        let inside = lines[index + 1..].iter().copied().take_while(|line| line.trim() != "```");
        let code = Vec::from_iter(inside).join("\n");
        let is_whole = code.contains("fn main(") || code.ends_with(">(())");
        let ending = if is_whole { "" } else { ENDING };
        tests.push(Doctest { line: index + 1, text: format!("{fence}\n{code}\n{ending}\n```") });
    }
    tests
}
