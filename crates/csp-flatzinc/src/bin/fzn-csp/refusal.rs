//! Why a run cannot start, and the exit status that tells a script so.

const BAD_FILE: u8 = 1;

/// The status that clap gives for a misspelt flag.
const BAD_FLAGS: u8 = 2;

#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) message: String,
    pub(crate) status: u8,
}

impl Refusal {
    /// For flags that cannot go together, or with the model.
    pub(crate) fn of_flags(cause: impl std::fmt::Display) -> Self {
        Self { message: format!("error: {cause}"), status: BAD_FLAGS }
    }
}

/// Any other message is of a file that is bad, or cannot be read or written.
impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self { message, status: BAD_FILE }
    }
}
