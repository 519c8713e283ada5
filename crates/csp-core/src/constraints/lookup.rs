//! `result == items[index]` for constant items, domain consistent. The index counts from 0.

use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    /// The items with their positions, ascending.
    items: Arc<[(i64, i64)]>,
    index: IntVar,
    result: IntVar,
    /// A bit for each of those that is still possible, and then a word that is 0 before the first run.
    live: Trailed,
    /// Scratch: the values that are still possible, ascending, and those that have lost a position.
    kept: Vec<i64>,
    doubted: Vec<i64>,
}

impl Lookup {
    /// There must be some items.
    pub(crate) fn new(items: Vec<i64>, index: IntVar, result: IntVar) -> Self {
        let mut items: Vec<(i64, i64)> = items.into_iter().zip(0..).collect();
        items.sort_unstable();
        Self {
            items: items.into(),
            index,
            result,
            live: Trailed::default(),
            kept: Vec::new(),
            doubted: Vec::new(),
        }
    }
}

impl Propagator for Lookup {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.index, self.result], Event::Any);
        let words = bitmap::masks(0, self.items.len() - 1).map(|(_, bits)| bits);
        self.live = setup.trailed_list(words.chain([0]));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self { ref items, index, result, live, ref mut kept, ref mut doubted } = *self;
        let words = items.len().div_ceil(WORD_BITS);
        if context.word(live.nth(words)) == 0 {
            context.set_word(live.nth(words), 1);
            context.keep_ranges(index, [0..=items.len() as i64 - 1])?;
            context.keep_ranges(result, items.iter().map(|&(value, _)| value..=value))?;
        }
        kept.clear();
        doubted.clear();
        for word in 0..words {
            let (before, mut lost) = (context.word(live.nth(word)), 0);
            for bit in bitmap::ones(before) {
                let (value, position) = items[word * WORD_BITS + bit];
                match (context.contains(index, position), context.contains(result, value)) {
                    (true, true) => {
                        kept.push(value);
                        continue;
                    }
                    (true, false) => context.remove(index, position)?,
                    (false, _) => doubted.push(value),
                }
                lost |= bitmap::bit(bit);
            }
            if lost != 0 {
                context.set_word(live.nth(word), before ^ lost);
            }
        }
        let (Some(&least), Some(&greatest)) = (kept.first(), kept.last()) else {
            return Err(context.conflict());
        };
        context.set_min(result, least)?;
        context.set_max(result, greatest)?;
        for &value in doubted.iter().filter(|&&value| least < value && value < greatest) {
            if kept.binary_search(&value).is_err() {
                context.remove(result, value)?;
            }
        }
        Ok(Status::AtFixpoint)
    }
}
