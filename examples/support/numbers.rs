//! Reads lines of whole numbers, in which `#` starts a comment.

const LARGEST: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    /// Without its comment.
    pub(crate) text: &'a str,
}

/// The lines that have more than separators and a comment.
pub(crate) fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |(number, text)| Line { number, text: str::split(text, '#').next().unwrap_or("") };
    (1..).zip(text.lines()).map(line).filter(|line| !line.words().is_empty()).collect()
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
                Err(self
                    .error(&format!("expected a whole number from 0 to {LARGEST}, not {word:?}")))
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
