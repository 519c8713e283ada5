//! All the users' closures on one variable, the *source*, and one other each. Arc consistent.
//!
//! 1. A value of a *target* stays if the closure accepts it with some value of the source.
//!
//! A closure is called only when an answer is needed, and its answers are kept. A few of the source's
//! values, its *witnesses*, mostly support all the targets' values, and nothing is done until one is
//! lost. So a loose constraint takes a few calls for each value, where its table takes one for each pair.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::flat::global::PredicateTest;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::full_words;
use crate::store::IntVar;

/// The most words that a variable may span. The answers of one closure then take at most 16 KB.
const MOST_WORDS: usize = 4;
pub(crate) const WIDEST_FOR_ANSWERS: u64 = (MOST_WORDS * WORD_BITS) as u64 - 1;

/// A bit for each value of a variable, from its least declared one up.
type ValueBits = [u64; MOST_WORDS];

/// One direction of a closure.
#[derive(Clone, Debug)]
pub(super) struct PredicateArc {
    pub(super) terms: [IntVar; 2],
    /// Which of the terms is a view of the source.
    pub(super) side: usize,
    pub(super) test: PredicateTest,
    pub(super) id: ConstraintId,
}

impl PredicateArc {
    pub(super) fn source(&self) -> IntVar {
        self.terms[self.side].underlying()
    }

    fn target(&self) -> IntVar {
        self.terms[1 - self.side].underlying()
    }

    /// Which of the target's 64 values from `first` up the closure accepts, among those asked about.
    fn accepted(
        &self,
        source_value: i64,
        first: i64,
        asked: u64,
        context: &mut Context<'_>,
    ) -> Result<u64, Conflict> {
        let accepts = &*self.test.0;
        let own = self.terms[self.side].show(source_value);
        let target = self.terms[1 - self.side];
        let other = move |bit: usize| target.show(first + bit as i64);
        context.timed(|budget| match self.side {
            0 => budget.filter_by_closure(asked, |bit| accepts(&[own, other(bit)])),
            _ => budget.filter_by_closure(asked, |bit| accepts(&[other(bit), own])),
        })
    }
}

/// What is known of one value of the source with one word of a target.
#[derive(Clone, Copy, Debug, Default)]
struct Answers {
    asked: u64,
    accepted: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Predicates {
    source: IntVar,
    arcs: Arc<[PredicateArc]>,
    /// The index of each arc's target, apart from the rest since most revisions read nothing else.
    targets: Arc<[u32]>,
    /// For each value of the source, nothing until it is first needed, and then each word of each target.
    answers: Vec<Vec<Answers>>,
    /// The values that the source has been fixed to. Most never recur, so nothing is kept the first time.
    were_fixed: ValueBits,
    /// How many words the widest target spans.
    words: usize,
    /// The witnesses, as [`ValueBits`]. There are none before the first run.
    witnesses: Trailed,
    /// A bit for each arc that may still prune.
    open: Trailed,
}

impl Predicates {
    /// The arcs have one source.
    pub(super) fn new(arcs: &[PredicateArc]) -> Self {
        Self {
            source: arcs[0].source(),
            arcs: arcs.into(),
            targets: arcs.iter().map(|arc| arc.target().index() as u32).collect(),
            answers: Vec::new(),
            were_fixed: ValueBits::default(),
            words: 0,
            witnesses: Trailed::default(),
            open: Trailed::default(),
        }
    }

