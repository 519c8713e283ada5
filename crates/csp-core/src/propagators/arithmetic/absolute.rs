//! `result == |x|`, domain consistent. `x` is never `i64::MIN`.
//!
//! 1. The result keeps the magnitudes of the values of `x`.
//! 2. `x` keeps the values whose magnitudes the result has.

use std::ops::RangeInclusive;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::domain::interval::Interval;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::BitView;
use crate::propagators::equal::keep_by_words;
use crate::store::{Domains, IntVar};

/// With up to this many values, `x` is gone through one by one. Mirroring its words takes as long.
const MOST_VALUES_TO_LIST: u64 = 64;
/// For that, neither variable may span more. Wider domains are quicker to go through by their runs.
const WIDEST_TO_LIST: u64 = 32 * WORD_BITS as u64;

/// Scratch: a variable's values as words, and those of them that have a partner.
#[derive(Clone, Debug, Default)]
struct Listed {
    values: Vec<u64>,
    kept: Vec<u64>,
}

impl Listed {
    /// Returns the value of the first bit.
    #[inline(always)]
    fn read(&mut self, var: IntVar, domains: &Domains) -> i64 {
        domains.read_words(var.index(), &mut self.values);
        self.kept.clear();
        self.kept.resize(self.values.len(), 0);
        domains.min_at(var.index())
    }

