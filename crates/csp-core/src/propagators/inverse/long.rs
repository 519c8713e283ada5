//! Long lists, in memory that follows the ranges of the domains.
//!
//! A variable whose size has changed is compared with what it had after the first run. The
//! propagator's own removals are answered already, so it notes those sizes as it makes them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::lists::Lists;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status, Trailed};
use crate::propagators::bit_view::full_words;
use crate::store::{IntVar, LogPosition};

/// Consecutive values of a variable. Both ends are included.
#[derive(Clone, Copy, Debug)]
struct PartnerRange {
    first: u32,
    last: u32,
}

#[derive(Clone, Debug)]
pub(super) struct LongInverse {
    /// The two lists, end to end.
    vars: Vec<IntVar>,
    /// Where each underlying variable stands among them.
    positions: Arc<FxHashMap<usize, Vec<usize>>>,
    /// Each variable's ranges after the first run.
    initial: Arc<Lists<PartnerRange>>,
    /// Each variable's size when all its losses had been passed on. It is 1 only once the
    /// variable has fixed its partner.
    sizes: Trailed,
    /// A bit for each variable that has not yet fixed its partner.
    open: Trailed,
    /// When the last run began. It is zeros before the first.
    last_run: Trailed,
    /// Scratch: the positions to look at, and the partners that one of them has lost.
    changed: Vec<usize>,
    lost: Vec<Range<usize>>,
}

impl LongInverse {
    pub(super) fn new(vars: Vec<IntVar>) -> Self {
        Self {
            vars,
            positions: Arc::default(),
            initial: Arc::new(Lists::new()),
            sizes: Trailed::default(),
            open: Trailed::default(),
            last_run: Trailed::default(),
            changed: Vec::new(),
            lost: Vec::new(),
        }
    }

    /// The first run.
    fn start(&mut self, context: &mut Context<'_>) -> Result<(), Conflict> {
        self.make_lists_agree(context)?;

        let mut initial = Lists::new();
        let mut ranges = Vec::new();
        for (position, &var) in self.vars.iter().enumerate() {
            ranges.clear();
            for range in context.ranges(var) {
                ranges
                    .push(PartnerRange { first: *range.start() as u32, last: *range.end() as u32 });
            }
            initial.push(&ranges);
            context.spend(8 * ranges.len())?;
            if !context.is_fixed(var) {
                context.set_word(self.sizes.nth(position), context.size(var));
            }
        }
        self.initial = Arc::new(initial);
        Ok(())
    }

    /// Makes every pair consistent, a range at a time.
    fn make_lists_agree(&self, context: &mut Context<'_>) -> Result<(), Conflict> {
        let (forward, backward) = self.vars.split_at(self.vars.len() / 2);
        let last = forward.len() as i64 - 1;
        for &var in &self.vars {
            context.keep_ranges(var, [0..=last])?;
        }

        // One round is enough, unless the lists share variables.
        let mut before = 0;
        while before != self.total_size(context) {
            before = self.total_size(context);
            keep_transposed(context, forward, backward)?;
            keep_transposed(context, backward, forward)?;
        }
        Ok(())
    }

    fn total_size(&self, context: &Context<'_>) -> u64 {
        self.vars.iter().map(|&var| context.size(var)).sum()
    }

    /// Passes on what one variable has lost, and fixes its partner if it is fixed.
    fn pass_on(&mut self, context: &mut Context<'_>, position: usize) -> Result<(), Conflict> {
        let var = self.vars[position];
        let length = self.vars.len() / 2;
        // The variable's position in its own list, and where the other list starts.
        let (own, partners) =
            if position < length { (position, length) } else { (position - length, 0) };
        let value = context.value(var);
        context.set_word(self.sizes.nth(position), context.size(var));

        self.list_lost(context, position, partners);
        for lost in &self.lost {
            for (word, mask) in bitmap::masks(lost.start, lost.end - 1) {
                context.spend(WORD_BITS)?;
                for bit in bitmap::ones(context.word(self.open.nth(word)) & mask) {
                    self.remove_from(context, word * WORD_BITS + bit, own as i64)?;
                }
            }
        }

        let Some(value) = value else { return Ok(()) };
        let cell = self.open.nth(position / WORD_BITS);
        context.set_word(cell, context.word(cell) & !bitmap::bit(position));
        context.fix(self.vars[partners + value as usize], own as i64)
    }

