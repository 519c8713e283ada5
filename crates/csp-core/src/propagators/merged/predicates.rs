//! All the users' closures on one variable, the *source*, and one other each. Arc consistent.
//!
//! 1. A value of a *target* stays if the closure accepts it with some value of the source.
//!
//! A closure is called only when an answer is needed, and each answer is kept. A few of the source's
//! values, its *witnesses*, mostly support all the targets' values, and nothing is done until one is
//! lost. So a loose constraint takes a few calls for each value, where its table takes one for each pair.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::flat::global::PredicateTest;
use crate::propagation::budget::Budget;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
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
        let target = self.terms[1 - self.side];
        let mut pair = [self.terms[self.side].show(source_value); 2];
        let mut accepted = 0;
        for bit in bitmap::ones(asked) {
            pair[usize::from(self.side == 0)] = target.show(first + bit as i64);
            accepted |= u64::from(self.test.accepts(&pair)) << bit;
            context.timed(Budget::tick_closure)?;
        }
        Ok(accepted)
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
    /// For each value of the source, nothing until it is first needed, and then each word of each target.
    answers: Vec<Vec<Answers>>,
    /// How many words the widest target spans.
    words: usize,
    /// The witnesses, as [`ValueBits`]. There are none before the first run.
    witnesses: Trailed,
}

impl Predicates {
    /// The arcs have one source.
    pub(super) fn new(arcs: &[PredicateArc]) -> Self {
        Self {
            source: arcs[0].source(),
            arcs: arcs.into(),
            answers: Vec::new(),
            words: 0,
            witnesses: Trailed::default(),
        }
    }

    /// Prunes one target. Returns how many of the source's values, by their bits, that took.
    fn revise(
        &mut self,
        number: usize,
        source_bits: &[usize],
        context: &mut Context<'_>,
    ) -> Result<usize, Conflict> {
        let arc = &self.arcs[number];
        let (source_base, _) = context.declared_bounds(self.source);
        let mut needed = 0;
        for (word, first) in word_starts(arc.target(), context).enumerate() {
            let mut unsupported = context.bits(arc.target(), first);
            let mut tried = 0;
            while unsupported != 0 && tried < source_bits.len() {
                let bit = source_bits[tried];
                tried += 1;
                let row = &mut self.answers[bit];
                row.resize(self.words * self.arcs.len(), Answers::default());
                let answers = &mut row[self.words * number + word];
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

/// The value of the first bit of each word that a variable was declared to span.
fn word_starts(var: IntVar, context: &Context<'_>) -> impl Iterator<Item = i64> + use<> {
    let (least, greatest) = context.declared_bounds(var);
    let words = greatest.abs_diff(least) as usize / WORD_BITS + 1;
    (0..words).map(move |word| least + (word * WORD_BITS) as i64)
}

impl Propagator for Predicates {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch(self.source, Event::Any);
        for arc in self.arcs.iter() {
            let target = arc.target().index();
            setup.read(target);
            self.words = self.words.max(setup.layouts.width(target) as usize / WORD_BITS + 1);
        }
        setup.skip_last_check();
        self.answers = vec![Vec::new(); setup.layouts.width(self.source.index()) as usize + 1];
        self.witnesses = setup.trailed_list([0; MOST_WORDS]);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let mut values = ValueBits::default();
        for (bits, first) in values.iter_mut().zip(word_starts(self.source, context)) {
            *bits = context.bits(self.source, first);
        }
        let witnesses = context.words(self.witnesses, MOST_WORDS);
        let has_lost_one = witnesses.iter().zip(values).any(|(needed, left)| needed & !left != 0);
        if !has_lost_one && witnesses != [0; MOST_WORDS] {
            return Ok(Status::AtFixpoint);
        }

        // Most value orders start from the least, so the greatest values are the last to be lost.
        let mut source_bits = SmallVec::<[usize; MOST_WORDS * WORD_BITS]>::new();
        for (word, &bits) in values.iter().enumerate() {
            source_bits.extend(bitmap::ones(bits).map(|bit| word * WORD_BITS + bit));
        }
        source_bits.reverse();

        context.expect_slow_steps();
        let mut needed = 1;
        for number in 0..self.arcs.len() {
            // A fixed target prunes the source itself.
            if source_bits.len() == 1 || !context.is_fixed(self.arcs[number].target()) {
                let revised = self.revise(number, &source_bits, context);
                let id = self.arcs[number].id;
                needed = needed.max(revised.map_err(|conflict| context.blame(id, conflict))?);
            }
        }

        let mut witnesses = ValueBits::default();
        for &bit in &source_bits[..needed] {
            witnesses[bit / WORD_BITS] |= bitmap::bit(bit);
        }
        context.set_words(self.witnesses, witnesses);
        Ok(Status::AtFixpoint)
    }
}