    fn keep(&self, var: IntVar, least: i64, context: &mut Context<'_>) -> Result<(), Conflict> {
        if self.kept.iter().eq(&self.values) {
            return Ok(());
        }
        keep_words(context, var.underlying(), least, &self.values, &self.kept)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Absolute {
    x: IntVar,
    result: IntVar,
    /// If the values fit words: `x` up to 0, `x` from 0, and the result.
    bit_views: Option<Box<[BitView; 3]>>,
    /// Without those views: the sizes of `x` and of the result after the last run.
    sizes: Trailed,
    scratch: Vec<RangeInclusive<i64>>,
    listed: [Listed; 2],
}

impl Absolute {
    pub(crate) fn new(x: IntVar, result: IntVar) -> Self {
        Self {
            x,
            result,
            bit_views: None,
            sizes: Trailed::default(),
            scratch: Vec::new(),
            listed: Default::default(),
        }
    }

    /// Whether `x` has few values, and the two are different variables of few words.
    fn is_worth_listing(&self, domains: &Domains) -> bool {
        let [x, result] = [self.x, self.result].map(IntVar::index);
        let is_narrow =
            |index| domains.max_at(index).abs_diff(domains.min_at(index)) < WIDEST_TO_LIST;
        x != result
            && domains.size_at(x) <= MOST_VALUES_TO_LIST
            && is_narrow(x)
            && is_narrow(result)
    }

    /// Both rules, in one pass over the values of `x`.
    fn prune_by_values(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let Self { x, result, listed: [xs, results], .. } = self;
        let least_x = xs.read(*x, context);
        let least_result = results.read(*result, context);
        let positions = 0..(results.values.len() * WORD_BITS) as i128;
        for (word, &bits) in xs.values.iter().enumerate() {
            for bit in bitmap::ones(bits) {
                let magnitude = x.show(least_x + (word * WORD_BITS + bit) as i64).abs();
                let position = result.raw(magnitude) - i128::from(least_result);
                if positions.contains(&position)
                    && bitmap::contains(&results.values, position as usize)
                {
                    xs.kept[word] |= bitmap::bit(bit);
                    results.kept[position as usize / WORD_BITS] |= bitmap::bit(position as usize);
                }
            }
        }
        xs.keep(*x, least_x, context)?;
        results.keep(*result, least_result, context)
    }

    fn prune_result(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let Self { x, result, .. } = *self;
        let is_done = keep_by_words(context, result, x, |domains, first| {
            bits_of_either_sign(domains, x, first)
        })?;
        if is_done {
            return Ok(());
        }
        self.scratch.clear();
        for range in context.ranges(x) {
            let Interval { low, high } = Interval::new(*range.start(), *range.end()).magnitudes();
            self.scratch.push(low as i64..=high as i64);
        }
        self.keep_scratch(context, result)
    }

    fn prune_x(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let Self { x, result, .. } = *self;
        let is_done = keep_by_words(context, x, result, |domains, first| {
            bits_of_either_sign(domains, result, first)
        })?;
        if is_done {
            return Ok(());
        }
        self.scratch.clear();
        for range in context.ranges(result) {
            self.scratch.extend([-range.end()..=-range.start(), range]);
        }
        self.keep_scratch(context, x)
    }

    fn keep_scratch(&mut self, context: &mut Context<'_>, var: IntVar) -> Result<(), Conflict> {
        self.scratch.sort_unstable_by_key(|range| *range.start());
        context.keep_ranges(var, self.scratch.drain(..))
    }
}

impl Propagator for Absolute {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all([self.x, self.result], Event::Any);
        let x = Interval::of(setup, self.x);
        let result = Interval::of(setup, self.result);
        if x.magnitudes().high < 64 && 0 <= result.low && result.high < 64 {
            let bit_views = [(self.x, -63), (self.x, 0), (self.result, 0)];
            self.bit_views =
                Some(Box::new(bit_views.map(|(var, first)| BitView::new(var, first, setup))));
        } else {
            self.sizes = setup.trailed_list([0, 0]);
        }
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if let Some([below, above, result]) = self.bit_views.as_deref() {
            let magnitudes = above.bits(context) | below.bits(context).reverse_bits();
            let kept = magnitudes & result.bits(context);
            result.remove(context, !kept)?;
            if kept != magnitudes {
                above.remove(context, !kept)?;
                below.remove(context, !kept.reverse_bits())?;
            }
            return Ok(Status::AtFixpoint);
        }

        if self.is_worth_listing(context) {
            self.prune_by_values(context)?;
            return Ok(Status::AtFixpoint);
        }

        // What has not changed since the last run has nothing new to pass on.
        let has_changed =
            |var, cell| context.size(var) != context.word(cell) || context.size(var) == u64::MAX;
        let is_x_new = has_changed(self.x, self.sizes);
        if has_changed(self.result, self.sizes.nth(1)) {
            context.set_min(self.result, 0)?;
            self.prune_x(context)?;
        }
        if is_x_new {
            self.prune_result(context)?;
        }
        if self.x.index() != self.result.index() {
            context.set_word(self.sizes, context.size(self.x));
            context.set_word(self.sizes.nth(1), context.size(self.result));
        }
        Ok(Status::AtFixpoint)
    }
}

/// Keeps some of an underlying variable's values, where `before` has them all from `least` up.
fn keep_words(
    context: &mut Context<'_>,
    var: IntVar,
    least: i64,
    before: &[u64],
    kept: &[u64],
) -> Result<(), Conflict> {
    if kept.iter().all(|&bits| bits == 0) {
        return context.keep_ranges(var, []);
    }
    // Moving a bound is one step, however many words it passes.
    let first = bitmap::at_or_above(kept, 0);
    let last = bitmap::at_or_below(kept, kept.len() * WORD_BITS - 1);
    context.set_min(var, least + first as i64)?;
    context.set_max(var, least + last as i64)?;
    for (word, within) in bitmap::masks(first, last) {
        let lost = before[word] & !kept[word] & within;
        if lost != 0 {
            context.remove_bits(var, least + (word * WORD_BITS) as i64, lost)?;
        }
    }
    Ok(())
}

/// Bit `i` says whether the variable has `first + i` or its negation.
fn bits_of_either_sign(domains: &Domains, var: IntVar, first: i64) -> u64 {
    domains.bits(var, first) | mirrored_bits(domains, var, first)
}

/// Bit `i` says whether the variable has `-(first + i)`.
fn mirrored_bits(domains: &Domains, var: IntVar, first: i64) -> u64 {
    // No value is `i64::MIN`, so a word that would start below it can start there.
    let past_the_end = first.saturating_sub(i64::MAX - 62).max(0);
    (domains.bits(var, -(first - past_the_end) - 63).reverse_bits()) >> past_the_end
}
