//! An ascending list of values, laid out so that a domain can be compared with it a word at a time.

use crate::domain::bitmap::{self, WORD_BITS};

/// Some of the values: `first + i` for each bit `i` of the mask.
#[derive(Clone, Debug)]
pub(super) struct ValueWindow {
    pub(super) first: i64,
    pub(super) mask: u64,
    /// Where `first` is in the list.
    start: usize,
    /// For each bit, how many of the mask's are below it. Counting them is slow on many processors.
    ranks: [u8; WORD_BITS],
}

impl ValueWindow {
    /// `values` must ascend, with no repeats.
    pub(super) fn over(values: impl IntoIterator<Item = i64>) -> Vec<Self> {
        let mut windows: Vec<Self> = Vec::new();
        for (position, value) in values.into_iter().enumerate() {
            if let Some(last) = windows.last_mut()
                && value.abs_diff(last.first) < WORD_BITS as u64
            {
                let bit = value.abs_diff(last.first) as usize;
                last.mask |= bitmap::bit(bit);
                last.ranks[bit] = (position - last.start) as u8;
            } else {
                windows.push(Self {
                    first: value,
                    mask: 1,
                    start: position,
                    ranks: [0; WORD_BITS],
                });
            }
        }
        windows.shrink_to_fit();
        windows
    }

    pub(super) fn values(&self) -> impl Iterator<Item = i64> {
        bitmap::ones(self.mask).map(|bit| self.first + bit as i64)
    }

    /// Where the value of one of the mask's bits is in the list.
    #[inline]
    pub(super) fn position(&self, bit: usize) -> usize {
        self.start + usize::from(self.ranks[bit % WORD_BITS])
    }

    #[inline]
    pub(super) fn positions(&self, bits: u64) -> impl Iterator<Item = usize> {
        bitmap::ones(bits).map(|bit| self.position(bit))
    }
}