    /// Prunes one target. Returns how many of the source's values, by their bits, that took.
    fn revise(
        &mut self,
        number: usize,
        source_bits: &[u8],
        keeps_answers: bool,
        context: &mut Context<'_>,
    ) -> Result<usize, Conflict> {
        let arc = &self.arcs[number];
        let (source_base, _) = context.declared_bounds(self.source);
        let mut needed = 0;
        let target = self.targets[number] as usize;
        let (target_base, _) = context.declared_bounds(context.layouts.handle(target));
        let word_of = |value: i64| (value - target_base) as usize / WORD_BITS;
        for word in word_of(context.min_at(target))..word_of(context.max_at(target)) + 1 {
            let first = target_base + (word * WORD_BITS) as i64;
            let mut unsupported = context.declared_word(target, word);
            let mut tried = 0;
            while unsupported != 0 && tried < source_bits.len() {
                let bit = usize::from(source_bits[tried]);
                tried += 1;
                let row = &mut self.answers[bit];
                if row.is_empty() && keeps_answers {
                    *row = vec![Answers::default(); self.words * self.arcs.len()];
                }
                let mut unkept = Answers::default();
                let answers = row.get_mut(self.words * number + word).unwrap_or(&mut unkept);
                let unknown = unsupported & !answers.asked;
                if unknown != 0 {
                    answers.accepted |=
                        arc.accepted(source_base + bit as i64, first, unknown, context)?;
                    answers.asked |= unknown;
                }
                unsupported &= !answers.accepted;
            }
            context.spend(4 + tried)?;
            needed = needed.max(tried);
            if unsupported != 0 {
                context.remove_bits(arc.target(), first, unsupported)?;
            }
        }
        Ok(needed)
    }
}

/// The order in which values are tried as witnesses. Most value orders start from the least, so the
/// greatest are the last to be lost, and those come first. Every fourth is from the other end, which is
/// the better partner in a comparison or a distance.
fn witness_order(values: ValueBits) -> SmallVec<[u8; MOST_WORDS * WORD_BITS]> {
    let mut ascending = SmallVec::<[u8; MOST_WORDS * WORD_BITS]>::new();
    for (word, &bits) in values.iter().enumerate() {
        ascending.extend(bitmap::ones(bits).map(|bit| (word * WORD_BITS + bit) as u8));
    }
    let mut left = ascending.iter().copied();
    (1..).map_while(|turn| if turn % 4 == 0 { left.next() } else { left.next_back() }).collect()
}

impl Propagator for Predicates {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch(self.source, Event::Any);
        for &target in self.targets.iter() {
            let target = target as usize;
            setup.read(target);
            self.words = self.words.max(setup.layouts.width(target) as usize / WORD_BITS + 1);
        }
        setup.skip_last_check();
        self.answers = vec![Vec::new(); setup.layouts.width(self.source.index()) as usize + 1];
        self.witnesses = setup.trailed_list([0; MOST_WORDS]);
        self.open = setup.trailed_list(full_words(self.arcs.len()));
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut values = ValueBits::default();
        for (word, bits) in values[..self.answers.len().div_ceil(WORD_BITS)].iter_mut().enumerate()
        {
            *bits = context.declared_word(self.source.index(), word);
        }
        let witnesses = context.words(self.witnesses, MOST_WORDS);
        let has_lost_one = witnesses.iter().zip(values).any(|(needed, left)| needed & !left != 0);
        if !has_lost_one && witnesses != [0; MOST_WORDS] {
            return Ok(Status::AtFixpoint);
        }

        let source_bits = witness_order(values);
        let mut keeps_answers = true;
        if let [only] = source_bits[..] {
            let only = usize::from(only);
            keeps_answers = bitmap::contains(&self.were_fixed, only);
            bitmap::fill(&mut self.were_fixed, only, only);
        }
        context.expect_slow_steps();
        let mut needed = 1;
        for word in 0..self.arcs.len().div_ceil(WORD_BITS) {
            let open = context.word(self.open.nth(word));
            let mut closed = 0;
            for bit in bitmap::ones(open) {
                let number = word * WORD_BITS + bit;
                // A target that is fixed before the source prunes the source itself.
                if source_bits.len() > 1 && context.is_fixed_at(self.targets[number] as usize) {
                    closed |= bitmap::bit(bit);
                    continue;
                }
                match self.revise(number, &source_bits, keeps_answers, context) {
                    Ok(tried) => needed = needed.max(tried),
                    Err(conflict) => return Err(context.blame(self.arcs[number].id, conflict)),
                }
            }
            if closed != 0 {
                context.set_word(self.open.nth(word), open ^ closed);
            }
        }

        let mut witnesses = ValueBits::default();
        for bit in source_bits[..needed].iter().map(|&bit| usize::from(bit)) {
            witnesses[bit / WORD_BITS] |= bitmap::bit(bit);
        }
        context.set_words(self.witnesses, witnesses);
        Ok(Status::AtFixpoint)
    }
}
