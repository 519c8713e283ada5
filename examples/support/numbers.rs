//! Reads lines of whole numbers, in which `#` starts a comment.

const LARGEST: i64 = 1_000_000_000;

pub(crate) fn in_line(line: &str) -> Result<Vec<i64>, String> {
    let uncommented = line.split('#').next().unwrap_or_default();
    let words = uncommented.split(|it: char| it.is_whitespace() || ",;\"".contains(it));
    let number = |word: &str| match word.parse() {
        Ok(number @ 0..=LARGEST) => Ok(number),
        _ => Err(format!("expected a whole number from 0 to {LARGEST}, not {word:?}")),
    };
    words.filter(|it| !it.is_empty()).map(number).collect()
}
