//! Algorithm X (Knuth, 2000), for a model that is an exact cover. It branches on the item that the fewest
//! options can still cover.
//!
//! An option is a mask of its items, and a node keeps the list of those that are left. So an option that
//! is ruled out costs one test, where the engine would fix a variable and tell each of its sums.

use std::fmt::Debug;
use std::ops::Range;

use dyn_clone::DynClone;

use super::progress::Share;
use crate::domain::bitmap::{WORD_BITS, bit, ones};
use crate::store::Domains;
use crate::structure::exact_cover::{Item, MOST_ITEMS};

/// What a step has come to. A leaf has its share of the tree.
pub(super) enum CoverNode {
    Open,
    Failure(Share),
    Solution(Share),
}

/// The search, whatever the length of its masks.
pub(super) trait Cover: Debug + DynClone + Send + Sync {
    fn has_more(&self) -> bool;

    /// Takes the next option, of which there must be one. Also returns how many words it read.
    fn step(&mut self) -> (CoverNode, usize);

    /// The variables of the options that are taken, by index.
    fn taken(&self) -> &[usize];

    /// Gives away half of the oldest options that are still to be tried.
    fn split(&mut self) -> Option<Box<dyn Cover>>;
}

dyn_clone::clone_trait_object!(Cover);

/// `None` unless some variable is open, and each that is covers a required item. The domains must have
/// been propagated.
pub(super) fn of(items: &[Item], root: &Domains, share: Share) -> Option<Box<dyn Cover>> {
    Some(match items.len().div_ceil(WORD_BITS) {
        ..=2 => Box::new(Masks::<2>::new(items, root, share)?),
        3..=8 => Box::new(Masks::<8>::new(items, root, share)?),
        _ => Box::new(Masks::<{ MOST_ITEMS / WORD_BITS }>::new(items, root, share)?),
    })
}

#[derive(Clone, Debug)]
struct Level<const WORDS: usize> {
    /// The places in the list of its item's options that are still to be tried, and their share of the tree.
    untried: Range<usize>,
    share: Share,
    /// The places of its options that do not cover that item. They end the list.
    others: Range<usize>,
    uncovered: [u64; WORDS],
}

#[derive(Clone, Debug)]
struct Masks<const WORDS: usize> {
    /// Each level's options, as their items and their variable.
    options: Vec<([u64; WORDS], usize)>,
    levels: Vec<Level<WORDS>>,
    /// At each level, the variable of the option that is taken.
    taken: Vec<usize>,
}

impl<const WORDS: usize> Masks<WORDS> {
    fn new(items: &[Item], root: &Domains, share: Share) -> Option<Self> {
        let open = (0..root.first_auxiliary).filter(|&it| !root.is_fixed_at(it));
        let (mut options, mut required) =
            (Vec::from_iter(open.map(|it| ([0; WORDS], it))), [0; WORDS]);
        for (number, item) in items.iter().enumerate() {
            let (word, bit) = (number / WORD_BITS, bit(number % WORD_BITS));
            for index in &item.options {
                if let Ok(place) = options.binary_search_by_key(index, |it| it.1) {
                    options[place].0[word] |= bit;
                    required[word] |= if item.is_required { bit } else { 0 };
                }
            }
        }
        let is_whole = !options.is_empty() && options.iter().all(|it| overlap(&it.0, &required));
        let (end, mut search) =
            (options.len(), Self { options, levels: Vec::new(), taken: Vec::new() });
        (is_whole && search.branch(0..end, required, share)).then_some(search)
    }

    /// Opens a level for these places of the list. Returns false if some item has no option left.
    #[inline]
    fn branch(&mut self, places: Range<usize>, uncovered: [u64; WORDS], share: Share) -> bool {
        let options = &mut self.options[places.clone()];
        // Each item's count, a bit in each of five masks. The last says that it is 16 or more.
        let mut counts = [[0; WORDS]; 5];
        for (mask, _) in options.iter() {
            for word in 0..WORDS {
                let mut carry = mask[word];
                for digit in &mut counts[..4] {
                    (digit[word], carry) = (digit[word] ^ carry, digit[word] & carry);
                }
                counts[4][word] |= carry;
            }
        }
        let mut rarest = uncovered;
        for digit in counts.iter().rev() {
            let without = std::array::from_fn(|word| rarest[word] & !digit[word]);
            if without != [0; WORDS] {
                rarest = without;
            }
        }
        let word = rarest.iter().position(|&it| it != 0).expect("some item is uncovered");
        let item = ones(rarest[word]).next().map_or(0, bit);
        if counts.iter().all(|digit| digit[word] & item == 0) {
            return false;
        }
        let mut covering = 0;
        for place in 0..options.len() {
            if options[place].0[word] & item != 0 {
                options.swap(covering, place);
                covering += 1;
            }
        }
        let others = places.start + covering;
        self.levels.push(Level {
            untried: places.start..others,
            share,
            others: others..places.end,
            uncovered,
        });
        true
    }
}

#[inline]
fn overlap<const WORDS: usize>(one: &[u64; WORDS], other: &[u64; WORDS]) -> bool {
    one.iter().zip(other).fold(0, |all, (a, b)| all | a & b) != 0
}

impl<const WORDS: usize> Cover for Masks<WORDS> {
    fn has_more(&self) -> bool {
        self.levels.iter().rev().any(|it| !it.untried.is_empty())
    }

    fn step(&mut self) -> (CoverNode, usize) {
        while self.levels.pop_if(|it| it.untried.is_empty()).is_some() {}
        self.taken.truncate(self.levels.len() - 1);
        let level = self.levels.last_mut().expect("there is more to try");
        let share = level.share / level.untried.len() as Share;
        let (mask, variable) = self.options[level.untried.start];
        level.share -= share;
        level.untried.start += 1;
        self.taken.push(variable);

        let uncovered = std::array::from_fn(|word| level.uncovered[word] & !mask[word]);
        if uncovered == [0; WORDS] {
            return (CoverNode::Solution(share), WORDS);
        }
        let (others, start) = (level.others.clone(), level.others.end);
        if self.options.len() < start + others.len() {
            self.options.resize(start + others.len(), (mask, variable));
        }
        let (above, below) = self.options.split_at_mut(start);
        let mut kept = 0;
        // It writes each and counts only some, since a branch here would be unpredictable.
        for option in &above[others.clone()] {
            below[kept] = *option;
            kept += usize::from(!overlap(&option.0, &mask));
        }
        let is_open = self.branch(start..start + kept, uncovered, share);
        (
            if is_open { CoverNode::Open } else { CoverNode::Failure(share) },
            WORDS * (others.len() + 4 * kept),
        )
    }

    fn taken(&self) -> &[usize] {
        &self.taken
    }

    fn split(&mut self) -> Option<Box<dyn Cover>> {
        // It keeps something for itself, or two idle threads could pass one option back and forth.
        let last = self.levels.iter().rposition(|it| !it.untried.is_empty())?;
        let depth =
            (0..=last).find(|&it| self.levels[it].untried.len() > usize::from(it == last))?;
        let mut other = self.clone();
        other.levels.truncate(depth + 1);
        let (own, given) = (&mut self.levels[depth], &mut other.levels[depth]);
        own.untried.end -= own.untried.len().div_ceil(2);
        given.untried.start = own.untried.end;
        own.share = if own.untried.is_empty() { 0 } else { own.share / 2 };
        given.share -= own.share;
        Some(Box::new(other))
    }
}
