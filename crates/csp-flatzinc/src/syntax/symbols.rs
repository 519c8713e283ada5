//! What each declared name stands for.

use rustc_hash::FxHashMap;

use crate::value::Value;

/// A number may lie this far beyond twice the count of names, and still have a place in the list.
/// With no limit, one name could make the list take any amount of memory.
const SLACK: usize = 1 << 16;

/// Nearly all the names that MiniZinc writes are `X_INTRODUCED_12_` and its like. Those are listed
/// by their numbers, which saves two misses of the cache for each use.
#[derive(Debug, Default)]
pub(super) struct Symbols<'a> {
    numbered: Vec<Option<Value>>,
    others: FxHashMap<&'a str, Value>,
    count: usize,
}

impl<'a> Symbols<'a> {
    pub(super) fn get(&self, name: &str) -> Option<Value> {
        let listed = number_in(name).and_then(|number| *self.numbered.get(number)?);
        listed.or_else(|| self.others.get(name).copied())
    }

    /// Returns what the name stood for before, if anything.
    pub(super) fn insert(&mut self, name: &'a str, value: Value) -> Option<Value> {
        self.count += 1;
        let limit = 2 * self.count + SLACK;
        let Some(number) = number_in(name).filter(|&number| number < limit) else {
            return self.others.insert(name, value);
        };
        let before = self.get(name);
        self.numbered.resize(self.numbered.len().max(number + 1), None);
        self.numbered[number] = Some(value);
        before
    }
}

/// The 12 of `X_INTRODUCED_12_`. No two names may have one number, so a leading 0 gives `None`.
fn number_in(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("X_INTRODUCED_")?.strip_suffix('_')?;
    let is_plain = digits == "0" || digits.starts_with(|digit| matches!(digit, '1'..='9'));
    if is_plain { digits.parse().ok() } else { None }
}
