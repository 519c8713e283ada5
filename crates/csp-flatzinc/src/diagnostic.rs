//! Errors and warnings, with their place in the file.

/// A place in the file. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl Location {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// An error or a warning at this place.
    #[cold]
    pub(crate) fn says(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { at: self, message: message.into().into() }
    }
}

/// An error or a warning about a FlatZinc file. It prints as `line:column: message`.
///
/// ```
/// use csp_flatzinc::Program;
///
/// let error = Program::parse("var bool: b;\nconstraint bool_not(b, c);").unwrap_err();
/// assert_eq!((error.line(), error.column()), (2, 24));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", at.line, at.column)]
pub struct Diagnostic {
    at: Location,
    message: Box<str>,
}

impl Diagnostic {
    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.at.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.at.column
    }

    /// What is the matter.
    pub fn message(&self) -> &str {
        &self.message
    }
}

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// A piece of the file in backquotes, short enough for a message and with no control character.
pub(crate) fn quoted(text: &str) -> String {
    /// Leaves room on a line for the rest of the message.
    const MOST_CHARACTERS: usize = 60;

    let mut shown = String::from('`');
    let mut characters = text.chars();
    for character in characters.by_ref().take(MOST_CHARACTERS) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if characters.next().is_some() {
        shown.push_str("...");
    }
    shown + "`"
}
