//! Algorithm X (Knuth, 2000), for a model that is an exact cover.
//!
//! 1. Choose the uncovered item that the fewest options can still cover. If none can, go back.
//! 2. Take each of those options in turn, and drop the options that overlap it.
//! 3. If every required item is covered, that is a solution.
//!
//! An option is a mask of its items, and a node keeps the list of those that are left. So an option
//! that is ruled out costs one test, where the engine would fix a variable and tell each of its
//! sums.

use std::fmt::Debug;
use std::ops::Range;

use dyn_clone::DynClone;

use super::progress::Share;
use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::store::Domains;
use crate::structure::exact_cover::{Item, MOST_ITEMS};

/// Options are counted up to 16 for an item, in four binary digits and one for "16 or more". More
/// digits would tell common items apart, and make each option slower to count.
const EXACT_DIGITS: usize = 4;

/// What a step has come to. A leaf has its share of the tree.
pub(super) enum CoverNode {
    Open,
    Failure(Share),
    Solution(Share),
}

pub(super) struct CoverStep {
    pub(super) node: CoverNode,
    pub(super) words_read: usize,
}

/// The search, whatever the length of its masks.
pub(super) trait Cover: Debug + DynClone + Send + Sync {
    fn has_more(&self) -> bool;

    /// Takes the next option, of which there must be one.
    fn step(&mut self) -> CoverStep;

    /// The variables of the options that are taken, by index.
    fn taken(&self) -> &[usize];

    /// Gives away half of the oldest options that are still to be tried.
    fn split(&mut self) -> Option<Box<dyn Cover>>;
}

dyn_clone::clone_trait_object!(Cover);

/// `None` unless some variable is open, and each open one covers a required item. The domains must
/// have been propagated.
pub(super) fn of(items: &[Item], root: &Domains, share: Share) -> Option<Box<dyn Cover>> {
    Some(match items.len().div_ceil(WORD_BITS) {
        ..=2 => Box::new(Masks::<2>::new(items, root, share)?),
        3..=8 => Box::new(Masks::<8>::new(items, root, share)?),
        _ => Box::new(Masks::<{ MOST_ITEMS / WORD_BITS }>::new(items, root, share)?),
    })
}

#[derive(Clone, Copy, Debug)]
struct CoverOption<const WORDS: usize> {
    items: [u64; WORDS],
    /// The index of the Boolean that says whether the option is taken.
    variable: usize,
}

/// A node on the current path, which branches on one item.
#[derive(Clone, Debug)]
struct CoverLevel<const WORDS: usize> {
    /// The places in the list of the item's options that are still to be tried.
    untried: Range<usize>,
    /// The untried options' share of the tree.
    share: Share,
    /// The places of the node's options that do not cover the item. They end the list.
    others: Range<usize>,
    uncovered: [u64; WORDS],
}

#[derive(Clone, Debug)]
struct Masks<const WORDS: usize> {
    /// The options that each level has left, end to end.
    options: Vec<CoverOption<WORDS>>,
    levels: Vec<CoverLevel<WORDS>>,
    /// At each level, the variable of the option that is taken.
    taken: Vec<usize>,
}

impl<const WORDS: usize> Masks<WORDS> {
    fn new(items: &[Item], root: &Domains, share: Share) -> Option<Self> {
        let mut options = Vec::new();
        for variable in 0..root.first_auxiliary {
            if !root.is_fixed_at(variable) {
                options.push(CoverOption { items: [0; WORDS], variable });
            }
        }

        let mut required = [0; WORDS];
        for (number, item) in items.iter().enumerate() {
            let word = number / WORD_BITS;
            let bit = bit(number % WORD_BITS);
            for variable in &item.options {
                if let Ok(place) = options.binary_search_by_key(variable, |option| option.variable)
                {
                    options[place].items[word] |= bit;
                    if item.is_required {
                        required[word] |= bit;
                    }
                }
            }
        }
        if options.is_empty() || !options.iter().all(|option| overlap(&option.items, &required)) {
            return None;
        }

        let places = 0..options.len();
        let mut search = Self { options, levels: Vec::new(), taken: Vec::new() };
        let is_open = search.branch(places, required, share);
        is_open.then_some(search)
    }

