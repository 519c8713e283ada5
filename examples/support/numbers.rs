//! Reads lines of whole numbers, in which `#` starts a comment.

/// Sums of many such numbers still fit the solver's integers.
const LARGEST: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    /// The line without its comment.
    pub(crate) text: &'a str,
}

/// The lines that have more than separators and a comment.
pub(crate) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (number, whole) in (1..).zip(text.lines()) {
        let line = Line { number, text: whole.split('#').next().unwrap_or_default() };
        if !line.words().is_empty() {
            lines.push(line);
        }
    }
    lines
}

impl<'a> Line<'a> {
    pub(crate) fn words(self) -> Vec<&'a str> {
        let words = self.text.split(|sign: char| sign.is_whitespace() || ",;\"".contains(sign));
        words.filter(|word| !word.is_empty()).collect()
    }

    pub(crate) fn numbers(self) -> Result<Vec<i64>, String> {
        self.words().into_iter().map(|word| self.whole_number(word)).collect()
    }

    pub(crate) fn whole_number(self, word: &str) -> Result<i64, String> {
        match word.parse() {
            Ok(number @ 0..=LARGEST) => Ok(number),
            _ => {
                let cause = format!("expected a whole number from 0 to {LARGEST}, not {word:?}");
                Err(self.error(&cause))
            }
        }
    }

    /// Whether the line is words, or a rule such as `+++++`, and so no faulty line of numbers.
    pub(crate) fn is_title(self) -> bool {
        self.text.contains(char::is_alphabetic) || !self.text.contains(char::is_numeric)
    }

    pub(crate) fn error(self, cause: &str) -> String {
        format!("line {}: {cause}", self.number)
    }
}