    /// Lists the positions of the partners that a variable had at first, and has no more.
    fn list_lost(&mut self, context: &Context<'_>, position: usize, partners: usize) {
        self.lost.clear();
        let mut left = context.ranges(self.vars[position]).peekable();
        for &PartnerRange { first, last } in self.initial.get(position) {
            let mut from = first as usize;
            while let Some(kept) = left.next_if(|range| *range.end() <= last.into()) {
                self.lost.push(partners + from..partners + *kept.start() as usize);
                from = *kept.end() as usize + 1;
            }
            self.lost.push(partners + from..partners + last as usize + 1);
        }
        self.lost.retain(|range| !range.is_empty());
    }

    /// Removes a value, and notes the new size if the variable has no other loss to pass on.
    #[inline]
    fn remove_from(
        &self,
        context: &mut Context<'_>,
        position: usize,
        value: i64,
    ) -> Result<(), Conflict> {
        let var = self.vars[position];
        if !context.contains(var, value) {
            return Ok(());
        }
        let cell = self.sizes.nth(position);
        let size = context.size(var);
        if size > 2 && size == context.word(cell) {
            context.set_word(cell, size - 1);
        }
        context.remove(var, value)
    }
}

/// Leaves `partners[j]` the value `i` only if `vars[i]` has `j`. It sweeps over `j`, and keeps the
/// places at which the set of such `i` begins or ends.
fn keep_transposed(
    context: &mut Context<'_>,
    vars: &[IntVar],
    partners: &[IntVar],
) -> Result<(), Conflict> {
    // Each `i` joins the set where one of its ranges starts, and leaves it just past the end.
    let mut flips = Vec::new();
    for (&var, position) in vars.iter().zip(0_i64..) {
        let before = flips.len();
        for range in context.ranges(var) {
            flips.push((*range.start() as u32, position));
            flips.push(((range.end() + 1) as u32, position));
        }
        context.spend(8 * (flips.len() - before))?;
    }
    let flips = Lists::grouped(vars.len() + 1, &flips);

    let mut edges = BTreeSet::new();
    for (value, &partner) in partners.iter().enumerate() {
        context.spend(16 * flips.get(value).len())?;
        for edge in flips.get(value).iter().flat_map(|&position| [position, position + 1]) {
            let was_edge = edges.remove(&edge);
            if !was_edge {
                edges.insert(edge);
            }
        }
        // The edges alternate between the start of a range and the place just past its end.
        let mut edges = edges.iter();
        let ranges = std::iter::from_fn(|| {
            let start = *edges.next()?;
            let past_end = *edges.next()?;
            Some(start..=past_end - 1)
        });
        context.keep_ranges(partner, ranges)?;
    }
    Ok(())
}

impl Propagator for LongInverse {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.vars, Event::Any);
        let positions = Arc::make_mut(&mut self.positions);
        for (position, var) in self.vars.iter().enumerate() {
            positions.entry(var.index()).or_default().push(position);
        }
        self.sizes = setup.trailed_list(std::iter::repeat_n(0, self.vars.len()));
        self.open = setup.trailed_list(full_words(self.vars.len()));
        self.last_run = setup.trailed_list([0, 0]);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let last_run = [0, 1].map(|at| context.word(self.last_run.nth(at)));
        if last_run == [0, 0] {
            self.start(context)?;
        }

        self.changed.clear();
        // Reading the log pays while it is far shorter than the lists.
        match context.changed_since(LogPosition(last_run), self.vars.len() / 8) {
            Some(indices) => {
                let positions = indices.filter_map(|index| self.positions.get(&index));
                self.changed.extend(positions.flatten());
            }
            None => self.changed.extend(0..self.vars.len()),
        }
        let LogPosition(now) = context.now();
        for (at, word) in now.into_iter().enumerate() {
            context.set_word(self.last_run.nth(at), word);
        }

        context.spend(self.changed.len())?;
        for at in 0..self.changed.len() {
            let position = self.changed[at];
            if context.size(self.vars[position]) != context.word(self.sizes.nth(position)) {
                self.pass_on(context, position)?;
            }
        }
        Ok(Status::Active)
    }
}
