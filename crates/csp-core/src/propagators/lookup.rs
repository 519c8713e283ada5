//! `result == items[index]` for constant items, domain consistent. The index counts from 0.
//!
//! 1. The index keeps the positions whose item the result has.
//! 2. The result keeps the items at those positions.

use std::sync::Arc;

use super::bit_view::full_words;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::domain::runs::ValueRun;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// With more items, positions are removed in their order, which makes the fewest holes on the way.
const MOST_IN_ANY_ORDER: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PlacedItem {
    value: i64,
    position: i64,
}

/// The items with their positions, ascending. Any number of look-ups can share them.
#[derive(Clone, Debug)]
pub(crate) struct SortedItems(Arc<[PlacedItem]>);

impl SortedItems {
    /// There must be some items.
    pub(crate) fn new(values: &[i64]) -> Self {
        let placed =
            values.iter().zip(0..).map(|(&value, position)| PlacedItem { value, position });
        let mut items: Vec<PlacedItem> = placed.collect();
        items.sort_unstable();
        Self(items.into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    items: Arc<[PlacedItem]>,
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

    /// Goes up through the live items, and drops each that has lost its position or its value.
    /// Returns the least and the greatest value of those that stay, if any do.
    #[inline]
    fn drop_lost_items(&mut self, context: &mut Context<'_>) -> Result<Option<ValueRun>, Conflict> {
        let Self { ref items, index, result, live, ref mut doomed } = *self;
        let words = items.len().div_ceil(WORD_BITS);
        doomed.clear();
        context.spend(words)?;

        let mut kept: Option<ValueRun> = None;
        // Whether an item since the last kept one has lost its position. The result may have its
        // value.
        let mut has_gap = false;
        for word in 0..words {
            let before = context.word(live.nth(word));
            if before == 0 {
                continue;
            }
            context.spend(WORD_BITS)?;

            let mut lost = 0;
            for bit in bitmap::ones(before) {
                let PlacedItem { value, position } = items[word * WORD_BITS + bit];
                if !context.contains(index, position) {
                    has_gap = true;
                    lost |= bitmap::bit(bit);
                } else if !context.contains(result, value) {
                    if items.len() > MOST_IN_ANY_ORDER {
                        doomed.push(position);
                    } else {
                        context.remove(index, position)?;
                    }
                    lost |= bitmap::bit(bit);
                } else {
                    if let Some(kept) = kept
                        && has_gap
                        && kept.last < value
                    {
                        context.remove_range(result, kept.last + 1..=value - 1)?;
                    }
                    let first = kept.map_or(value, |kept| kept.first);
                    kept = Some(ValueRun { first, last: value });
                    has_gap = false;
                }
            }
            if lost != 0 {
                context.set_word(live.nth(word), before ^ lost);
            }
        }
        Ok(kept)
    }

    #[inline]
    fn remove_doomed_positions(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.doomed.sort_unstable();
        for run in self.doomed.chunk_by(|position, next| position + 1 == *next) {
            context.spend(8)?;
            context.remove_range(self.index, run[0]..=run[run.len() - 1])?;
        }
        Ok(())
    }
}

impl Propagator for Lookup {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.index, self.result], Event::Any);
        self.live = setup.trailed_list(full_words(self.items.len()).chain([0]));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let has_run = self.live.nth(self.items.len().div_ceil(WORD_BITS));
        if context.word(has_run) == 0 {
            context.set_word(has_run, 1);
            context.keep_ranges(self.index, [0..=self.items.len() as i64 - 1])?;
            context
                .keep_ranges(self.result, self.items.iter().map(|item| item.value..=item.value))?;
        }

        let Some(kept) = self.drop_lost_items(context)? else {
            return Err(context.conflict());
        };
        self.remove_doomed_positions(context)?;
        context.set_min(self.result, kept.first)?;
        context.set_max(self.result, kept.last)?;
        Ok(Status::AtFixpoint)
    }
}
