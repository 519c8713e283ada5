//! A *mark* says that a variable has a value, or that a test within one block holds.

pub(crate) type Mark = u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct MarkTerm {
    pub(super) mark: Mark,
    pub(super) weight: i32,
}

impl MarkTerm {
    pub(super) fn unit(mark: Mark) -> Self {
        Self { mark, weight: 1 }
    }
}

/// A weighted count of marks. No mark is there twice.
pub(super) type Terms = Vec<MarkTerm>;

pub(super) fn negated(terms: &[MarkTerm]) -> Terms {
    terms.iter().map(|&MarkTerm { mark, weight }| MarkTerm { mark, weight: -weight }).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) block: u32,
    pub(super) step: u32,
}
