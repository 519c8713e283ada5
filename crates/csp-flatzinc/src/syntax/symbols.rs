//! What each declared name stands for.

use foldhash::HashMap;

use crate::value::Value;

/// A number may lie this far beyond twice the count of names, and still have a place in the list.
const SLACK: usize = 1 << 16;

/// Nearly all the names that MiniZinc writes are `X_INTRODUCED_12_` and its like. Those are listed
/// by their numbers, which saves two misses of the cache for each use.
#[derive(Debug, Default)]
pub(super) struct Symbols<'a> {
    numbered: Vec<Option<Value>>,
    others: HashMap<&'a str, Value>,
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
        let Some(number) = number_in(name).filter(|&it| it < 2 * self.count + SLACK) else {
            return self.others.insert(name, value);
        };
        let before = self.get(name);
        self.numbered.resize(self.numbered.len().max(number + 1), None);
        self.numbered[number] = Some(value);
        before
    }
}

/// No two names have one number, so there is none with a leading 0.
fn number_in(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("X_INTRODUCED_")?.strip_suffix('_')?;
    let is_plain = digits == "0" || digits.starts_with(|it| matches!(it, '1'..='9'));
    digits.parse().ok().filter(|_| is_plain)
}