    /// Step 1: opens a level for these places of the list. Returns false if some item has no option
    /// left.
    #[inline]
    fn branch(&mut self, places: Range<usize>, uncovered: [u64; WORDS], share: Share) -> bool {
        let options = &mut self.options[places.clone()];
        let counts = count_options(options);
        let rarest = rarest_items(uncovered, &counts);
        let word = rarest.iter().position(|&items| items != 0).expect("some item is uncovered");
        let item = ones(rarest[word]).next().map_or(0, bit);
        if counts.iter().all(|digit| digit[word] & item == 0) {
            return false;
        }

        // The options that cover the item move to the front.
        let mut covering = 0;
        for place in 0..options.len() {
            if options[place].items[word] & item != 0 {
                options.swap(covering, place);
                covering += 1;
            }
        }
        let others = places.start + covering;
        self.levels.push(CoverLevel {
            untried: places.start..others,
            share,
            others: others..places.end,
            uncovered,
        });
        true
    }
}

/// How many options cover each item, as a mask of the items for each binary digit, the lowest
/// first. So one addition counts for 64 items.
#[inline(always)]
fn count_options<const WORDS: usize>(
    options: &[CoverOption<WORDS>],
) -> [[u64; WORDS]; EXACT_DIGITS + 1] {
    let mut counts = [[0; WORDS]; EXACT_DIGITS + 1];
    for option in options {
        for word in 0..WORDS {
            let mut carry = option.items[word];
            for digit in &mut counts[..EXACT_DIGITS] {
                let next_carry = digit[word] & carry;
                digit[word] ^= carry;
                carry = next_carry;
            }
            counts[EXACT_DIGITS][word] |= carry;
        }
    }
    counts
}

/// The items with the least count. From the highest digit down, it keeps the items with a 0 there,
/// if any.
#[inline(always)]
fn rarest_items<const WORDS: usize>(
    mut items: [u64; WORDS],
    counts: &[[u64; WORDS]; EXACT_DIGITS + 1],
) -> [u64; WORDS] {
    for digit in counts.iter().rev() {
        let without = std::array::from_fn(|word| items[word] & !digit[word]);
        if without != [0; WORDS] {
            items = without;
        }
    }
    items
}

#[inline]
fn overlap<const WORDS: usize>(one: &[u64; WORDS], other: &[u64; WORDS]) -> bool {
    let mut common = 0;
    for word in 0..WORDS {
        common |= one[word] & other[word];
    }
    common != 0
}

impl<const WORDS: usize> Cover for Masks<WORDS> {
    fn has_more(&self) -> bool {
        self.levels.iter().rev().any(|level| !level.untried.is_empty())
    }

    fn step(&mut self) -> CoverStep {
        while self.levels.last().is_some_and(|level| level.untried.is_empty()) {
            self.levels.pop();
        }
        self.taken.truncate(self.levels.len() - 1);
        let level = self.levels.last_mut().expect("there is more to try");
        let share = level.share / level.untried.len() as Share;
        let chosen = self.options[level.untried.start];
        level.share -= share;
        level.untried.start += 1;
        self.taken.push(chosen.variable);

        let uncovered = std::array::from_fn(|word| level.uncovered[word] & !chosen.items[word]);
        if uncovered == [0; WORDS] {
            return CoverStep { node: CoverNode::Solution(share), words_read: WORDS };
        }

        let others = level.others.clone();
        let start = others.end;
        if self.options.len() < start + others.len() {
            self.options.resize(start + others.len(), chosen);
        }
        let (above, below) = self.options.split_at_mut(start);
        let mut kept = 0;
        // Every option is written and only some are counted, since a branch here would be
        // unpredictable.
        for option in &above[others.clone()] {
            below[kept] = *option;
            kept += usize::from(!overlap(&option.items, &chosen.items));
        }

        let is_open = self.branch(start..start + kept, uncovered, share);
        CoverStep {
            node: if is_open { CoverNode::Open } else { CoverNode::Failure(share) },
            words_read: WORDS * (others.len() + EXACT_DIGITS * kept),
        }
    }

    fn taken(&self) -> &[usize] {
        &self.taken
    }

    fn split(&mut self) -> Option<Box<dyn Cover>> {
        // This search keeps an option for itself, or two idle threads could pass one back and
        // forth.
        let last = self.levels.iter().rposition(|level| !level.untried.is_empty())?;
        let can_spare =
            |&depth: &usize| self.levels[depth].untried.len() > usize::from(depth == last);
        let depth = (0..=last).find(can_spare)?;

        let mut other = self.clone();
        other.levels.truncate(depth + 1);
        let own = &mut self.levels[depth];
        let given = &mut other.levels[depth];
        own.untried.end -= own.untried.len().div_ceil(2);
        given.untried.start = own.untried.end;
        own.share = if own.untried.is_empty() { 0 } else { own.share / 2 };
        given.share -= own.share;
        Some(Box::new(other))
    }
}
