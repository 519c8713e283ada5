//! `result == items[index]` for constant items, domain consistent. The index counts from 0.
//!
//! 1. The index keeps the positions whose item the result has.
//! 2. The result keeps the items at those positions.

use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// With more items, positions are removed in their order, which makes the fewest holes on the way.
const MOST_IN_ANY_ORDER: usize = 1024;

/// The items with their positions, ascending. Any number of look-ups can share them.
#[derive(Clone, Debug)]
pub(crate) struct SortedItems(Arc<[(i64, i64)]>);

impl SortedItems {
    /// There must be some.
    pub(crate) fn new(items: &[i64]) -> Self {
        let mut items: Vec<(i64, i64)> = items.iter().copied().zip(0..).collect();
        items.sort_unstable();
        Self(items.into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    items: Arc<[(i64, i64)]>,
    index: IntVar,
    result: IntVar,
    /// A bit for each item that is still possible, and then a word that is 0 before the first run.
    live: Trailed,
    /// Scratch: the positions that the index loses.
    doomed: Vec<i64>,
}

impl Lookup {
    pub(crate) fn new(SortedItems(items): SortedItems, index: IntVar, result: IntVar) -> Self {
        Self { items, index, result, live: Trailed::default(), doomed: Vec::new() }
    }
}

impl Propagator for Lookup {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.index, self.result], Event::Any);
        let words = bitmap::masks(0, self.items.len() - 1).map(|(_, bits)| bits);
        self.live = setup.trailed_list(words.chain([0]));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { ref items, index, result, live, ref mut doomed } = *self;
        let words = items.len().div_ceil(WORD_BITS);
        if context.word(live.nth(words)) == 0 {
            context.set_word(live.nth(words), 1);
            context.keep_ranges(index, [0..=items.len() as i64 - 1])?;
            context.keep_ranges(result, items.iter().map(|&(value, _)| value..=value))?;
        }
        // The least and the latest value that is still possible, and whether the result may have
        // one beyond that which has lost its position.
        let (mut kept, mut is_doubted) = (None::<(i64, i64)>, false);
        doomed.clear();
        context.spend(words)?;
        for word in 0..words {
            let (before, mut lost) = (context.word(live.nth(word)), 0);
            if before == 0 {
                continue;
            }
            context.spend(WORD_BITS)?;
            for bit in bitmap::ones(before) {
                let (value, position) = items[word * WORD_BITS + bit];
                match (context.contains(index, position), context.contains(result, value)) {
                    (true, true) => {
                        if let Some((_, latest)) = kept.filter(|it| is_doubted && it.1 < value) {
                            context.remove_range(result, latest + 1..=value - 1)?;
                        }
                        (kept, is_doubted) = (Some((kept.map_or(value, |it| it.0), value)), false);
                        continue;
                    }
                    (true, false) if items.len() > MOST_IN_ANY_ORDER => doomed.push(position),
                    (true, false) => context.remove(index, position)?,
                    (false, _) => is_doubted = true,
                }
                lost |= bitmap::bit(bit);
            }
            if lost != 0 {
                context.set_word(live.nth(word), before ^ lost);
            }
        }
        let Some((least, greatest)) = kept else {
            return Err(context.conflict());
        };
        doomed.sort_unstable();
        for stretch in doomed.chunk_by(|a, b| a + 1 == *b) {
            context.spend(8)?;
            context.remove_range(index, stretch[0]..=stretch[stretch.len() - 1])?;
        }
        context.set_min(result, least)?;
        context.set_max(result, greatest)?;
        Ok(Status::AtFixpoint)
    }
}
